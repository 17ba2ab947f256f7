include(../cmake/Kernels.cmake)
include(../cmake/CustomKernel.cmake)
include(../cmake/Pipeline.cmake)
sylvite_add_catalog(stats reduce normalize integral remap convolve pool pointwise geometry resize colour preprocess
                    filters histogram filter_chains)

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
  cuda/early_start.cpp cuda/halide_hooks.cpp cuda/memory.cpp cuda/modules.cpp cuda/scratch_pool.cpp
  cuda/session.cpp cuda/upload.cpp
  ops/descriptor.cpp ops/filter_call.cpp ops/filter_rules.cpp ops/frame.cpp ops/packed_rows.cpp ops/pipeline_call.cpp
  ops/pipeline_slots.cpp ops/pointwise_rules.cpp ops/widened_rows.cpp ops/workspace.cpp)
# Or Arm would round taps differently.
set_source_files_properties(ops/filter_rules.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(sylvite_core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(sylvite INTERFACE)
add_library(sylvite::sylvite ALIAS sylvite)

# A family is the wrappers, kernels and tables that variants.cmake gives it, and what they share.
function(sylvite_family family)
  get_property(wrappers GLOBAL PROPERTY SYLVITE_OPS_OF_${family})
  list(TRANSFORM wrappers REPLACE ".+" "ops/\\0.cpp")
  get_property(generated GLOBAL PROPERTY SYLVITE_SOURCES_${family})
  sylvite_library(${family} ${wrappers} ${ARGN} ${generated})
  target_link_libraries(sylvite_${family} PUBLIC sylvite_core)
  _sylvite_check_stack(sylvite_${family})
  target_link_libraries(sylvite INTERFACE sylvite_${family})
endfunction()

sylvite_family(stats ops/extremes.cpp ops/fold.cpp)
sylvite_family(reduce ops/line_reducer.cpp ops/reduce_tensor.cpp)
sylvite_family(normalize)
target_link_libraries(sylvite_normalize PRIVATE sylvite_stats)
sylvite_family(integral ops/scan.cpp)
sylvite_family(remap ops/warp_call.cpp ops/warp_rules.cpp)
sylvite_family(filters ops/extreme_call.cpp)
sylvite_family(convolve ops/convolve_by_filter.cpp ops/convolve_call.cpp ops/convolve_taps.cpp ops/smooth_factors.cpp)
target_link_libraries(sylvite_convolve PRIVATE sylvite_filters)
sylvite_family(pool ops/pool_by_axes.cpp ops/pool_by_filter.cpp ops/pool_by_planes.cpp ops/pool_geometry.cpp
               ops/pool_with_indices.cpp paths/pool_paths.cpp)
target_link_libraries(sylvite_pool PRIVATE sylvite_filters sylvite_geometry)
sylvite_family(pointwise ops/pointwise_call.cpp)
sylvite_family(geometry ops/move_call.cpp)
target_link_libraries(sylvite_geometry PRIVATE sylvite_remap)
sylvite_family(resize)
sylvite_family(colour)
sylvite_family(preprocess ops/preprocess_rules.cpp)
sylvite_family(histogram ops/histogram_call.cpp)
sylvite_family(filter_chains)
target_link_libraries(sylvite_filter_chains PRIVATE sylvite_filters sylvite_histogram sylvite_pointwise)

if(SYLVITE_BUILD_PYTHON)
  add_subdirectory(python)
elseif(PROJECT_IS_TOP_LEVEL)
  include(../cmake/Install.cmake)
endif()
