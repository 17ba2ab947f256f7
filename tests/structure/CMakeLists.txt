add_test(NAME structure COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/rules_test.sh")

sylvite_test_program(sylvite_support_grid support_grid.cpp)
add_test(NAME support_grid COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support_grid_test.sh" $<TARGET_FILE:sylvite_support_grid>)
