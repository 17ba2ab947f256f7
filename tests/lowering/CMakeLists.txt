set(CMAKE_POSITION_INDEPENDENT_CODE OFF)  # As for the precompiled Halide.h.
add_executable(sylvite_lowering_tests fused_test.cpp memory_test.cpp values_test.cpp)
_sylvite_uses_halide(sylvite_lowering_tests)
_sylvite_link_sources(sylvite_lowering_tests schedules/lowering/high_products schedules/lowering/shortcut)
target_link_libraries(sylvite_lowering_tests PRIVATE sylvite_compiler GTest::gtest_main)
add_test(NAME lowering COMMAND sylvite_lowering_tests --gtest_brief=1)
