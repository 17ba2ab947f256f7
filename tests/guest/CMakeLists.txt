add_library(sylvite_plugin MODULE plugin.cpp)
target_link_libraries(sylvite_plugin PRIVATE sylvite::stats)

add_custom_command(
  OUTPUT neighbour.a
  COMMAND sylvite_reorder_cpu_generator -g reorder -f neighbour -e static_library -o . target=host
  DEPENDS sylvite_reorder_cpu_generator)

add_executable(sylvite_guest_tests guest_test.cpp quota_test.cpp signals_test.cpp neighbour.a)
target_compile_options(sylvite_guest_tests PRIVATE -O0)
target_compile_definitions(sylvite_guest_tests PRIVATE SYLVITE_PLUGIN="$<TARGET_FILE:sylvite_plugin>")
target_include_directories(sylvite_guest_tests SYSTEM PRIVATE ${SYLVITE_HALIDE_HEADERS})
target_link_libraries(sylvite_guest_tests PRIVATE sylvite::stats sylvite_private_headers "${CMAKE_CURRENT_BINARY_DIR}/neighbour.a"
                                                  GTest::gtest_main sylvite_warnings ${CMAKE_DL_LIBS})
add_dependencies(sylvite_guest_tests sylvite_plugin)
add_test(NAME guest COMMAND sylvite_guest_tests --gtest_brief=1)

get_target_property(families sylvite INTERFACE_LINK_LIBRARIES)
list(TRANSFORM families REPLACE ".+" "$<TARGET_FILE:\\0>")
add_test(NAME unloadable COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unloadable_test.sh" $<TARGET_FILE:sylvite_core> ${families})

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(sylvite_probe probe.cpp)
target_link_libraries(sylvite_probe PRIVATE sylvite::stats sylvite_warnings OpenMP::OpenMP_CXX)
foreach(subject IN ITEMS threads isa)
  add_test(NAME default_${subject} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.sh" $<TARGET_FILE:sylvite_probe>)
  set_tests_properties(default_${subject} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME build_checks COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/build_checks_test.sh" "${PROJECT_SOURCE_DIR}"
                                   "${CMAKE_CXX_COMPILER}" "${CMAKE_OBJDUMP}")
