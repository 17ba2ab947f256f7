# Adds to sylvite_perf each peer that is installed.

find_package(OpenCV 5 QUIET COMPONENTS core imgproc HINTS "${SYLVITE_PEERS_DIR}")
if(OpenCV_FOUND)
  target_sources(sylvite_perf PRIVATE ${opencv_adaptors})
  target_link_libraries(sylvite_perf PRIVATE opencv_core opencv_imgproc)
endif()
if(TARGET opencv_gapi)
  target_sources(sylvite_perf PRIVATE peers/opencv_pipelines.cpp)
  target_link_libraries(sylvite_perf PRIVATE opencv_gapi)
endif()

find_path(SYLVITE_IPP_DIR lib/libippi.a HINTS "${SYLVITE_PEERS_DIR}")
if(SYLVITE_IPP_DIR)
  target_sources(sylvite_perf PRIVATE peers/ipp.cpp peers/ipp_geometry.cpp peers/ipp_pointwise.cpp
                                      peers/ipp_statistics.cpp peers/ipp_windows.cpp)
  target_include_directories(sylvite_perf SYSTEM PRIVATE "${SYLVITE_IPP_DIR}/include")
  foreach(library IN ITEMS ippcc ippcv ippi ipps ippvm ippcore)
    target_link_libraries(sylvite_perf PRIVATE "${SYLVITE_IPP_DIR}/lib/lib${library}.a")
  endforeach()
  # Or OpenCV's own, older copy of IPP would bind to these.
  target_link_options(sylvite_perf PRIVATE LINKER:--exclude-libs,ALL)
endif()

find_library(SYLVITE_ONEDNN_LIBRARY dnnl HINTS "${SYLVITE_PEERS_DIR}/lib")
if(SYLVITE_ONEDNN_LIBRARY)
  target_sources(sylvite_perf PRIVATE peers/onednn.cpp)
  target_include_directories(sylvite_perf SYSTEM PRIVATE "${SYLVITE_PEERS_DIR}/include")
  target_link_libraries(sylvite_perf PRIVATE "${SYLVITE_ONEDNN_LIBRARY}")
endif()

find_library(SYLVITE_SWSCALE_LIBRARY swscale PATHS "${SYLVITE_PEERS_DIR}/lib" NO_DEFAULT_PATH)
if(SYLVITE_SWSCALE_LIBRARY)
  target_sources(sylvite_perf PRIVATE peers/swscale.cpp)
  target_include_directories(sylvite_perf SYSTEM PRIVATE "${SYLVITE_PEERS_DIR}/include")
  target_link_libraries(sylvite_perf PRIVATE "${SYLVITE_SWSCALE_LIBRARY}")
endif()

find_library(SYLVITE_LIBYUV_LIBRARY yuv)
if(SYLVITE_LIBYUV_LIBRARY)
  target_sources(sylvite_perf PRIVATE peers/libyuv.cpp)
  target_link_libraries(sylvite_perf PRIVATE "${SYLVITE_LIBYUV_LIBRARY}")
endif()

find_library(SYLVITE_XNNPACK_LIBRARY XNNPACK)
if(SYLVITE_XNNPACK_LIBRARY)
  target_sources(sylvite_perf PRIVATE peers/xnnpack.cpp)
  target_link_libraries(sylvite_perf PRIVATE "${SYLVITE_XNNPACK_LIBRARY}" pthreadpool)
endif()

if(EXISTS "${SYLVITE_PEERS_DIR}/python/cykooz_resizer")
  find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Embed)
  target_sources(sylvite_perf PRIVATE peers/fast_image_resize.cpp)
  set_source_files_properties(peers/fast_image_resize.cpp PROPERTIES
                              COMPILE_DEFINITIONS "SYLVITE_PEERS_PYTHON_DIR=\"${SYLVITE_PEERS_DIR}/python\"")
  target_link_libraries(sylvite_perf PRIVATE Python3::Python)
endif()

if(SYLVITE_IPP_DIR OR SYLVITE_ONEDNN_LIBRARY OR SYLVITE_LIBYUV_LIBRARY OR SYLVITE_SWSCALE_LIBRARY)
  target_compile_options(sylvite_perf PRIVATE -fopenmp)
  target_link_options(sylvite_perf PRIVATE -fopenmp)
endif()

# A peer may need a newer libstdc++ than the compiler's; it finds its own when it is loaded.
target_link_options(sylvite_perf PRIVATE LINKER:--allow-shlib-undefined)
