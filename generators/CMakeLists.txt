include(../cmake/Halide.cmake)

# The runtime needs HalideRuntime.h, and a pipeline all of Halide, also in a build that borrows these
# generators.
file(CONFIGURE OUTPUT halide_headers.cmake CONTENT
     "set(SYLVITE_HALIDE_HEADERS \"${SYLVITE_HALIDE_HEADERS}\" CACHE INTERNAL \"\")
set(SYLVITE_HALIDE_LIBRARY \"${SYLVITE_HALIDE_LIBRARY}\" CACHE INTERNAL \"\")\n")

# Halide.h takes longer to parse than any generator's own code, so it is precompiled once.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)  # The header is compiled for one setting.
file(GLOB base CONFIGURE_DEPENDS pipeline/*.cpp ../schedules/lowering/*.cpp)
list(FILTER base EXCLUDE REGEX "/(byte_weights|high_products|high_words|instructions|products|rounding|shortcut|thirds|unswitch|window_filter|written_nests|x86_choices|x86_packs|x86_unpacks).cpp$")  # Only some shells use these.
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
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY" "" "USES;CUDA_USES;SCHEDULES;ON_CPU;ON_CUDA")
  cmake_path(GET path FILENAME name)
  foreach(device IN ITEMS cpu cuda)
    if(arg_CPU_ONLY AND device STREQUAL "cuda")
      continue()
    endif()
    set(target sylvite_${name}_${device}_generator)
    add_executable(${target} EXCLUDE_FROM_ALL ../${path}.cpp)
    _sylvite_uses_halide(${target})
    target_include_directories(${target} PRIVATE ../schedules/${device})
    string(TOUPPER ${device} own)
    set(schedules ${arg_SCHEDULES} ${arg_ON_${own}})
    list(TRANSFORM schedules PREPEND schedules/${device}/)
    _sylvite_link_sources(${target} ${arg_USES} ${arg_${own}_USES} ${schedules})
    target_link_libraries(${target} PRIVATE Halide::Generator)
    add_dependencies(sylvite_generators ${target})
  endforeach()
endfunction()

set(ops generators/ops)
set(fast generators/fast_paths)
set(nests schedules/nests)
set(tiles generators/tiling/bordered ${nests}/tile_nest)
set(fold ${nests}/fold_nest ${nests}/fold_tiling schedules/lowering/instructions schedules/lowering/thirds
         schedules/lowering/x86_choices)
set(statistics ${ops}/statistics ${ops}/terms ${ops}/exact_moments ${ops}/pivoted_moments)
set(remap ${ops}/remap ${ops}/locate ${ops}/blend)
set(pool ${ops}/pool ${ops}/pool_indices ${ops}/pool_norm ${ops}/averages
         generators/tiling/window_walk ${nests}/cells_nest ${fast}/pool/pairs
         generators/tiling/row_tiles ${fast}/pool/small_planes ${fast}/pool/small_windows ${fast}/pool/whole_planes)
set(pointwise ${ops}/arithmetic ${ops}/averages ${ops}/channels ${ops}/comparisons ${ops}/linear ${ops}/reals)
set(fused schedules/fused/accumulator schedules/fused/code schedules/fused/fusion schedules/fused/lanes
          schedules/fused/memory_reads schedules/fused/shared_work schedules/fused/scalars schedules/fused/step schedules/lowering/byte_weights
          schedules/lowering/high_words schedules/lowering/instructions schedules/lowering/products schedules/lowering/rounding schedules/lowering/thirds
          schedules/lowering/unswitch schedules/lowering/written_nests schedules/lowering/x86_choices schedules/lowering/x86_packs
          schedules/lowering/x86_unpacks)
set(fused_on_cpu channel_picks fused_gather fused_line fused_ring fused_rows fused_scaled gather_copies gather_piece gather_rows
                 gather_segments gathered_blocks row_writes table_lookups transposes x86_channels)
set(fused_on_cuda fused_blocks fused_tile shared_tiles thread_step tile_moves unswitched)
set(written schedules/fused/code schedules/fused/lanes schedules/fused/scalars schedules/lowering/written_nests)
set(warp ${ops}/warp ${ops}/warp_axis ${ops}/warp_coordinates ${ops}/warp_estimate ${ops}/blend)
set(resize ${ops}/resize ${written} schedules/fused/resample_blocks schedules/fused/resample_job
           schedules/fused/shared_work schedules/lowering/instructions schedules/lowering/products schedules/lowering/rounding
           schedules/lowering/x86_packs)
set(resize_on_cuda resample_tiles resize_pixels tile_weights)
set(resize_on_cpu line_sums picked_cells picked_pairs preprocess_pairs preprocess_tiles resample_tiles resize_halves
                  resize_pairs resize_rows resize_tiles resize_windows row_walk row_writes sparse_windows transposes x86_channels)
set(filters generators/pipeline/window_filter ${ops}/box_blur ${ops}/order_filters ${ops}/weighted)
set(baked_taps shells/baked_convolve ${ops}/division runtime/ops/convolve_taps runtime/core/status runtime/core/view)

sylvite_shell(shells/statistics USES ${statistics} ${fold} SCHEDULES fold_schedule)
sylvite_shell(shells/chunks CPU_ONLY USES ${statistics} ${fused} SCHEDULES chunks_schedule)
sylvite_shell(shells/reduce_along USES ${ops}/reduce ${fold} SCHEDULES fold_schedule)
sylvite_shell(shells/reduce_down USES ${ops}/reduce ${nests}/columns_nest CUDA_USES ${written} SCHEDULES columns_schedule)
sylvite_shell(shells/short_rows CPU_ONLY USES ${ops}/reduce ${fast}/reduce/short_rows SCHEDULES short_rows_schedule)
sylvite_shell(shells/normalize USES ${ops}/averages ${ops}/mapping ${ops}/reals ${nests}/store_nest ${fused}
              SCHEDULES fused_schedule store_schedule ON_CPU ${fused_on_cpu} ON_CUDA ${fused_on_cuda})
sylvite_shell(shells/pointwise USES ${pointwise} ${fused} SCHEDULES fused_schedule ON_CPU ${fused_on_cpu} ON_CUDA ${fused_on_cuda})
sylvite_shell(shells/integral USES ${ops}/terms ${nests}/scan_nest CUDA_USES ${written} SCHEDULES scan_schedule
              ON_CUDA thin_scan)
sylvite_shell(shells/remap USES ${remap} ${fast}/remap/fixed_channels ${nests}/store_nest schedules/lowering/thirds
              schedules/lowering/shortcut SCHEDULES store_schedule remap_schedule)
sylvite_shell(shells/warp USES ${warp} ${fused} SCHEDULES fused_schedule ON_CPU ${fused_on_cpu} ON_CUDA ${fused_on_cuda})
sylvite_shell(shells/yuv USES ${ops}/yuv ${fused} SCHEDULES fused_schedule ON_CPU ${fused_on_cpu} ON_CUDA ${fused_on_cuda})
sylvite_shell(shells/moves USES ${written} SCHEDULES moves_schedule ON_CPU row_writes transposes)
sylvite_shell(shells/resize USES ${resize} SCHEDULES resample_schedule ON_CPU ${resize_on_cpu} ON_CUDA ${resize_on_cuda})
sylvite_shell(shells/resize_weights CPU_ONLY USES ${resize} SCHEDULES line_sums transposes)
sylvite_shell(shells/preprocess USES ${resize} ${ops}/averages ${ops}/channels ${ops}/reals ${ops}/yuv
              SCHEDULES resample_schedule ON_CPU ${resize_on_cpu} ON_CUDA ${resize_on_cuda})
sylvite_shell(shells/convolve USES ${baked_taps} ${tiles} ${fast}/convolve/tiled schedules/lowering/high_products
              SCHEDULES stencil_schedule tiles tiled_convolve ON_CUDA stencil_tiles
              CUDA_USES ${written} schedules/lowering/instructions)
sylvite_shell(shells/direct_convolve CPU_ONLY USES ${baked_taps} ${written} schedules/lowering/high_products schedules/lowering/instructions
              schedules/lowering/x86_packs SCHEDULES direct_bands direct_convolve_schedule direct_sums row_writes)
sylvite_shell(shells/filter USES ${filters} ${ops}/averages ${ops}/reals ${written} schedules/fused/filter_columns
              schedules/fused/filter_lines schedules/lowering/instructions
              schedules/lowering/products schedules/lowering/rounding schedules/lowering/x86_packs
              CUDA_USES schedules/fused/shared_work
              SCHEDULES filter_schedule ON_CPU row_blocks row_writes small_squares three_by_three vector_strips
              ON_CUDA filter_tiles group_totals listed_tiles rectangle_tiles scalar_strips unswitched)
sylvite_shell(shells/histogram USES ${written} SCHEDULES histogram_schedule ON_CPU row_writes)
sylvite_shell(shells/pool USES ${pool} ${written} runtime/paths/pool_paths
              SCHEDULES windows_schedule ON_CPU channel_windows pooled_rows row_writes spaced_windows
              ON_CUDA shared_windows sliding_windows window_columns)
sylvite_shell(shells/binning CPU_ONLY USES ${fused} SCHEDULES fused_schedule ${fused_on_cpu})
sylvite_shell(shells/reorder USES ${nests}/reorder_nest SCHEDULES reorder_schedule)

# What a pipeline's definition is linked with: one archive for every device, and one for each.
file(GLOB compiler CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ../compiler/*.cpp)
list(TRANSFORM compiler REPLACE "\\.cpp$" "")
list(REMOVE_ITEM compiler compiler/shell)
add_library(sylvite_compiler STATIC EXCLUDE_FROM_ALL)
_sylvite_uses_halide(sylvite_compiler)
_sylvite_link_sources(sylvite_compiler ${compiler} ${pointwise} ${statistics} ${remap} ${warp} ${baked_taps} ${ops}/mapping
                      ${ops}/yuv ${filters} ${fused} runtime/ops/filter_rules runtime/core/checks runtime/core/cores runtime/ops/descriptor runtime/ops/pointwise_rules
                      runtime/ops/frame runtime/ops/preprocess_rules runtime/ops/warp_rules)
foreach(device IN ITEMS cpu cuda)
  add_library(sylvite_compiler_${device} STATIC EXCLUDE_FROM_ALL ../compiler/shell.cpp)
  _sylvite_uses_halide(sylvite_compiler_${device})
  target_include_directories(sylvite_compiler_${device} PRIVATE ../schedules/${device})
endforeach()
list(TRANSFORM fused_on_cpu PREPEND schedules/cpu/)
list(TRANSFORM fused_on_cuda PREPEND schedules/cuda/)
_sylvite_link_sources(sylvite_compiler_cpu schedules/cpu/fused_schedule ${fused_on_cpu})
_sylvite_link_sources(sylvite_compiler_cuda schedules/cuda/fused_schedule ${fused_on_cuda})
set(archives sylvite_compiler sylvite_compiler_cpu sylvite_compiler_cuda)
set_target_properties(${archives} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>" DEBUG_POSTFIX "")
add_dependencies(sylvite_generators ${archives})
