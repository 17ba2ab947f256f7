find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(sylvite_demo demo.cpp picture.cpp report.cpp)
target_compile_features(sylvite_demo PRIVATE cxx_std_20)
target_link_libraries(sylvite_demo PRIVATE sylvite::sylvite PkgConfig::stb sylvite_warnings)

find_package(CUDAToolkit 12 QUIET)
if(SYLVITE_CUDA AND CUDAToolkit_FOUND AND NOT CMAKE_CROSSCOMPILING)
  add_executable(sylvite_cuda_camera cuda_camera.cpp)
  target_compile_features(sylvite_cuda_camera PRIVATE cxx_std_20)
  target_link_libraries(sylvite_cuda_camera PRIVATE sylvite::sylvite CUDA::cudart_static
                                                    sylvite_warnings)
endif()

add_executable(sylvite_pyramid pyramid.cpp)
target_compile_features(sylvite_pyramid PRIVATE cxx_std_20)
target_link_libraries(sylvite_pyramid PRIVATE sylvite::sylvite sylvite_warnings)
