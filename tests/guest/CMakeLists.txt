add_library(sylvite_plugin MODULE plugin.cpp)
target_link_libraries(sylvite_plugin PRIVATE sylvite::stats)

add_custom_command(
  OUTPUT neighbour.a
  COMMAND sylvite_reorder_cpu_generator -g reorder -f neighbour -e static_library -o . target=host
  DEPENDS sylvite_reorder_cpu_generator)

add_executable(sylvite_guest_tests guest_test.cpp neighbour.a)
target_compile_options(sylvite_guest_tests PRIVATE -O0)
target_compile_definitions(sylvite_guest_tests PRIVATE SYLVITE_PLUGIN="$<TARGET_FILE:sylvite_plugin>")
target_include_directories(sylvite_guest_tests SYSTEM PRIVATE ${SYLVITE_HALIDE_HEADERS})
target_link_libraries(sylvite_guest_tests PRIVATE sylvite::stats "${CMAKE_CURRENT_BINARY_DIR}/neighbour.a"
                                                  GTest::gtest_main sylvite_warnings ${CMAKE_DL_LIBS})
add_dependencies(sylvite_guest_tests sylvite_plugin)
add_test(NAME guest COMMAND sylvite_guest_tests --gtest_brief=1)
