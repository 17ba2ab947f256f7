include(../cmake/Kernels.cmake)
sylvite_add_catalog(stats reduce normalize integral remap convolve pool)

find_package(Threads REQUIRED)

function(sylvite_library name)
  add_library(sylvite_${name} STATIC ${ARGN})
  add_library(sylvite::${name} ALIAS sylvite_${name})
  set_target_properties(sylvite_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(sylvite_${name} PUBLIC cxx_std_17)
  target_compile_options(sylvite_${name} PRIVATE -fno-exceptions)
  target_include_directories(sylvite_${name} PUBLIC include PRIVATE . "${SYLVITE_KERNEL_DIR}")
  target_include_directories(sylvite_${name} SYSTEM PRIVATE ${SYLVITE_HALIDE_HEADERS})
  target_link_libraries(sylvite_${name} PRIVATE sylvite_warnings)
endfunction()

sylvite_library(core
  core/checks.cpp core/image.cpp core/isa.cpp core/kernel.cpp core/launch.cpp core/status.cpp
  core/tensor.cpp core/thread_pool.cpp core/view.cpp cuda/device_scope.cpp cuda/driver.cpp
  cuda/halide_hooks.cpp cuda/memory.cpp cuda/modules.cpp cuda/scratch_pool.cpp cuda/session.cpp)
target_link_libraries(sylvite_core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(sylvite INTERFACE)
add_library(sylvite::sylvite ALIAS sylvite)

# A family is its wrappers in ops/, and the kernels and tables that variants.cmake gives it.
function(sylvite_family family)
  list(TRANSFORM ARGN PREPEND ops/ OUTPUT_VARIABLE wrappers)
  get_property(generated GLOBAL PROPERTY SYLVITE_SOURCES_${family})
  sylvite_library(${family} ${wrappers} ${generated})
  target_link_libraries(sylvite_${family} PUBLIC sylvite_core)
  target_link_libraries(sylvite INTERFACE sylvite_${family})
endfunction()

sylvite_family(stats
  abs_sum.cpp count_non_zero.cpp extremes.cpp fold.cpp mean_std_dev.cpp min_max.cpp min_max_loc.cpp
  norm.cpp norm_diff.cpp sqr_sum.cpp sum.cpp)
sylvite_family(reduce line_reducer.cpp reduce.cpp)
sylvite_family(normalize normalize.cpp)
target_link_libraries(sylvite_normalize PRIVATE sylvite_stats)
sylvite_family(integral integral.cpp)
sylvite_family(remap remap.cpp)
sylvite_family(convolve convolve.cpp convolve_call.cpp convolve_taps.cpp)
sylvite_family(pool pool.cpp pool_forms.cpp pool_geometry.cpp reorder.cpp)
