# Two convolutions with their taps baked in. The benchmarks and the tests use them too.
include_guard(GLOBAL)

sylvite_add_kernel(sobel_x CONVOLVE TYPE u8 OUTPUT_TYPE s16 CHANNELS 1 KNOBS "prefetch = 0"
  TAPS "-1 0 1"
       "-2 0 2"
       "-1 0 1")

sylvite_add_kernel(gaussian5 CONVOLVE TYPE u8 CHANNELS 1 SCALE 256 ROUNDING nearest_even KNOBS "rows = 8, prefetch = 2"
  TAPS "1  4  6  4 1"
       "4 16 24 16 4"
       "6 24 36 24 6"
       "4 16 24 16 4"
       "1  4  6  4 1")
