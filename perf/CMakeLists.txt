find_package(CLI11 REQUIRED)

add_library(sylvite_cases OBJECT
  case.cpp counts/model.cpp convolve_cases.cpp filter_cases.cpp frame_cases.cpp geometry_cases.cpp inputs.cpp measure.cpp peers/peers.cpp
  pointwise_cases.cpp pool_cases.cpp reduction_cases.cpp remap_cases.cpp resize_cases.cpp statistics_cases.cpp sweep.cpp)
target_include_directories(sylvite_cases PUBLIC .)
target_link_libraries(sylvite_cases PUBLIC sylvite_test_support)

if(SYLVITE_BUILD_TESTS)  # For the references.
  add_subdirectory(tuner)
endif()

# By file, since Debian's CMake package cannot be moved and so cannot serve a cross build.
find_path(SYLVITE_BENCHMARK_INCLUDE_DIR benchmark/benchmark.h REQUIRED)
find_library(SYLVITE_BENCHMARK_LIBRARY benchmark REQUIRED)
add_library(sylvite_perf_common OBJECT cliffs.cpp fast_path_gains.cpp main.cpp report.cpp sweep_report.cpp)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # Nothing timed is in it.
target_include_directories(sylvite_perf_common SYSTEM PRIVATE "${SYLVITE_BENCHMARK_INCLUDE_DIR}")
target_link_libraries(sylvite_perf_common PUBLIC sylvite_cases "${SYLVITE_BENCHMARK_LIBRARY}"
                                          PRIVATE CLI11::CLI11)

include(../examples/pipelines.cmake)
add_library(sylvite_pipeline_cases OBJECT pipeline_cases.cpp)
target_link_libraries(sylvite_pipeline_cases PUBLIC sylvite_cases motion flat_field focus undistort demosaic
                      defects edges unsharp harris)

function(sylvite_perf_program name kernels)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sylvite_perf_common sylvite_pipeline_cases sylvite_cases sylvite_test_support ${kernels})
  set_target_properties(${name} PROPERTIES BUILD_RPATH "$ORIGIN")  # For a bundle's libraries.
endfunction()

if(SYLVITE_CPU)
  set(opencv_adaptors peers/opencv.cpp peers/opencv_filters.cpp peers/opencv_frames.cpp
                      peers/opencv_geometry.cpp peers/opencv_pointwise.cpp peers/opencv_pooling.cpp
                      peers/opencv_reductions.cpp peers/opencv_statistics.cpp peers/opencv_windows.cpp)
  include(../examples/baked_kernels.cmake)
  sylvite_perf_program(sylvite_perf sylvite::sylvite arithmetic_limit.cpp baked_cases.cpp cpu.cpp streaming_limit.cpp)
  target_link_libraries(sylvite_perf PRIVATE gaussian5 sobel_x)
  if(NOT CMAKE_CROSSCOMPILING)
    include(peers/CpuPeers.cmake)
  endif()

  add_executable(sylvite_traced EXCLUDE_FROM_ALL traced.cpp)
  target_link_libraries(sylvite_traced PRIVATE sylvite_pipeline_cases sylvite_cases sylvite_test_support sylvite::sylvite)
  if(SYLVITE_ARM_OPENCV_DIR)  # Debian's packages, unpacked. Their CMake files cannot be moved.
    set(usr "${SYLVITE_ARM_OPENCV_DIR}/usr")
    target_sources(sylvite_traced PRIVATE ${opencv_adaptors})
    target_include_directories(sylvite_traced SYSTEM PRIVATE "${usr}/include/opencv4" "${usr}/include/aarch64-linux-gnu/opencv4")
    target_link_libraries(sylvite_traced PRIVATE "${usr}/lib/aarch64-linux-gnu/libopencv_imgproc.so"
                                                 "${usr}/lib/aarch64-linux-gnu/libopencv_core.so")
    target_link_options(sylvite_traced PRIVATE LINKER:--allow-shlib-undefined)
  endif()
endif()

if(SYLVITE_CUDA)
  add_executable(sylvite_count_calls EXCLUDE_FROM_ALL counts/assembler.cpp counts/main.cpp counts/typical.cpp)
  set_source_files_properties(counts/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_link_libraries(sylvite_count_calls PRIVATE sylvite_pipeline_cases sylvite_cases sylvite_shared CLI11::CLI11)

  sylvite_perf_program(sylvite_gpu_perf sylvite_shared cuda.cpp
                       peers/npp.cpp peers/npp_geometry.cpp peers/npp_pointwise.cpp peers/npp_windows.cpp)
  if(NOT CMAKE_CROSSCOMPILING)
    include(CheckLanguage)
    check_language(CUDA)
    find_package(CUDAToolkit 12.8 QUIET)
  endif()
  if(CMAKE_CUDA_COMPILER AND CUDAToolkit_FOUND)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 80-virtual 90-real)
    endif()
    enable_language(CUDA)
    add_library(sylvite_cub_peer OBJECT EXCLUDE_FROM_ALL peers/cub.cu)
    target_include_directories(sylvite_cub_peer PRIVATE .)
    target_link_libraries(sylvite_cub_peer PRIVATE sylvite_test_support)
    target_link_libraries(sylvite_gpu_perf PRIVATE sylvite_cub_peer)
    find_path(SYLVITE_CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
    if(SYLVITE_CUDNN_INCLUDE_DIR)
      target_sources(sylvite_gpu_perf PRIVATE peers/cudnn.cpp)
      target_include_directories(sylvite_gpu_perf SYSTEM PRIVATE "${SYLVITE_CUDNN_INCLUDE_DIR}" ${CUDAToolkit_INCLUDE_DIRS})
    endif()
  endif()
  # Only a bundle needs it, and its peers are slow to compile.
  set_target_properties(sylvite_gpu_perf PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
