# Every op and every kernel, declared once. cmake/Catalog.cmake explains the keywords. Each family
# lists the kernels of its definitions first, and then those of its fast paths.

sylvite_axis(method nearest bilinear)  # `nearest` also serves floor.
sylvite_axis(pixel any c1 c2 c3 c4)
sylvite_axis(to same u8 f32)
sylvite_axis(kind PUBLIC PoolKind max average l2 min lp)

set(seven u8 s8 u16 s16 s32 f32 f64)

sylvite_ops(stats sum abs_sum sqr_sum mean_std_dev norm norm_diff min_max min_max_loc count_non_zero)
sylvite_generator(statistics SCHEDULE fold ARGUMENTS fold)
set(fold FAMILY stats GENERATOR statistics VARY masked)
# The l1 and l2 norms are abs_sum and sqr_sum, over all channels.
sylvite_kernel(sum ${fold} PARAMS statistic=sum TYPES ${seven})
sylvite_kernel(abs_sum ${fold} PARAMS statistic=abs_sum TYPES s8 s16 s32 f32 f64 ALIAS u8=sum_u8 u16=sum_u16)
sylvite_kernel(sqr_sum ${fold} PARAMS statistic=sqr_sum TYPES ${seven})
sylvite_kernel(mean_std_dev ${fold} PARAMS statistic=mean_std_dev TYPES ${seven})
sylvite_kernel(abs_max ${fold} PARAMS statistic=norm_inf TYPES ${seven})
sylvite_kernel(norm_diff_inf ${fold} PARAMS statistic=norm_diff_inf TYPES ${seven})
sylvite_kernel(norm_diff_l1 ${fold} PARAMS statistic=norm_diff_l1 TYPES ${seven})
sylvite_kernel(norm_diff_l2 ${fold} PARAMS statistic=norm_diff_l2 TYPES ${seven} DOT u8)
sylvite_kernel(min_max ${fold} PARAMS statistic=min_max TYPES ${seven})
sylvite_kernel(min_max_loc ${fold} PARAMS statistic=min_max_loc one_channel=true TYPES ${seven})
sylvite_kernel(count_non_zero ${fold} PARAMS statistic=count_non_zero one_channel=true
               TYPES u8 u16 s32 f32 f64 ALIAS s8=count_non_zero_u8 s16=count_non_zero_u16)
# With one channel, neighbours may be added within an instruction, and no lanes are kept apart.
sylvite_kernel(sum_c1 ${fold} PARAMS statistic=sum one_channel=true TYPES u8 u16 s16 f32 CPU_ONLY *)
sylvite_kernel(abs_sum_c1 ${fold} PARAMS statistic=abs_sum one_channel=true
               TYPES s16 s32 f32 ALIAS u8=sum_c1_u8 u16=sum_c1_u16 CPU_ONLY s*)
sylvite_kernel(sqr_sum_c1 ${fold} PARAMS statistic=sqr_sum one_channel=true TYPES u8 u16 s16 s32 f32
               CPU_ONLY ?16* CUDA_ONLY s32* f32 DOT u8*)
sylvite_kernel(mean_std_dev_c1 ${fold} PARAMS statistic=mean_std_dev one_channel=true TYPES u8 u16 s16 f32
               CPU_ONLY ?16* CUDA_ONLY f32 DOT u8*)
# Without a mask, these already take any image as one channel.
set(one_masked ${fold} TYPES u8 u16 f32 EXCEPT u8 u16 f32 CPU_ONLY *)
sylvite_kernel(abs_max_c1 ${one_masked} PARAMS statistic=norm_inf one_channel=true)
foreach(norm IN ITEMS inf l1 l2)
  sylvite_kernel(norm_diff_${norm}_c1 ${one_masked} PARAMS statistic=norm_diff_${norm} one_channel=true)
endforeach()
# With two or four, they may once they have been shuffled together. On CUDA, fewer lanes leave registers for a batch in f32.
sylvite_kernel(mean_std_dev_even ${fold} PARAMS statistic=mean_std_dev even_channels=true TYPES u8 f32
               EXCEPT *_masked CPU_ONLY u8 CUDA_ONLY f32 DOT u8)
sylvite_kernel(mean_std_dev_c3 ${fold} PARAMS statistic=mean_std_dev three_channels=true TYPES f32 CUDA_ONLY *)
sylvite_generator(chunks SCHEDULE chunks ARGUMENTS fold)
sylvite_kernel(locate_by_chunks FAMILY stats GENERATOR chunks TYPES ${seven} VARY masked CPU_ONLY *)

# A sum or an extreme of each line. The output's type is chosen at run time. `scalar` is for rows that
# fill no vector.
sylvite_ops(reduce reduce)
sylvite_generator(reduce_down SCHEDULE columns ARGUMENTS reduce_down)
sylvite_generator(reduce_along SCHEDULE fold ARGUMENTS reduce_along)
sylvite_generator(short_rows SCHEDULE short_rows ARGUMENTS short_rows)
sylvite_kernel(reduce_down FAMILY reduce GENERATOR reduce_down TYPES ${seven} PARTIALS f64
               VARY extreme scalar BASELINE_ONLY *_scalar)
sylvite_kernel(reduce_along FAMILY reduce GENERATOR reduce_along TYPES ${seven} PARTIALS f64 VARY extreme)
sylvite_kernel(reduce_along_c1 FAMILY reduce GENERATOR reduce_along PARAMS one_channel=true
               TYPES u8 u16 s16 f32 CUDA_ONLY ?16 f32)
set(short_rows FAMILY reduce GENERATOR short_rows CPU_ONLY *)
sylvite_kernel(reduce_short_rows_c1 ${short_rows} TYPES u8 u16 s16 f32)
sylvite_kernel(reduce_short_rows_c4 ${short_rows} PARAMS channels=4 TYPES u8)
sylvite_kernel(reduce_tiny_rows ${short_rows} PARAMS tiny=true TYPES u8 u16 s16 BASELINE_ONLY *)

# The second pass. The first is a statistic.
sylvite_ops(normalize normalize)
sylvite_generator(normalize SCHEDULE fused ARGUMENTS rescale)
sylvite_generator(masked_normalize SHELL normalize SCHEDULE store ARGUMENTS rescale)
set(rescale NAME rescale FAMILY normalize TYPES ${seven} EXCEPT u8_u8* f32_f32*)
sylvite_kernel(rescale ${rescale} GENERATOR normalize VARY to)
sylvite_kernel(masked_rescale ${rescale} GENERATOR masked_normalize VARY to masked=true)

# `slim` is for images that are narrower than a tile, and `narrow` for those that fill no vector.
sylvite_ops(integral integral sqr_integral)
sylvite_generator(integral SCHEDULE scan ARGUMENTS integral)
set(scan FAMILY integral GENERATOR integral CPU_ONLY *_narrow BASELINE_ONLY *_narrow)
sylvite_kernel(integral ${scan} TYPES u8 u16 f32 VARY squares narrow)
sylvite_kernel(integral_to_u32 ${scan} PARAMS to_u32=true TYPES u8 VARY narrow)
set(slim FAMILY integral GENERATOR integral CPU_ONLY *)
sylvite_kernel(integral_slim ${slim} PARAMS slim=true TYPES u8 u16 f32 VARY squares)
sylvite_kernel(integral_slim_to_u32 ${slim} PARAMS slim=true to_u32=true TYPES u8)

sylvite_ops(remap remap warp_affine warp_perspective)
sylvite_generator(remap SCHEDULE store ARGUMENTS remap)
sylvite_generator(remap_plan SHELL remap SCHEDULE remap ARGUMENTS remap_plan)
sylvite_generator(fixed_remap SHELL remap SCHEDULE remap ARGUMENTS fixed_remap)
sylvite_kernel(remap FAMILY remap GENERATOR remap TYPES u8 u16 f32 VARY method)
sylvite_kernel(remap_plan FAMILY remap GENERATOR remap_plan TYPES u8 u16 ALIAS f32=remap_plan_u16
               VARY method BASELINE_ONLY *)
sylvite_kernel(fixed_remap NAME remap FAMILY remap GENERATOR fixed_remap TYPES u8 u16 f32
               VARY pixel=c1,c2,c3,c4 method)
# These also serve the calls of remap that the kernels above do not, and define the ops that only move
# pixels.
sylvite_axis(interpolation PUBLIC Interpolation nearest bilinear bicubic)
sylvite_generator(warp SCHEDULE fused ARGUMENTS warp)
sylvite_kernel(warp FAMILY remap GENERATOR warp TYPES u8 u16 f32 f64 VARY pixel=c1,c2,c3,c4 interpolation
               ALIAS s8=warp_u8 s16=warp_u16 f16=warp_u16 u32=warp_f32 s32=warp_f32
               UP_TO_AVX2 *_c2_* BASELINE_ONLY f64*)

sylvite_ops(geometry flip transpose rotate pad)
sylvite_axis(move padded reversed transposed)
sylvite_generator(moves SCHEDULE moves ARGUMENTS moves)
sylvite_kernel(move FAMILY geometry GENERATOR moves TYPES u8 VARY move bytes=1,2,3,4,6,8,12,16)

# A CPU works by `tiles` unless a window is very long.
sylvite_ops(resize resize)
sylvite_generator(resize SCHEDULE resample ARGUMENTS resize)
sylvite_generator(resize_weights SCHEDULE resample ARGUMENTS resize_weights)
sylvite_kernel(resize FAMILY resize GENERATOR resize TYPES u8 u16 s16 f32 VARY tiles
               CPU_ONLY *_tiles BASELINE_ONLY u8 ?16 f32)
sylvite_kernel(resize_weights FAMILY resize GENERATOR resize_weights TYPES u8 f32
               ALIAS u16=resize_weights_f32 s16=resize_weights_f32 CPU_ONLY * BASELINE_ONLY *)

# A form is the arithmetic of a fast path. Separable ones go along the rows and then down the columns.
# `16` sums in 16 bits, and `16_along` does so only along the rows. `bytes` takes s8 taps, four at a time.
sylvite_ops(convolve convolve)
sylvite_axis(form full full16 separable separable16 separable16_along bytes)
sylvite_generator(convolve SCHEDULE stencil ARGUMENTS convolve)
sylvite_generator(direct_convolve SCHEDULE direct_convolve ARGUMENTS convolve)
sylvite_kernel(convolve FAMILY convolve GENERATOR convolve TYPES u8 u16 s16 f32
               VARY to_s16 EXCEPT s16_to_s16 f32_to_s16)
sylvite_kernel(convolve_tiled FAMILY convolve GENERATOR convolve PARAMS tiled=true TYPES u8 u16 s16
               VARY to_s16 form EXCEPT ?16_to_s16* ?16_*16* ?16_bytes
               CPU_ONLY * DOT_ONLY *_bytes)
set(direct FAMILY convolve GENERATOR direct_convolve TYPES u8 CPU_ONLY *)
sylvite_kernel(convolve_direct ${direct} PARAMS form=separable16 VARY to_s16 high=3,5,7)
sylvite_kernel(convolve_direct_3x3 ${direct} PARAMS form=separable16 high=3 wide=3 VARY to_s16 pixel=any,c1)
sylvite_kernel(convolve_direct_floats FAMILY convolve GENERATOR direct_convolve TYPES f32 CPU_ONLY * VARY high=1,3,5,7)
sylvite_kernel(convolve_direct_pairs ${direct} PARAMS form=full16 VARY to_s16 high=3,5 UP_TO_AVX2 *)
sylvite_kernel(convolve_direct_words FAMILY convolve GENERATOR direct_convolve TYPES u16 s16 CPU_ONLY *
               VARY form=full,separable high=3,5 EXCEPT *_full_5)
sylvite_kernel(convolve_direct_floats_3x3 FAMILY convolve GENERATOR direct_convolve PARAMS high=3 wide=3 TYPES f32 CPU_ONLY *)
sylvite_kernel(convolve_direct_bytes ${direct} DOT_ONLY * PARAMS form=bytes
               VARY to_s16 pixel=any,c3,c4 high=3,5,7,9)

# runtime/paths/pool_paths.cpp says which calls each path serves. The first three are the definition's.
sylvite_ops(pool pool reorder)
sylvite_axis(pool_path definition many_channels tiles_any_stride
             wide_windows whole_planes small_planes spaced_windows pairs deep_pairs
             small_windows_stride1 small_windows_stride2 deep_small_windows halving_2x2 halving_3x3 same_3x3
             unaligned_stride1 unaligned_stride2 larger_windows sliding_windows tiles_stride1 tiles_stride2)
sylvite_generator(pool SCHEDULE windows ARGUMENTS pool)
sylvite_generator(reorder SCHEDULE reorder ARGUMENTS reorder)
set(only_for_networks "")  # min and lp have just the definition's walks.
foreach(path IN ITEMS wide whole small spaced pairs deep halving same unaligned larger sliding tiles_stride)
  list(APPEND only_for_networks *_min_${path}* *_lp_${path}*)
endforeach()
sylvite_kernel(pool FAMILY pool GENERATOR pool TYPES u8 s8 u16 s16 f16 f32 VARY kind pool_path
               BASELINE_ONLY *_min* *_lp*
               EXCEPT ${only_for_networks} u*_lp* s*_lp* u*_l2* s*_l2* *_l2_deep* *_l2_same* ?8_*_deep* u16_*_deep* f16_*_deep* s16_*_deep_small*
                      *_average_halving* *_l2_halving* u16_*_halving* s16_*_halving* ?8_*_halving_3x3 f16_*_halving_3x3
                      ?16_*_same* ?8_max_same* *_l2_spaced*
               CPU_ONLY *_many_channels *_planes *_pairs *_deep* *_halving* *_same* *_spaced* *_tiles*
               CUDA_ONLY *_unaligned* *_wide_windows *_larger_windows *_sliding_windows
                         *_average_small_windows_stride2 *_l2_small_windows_stride2
               DOT f16_average*)
sylvite_kernel(pool_indices FAMILY pool GENERATOR pool PARAMS indices=true TYPES u8 u16 f16 f32
               ALIAS s8=pool_indices_u8 s16=pool_indices_u16 VARY pool_path=definition,many_channels,tiles_any_stride
               CPU_ONLY *_many_channels *_tiles* UP_TO_AVX2 * BASELINE_ONLY u8 u16 f16 f32)
sylvite_generator(binning SCHEDULE fused ARGUMENTS binning)
sylvite_kernel(binning FAMILY pool GENERATOR binning TYPES u8 u16 s16 f32 VARY pixel=c1,c2,c3,c4 CPU_ONLY *)
sylvite_kernel(reorder_channels FAMILY pool GENERATOR reorder PARAMS has_blocks=false TYPES u8 u16 u32 f64
               VARY channels_last pixel=any,c3 CPU_ONLY *_c3 EXCEPT f64*_c3 UP_TO_AVX2 * BASELINE_ONLY f64*
               ALIAS s8=reorder_channels_u8 s16=reorder_channels_u16
               f16=reorder_channels_u16 s32=reorder_channels_u32 f32=reorder_channels_u32)
sylvite_kernel(reorder FAMILY pool GENERATOR reorder TYPES u8 u16 u32 f64 VARY to_blocks channels_last BASELINE_ONLY f64*
               ALIAS s8=reorder_u8 s16=reorder_u16 f16=reorder_u16 s32=reorder_u32 f32=reorder_u32)

# With `number`, the second operand is a number for each channel. Ops that only move bits share the
# kernels of one width.
sylvite_axis(result PUBLIC Type ${SYLVITE_ALL_TYPES})
sylvite_axis(order PUBLIC ChannelOrder rgb bgr rgba bgra)
sylvite_generator(pipeline SCHEDULE fused)  # For sylvite_add_pipeline().
sylvite_generator(pointwise SCHEDULE fused ARGUMENTS pointwise)
function(sylvite_pointwise_op op)
  sylvite_ops(pointwise ${op})
  sylvite_kernel(${op} FAMILY pointwise GENERATOR pointwise PARAMS op=${op} ${ARGN})
endfunction()
set(four u8 u16 s16 f32)
set(pixels pixel=c1,c2,c3,c4)
foreach(op IN ITEMS add subtract abs_diff minimum maximum multiply divide add_weighted)
  sylvite_pointwise_op(${op} TYPES ${four} VARY number)
endforeach()
foreach(op IN ITEMS bitwise_and bitwise_or bitwise_xor)
  sylvite_pointwise_op(${op} TYPES u8 u16 u32 ALIAS s8=${op}_u8 s16=${op}_u16 s32=${op}_u32 VARY number)
endforeach()
sylvite_pointwise_op(bitwise_not TYPES u8 u16 u32 ALIAS s8=bitwise_not_u8 s16=bitwise_not_u16 s32=bitwise_not_u32)
sylvite_pointwise_op(compare TYPES ${four} VARY number)
sylvite_pointwise_op(in_range TYPES ${four} VARY ${pixels})
sylvite_pointwise_op(select TYPES u8 u16 f32 ALIAS s16=select_u16 VARY ${pixels})
sylvite_kernel(select_number FAMILY pointwise GENERATOR pointwise PARAMS op=select number=true TYPES ${four} VARY ${pixels})
sylvite_pointwise_op(threshold TYPES ${four})
set(rare_pairs "")  # A network's types seldom meet these, and the library's size has a budget.
foreach(other IN ITEMS u16 s16 s32 f64)
  list(APPEND rare_pairs f16_${other} ${other}_f16 s8_${other} ${other}_s8)
endforeach()
sylvite_pointwise_op(convert TYPES ${seven} f16 VARY result=u8,s8,u16,s16,s32,f16,f32,f64 UP_TO_AVX2 ${rare_pairs})
sylvite_pointwise_op(lookup TYPES u8 u16 VARY result=u8,u16,f32)
sylvite_pointwise_op(magnitude TYPES s16 f32 VARY result=u8,u16,s16,f32)
sylvite_pointwise_op(mix_channels TYPES u8 u16 f32 ALIAS s16=mix_channels_u16 VARY ${pixels} mixed=1,2,3,4
                     UP_TO_AVX2 *_c2_* *_2)
sylvite_pointwise_op(to_gray TYPES u8 u16 f32 VARY order)

sylvite_ops(colour yuv_to_rgb rgb_to_yuv)
sylvite_axis(format PUBLIC PixelFormat nv12 nv21 i420 yuyv uyvy)
sylvite_generator(yuv_to_rgb SHELL yuv SCHEDULE fused ARGUMENTS yuv_to_rgb)
sylvite_generator(rgb_to_yuv SHELL yuv SCHEDULE fused ARGUMENTS rgb_to_yuv)
sylvite_kernel(yuv_to_rgb FAMILY colour GENERATOR yuv_to_rgb TYPES u8 VARY format order)
sylvite_kernel(rgb_to_yuv FAMILY colour GENERATOR rgb_to_yuv TYPES u8 VARY pixel=c3,c4 pairs)

sylvite_ops(preprocess preprocess)
sylvite_generator(preprocess SCHEDULE resample ARGUMENTS preprocess)
sylvite_kernel(preprocess FAMILY preprocess GENERATOR preprocess TYPES u8 VARY result=u8,s8,f16,f32 tiles
               CPU_ONLY *_tiles BASELINE_ONLY u8_?8 u8_f??)

# runtime/ops/filter_rules.h explains the forms.
sylvite_ops(convolve laplacian)
sylvite_ops(filters gaussian_blur box_blur sobel scharr convolve_separable erode dilate median_blur)
sylvite_axis(taps_form smooth16 smooth24 signed16 real wide)
sylvite_generator(filter SCHEDULE filter ARGUMENTS filter)
set(filter GENERATOR filter UP_TO_AVX2 f64*)
sylvite_kernel(convolve_real FAMILY convolve ${filter} PARAMS op=listed TYPES ${four} f64 VARY taps_form=real,wide
               EXCEPT f64_real)
sylvite_kernel(convolve_smooth FAMILY convolve ${filter} PARAMS op=smooth taps_form=smooth24 TYPES u8 CPU_ONLY *)
sylvite_kernel(convolve_factored FAMILY convolve ${filter} PARAMS op=factored taps_form=signed16 TYPES u8 u16 s16 CUDA_ONLY *)
list(APPEND filter FAMILY filters)
sylvite_kernel(separable ${filter} PARAMS op=separable TYPES ${four} f64 VARY taps_form EXCEPT ?16_s* f??_s* f64_real)
sylvite_kernel(box ${filter} PARAMS op=box TYPES u8 u16 f32 f64 ALIAS s16=box_u16 VARY wide EXCEPT u8_wide f??_wide)
sylvite_kernel(mean_down ${filter} PARAMS op=mean_down TYPES f32 f64)
foreach(op IN ITEMS least least_down least_listed)
  sylvite_kernel(${op} ${filter} PARAMS op=${op} TYPES u8 u16 f32 f64 ALIAS s16=${op}_u16)
endforeach()
sylvite_kernel(median ${filter} PARAMS op=median TYPES u8 u16 f32 f64 ALIAS s16=median_u16 VARY side=3,5)

sylvite_ops(histogram histogram otsu_level)
sylvite_generator(histogram SCHEDULE histogram ARGUMENTS histogram)
sylvite_generator(levels SHELL histogram SCHEDULE histogram ARGUMENTS levels)
sylvite_kernel(histogram FAMILY histogram GENERATOR histogram TYPES ${four})
sylvite_kernel(levels FAMILY histogram GENERATOR levels TYPES u8 ALIAS u16=levels_u8 VARY otsu BASELINE_ONLY *)

# These are chains of others.
sylvite_ops(filter_chains morphology adaptive_threshold equalize)
sylvite_kernel(above_mean FAMILY filter_chains GENERATOR pointwise PARAMS op=above_mean TYPES ${four} f64 UP_TO_AVX2 f64)
sylvite_kernel(difference FAMILY filter_chains GENERATOR pointwise PARAMS op=subtract TYPES f64 BASELINE_ONLY *)
