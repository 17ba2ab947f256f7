# sylvite_add_pipeline(), which docs/pipelines.md describes.
#
# A definition runs on the machine that builds, whatever the build is for. So commands of our own
# compile and link it, against the archives in SYLVITE_TOOL_DIR.

option(SYLVITE_EXPLAIN_PIPELINES "Print what each pipeline fuses" OFF)
if(CMAKE_CROSSCOMPILING)
  set(SYLVITE_HOST_CXX c++ CACHE STRING "The compiler of pipelines' definitions")
else()
  set(SYLVITE_HOST_CXX "${CMAKE_CXX_COMPILER}" CACHE STRING "The compiler of pipelines' definitions")
endif()
mark_as_advanced(SYLVITE_HOST_CXX)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _sylvite_report_idle_pipeline_lines)

# Sets the caller's `programs`: the start of each device's program's path. Pipelines of one folder
# that have the same source and options share them.
function(_sylvite_add_programs source)
  string(MD5 key "${CMAKE_CURRENT_BINARY_DIR};${source};${ARGN}")
  string(SUBSTRING ${key} 0 8 key)
  cmake_path(GET source STEM stem)
  string(MAKE_C_IDENTIFIER sylvite_definition_${stem}_${key} target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/definition_${key}")
  set(programs "${folder}/sylvite_pipeline" PARENT_SCOPE)
  set(programs_target ${target} PARENT_SCOPE)
  if(TARGET ${target})
    return()
  endif()
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${folder}/definition.o"
    COMMAND "${SYLVITE_HOST_CXX}" -std=c++20 -O0 -isystem "${SYLVITE_HALIDE_HEADERS}" "-I${SYLVITE_PUBLIC_HEADERS}" ${ARGN}
            -MD -MF "${folder}/definition.d" -c "${source}" -o "${folder}/definition.o"
    DEPENDS "${source}"
    DEPFILE "${folder}/definition.d"
    COMMENT "Compiling the definition ${stem}"
    VERBATIM)
  cmake_path(GET SYLVITE_HALIDE_LIBRARY PARENT_PATH halide)
  set(all "")
  foreach(device IN ITEMS cpu cuda)
    set(archives "${SYLVITE_TOOL_DIR}/libsylvite_compiler_${device}.a" "${SYLVITE_TOOL_DIR}/libsylvite_compiler.a")
    list(APPEND all "${folder}/sylvite_pipeline_${device}_generator")
    add_custom_command(
      OUTPUT "${folder}/sylvite_pipeline_${device}_generator"
      COMMAND "${SYLVITE_HOST_CXX}" "${folder}/definition.o" ${archives} "${SYLVITE_HALIDE_LIBRARY}" "-Wl,-rpath,${halide}" -s
              -o "${folder}/sylvite_pipeline_${device}_generator"
      DEPENDS "${folder}/definition.o" ${archives}
      COMMENT "Linking the definition ${stem} for ${device}"
      VERBATIM)
  endforeach()
  add_custom_target(${target} DEPENDS ${all})
  if(TARGET sylvite_compiler)
    add_dependencies(${target} sylvite_compiler sylvite_compiler_cpu sylvite_compiler_cuda)
  endif()
endfunction()

# A folder that Python imports: the function, the array handling of Sylvite's own module, and a
# shared library. It needs no Python to build.
function(_sylvite_add_python_module name folder)
  set(package "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(sources "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime/python")
  add_library(${name}_python MODULE "${sources}/array_view.cpp" "${sources}/pipeline_entry.cpp")
  set_target_properties(${name}_python PROPERTIES PREFIX "" OUTPUT_NAME _kernels LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
  target_compile_definitions(${name}_python PRIVATE SYLVITE_PLAN=sylvite_pipeline_${name}_plan)
  target_link_libraries(${name}_python PRIVATE ${name} sylvite_private_headers)
  target_link_options(${name}_python PRIVATE LINKER:--exclude-libs,ALL)
  foreach(file IN ITEMS _call _libraries _messages _pipeline _pipeline_library _types)
    configure_file("${sources}/sylvite/${file}.py" "${package}/${file}.py" COPYONLY)
  endforeach()
  configure_file("${sources}/sylvite/_pipeline_native.py" "${package}/_native.py" COPYONLY)
  add_custom_command(TARGET ${name}_python POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E copy "${folder}/${name}.py" "${package}/__init__.py")
endfunction()

function(sylvite_add_pipeline name)
  set(where "sylvite_add_pipeline(${name})")
  cmake_parse_arguments(PARSE_ARGV 1 arg "PYTHON" "SOURCE" "PARAMETERS;COMPILE_OPTIONS;KNOBS")
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    _sylvite_refuse("${where}" "the name must be a C++ identifier")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    _sylvite_refuse("${where}" "'${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}' is unknown, or has no value")
  elseif(NOT DEFINED arg_SOURCE)
    _sylvite_refuse("${where}" "SOURCE must name the file that defines it")
  endif()
  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)
  if(NOT EXISTS "${arg_SOURCE}")
    _sylvite_refuse("${where}" "there is no file ${arg_SOURCE}")
  endif()
  foreach(parameter IN LISTS arg_PARAMETERS)
    if(NOT parameter MATCHES "^[A-Za-z_][A-Za-z0-9_]*=-?[0-9]+$")
      _sylvite_refuse("${where}" "'${parameter}' is not NAME=NUMBER")
    endif()
  endforeach()
  list(JOIN arg_PARAMETERS "," parameters)
  string(REPLACE "=" ":" parameters "${parameters}")

  string(TOLOWER pipeline_${name} kernel)
  _sylvite_declare_pipeline(${kernel})
  _sylvite_set_knobs("${where}" ${kernel} ${arg_KNOBS})
  _sylvite_apply_pipeline_lines(${kernel})

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_pipeline")
  set(wrappers "${folder}/${name}.cpp" "${folder}/sylvite/custom/${name}.h")
  _sylvite_add_programs("${arg_SOURCE}" ${arg_COMPILE_OPTIONS})
  add_custom_command(
    OUTPUT ${wrappers} "${folder}/${name}.py"
    COMMAND "${programs}_cpu_generator" --describe ${name} "${folder}" "${parameters}," $<BOOL:${SYLVITE_EXPLAIN_PIPELINES}>
    DEPENDS "${programs}_cpu_generator"
    COMMENT "Planning the pipeline ${name}"
    VERBATIM)

  set(isas ${SYLVITE_BUILT_ISAS})
  list(JOIN SYLVITE_PIPELINE_ISAS "|" wanted)
  list(FILTER isas INCLUDE REGEX "^(${wanted})$")
  set(objects "")
  set(generate_after "${folder}/${name}.cpp")  # So that a mistake is reported once.
  foreach(isa IN LISTS isas)
    _sylvite_generate("${folder}" pipeline ${kernel} ${isa} "parameters=${parameters},")
    list(APPEND objects "${folder}/sylvite_${kernel}_${isa}.o")
  endforeach()
  set(declarations "")
  _sylvite_table_entry(entry ${kernel} "" ${isas})
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pipeline_kernel.cpp.in" "${folder}/${name}_kernel.cpp" @ONLY)

  add_library(${name} STATIC ${wrappers} "${folder}/${name}_kernel.cpp" ${objects})
  add_dependencies(${name} ${programs_target})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  _sylvite_check_stack(${name})
  target_include_directories(${name} PUBLIC "${folder}")
  target_link_libraries(${name} PUBLIC sylvite::core PRIVATE sylvite_private_headers)
  # The ops that it leaves to the library. From source, a family that is linked takes minutes to build, so
  # only those that the definition names are.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_SOURCE}")
  foreach(entry IN ITEMS reduce integral pool resize preprocess "convolve=Border::wrap" "filter_chains=equalize"
                         "histogram=histogram|otsu_level"
                         "filters=_blur|sobel|scharr|separable|erode|dilate|morphology|adaptive_threshold")
    string(REGEX REPLACE "=.*" "" family "${entry}")
    string(REGEX REPLACE ".*=" "" names "${entry}")
    file(STRINGS "${arg_SOURCE}" mentions REGEX "${names}")
    get_target_property(is_built sylvite::${family} IMPORTED)
    if(is_built OR mentions)
      target_link_libraries(${name} PRIVATE sylvite::${family})
    endif()
  endforeach()
  if(arg_PYTHON)
    _sylvite_add_python_module(${name} "${folder}")
  endif()
endfunction()
