include(../../examples/baked_kernels.cmake)

sylvite_add_kernel(uneven CONVOLVE TYPE u8 CHANNELS 3 WIDTH 211 HEIGHT 19 SCALE 402 ROUNDING Nearest_Even
                   BORDER constant BORDER_VALUE 9 200 31 TAPS "90, -7, 3, 120" "11, 100, -30, 115" KNOBS "rows = 3")
sylvite_add_kernel(long_row CONVOLVE TYPE u16 SCALE 7 TAPS "1 0 0 0 0 2 0 0 0 0 4")
sylvite_add_kernel(words CONVOLVE TYPE u16 SCALE 9 TAPS "1 -2 3" "4 5 -6" "7 8 -9")
sylvite_add_kernel(signed_blur CONVOLVE TYPE s16 SCALE 16 ROUNDING nearest_even TAPS "1 2 1" "2 4 2" "1 2 1")
string(REPEAT "1 2 3 4 5 6 7 6 5 4 3 2 1;" 12 ramps)
sylvite_add_kernel(broad CONVOLVE TYPE u16 SCALE 588 TAPS ${ramps})  # Even a GPU takes two passes.
sylvite_add_kernel(fractions CONVOLVE TYPE f32 BORDER replicate TAPS "0.25 -1.5" "2e-1 3")
sylvite_add_kernel(halve POOL TYPE s16 KIND average WINDOW 2 2 2 CEIL)
sylvite_add_kernel(stem POOL TYPE f32 ORDER channels_last WINDOW 3 3 STRIDE 2 2 PADDING 1 1 CHANNELS 20 WIDTH 13)

add_executable(sylvite_custom_tests custom_test.cpp)
target_compile_options(sylvite_custom_tests PRIVATE -O0)
target_link_libraries(sylvite_custom_tests PRIVATE sylvite_references GTest::gtest_main
                                                   gaussian5 sobel_x uneven long_row words signed_blur broad fractions
                                                   halve stem sylvite::sylvite)
add_test(NAME custom COMMAND sylvite_custom_tests --gtest_brief=1)
if(TARGET sylvite_ptx_emulator)
  sylvite_test_on_emulator(custom sylvite_custom_tests --gtest_filter=*cuda*)
endif()
