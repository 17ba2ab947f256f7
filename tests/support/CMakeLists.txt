# Shared by the tests and the benchmarks; it needs nothing but the public API.
add_library(sylvite_test_support STATIC
  backend.cpp pixels.cpp placed_image.cpp statistics.cpp tensor.cpp)
target_include_directories(sylvite_test_support PUBLIC .. "${PROJECT_BINARY_DIR}/kernels")
target_link_libraries(sylvite_test_support PUBLIC sylvite::sylvite sylvite_warnings ${CMAKE_DL_LIBS})
target_compile_definitions(sylvite_test_support PUBLIC
  SYLVITE_CPU=$<IF:$<BOOL:${SYLVITE_CPU}>,true,false>
  SYLVITE_CUDA=$<IF:$<BOOL:${SYLVITE_CUDA}>,true,false>
  SYLVITE_CROSS_BUILT=$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,true,false>)
