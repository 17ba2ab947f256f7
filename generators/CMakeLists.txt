include(../cmake/Halide.cmake)

# The runtime needs HalideRuntime.h, also in a build that borrows these generators.
get_target_property(headers Halide::Runtime INTERFACE_INCLUDE_DIRECTORIES)
set(SYLVITE_HALIDE_HEADERS "${headers}" PARENT_SCOPE)
file(CONFIGURE OUTPUT halide_headers.cmake CONTENT "set(SYLVITE_HALIDE_HEADERS \"${headers}\")\n")

# Halide.h takes longer to parse than any generator's own code, so it is precompiled once.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)  # The header is compiled for one setting.
file(GLOB base CONFIGURE_DEPENDS pipeline/*.cpp ../schedules/lowering/*.cpp)
add_library(sylvite_generator_base OBJECT EXCLUDE_FROM_ALL ${base} ../schedules/knob.cpp)
target_link_libraries(sylvite_generator_base PUBLIC Halide::Halide PRIVATE sylvite_warnings)
target_include_directories(sylvite_generator_base PUBLIC .. ../runtime ../runtime/include "${SYLVITE_KERNEL_DIR}")
target_compile_features(sylvite_generator_base PUBLIC cxx_std_17)
target_compile_options(sylvite_generator_base PUBLIC -O0)
target_precompile_headers(sylvite_generator_base PRIVATE <Halide.h>)

function(_sylvite_uses_halide target)
  target_link_libraries(${target} PRIVATE sylvite_generator_base sylvite_warnings)
  target_precompile_headers(${target} REUSE_FROM sylvite_generator_base)
endfunction()

# Links the sources that follow, each of which is compiled once however many targets link it.
function(_sylvite_link_sources target)
  foreach(source IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER sylvite_${source} object)
    if(NOT TARGET ${object})
      add_library(${object} OBJECT EXCLUDE_FROM_ALL ../${source}.cpp)
      _sylvite_uses_halide(${object})
    endif()
    target_link_libraries(${target} PRIVATE ${object})
  endforeach()
endfunction()

add_custom_target(sylvite_generators)

# A shell is linked with each device's schedules into an executable of its own, and with nothing that
# it does not use. So editing an op or a schedule regenerates only the kernels that depend on it.
function(sylvite_shell path)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY" "" "USES;SCHEDULES")
  cmake_path(GET path FILENAME name)
  foreach(device IN ITEMS cpu cuda)
    if(arg_CPU_ONLY AND device STREQUAL "cuda")
      continue()
    endif()
    set(target sylvite_${name}_${device}_generator)
    add_executable(${target} EXCLUDE_FROM_ALL ../${path}.cpp)
    _sylvite_uses_halide(${target})
    target_include_directories(${target} PRIVATE ../schedules/${device})
    list(TRANSFORM arg_SCHEDULES PREPEND schedules/${device}/ OUTPUT_VARIABLE schedules)
    _sylvite_link_sources(${target} ${arg_USES} ${schedules})
    target_link_libraries(${target} PRIVATE Halide::Generator)
    add_dependencies(sylvite_generators ${target})
  endforeach()
endfunction()

set(ops generators/ops)
set(fast generators/fast_paths)
set(nests schedules/nests)
set(tiles generators/tiling/bordered ${nests}/tile_nest)
set(fold ${tiles} ${nests}/fold_nest ${nests}/fold_tiling)
set(statistics ${ops}/statistics ${ops}/terms ${ops}/exact_moments ${ops}/pivoted_moments)
set(remap ${ops}/remap ${ops}/locate ${ops}/blend)
set(pool ${ops}/pool ${ops}/averages generators/tiling/window_walk ${nests}/cells_nest ${fast}/pool/pairs
         generators/tiling/row_tiles ${fast}/pool/small_planes ${fast}/pool/small_windows ${fast}/pool/wide_windows)
set(baked_taps shells/baked_convolve ${ops}/division runtime/ops/convolve_taps runtime/core/status runtime/core/view)

sylvite_shell(shells/statistics USES ${statistics} ${fold} SCHEDULES fold_schedule tiles)
sylvite_shell(shells/reduce_along USES ${ops}/reduce ${fold} SCHEDULES fold_schedule tiles)
sylvite_shell(shells/reduce_down USES ${ops}/reduce ${nests}/columns_nest SCHEDULES columns_schedule)
sylvite_shell(shells/short_rows CPU_ONLY USES ${ops}/reduce ${fast}/reduce/short_rows SCHEDULES short_rows_schedule)
sylvite_shell(shells/normalize USES ${ops}/mapping ${nests}/store_nest SCHEDULES store_schedule)
sylvite_shell(shells/pointwise USES ${nests}/store_nest SCHEDULES store_schedule)
sylvite_shell(shells/integral USES ${ops}/terms ${nests}/scan_nest SCHEDULES scan_schedule)
sylvite_shell(shells/remap USES ${remap} ${fast}/remap/fixed_channels ${nests}/store_nest
              SCHEDULES store_schedule remap_schedule)
sylvite_shell(shells/convolve USES ${baked_taps} ${tiles} ${fast}/convolve/tiled
              SCHEDULES stencil_schedule tiles tiled_convolve)
sylvite_shell(shells/direct_convolve CPU_ONLY USES ${baked_taps} generators/tiling/bordered ${fast}/convolve/direct
              SCHEDULES direct_convolve_schedule)
sylvite_shell(shells/pool USES ${pool} runtime/paths/pool_paths SCHEDULES windows_schedule)
sylvite_shell(shells/reorder USES ${nests}/reorder_nest SCHEDULES reorder_schedule)

# It is here so that a cross build of the tests finds it among the others.
sylvite_shell(tests/chains/chains
              USES ${statistics} ${remap} ${baked_taps} ${pool} ${fold} ${ops}/reduce ${nests}/columns_nest
                   ${nests}/scan_nest ${nests}/store_nest
              SCHEDULES columns_schedule fold_schedule scan_schedule stencil_schedule store_schedule windows_schedule tiles)
