# Shared by the tests and the benchmarks. Beside the public API, it uses the ops' descriptors and the
# filter of fast paths.
add_library(sylvite_test_support STATIC
  backend.cpp every_op.cpp frame.cpp path_watch.cpp pixels.cpp placed_image.cpp pointwise_job.cpp
  statistics.cpp tensor.cpp)
target_include_directories(sylvite_test_support PUBLIC .. ../../runtime ../../runtime/include
                                                       "${PROJECT_BINARY_DIR}/kernels")
target_compile_features(sylvite_test_support PUBLIC cxx_std_17)
# Or a seed would give other data on Arm.
target_compile_options(sylvite_test_support PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_link_libraries(sylvite_test_support PUBLIC sylvite_warnings ${CMAKE_DL_LIBS})
target_compile_definitions(sylvite_test_support PUBLIC
  SYLVITE_CPU=$<IF:$<BOOL:${SYLVITE_CPU}>,true,false>
  SYLVITE_CUDA=$<IF:$<BOOL:${SYLVITE_CUDA}>,true,false>
  SYLVITE_CROSS_BUILT=$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,true,false>)

# One copy of the kernels for all of a bundle's programs.
get_target_property(families sylvite INTERFACE_LINK_LIBRARIES)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(sylvite_shared SHARED empty.cpp)
target_link_libraries(sylvite_shared PRIVATE ${families})
list(APPEND families sylvite_core)
list(JOIN families "," families)
set_target_properties(sylvite_shared PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${families}")
