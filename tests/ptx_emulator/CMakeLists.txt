# A libcuda.so.1 that interprets PTX. docs/emulator.md describes it.
add_library(sylvite_ptx_emulator SHARED
  access.cpp arithmetic.cpp driver.cpp exchange.cpp interpreter.cpp parser.cpp profile.cpp)
set_target_properties(sylvite_ptx_emulator PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_features(sylvite_ptx_emulator PUBLIC cxx_std_20)
# The float flags keep each operation rounded once, in the mode that is set when it runs.
target_compile_options(sylvite_ptx_emulator PRIVATE -O3 -march=native -fno-semantic-interposition
                       -ffp-contract=off -frounding-math -fno-trapping-math -fno-math-errno)
target_link_options(sylvite_ptx_emulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.txt")
target_link_libraries(sylvite_ptx_emulator PUBLIC sylvite_warnings)

# Adds the test <name>_on_emulator, which runs a program's CUDA calls with every check on.
function(sylvite_test_on_emulator name program)
  add_dependencies(${program} sylvite_ptx_emulator)
  add_test(NAME ${name}_on_emulator COMMAND ${program} --gtest_brief=1 ${ARGN})
  set_tests_properties(${name}_on_emulator PROPERTIES LABELS cuda ENVIRONMENT
    "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:sylvite_ptx_emulator>;PTX_EMULATOR_STRICT=1;SYLVITE_REQUIRE_CUDA=1")
endfunction()

add_executable(sylvite_ptx_emulator_tests self_test.cpp)
target_compile_options(sylvite_ptx_emulator_tests PRIVATE -O0)
target_link_libraries(sylvite_ptx_emulator_tests PRIVATE sylvite_ptx_emulator GTest::gtest_main)

# The emulator reads its options once, so each set of them takes a process.
function(sylvite_emulator_test name filter)
  add_test(NAME ${name} COMMAND sylvite_ptx_emulator_tests --gtest_brief=1 --gtest_filter=${filter}.*)
  set_tests_properties(${name} PROPERTIES LABELS cuda ENVIRONMENT "${ARGN}")
endfunction()
sylvite_emulator_test(emulator Emulator)
sylvite_emulator_test(emulator_strict Emulator PTX_EMULATOR_STRICT=1)
sylvite_emulator_test(emulator_profile Profile PTX_EMULATOR_PROFILE=whole.csv)
sylvite_emulator_test(emulator_sample Profile PTX_EMULATOR_PROFILE=sampled.csv PTX_EMULATOR_SAMPLE=1)
