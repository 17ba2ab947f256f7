# Every kernel, declared once. cmake/Catalog.cmake explains the keywords.

set(seven u8 s8 u16 s16 s32 f32 f64)
set(signed s8 s16 s32 f32 f64)
set(fold FAMILY stats GENERATOR fold VARY masked=false,true)

# A result for each channel. The _c1 rows are for one channel, or for all channels without a mask:
# there, neighbours may be added within an instruction, and no lanes are kept apart.
sylvite_kernel(sum ${fold} PARAMS map=value combine=add channel_mode=apart
               TYPES ${seven} FAST u8* u16 s16 f32*)
sylvite_kernel(sum_c1 ${fold} PARAMS map=value combine=add channel_mode=one
               TYPES u8 u16 f32 FAST * CPU_ONLY *_masked u16 f32)  # PTX is most of a program's size.
sylvite_kernel(abs_sum ${fold} PARAMS map=magnitude combine=add channel_mode=apart
               TYPES ${signed} ALIAS u8=sum_u8 u16=sum_u16 FAST s16 f32 f64)
sylvite_kernel(abs_sum_c1 ${fold} PARAMS map=magnitude combine=add channel_mode=one
               TYPES s32 f32 ALIAS u8=sum_c1_u8 u16=sum_c1_u16 FAST s32 f32)
sylvite_kernel(sqr_sum ${fold} PARAMS map=square combine=add channel_mode=apart
               TYPES ${seven} FAST u8 u16 s16 f32 f64)
sylvite_kernel(sqr_sum_c1 ${fold} PARAMS map=square combine=add channel_mode=one
               TYPES u8 u16 s32 f32 FAST u8 u16 s32 f32 DOT u8*)
sylvite_kernel(mean_std_dev ${fold} PARAMS combine=moments channel_mode=apart
               TYPES ${seven} FAST u8* u16 s16 f32)
sylvite_kernel(mean_std_dev_c1 ${fold} PARAMS combine=moments channel_mode=one
               TYPES u8 u16 f32 FAST * DOT u8*)

# One result over all channels.
sylvite_kernel(abs_max ${fold} PARAMS map=magnitude combine=peak channel_mode=merged
               TYPES ${seven} FAST u8 u16 s32 f32 f64)
sylvite_kernel(norm_diff_inf ${fold} PARAMS map=distance combine=peak channel_mode=merged
               TYPES ${seven} FAST u8 u16 f32)
sylvite_kernel(norm_diff_l1 ${fold} PARAMS map=distance combine=add channel_mode=merged
               TYPES ${seven} FAST u8 u16 f32)
sylvite_kernel(norm_diff_l2 ${fold} PARAMS map=square_distance combine=add channel_mode=merged
               TYPES ${seven} FAST u8 u16 f32 DOT u8)
sylvite_kernel(min_max ${fold} PARAMS combine=extremes channel_mode=merged
               TYPES ${seven} FAST u8* u16* s16 f32* f64)

# One channel only.
sylvite_kernel(min_max_loc ${fold} PARAMS combine=located_extremes channel_mode=one
               TYPES ${seven} FAST u8* u16* s16 f32* f64)
sylvite_kernel(count_non_zero ${fold} PARAMS map=non_zero combine=add channel_mode=one
               TYPES u8 u16 s32 f32 f64 ALIAS s8=count_non_zero_u8 s16=count_non_zero_u16
               FAST u8 u16 f32 f64)

# A sum or an extreme of each line. The output's type is chosen at run time.
sylvite_kernel(reduce_down FAMILY reduce GENERATOR columns TYPES ${seven} PARTIALS f64
               VARY extreme=false,true scalar=false,true
               FAST u8 u16 s16 f32 f64 u8_extreme u16_extreme s16_extreme f32_extreme)
sylvite_kernel(reduce_along FAMILY reduce GENERATOR fold_rows TYPES ${seven} PARTIALS f64
               VARY extreme=false,true FAST u8* u16* s16* f32*)
sylvite_kernel(reduce_along_c1 FAMILY reduce GENERATOR fold_rows PARAMS one_channel=true
               TYPES u8 u16 s16 f32 FAST *)
set(rows FAMILY reduce GENERATOR rows CPU_ONLY *)
sylvite_kernel(reduce_rows_c1 ${rows} TYPES u8 u16 s16 f32 FAST *)
sylvite_kernel(reduce_rows_c4 ${rows} PARAMS channels=4 TYPES u8 FAST *)
sylvite_kernel(reduce_rows_tiny ${rows} PARAMS tiny=true TYPES u8 u16 s16)

# normalize's second pass.
sylvite_kernel(rescale FAMILY normalize GENERATOR rescale TYPES ${seven}
               VARY to=same,u8,f32 masked=false,true EXCEPT u8_u8* f32_f32*
               FAST u8_same* u8_f32 u16_same u16_u8 u16_f32 s16_u8 f32_same* f32_u8 f64_same)

set(scan FAMILY integral GENERATOR scan CPU_ONLY *_narrow)
sylvite_kernel(integral ${scan} TYPES u8 u16 f32 VARY squares=false,true narrow=false,true
               FAST u8 u8_squares u16 f32)
sylvite_kernel(integral_to_u32 ${scan} PARAMS to_u32=true TYPES u8 VARY narrow=false,true FAST u8)

# `nearest` also serves floor. `any` takes what the others cannot: see runtime/ops/remap.cpp.
sylvite_kernel(remap FAMILY remap GENERATOR remap TYPES u8 u16 f32
               VARY pixel=any,c1,c2,c3,c4 method=nearest,bilinear
               FAST u8_c* u16_c1_* u16_c3_* f32_c1_* f32_c3_*)
sylvite_kernel(remap_plan FAMILY remap GENERATOR remap_plan TYPES u8 u16 ALIAS f32=remap_plan_u16
               VARY method=nearest,bilinear)

set(convolve FAMILY convolve GENERATOR convolve)
sylvite_kernel(convolve ${convolve} TYPES u8 u16 s16 VARY form=full,separable FAST *)
sylvite_kernel(convolve_to_s16 ${convolve} PARAMS to_s16=true TYPES u8 VARY form=full,separable FAST *)
sylvite_kernel(convolve_narrow ${convolve} CPU_ONLY * TYPES u8
               VARY to_s16=false,true form=full16,separable16,mixed FAST *)
sylvite_kernel(convolve_bytes ${convolve} DOT_ONLY PARAMS form=bytes TYPES u8 VARY to_s16=false,true)
sylvite_kernel(convolve_float ${convolve} TYPES f32 FAST *)
set(filter FAMILY convolve GENERATOR filter TYPES u8 CPU_ONLY *)
sylvite_kernel(convolve_direct ${filter} PARAMS form=separable16 VARY to_s16=false,true high=3,5,7 FAST *)
sylvite_kernel(convolve_direct_3x3 ${filter} PARAMS form=separable16 high=3 wide=3
               VARY to_s16=false,true pixel=any,c1 FAST *)
sylvite_kernel(convolve_direct_bytes ${filter} DOT_ONLY PARAMS form=bytes
               VARY to_s16=false,true pixel=any,c3,c4 high=3,5,7,9)

# generators/pool/pool.h describes the forms.
sylvite_kernel(pool FAMILY pool GENERATOR pool TYPES u8 s8 u16 s16 f16 f32
               VARY kind=max,average,l2
                    form=each,channels,span,plane,pixels1,pixels2,single1,single2,pairs,rows1,rows2,rows,flat
               EXCEPT u*_l2_* s*_l2_*
               CPU_ONLY *_channels *_plane *_pairs *_rows* *_flat
               CUDA_ONLY *_single*
               FAST *8_max_pixels* *8_max_pairs *8_max_rows? *8_max_flat *8_average_channels
                    *8_average_plane *8_average_pixels* *8_average_pairs *8_average_flat s16_*_pairs
                    s16_*_pixels2 f*_max_channels f*_max_plane f*_max_pixels* f*_max_pairs f*_max_rows?
                    f*_max_flat f*_average_channels f*_average_plane f*_average_pixels* f*_average_pairs
                    f*_average_rows? f*_average_flat f32_max_span f32_average_span f32_max_rows f32_average_rows
               DOT f16_average_*)
# The commonest layers, as constants: pixels2 has too little to do in them to hide its tests of the window.
sylvite_kernel(pool_max_2x2 FAMILY pool GENERATOR pool TYPES u8 s8 f16 f32 CPU_ONLY * FAST *
               PARAMS kind=max form=pixels2 baked_window=2,2 baked_stride=2,2 baked_padding=0,0)
sylvite_kernel(pool_max_3x3 FAMILY pool GENERATOR pool TYPES f32 CPU_ONLY * FAST *
               PARAMS kind=max form=pixels2 baked_window=3,3 baked_stride=2,2 baked_padding=0,0)
sylvite_kernel(pool_same_3x3 FAMILY pool GENERATOR pool TYPES u8 s8 f32 CPU_ONLY * FAST *
               VARY kind=max,average EXCEPT *8_max
               PARAMS form=pixels1 baked_window=3,3 baked_stride=1,1 baked_padding=1,1)
sylvite_kernel(pool_deep_pairs FAMILY pool GENERATOR pool TYPES s16 f32 CPU_ONLY * FAST *
               PARAMS form=pairs favours_depth=true VARY kind=max,average)
sylvite_kernel(pool_deep_pixels FAMILY pool GENERATOR pool TYPES f32 CPU_ONLY * FAST *
               PARAMS form=pixels2 whole_lines=true VARY kind=max,average)
sylvite_kernel(reorder FAMILY pool GENERATOR reorder TYPES u8 u16 u32
               VARY to_blocks=false,true channels_last=false,true
               ALIAS s8=reorder_u8 s16=reorder_u16 f16=reorder_u16 s32=reorder_u32 f32=reorder_u32)
