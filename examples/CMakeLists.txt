# Part of Sylvite's build, or a project of its own against an installed Sylvite. An example whose
# extra dependency is missing is left out.
cmake_minimum_required(VERSION 3.21)
project(sylvite_examples LANGUAGES CXX)

if(NOT TARGET sylvite::sylvite)
  find_package(sylvite REQUIRED)
endif()

# example(<name> <source>... [LINK <library>...])
function(example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  foreach(library IN LISTS arg_LINK)
    if(NOT TARGET ${library})
      message(STATUS "Leaving out the example ${name}, which needs ${library}")
      return()
    endif()
  endforeach()
  add_executable(sylvite_${name} ${arg_UNPARSED_ARGUMENTS})
  target_compile_features(sylvite_${name} PRIVATE cxx_std_20)
  target_link_libraries(sylvite_${name} PRIVATE sylvite::sylvite ${arg_LINK} $<TARGET_NAME_IF_EXISTS:sylvite_warnings>)
endfunction()

find_package(OpenMP QUIET)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit 12 QUIET)
  find_package(OpenCV QUIET COMPONENTS core imgproc HINTS "${SYLVITE_PEERS_DIR}")
  find_package(PkgConfig QUIET)
endif()
if(PKG_CONFIG_FOUND)
  pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
endif()
if(COMMAND sylvite_add_kernel)  # An installed Sylvite has these only given Halide.
  include(baked_kernels.cmake)
  include(pipelines.cmake)
endif()

example(demo camera_job.cpp demo.cpp picture.cpp report.cpp LINK camera PkgConfig::stb)
example(cuda_camera cuda_camera.cpp LINK CUDA::cudart_static)
example(edges edges.cpp LINK gaussian5 sobel_x)
example(inspect_scan inspect_scan.cpp LINK inspect_band)
example(opencv_step opencv_step.cpp LINK opencv_core opencv_imgproc)
example(own_threads own_threads.cpp LINK OpenMP::OpenMP_CXX)
example(pyramid pyramid.cpp)

if(TARGET sylvite_opencv_step)  # OpenCV may need a newer libstdc++, which it finds when it is loaded.
  target_link_options(sylvite_opencv_step PRIVATE LINKER:--allow-shlib-undefined)
endif()
