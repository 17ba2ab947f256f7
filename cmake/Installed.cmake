# Gives a project that uses an installed Sylvite sylvite_add_pipeline() and sylvite_add_kernel(). What
# they read of the sources lies in share/sylvite, laid out as it is there.
cmake_policy(VERSION 3.28)

include("${CMAKE_CURRENT_LIST_DIR}/Halide.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Tuning.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Generate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CustomKernel.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Pipeline.cmake")

set(SYLVITE_TUNING "" CACHE FILEPATH "A tuning file, for this project's pipelines")
set(SYLVITE_KNOBS "" CACHE STRING "Lines of a tuning file, which come after SYLVITE_TUNING's")

block()
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH sources)
  cmake_path(SET prefix NORMALIZE "${sources}/../../")
  cmake_path(GET SYLVITE_HALIDE_LIBRARY PARENT_PATH halide)
  set(SYLVITE_PUBLIC_HEADERS "${prefix}include" CACHE INTERNAL "")
  set(SYLVITE_TOOL_DIR "${prefix}libexec/sylvite" CACHE INTERNAL "")
  set(SYLVITE_TOOL_LAUNCHER "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${halide}" CACHE INTERNAL "")
  add_library(sylvite_private_headers INTERFACE)
  target_include_directories(sylvite_private_headers INTERFACE "${sources}/runtime" "${sources}/kernels")
  target_include_directories(sylvite_private_headers SYSTEM INTERFACE "${SYLVITE_HALIDE_HEADERS}")
  _sylvite_apply_user_tuning()
endblock()
