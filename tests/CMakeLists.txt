# Debian ships GoogleTest as source, which also serves a cross build.
find_path(SYLVITE_GOOGLETEST_SOURCE googlemock/CMakeLists.txt PATHS /usr/src/googletest)
if(SYLVITE_GOOGLETEST_SOURCE)
  set(INSTALL_GTEST OFF)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_DISABLE_FIND_PACKAGE_Python ON)  # Only its own tests need it, and the search takes seconds.
  add_subdirectory("${SYLVITE_GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL SYSTEM)
  unset(CMAKE_DISABLE_FIND_PACKAGE_Python)
  foreach(library IN ITEMS gtest gtest_main gmock)  # Optimizing these takes longer than it saves.
    target_compile_options(${library} PRIVATE -O0)
  endforeach()
else()
  find_package(GTest CONFIG REQUIRED)
endif()
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(SYLVITE_XTENSOR_INCLUDE_DIR xtensor/xnpy.hpp REQUIRED)

add_library(sylvite_references STATIC
  reference/convolve.cpp reference/filters.cpp reference/frames.cpp reference/geometry.cpp reference/histogram.cpp
  reference/integral.cpp reference/normalize.cpp
  reference/pointwise.cpp reference/pool.cpp reference/reduce.cpp reference/remap.cpp reference/resize.cpp
  reference/statistics.cpp)
target_link_libraries(sylvite_references PUBLIC sylvite_test_support)

add_library(sylvite_property STATIC
  property/dice.cpp property/filter_trials.cpp property/frame_trials.cpp property/geometry_trials.cpp
  property/pointwise_trials.cpp property/reduction_trials.cpp property/run.cpp property/tensor_trials.cpp property/trial.cpp
  property/window_trials.cpp)
target_link_libraries(sylvite_property PUBLIC sylvite_references)
target_compile_options(sylvite_property PRIVATE -O1)

# The references call none of the library, and would take most of a sanitizer's time.
target_compile_options(sylvite_references PRIVATE -fno-sanitize=address,undefined)

# The time is in the references; the tests themselves only take long to optimize.
function(sylvite_test_program name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE sylvite_property sylvite_shared sylvite_private_headers)
  set_target_properties(${name} PROPERTIES BUILD_RPATH "$ORIGIN")  # For a bundle.
endfunction()

sylvite_test_program(sylvite_tests
  main.cpp convolve_test.cpp cuda_test.cpp every_refusal_test.cpp fast_paths_test.cpp filters_test.cpp float_mode_test.cpp
  frames_test.cpp geometry_test.cpp image_test.cpp integral_test.cpp large_test.cpp normalize_test.cpp pointwise_test.cpp
  pool_arguments_test.cpp pool_test.cpp property_test.cpp
  reduce_test.cpp refusals_test.cpp remap_test.cpp statistics_edges_test.cpp statistics_test.cpp
  threads_test.cpp)
target_link_libraries(sylvite_tests PRIVATE GTest::gmock)
target_precompile_headers(sylvite_tests PRIVATE <gmock/gmock.h> <sylvite/sylvite.h> <random>)
add_test(NAME kernels COMMAND sylvite_tests --gtest_brief=1)

sylvite_test_program(sylvite_conformance
  conformance/case.cpp conformance/filters.cpp conformance/frames.cpp conformance/geometry.cpp
  conformance/main.cpp conformance/npy.cpp
  conformance/pointwise.cpp conformance/pool.cpp conformance/reductions.cpp conformance/statistics.cpp
  conformance/windows.cpp)
target_include_directories(sylvite_conformance SYSTEM PRIVATE "${SYLVITE_XTENSOR_INCLUDE_DIR}")
target_link_libraries(sylvite_conformance PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)

sylvite_test_program(sylvite_stress stress/main.cpp stress/size_test.cpp)
target_link_libraries(sylvite_stress PRIVATE GTest::gtest CLI11::CLI11)
set_target_properties(sylvite_stress PROPERTIES EXCLUDE_FROM_ALL ON)
set_source_files_properties(stress/size_test.cpp PROPERTIES COMPILE_OPTIONS -O2)

if(SYLVITE_CPU)
  foreach(subject IN ITEMS allocation concurrency)
    sylvite_test_program(sylvite_${subject}_tests ${subject}_test.cpp)
    target_link_libraries(sylvite_${subject}_tests PRIVATE GTest::gtest_main)
    add_test(NAME ${subject} COMMAND sylvite_${subject}_tests --gtest_brief=1)
  endforeach()
endif()

if(SYLVITE_CPU AND TARGET sylvite_generators)
  add_subdirectory(guest)
endif()

function(sylvite_example_test name expected)
  if(TARGET sylvite_${name})
    add_test(NAME ${name} COMMAND sylvite_${name})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endif()
endfunction()

sylvite_example_test(edges "^the steepest slope is 400, in column 199\n")
sylvite_example_test(inspect_scan "^reject: [12][0-9][0-9] pixels of 40000 rows")
sylvite_example_test(opencv_step "^the two differ by at most 0\n")
sylvite_example_test(own_op "^white balance: red 1.500, blue 2.000\nthe corrected means are 120, 120 and 120\n")
sylvite_example_test(own_threads "^the sum is 6220800, from [1-9][0-9]* tasks")
sylvite_example_test(pyramid "^the shadow has 31397 pixels\n51x128x167: -1000 to 40\n.*\n1x1x1: ")
if(TARGET sylvite_demo)
  add_test(NAME demo COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/demo_test.sh" $<TARGET_FILE:sylvite_demo>)
endif()

if(SYLVITE_CUDA AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(ptx_emulator)
  sylvite_test_on_emulator(kernels sylvite_tests --only-cuda)
endif()

# The adoption tests build these their own way. They are here so that they are linted.
add_library(sylvite_adoption_programs OBJECT EXCLUDE_FROM_ALL adoption/left_out.cpp adoption/only_sum.cpp)
target_link_libraries(sylvite_adoption_programs PRIVATE sylvite_test_support)

if(NOT SYLVITE_OBJECT_DIR)
  add_subdirectory(custom)
endif()
if(SYLVITE_CPU AND NOT SYLVITE_OBJECT_DIR)
  add_subdirectory(pipelines)
endif()

# After those two folders, so that their kernels are assembled too.
if(TARGET sylvite_ptx_emulator)
  find_program(SYLVITE_PTXAS ptxas PATHS /usr/local/cuda/bin)
  get_property(ptx_files GLOBAL PROPERTY SYLVITE_DEVICE_CODE)
  list(JOIN ptx_files "\n" ptx_files)
  file(CONFIGURE OUTPUT ptx_files.txt CONTENT "${ptx_files}\n")
  add_test(NAME ptx COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble_ptx.sh" "${SYLVITE_PTXAS}" ptx_files.txt)
  set_tests_properties(ptx PROPERTIES SKIP_RETURN_CODE 77 LABELS cuda)
endif()

if(TARGET sylvite_generators)
  add_subdirectory(adaptors)
  add_subdirectory(lowering)
  add_subdirectory(structure)
  add_subdirectory(compatibility EXCLUDE_FROM_ALL)
  add_test(NAME former_names COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/tuning/former_names.cmake")
  add_test(NAME tuning_files COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tuning/files_test.sh" "${CMAKE_COMMAND}")
endif()
