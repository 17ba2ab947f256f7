# The command that compiles one kernel for one ISA, and its line in a dispatch table.

include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "Sylvite builds for Linux, not ${CMAKE_SYSTEM_NAME}")
endif()

block()
  _sylvite_architecture(architecture ${CMAKE_SYSTEM_PROCESSOR})
  set(SYLVITE_ARCHITECTURE ${architecture} CACHE INTERNAL "")
  set(SYLVITE_SYMBOL_RENAMES "${CMAKE_CURRENT_LIST_DIR}/halide_symbols.txt" CACHE INTERNAL "")
endblock()

# Makes <folder>/sylvite_<kernel>_<isa>.o. The parameters that follow are the generator's. For a
# pipeline, the caller has set `programs` and `generate_after`.
function(_sylvite_generate folder generator kernel isa)
  set(symbol sylvite_${kernel}_${isa})
  set(sections "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/few_sections.ld")
  set(emit object)
  set(byproducts "")
  if(isa STREQUAL "cuda")
    set(emit object,device_code)
    set(byproducts "${folder}/${symbol}.device_code")
    set_property(GLOBAL APPEND PROPERTY SYLVITE_DEVICE_CODE "${byproducts}")
  endif()
  _sylvite_schedule_and_tool(${generator} ${isa})
  set(after "")
  if(generator STREQUAL "pipeline")
    string(REPLACE sylvite_pipeline "${programs}" tool ${tool})
    set(after "${generate_after}")
  elseif(NOT TARGET ${tool})
    set(tool "${SYLVITE_TOOL_DIR}/${tool}")
  endif()
  _sylvite_halide_target(target ${SYLVITE_ARCHITECTURE} ${isa})
  _sylvite_knob_arguments(knobs ${kernel}.${isa} ${schedule})
  add_custom_command(
    OUTPUT "${folder}/${symbol}.o"
    BYPRODUCTS ${byproducts}
    COMMAND ${SYLVITE_TOOL_LAUNCHER} ${tool} -g ${generator} -f ${symbol} -e ${emit} -o "${folder}" target=${target} ${ARGN} ${knobs}
    # This drops Halide's description of the arguments, which nothing reads and which is a third of the library.
    COMMAND "${CMAKE_LINKER}" -r --gc-sections -u ${symbol}_argv -T "${sections}"
            -o "${folder}/${symbol}.used" "${folder}/${symbol}.o"
    COMMAND "${CMAKE_OBJCOPY}" "--redefine-syms=${SYLVITE_SYMBOL_RENAMES}" --keep-global-symbol=${symbol}_argv
            --strip-debug -R .comment "${folder}/${symbol}.used" "${folder}/${symbol}.o"
    COMMAND rm "${folder}/${symbol}.used"
    DEPENDS ${tool} ${after} "${SYLVITE_SYMBOL_RENAMES}" "${sections}"
    COMMENT "Generating ${kernel}.${isa}"
    VERBATIM)
endfunction()

# A thread that calls an op needs 512 KiB of stack, of which the op's wrapper may take the rest.
function(_sylvite_check_stack library)
  add_custom_command(TARGET ${library} POST_BUILD VERBATIM COMMAND
    sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_stack.sh" "${CMAKE_OBJDUMP}" $<TARGET_FILE:${library}> 352)
endfunction()

# A detail::Kernel that has the ISAs that follow. Appends to the caller's `declarations`.
function(_sylvite_table_entry out kernel left_out_by)
  set(points "")
  foreach(isa IN LISTS SYLVITE_ISAS_OF_${SYLVITE_ARCHITECTURE} ITEMS cuda)
    if(isa IN_LIST ARGN)
      list(APPEND points sylvite_${kernel}_${isa}_argv)
      string(APPEND declarations "int sylvite_${kernel}_${isa}_argv(void**);\n")
    else()
      list(APPEND points nullptr)
    endif()
  endforeach()
  list(POP_BACK points cuda)
  list(JOIN points ", " cpu)
  if(left_out_by)
    string(APPEND cuda ", \"${left_out_by}\"")
  endif()
  set(${out} "{\"${kernel}\", {${cpu}}, ${cuda}}" PARENT_SCOPE)
  set(declarations "${declarations}" PARENT_SCOPE)
endfunction()
