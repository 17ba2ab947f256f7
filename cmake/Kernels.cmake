# Expands the rows of generators/variants.cmake into generator commands, dispatch tables and the
# catalog.
#
# sylvite_kernel(<row>
#   FAMILY <family>          the library that it goes into
#   GENERATOR <name>         found in generators/<its first word>
#   DOT_ONLY                 built only for the ISA that has dot products of four bytes
#   PARAMS <name=value>...   generator parameters common to the row
#   TYPES <type>...
#   VARY <name=a,b>...       a kernel for each combination; the last varies fastest in the table
#   ALIAS <type=kernel>...   types that another row's or type's kernels serve
#   EXCEPT <glob>...         combinations that do not exist, by what follows "<row>_"
#   CPU_ONLY <glob>...       kernels that CUDA would gain nothing from,
#   CUDA_ONLY <glob>...      or a CPU
#   FAST <glob>...           kernels also built for AVX2 and AVX-512
#   DOT <glob>...)           kernels also built for Arm's dot-product and fp16 extensions
#
# A kernel is named <row>_<type>, then _<name> for each varied parameter that is true and _<value>
# for each that is not a boolean.

include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")

# In the order of sylvite::Type.
set(SYLVITE_TYPES u8 s8 u16 s16 u32 s32 f16 f32 f64)
set(SYLVITE_HALIDE_TYPES uint8 int8 uint16 int16 uint32 int32 float16 float32 float64)
set(SYLVITE_KERNEL_DIR "${PROJECT_BINARY_DIR}/kernels")
file(MAKE_DIRECTORY "${SYLVITE_KERNEL_DIR}")

function(_sylvite_matches out text)
  set(${out} FALSE PARENT_SCOPE)
  foreach(glob IN LISTS ARGN)
    string(REPLACE "." "\\." pattern "${glob}")
    string(REPLACE "*" ".*" pattern "${pattern}")
    if(text MATCHES "^${pattern}$")
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# The generator parameters that SYLVITE_KNOBS sets for <kernel>.<isa>. The last setting wins.
function(_sylvite_knobs out id)
  set(knobs "")
  foreach(setting IN LISTS SYLVITE_KNOBS)
    if(NOT setting MATCHES "^ *([^: ]+) *: *([a-z_]+) *= *([0-9]+) *$")
      message(FATAL_ERROR "SYLVITE_KNOBS: '${setting}' is not PATTERN:knob=number")
    endif()
    set(knob ${CMAKE_MATCH_2})
    set(value ${CMAKE_MATCH_3})
    _sylvite_matches(applies ${id} "${CMAKE_MATCH_1}")
    if(applies)
      list(FILTER knobs EXCLUDE REGEX "^${knob}=")
      list(APPEND knobs ${knob}=${value})
      set_property(GLOBAL APPEND PROPERTY SYLVITE_USED_KNOBS "${setting}")
    endif()
  endforeach()
  set(${out} ${knobs} PARENT_SCOPE)
endfunction()

function(_sylvite_generate family generator kernel isa)
  set(symbol sylvite_${kernel}_${isa})
  set(object "${SYLVITE_KERNEL_DIR}/${symbol}.o")
  set(device cpu)
  set(emit object)
  set(renames "--redefine-syms=${SYLVITE_SYMBOL_RENAMES}")
  set(byproducts "")
  if(isa STREQUAL "cuda")
    set(device cuda)
    set(emit object,device_code)
    set(byproducts "${SYLVITE_KERNEL_DIR}/${symbol}.device_code")
    list(APPEND renames --redefine-sym=halide_malloc=sylvite_halide_host_copy_malloc
                        --redefine-sym=halide_free=sylvite_halide_host_copy_free)
    set_property(GLOBAL APPEND PROPERTY SYLVITE_DEVICE_CODE "${byproducts}")
  endif()
  string(REGEX MATCH "^[^_]+" folder ${generator})
  set(tool sylvite_${folder}_${device}_generator)
  if(SYLVITE_GENERATOR_DIR)
    set(tool "${SYLVITE_GENERATOR_DIR}/${tool}")
  endif()
  _sylvite_knobs(knobs ${kernel}.${isa})
  add_custom_command(
    OUTPUT "${object}"
    BYPRODUCTS ${byproducts}
    COMMAND ${tool} -g ${generator} -f ${symbol} -e ${emit} -o "${SYLVITE_KERNEL_DIR}"
            target=${SYLVITE_TARGET_${isa}} ${ARGN} ${knobs}
    COMMAND "${CMAKE_OBJCOPY}" ${renames} --keep-global-symbol=${symbol}_argv "${object}"
    DEPENDS ${tool} "${SYLVITE_SYMBOL_RENAMES}"
    COMMENT "Generating ${kernel}.${isa}"
    VERBATIM)
  set_property(GLOBAL APPEND PROPERTY SYLVITE_SOURCES_${family} "${object}")
  set_property(GLOBAL APPEND PROPERTY SYLVITE_ISAS_${kernel} ${isa})
  set_property(GLOBAL APPEND_STRING PROPERTY SYLVITE_CATALOG "    \"${kernel}.${isa}\",\n")
endfunction()

# Each variant becomes "<suffix>|<name=value>|...".
function(_sylvite_variants out)
  set(variants "|")
  foreach(axis IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" unused "${axis}")
    set(name ${CMAKE_MATCH_1})
    string(REPLACE "," ";" values "${CMAKE_MATCH_2}")
    set(grown "")
    foreach(variant IN LISTS variants)
      foreach(value IN LISTS values)
        set(suffix _${value})
        if(value STREQUAL "true")
          set(suffix _${name})
        elseif(value STREQUAL "false")
          set(suffix "")
        endif()
        string(REGEX MATCH "^([^|]*)(.*)$" unused "${variant}")
        list(APPEND grown "${CMAKE_MATCH_1}${suffix}${CMAKE_MATCH_2}|${name}=${value}")
      endforeach()
    endforeach()
    set(variants ${grown})
  endforeach()
  set(${out} ${variants} PARENT_SCOPE)
endfunction()

# Appends a kernel's line to the caller's `entries`, and its entry points to `declarations`.
function(_sylvite_table_entry kernel)
  get_property(built GLOBAL PROPERTY SYLVITE_ISAS_${kernel})
  set(points "")
  foreach(isa IN LISTS SYLVITE_CPU_LEVELS ITEMS cuda)
    if(isa IN_LIST built)
      list(APPEND points sylvite_${kernel}_${isa}_argv)
      string(APPEND declarations "int sylvite_${kernel}_${isa}_argv(void**);\n")
    else()
      list(APPEND points nullptr)
    endif()
  endforeach()
  list(POP_BACK points cuda)
  list(JOIN points ", " cpu)
  set(entries "${entries}    {\"${kernel}\", {${cpu}}, ${cuda}},\n" PARENT_SCOPE)
  set(declarations "${declarations}" PARENT_SCOPE)
endfunction()

# The ISAs to build a kernel for, given the calling row's arguments and what follows "<row>_".
function(_sylvite_isas out kernel variant)
  _sylvite_matches(wanted ${kernel} ${SYLVITE_KERNELS})
  _sylvite_matches(fast ${variant} ${arg_${SYLVITE_FAST_KEYWORD}})
  foreach(keyword IN ITEMS EXCEPT CPU_ONLY CUDA_ONLY)
    _sylvite_matches(is_${keyword} ${variant} ${arg_${keyword}})
  endforeach()
  set(isas "")
  if(wanted AND NOT is_EXCEPT AND SYLVITE_CPU AND NOT is_CUDA_ONLY)
    list(GET SYLVITE_CPU_LEVELS 0 isas)
    if(arg_DOT_ONLY)
      set(isas ${SYLVITE_DOT_LEVEL})
    elseif(fast)
      set(isas ${SYLVITE_FAST_LEVELS})
    endif()
  endif()
  if(wanted AND NOT is_EXCEPT AND SYLVITE_CUDA AND NOT is_CPU_ONLY AND NOT arg_DOT_ONLY)
    list(APPEND isas cuda)
  endif()
  set(${out} ${isas} PARENT_SCOPE)
endfunction()

function(sylvite_kernel row)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DOT_ONLY" "FAMILY;GENERATOR"
                        "PARAMS;TYPES;VARY;ALIAS;EXCEPT;CPU_ONLY;CUDA_ONLY;FAST;DOT")
  _sylvite_variants(variants ${arg_VARY})
  set(entries "")
  set(declarations "")
  foreach(type halide_type IN ZIP_LISTS SYLVITE_TYPES SYLVITE_HALIDE_TYPES)
    foreach(variant IN LISTS variants)
      string(REGEX MATCH "^([^|]*)(.*)$" unused "${variant}")
      set(suffix "${CMAKE_MATCH_1}")
      string(REPLACE "|" ";" params "${CMAKE_MATCH_2}")
      if(type IN_LIST arg_TYPES)
        set(kernel ${row}_${type}${suffix})
        _sylvite_isas(isas ${kernel} ${type}${suffix})
        foreach(isa IN LISTS isas)
          _sylvite_generate(${arg_FAMILY} ${arg_GENERATOR} ${kernel} ${isa} type=${halide_type}
                            ${arg_PARAMS} ${params})
        endforeach()
        _sylvite_table_entry(${kernel})
      elseif(";${arg_ALIAS};" MATCHES ";${type}=([^;]+);")
        _sylvite_table_entry(${CMAKE_MATCH_1}${suffix})
      else()
        string(APPEND entries "    {},\n")
      endif()
    endforeach()
  endforeach()

  list(LENGTH variants variant_count)
  set(table "${SYLVITE_KERNEL_DIR}/${row}_table.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel_table.cpp.in" "${table}" @ONLY)
  set_property(GLOBAL APPEND PROPERTY SYLVITE_SOURCES_${arg_FAMILY} "${table}")
  set_property(GLOBAL APPEND_STRING PROPERTY SYLVITE_TABLES "extern const KernelTable ${row};\n")
endfunction()

# Call once, after the last row.
function(sylvite_finish_kernels)
  get_property(used GLOBAL PROPERTY SYLVITE_USED_KNOBS)
  foreach(setting IN LISTS SYLVITE_KNOBS)
    if(NOT setting IN_LIST used)
      message(FATAL_ERROR "SYLVITE_KNOBS: '${setting}' matches no <kernel>.<isa> of this build")
    endif()
  endforeach()
  get_property(tables GLOBAL PROPERTY SYLVITE_TABLES)
  get_property(catalog GLOBAL PROPERTY SYLVITE_CATALOG)
  if(NOT catalog)
    message(FATAL_ERROR "SYLVITE_KERNELS, SYLVITE_CPU and SYLVITE_CUDA leave no kernel to build")
  endif()
  foreach(header IN ITEMS kernel_tables.h kernel_catalog.h)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${header}.in"
                   "${SYLVITE_KERNEL_DIR}/${header}" @ONLY)
  endforeach()
endfunction()
