# What each kind of kernel takes, declared once. The runtime gets a struct of named values, such as
# FoldArguments, and the shells a struct of the same inputs, such as FoldInputs.
#
# Each is "<type> <name> [<least> <most>]". The type is a scalar, an array of them, a Halide buffer,
# or an earlier group. The last, `dst`, is the output.

sylvite_arguments(fold
  "Buffer<void,2> src" "Buffer<void,2> other" "Buffer<uint8_t,2> mask" "int channels" "int width"
  "bool merges_channels" "bool root"
  "bool aligned"  # Whether every row starts on a 16-byte boundary.
  "Buffer<double,1> dst")

# See generators/ops/reduce.h, and choose_stored_type() for `stored`.
sylvite_arguments(line "bool least" "int divisor" "int stored")
sylvite_arguments(reduce_down
  "line line" "Buffer<void,3> src" "int last_rows"
  "bool shared"  # Whether threads have only the strips to share.
  "Buffer<double,2> dst")
sylvite_arguments(reduce_along
  "line line" "Buffer<void,2> src" "int channels 1 4" "int parts 1 INT32_MAX" "bool aligned"
  "Buffer<double,2> dst")
sylvite_arguments(short_rows "line line" "Buffer<void,2> src" "Buffer<double,1> dst")

sylvite_arguments(rescale
  "Buffer<void,2> src" "Buffer<uint8_t,2> mask" "Buffer<double,2> statistics" "int channels 1 4"
  "bool aligned" "bool by_range" "double alpha" "double beta" "Buffer<void,2> dst")

sylvite_arguments(integral
  "Buffer<void,2> src" "Buffer<void,2> written" "int band_rows" "Buffer<void,2> dst")

# See generators/ops/locate.h.
sylvite_arguments(locating
  "Buffer<float,2> map_x" "Buffer<float,2> map_y" "int width" "int height" "int pixel_step"
  "int row_step" "bool replicate" "bool rounds_down")
sylvite_arguments(plan "Buffer<int32_t,2> offsets" "Buffer<void,2> across" "Buffer<void,2> down")
sylvite_arguments(remap_plan "locating locating" "Buffer<void,2>[3] dst")
sylvite_arguments(remap
  "locating locating" "plan plan" "Buffer<void,2> src" "int channels 1 4" "bool planned"
  "float[4] border" "Buffer<void,2> dst")
sylvite_arguments(fixed_remap
  "locating locating" "plan plan" "Buffer<void,2> src" "bool planned" "float[4] border"
  "Buffer<void,3> dst")

# See generators/ops/division.h, and generators/fast_paths/convolve/arguments.h.
sylvite_arguments(division
  "int scale" "bool nearest" "bool in_float" "bool by_shift" "bool is_unsigned" "float inverse"
  "float grid" "uint32_t multiplier" "uint32_t shift")
sylvite_arguments(convolve
  "Buffer<void,2> src" "Buffer<void,2> taps" "int width" "int channels 1 4" "int taps_width 1 31"
  "int taps_height 1 31" "bool constant_border" "bool replicate" "bool repeats_edge" "bool wraps" "float[4] border"
  "int across_start" "int start" "int total" "division division" "Buffer<void,2> dst")

# See generators/pipeline/windows.h.
sylvite_arguments(axis
  "int size" "int outputs" "int window" "int stride" "int dilation" "int pad" "int counted_begin"
  "int counted_end")
# See PlaceRule, in generators/ops/pool.h.
sylvite_arguments(place_rule "bool is_least" "bool is_signed" "int indexing" "int[3] sides")
sylvite_arguments(pool
  "Buffer<void,2> src" "int channels 1 INT32_MAX" "int volumes" "int zero_point" "bool src_is_dense"
  "bool dst_is_dense" "axis x" "axis y" "axis z" "double p" "place_rule place" "Buffer<void,2> dst")

sylvite_arguments(reorder
  "Buffer<void,2> src" "int samples" "int channels" "int width"
  "int rows"  # Of one channel of one sample.
  "Buffer<void,2> dst")

# `operand` may stand for `b`. `numbers` are those of three options, for four channels each.
sylvite_arguments(pointwise
  "Buffer<void,2> a" "Buffer<void,2> b" "Buffer<uint8_t,2> mask" "double[4] operand" "double[12] numbers"
  "int[4] choices" "int channels 1 4" "Buffer<void,2> dst")

# With a `map_step` of 0 the matrix gives the coordinates, and otherwise the maps do.
sylvite_arguments(warp
  "Buffer<void,2> src" "Buffer<float,2> map_x" "Buffer<float,2> map_y" "int map_step" "bool rounds_down"
  "double[9] matrix" "bool is_inverse" "bool is_perspective" "int border" "uint64_t[4] border_bits"
  "bool is_signed" "int width" "int height" "Buffer<uint8_t,2> dst")

# Only pad has a border, and a `fill` for it. See schedules/fused/move.h.
sylvite_arguments(moves
  "Buffer<uint8_t,2> src" "int src_width" "int src_height" "int left" "int top" "int border"
  "Buffer<uint8_t,2> fill" "int width" "int height" "int starts" "Buffer<uint8_t,2> dst")

sylvite_arguments(yuv_to_rgb
  "Buffer<uint8_t,2> luma" "Buffer<uint8_t,2> chroma" "Buffer<uint8_t,2> more_chroma" "bool is_bt709"
  "bool is_full_range" "Buffer<uint8_t,2> dst")
# It writes the chroma too.
sylvite_arguments(binning "Buffer<void,2> src" "int width" "int height" "Buffer<uint8_t,2> dst")

sylvite_arguments(rgb_to_yuv
  "Buffer<uint8_t,2> src" "Buffer<uint8_t,2> chroma" "Buffer<uint8_t,2> more_chroma" "bool is_blue_first"
  "bool is_v_first" "bool is_bt709" "bool is_full_range" "Buffer<uint8_t,2> dst")

# See runtime/ops/resize_axis.h. The addresses of a plan's weights are 0 if there is none.
sylvite_arguments(resize_axis "int from" "int to" "int filter" "int taps" "int bits")
sylvite_arguments(resize_weights "resize_axis axis" "Buffer<uint8_t,2> dst")
sylvite_arguments(resize
  "uint64_t address" "int pitch" "int channels 1 4" "resize_axis across" "resize_axis down"
  "uint64_t across_weights" "uint64_t down_weights" "Buffer<uint8_t,2> dst")

# See runtime/ops/preprocess_item.h, and for the frames' layout schedules/fused/resample_job.h.
sylvite_arguments(preprocess
  "Buffer<uint8_t,2> items" "int count" "int planes 1 3" "int source_channels 1 3" "int luma_step 1 4"
  "int chroma_step 1 4" "int[3] offsets" "bool is_yuv" "bool is_bt709" "bool is_full_range"
  "bool makes_blue_first" "float[3] gain" "float[3] bias" "float[3] pad_value" "int channels 1 3"
  "bool is_planar" "int width" "int height" "Buffer<uint8_t,2> dst")

# See schedules/fused/strip.h, and for `table` runtime/ops/filter_call.h. `pitch` is in bytes.
sylvite_arguments(filter
  "uint64_t address" "int pitch" "int width" "int height" "int channels 1 4" "int border" "double[4] border_value"
  "int rows_length" "int rows_anchor" "int columns_length" "int columns_anchor" "Buffer<uint8_t,2> table" "int cells"
  "int result" "int flips" "int[3] division" "bool keeps_rows_whole" "int output_width" "int output_height"
  "Buffer<uint8_t,2> dst")

# See generators/ops/histogram.h.
sylvite_arguments(histogram
  "uint64_t address" "int pitch" "uint64_t mask_address" "int mask_pitch" "int width" "int height" "int channels 1 4"
  "int bins" "double low" "double high" "double scale" "int shift" "Buffer<uint8_t,2> dst")
sylvite_arguments(levels "Buffer<uint8_t,2> counts" "int bins" "Buffer<uint8_t,2> dst")
