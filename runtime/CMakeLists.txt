include(../cmake/Kernels.cmake)
include(../cmake/CustomKernel.cmake)
sylvite_add_catalog(stats reduce normalize integral remap convolve pool)

find_package(Threads REQUIRED)

add_library(sylvite_private_headers INTERFACE)
target_include_directories(sylvite_private_headers INTERFACE . "${SYLVITE_KERNEL_DIR}")
target_include_directories(sylvite_private_headers SYSTEM INTERFACE ${SYLVITE_HALIDE_HEADERS})

function(sylvite_library name)
  add_library(sylvite_${name} STATIC ${ARGN})
  add_library(sylvite::${name} ALIAS sylvite_${name})
  set_target_properties(sylvite_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)  # So that only what is linked is built.
    set_target_properties(sylvite_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_compile_features(sylvite_${name} PUBLIC cxx_std_17)
  target_compile_options(sylvite_${name} PRIVATE -fno-exceptions)
  target_include_directories(sylvite_${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  target_link_libraries(sylvite_${name} PRIVATE $<BUILD_LOCAL_INTERFACE:sylvite_private_headers>
                                                $<BUILD_LOCAL_INTERFACE:sylvite_warnings>)
endfunction()

sylvite_library(core
  core/checks.cpp core/cores.cpp core/image.cpp core/isa.cpp core/kernel.cpp core/launch.cpp core/status.cpp
  core/tensor.cpp core/thread_pool.cpp core/view.cpp cuda/capture.cpp cuda/device_scope.cpp cuda/driver.cpp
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
  _sylvite_check_stack(sylvite_${family})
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

if(SYLVITE_BUILD_PYTHON)
  add_subdirectory(python)
elseif(PROJECT_IS_TOP_LEVEL)
  include(../cmake/Install.cmake)
endif()
