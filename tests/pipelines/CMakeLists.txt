include(../../examples/pipelines.cmake)

set(SYLVITE_RANDOM_PIPELINES 1-6 CACHE STRING "The first and last seeds of the random pipelines to test")
mark_as_advanced(SYLVITE_RANDOM_PIPELINES)

# Two seeds in three have knobs at their ends, so that even a small image has many strips and tasks.
set(knobs_0 "warps = 8")
set(knobs_1 "ring_kib = 4, task_kiloelements = 1, vectors = 1, warps = 1, tile_rows = 8, steps = 16")
set(knobs_2 "ring_kib = 192, task_kiloelements = 2, vectors = 8, step_vectors = 2, prefetch_elements = 0, warps = 3, tile_rows = 64, steps = 1")
set(declarations "")
set(plans "")
set(random_pipelines "")
# These have a library's filter as their only cut, a window in a lookup's long step, and the
# norm_diff of an image and itself.
set(seeds 19 52 125)
string(REPLACE "-" ";" ends ${SYLVITE_RANDOM_PIPELINES})
foreach(seed RANGE ${ends})
  list(APPEND seeds ${seed})
endforeach()
list(REMOVE_DUPLICATES seeds)
foreach(seed IN LISTS seeds)
  math(EXPR turn "${seed} % 3")
  sylvite_add_pipeline(random_${seed} SOURCE random_definition.cpp PARAMETERS seed=${seed} KNOBS ${knobs_${turn}})
  list(APPEND random_pipelines random_${seed})
  string(APPEND declarations "extern \"C\" const sylvite::detail::PipelinePlan sylvite_pipeline_random_${seed}_plan;\n")
  string(APPEND plans "{${seed}, &sylvite_pipeline_random_${seed}_plan}, ")
endforeach()
file(CONFIGURE OUTPUT random_plans.h @ONLY CONTENT
     "#pragma once\n@declarations@const std::pair<int, const sylvite::detail::PipelinePlan*> kRandomPlans[] = {@plans@};\n")

foreach(which IN ITEMS 0 1 2 3 4 5)
  set(python "")
  if(which MATCHES "0|2" AND NOT CMAKE_CROSSCOMPILING)  # For tests/python/test_pipelines.py.
    set(python PYTHON)
  endif()
  sylvite_add_pipeline(special_${which} SOURCE special_definitions.cpp ${python} PARAMETERS which=${which})
  list(APPEND special_pipelines special_${which})
endforeach()

add_executable(sylvite_pipeline_tests promises_test.cpp random_test.cpp shipped_test.cpp unfused.cpp)
target_compile_options(sylvite_pipeline_tests PRIVATE -O0)
target_include_directories(sylvite_pipeline_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sylvite_pipeline_tests PRIVATE sylvite_property sylvite_references sylvite_test_support
                      sylvite_private_headers GTest::gtest_main
                      motion flat_field focus undistort demosaic defects edges unsharp harris ${special_pipelines} ${random_pipelines} sylvite::sylvite)
add_test(NAME pipelines COMMAND sylvite_pipeline_tests --gtest_brief=1)
if(TARGET sylvite_ptx_emulator)
  sylvite_test_on_emulator(pipelines sylvite_pipeline_tests --gtest_filter=*cuda*)
endif()
target_link_libraries(sylvite_allocation_tests PRIVATE focus undistort)
target_compile_definitions(sylvite_allocation_tests PRIVATE SYLVITE_HAS_PIPELINES)

if(TARGET sylvite_generators)
  _sylvite_add_programs("${CMAKE_CURRENT_SOURCE_DIR}/mistaken_definitions.cpp")
  add_custom_target(sylvite_mistaken_definitions ALL)
  add_dependencies(sylvite_mistaken_definitions ${programs_target})
  add_test(NAME pipeline_mistakes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/mistakes_test.sh" "${programs}_cpu_generator")

  # Definitions are compiled by commands of their own. They are here so that they are linted.
  file(GLOB definitions *_definition*.cpp ../../examples/pipelines/*.cpp)
  add_library(sylvite_definitions OBJECT EXCLUDE_FROM_ALL ${definitions})
  target_compile_features(sylvite_definitions PRIVATE cxx_std_20)
  target_include_directories(sylvite_definitions SYSTEM PRIVATE "${SYLVITE_HALIDE_HEADERS}")
  target_link_libraries(sylvite_definitions PRIVATE sylvite::core)
endif()
