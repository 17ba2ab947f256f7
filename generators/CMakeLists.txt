include(../cmake/Halide.cmake)

# The runtime needs HalideRuntime.h, also in a build that borrows these generators.
get_target_property(headers Halide::Runtime INTERFACE_INCLUDE_DIRECTORIES)
set(SYLVITE_HALIDE_HEADERS "${headers}" PARENT_SCOPE)
file(CONFIGURE OUTPUT halide_headers.cmake CONTENT "set(SYLVITE_HALIDE_HEADERS \"${headers}\")\n")

# Halide.h takes longer to parse than any generator's own code, so it is precompiled once.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)  # The header is compiled for one setting.
add_library(sylvite_generator_base OBJECT EXCLUDE_FROM_ALL
  branches.cpp deferred.cpp stored_as.cpp wide_indexes.cpp ../schedules/knob.cpp)
target_link_libraries(sylvite_generator_base PUBLIC Halide::Halide PRIVATE sylvite_warnings)
target_include_directories(sylvite_generator_base PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_features(sylvite_generator_base PUBLIC cxx_std_17)
target_compile_options(sylvite_generator_base PUBLIC -O0)
target_precompile_headers(sylvite_generator_base PRIVATE <Halide.h>)

function(_sylvite_generator_sources target)
  target_link_libraries(${target} PRIVATE sylvite_generator_base sylvite_warnings)
  target_precompile_headers(${target} REUSE_FROM sylvite_generator_base)
endfunction()

add_library(sylvite_cpu_scheduling OBJECT EXCLUDE_FROM_ALL
  ../schedules/cpu/prefetch.cpp ../schedules/cpu/shuffles.cpp ../schedules/cpu/stack.cpp
  ../schedules/cpu/x86_widths.cpp)
add_library(sylvite_cuda_scheduling OBJECT EXCLUDE_FROM_ALL
  ../schedules/cuda/aligned_loads.cpp ../schedules/cuda/coherent_loads.cpp)
_sylvite_generator_sources(sylvite_cpu_scheduling)
_sylvite_generator_sources(sylvite_cuda_scheduling)

add_custom_target(sylvite_generators)

# Builds the algorithm in generators/<name> once, and links it with each device's schedule into an
# executable of its own, so that editing a schedule regenerates only the kernels that use it.
function(sylvite_generator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY" "USES" "")
  set(algorithms ${arg_USES})
  if(arg_UNPARSED_ARGUMENTS)
    list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND "${name}/" OUTPUT_VARIABLE sources)
    add_library(sylvite_${name}_algorithm OBJECT EXCLUDE_FROM_ALL ${sources})
    _sylvite_generator_sources(sylvite_${name}_algorithm)
    list(APPEND algorithms ${name})
  endif()
  list(TRANSFORM algorithms REPLACE ".+" "sylvite_\\0_algorithm")
  foreach(device IN ITEMS cpu cuda)
    if(arg_CPU_ONLY AND device STREQUAL "cuda")
      continue()
    endif()
    set(target sylvite_${name}_${device}_generator)
    set(schedules "${PROJECT_SOURCE_DIR}/schedules/${device}")
    add_executable(${target} EXCLUDE_FROM_ALL ${name}/generator.cpp
                                              "${schedules}/${name}_schedule.cpp")
    _sylvite_generator_sources(${target})
    target_include_directories(${target} PRIVATE "${schedules}")
    target_link_libraries(${target} PRIVATE ${algorithms} sylvite_${device}_scheduling Halide::Generator)
    add_dependencies(sylvite_generators ${target})
  endforeach()
endfunction()

sylvite_generator(fold extremes.cpp pivoted_moments.cpp sums.cpp tiling.cpp whole_image.cpp)
sylvite_generator(columns columns.cpp USES fold)
sylvite_generator(rows rows.cpp USES fold CPU_ONLY)
sylvite_generator(rescale mapping.cpp rescale.cpp)
sylvite_generator(scan scan.cpp)
sylvite_generator(remap blend.cpp locate.cpp remap.cpp)
sylvite_generator(convolve baked.cpp bordered.cpp convolve.cpp direct.cpp division.cpp
                  ../../runtime/core/status.cpp ../../runtime/core/view.cpp ../../runtime/ops/convolve_taps.cpp)
target_include_directories(sylvite_convolve_algorithm PRIVATE ../runtime ../runtime/include)
sylvite_generator(filter USES convolve CPU_ONLY)
sylvite_generator(pool by_rows.cpp by_windows.cpp combiner.cpp flat.cpp pairs.cpp)
sylvite_generator(reorder reorder.cpp)
