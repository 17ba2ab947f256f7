# ./dev test compatibility builds each release's folder as a project of its own. Its programs are
# listed here only so that they are linted.
include(f0aec2b/kernels.cmake)
find_package(OpenCV QUIET COMPONENTS core HINTS "${SYLVITE_PEERS_DIR}")

file(GLOB programs */*.cpp)
if(NOT OpenCV_FOUND)
  list(FILTER programs EXCLUDE REGEX opencv_adaptors)
endif()
add_library(sylvite_compatibility_programs OBJECT ${programs})
target_include_directories(sylvite_compatibility_programs SYSTEM PRIVATE ${SYLVITE_HALIDE_HEADERS})
target_link_libraries(sylvite_compatibility_programs PRIVATE bare_filter full_filter bare_pool full_pool
                                                             $<TARGET_NAME_IF_EXISTS:opencv_core>)
