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
  "Buffer<void,2> src" "Buffer<uint8_t,2> mask" "Buffer<double,1> statistics" "int channels 1 4"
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
  "int taps_height 1 31" "bool constant_border" "bool replicate" "float[4] border"
  "int across_start" "int start" "int total" "division division" "Buffer<void,2> dst")

# See generators/pipeline/windows.h.
sylvite_arguments(axis
  "int size" "int outputs" "int window" "int stride" "int dilation" "int pad" "int counted_begin"
  "int counted_end")
sylvite_arguments(pool
  "Buffer<void,2> src" "int channels 1 INT32_MAX" "int volumes" "int zero_point" "bool src_is_dense"
  "bool dst_is_dense" "axis x" "axis y" "axis z" "Buffer<void,2> dst")

sylvite_arguments(reorder
  "Buffer<void,2> src" "int samples" "int channels" "int width"
  "int rows"  # Of one channel of one sample.
  "Buffer<void,2> dst")

# `operand` may stand for `b`. `numbers` are those of three options, for four channels each.
sylvite_arguments(pointwise
  "Buffer<void,2> a" "Buffer<void,2> b" "Buffer<uint8_t,2> mask" "double[4] operand" "double[12] numbers"
  "int[4] choices" "int channels 1 4" "bool aligned" "Buffer<void,2> dst")
