# Finds the Halide 21 that Halide_DIR or CMAKE_PREFIX_PATH leads to, or else installs its makers' wheel
# into the build folder.

find_package(Halide 21 QUIET NO_CMAKE_FIND_ROOT_PATH)
if(NOT Halide_FOUND)
  set(venv "${PROJECT_BINARY_DIR}/halide")
  file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../scripts/build-tools.txt" wheel REGEX "^halide==")
  message(STATUS "Installing ${wheel} into ${venv}")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  # Without PYTHONPATH, by which pip's own isolated builds would hide the new pip.
  set(clean "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH)
  execute_process(COMMAND ${clean} "${Python3_EXECUTABLE}" -m venv "${venv}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${clean} "${venv}/bin/pip" install --quiet --no-deps ${wheel} COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB packages "${venv}/lib/python3*/site-packages/halide/lib64/cmake")
  set(Halide_DIR "${packages}/Halide" CACHE PATH "" FORCE)
  set(HalideHelpers_DIR "${packages}/HalideHelpers" CACHE PATH "" FORCE)
  find_package(Halide 21 REQUIRED QUIET NO_CMAKE_FIND_ROOT_PATH)
endif()

block()
  get_target_property(headers Halide::Runtime INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(library Halide::Halide LOCATION)
  set(SYLVITE_HALIDE_HEADERS "${headers}" CACHE INTERNAL "")
  set(SYLVITE_HALIDE_LIBRARY "${library}" CACHE INTERNAL "")
endblock()
