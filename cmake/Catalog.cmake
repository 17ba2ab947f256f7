# Records generators/arguments.cmake and variants.cmake, for every architecture and whatever is built.
#
# sylvite_ops(<family> <op>...)      each has its wrapper and its descriptor in runtime/ops/<op>.cpp
# sylvite_axis(<axis> [PUBLIC <enum>] <word>...)
#                                    an enum that kernels vary by; a new one, unless it is public
# sylvite_generator(<name>
#   SHELL <shell>            its file in shells/; by default, its name
#   SCHEDULE <schedule>      whose knobs it has
#   ARGUMENTS <group>)
#
# sylvite_kernel(<row>
#   NAME <name>              what its kernels' names start with; by default, the row
#   FAMILY <family>          the library that it goes into
#   GENERATOR <name>
#   PARAMS <name=value>...   generator parameters common to the row
#   TYPES <type>...
#   VARY <axis[=a,b]>...     a kernel for each combination: of these values, or else of all the
#                            axis's words, or else of false and true
#   ALIAS <type=kernel>...   types that another row's or type's kernels serve
#   PARTIALS <type>          a type whose kernels every other type may need
#   EXCEPT <glob>...         combinations that do not exist, by what follows "<name>_"
#   CPU_ONLY <glob>...       kernels that CUDA would gain nothing from,
#   CUDA_ONLY <glob>...      or a CPU
#   BASELINE_ONLY <glob>...  kernels with no vectors, which AVX2 and AVX-512 would gain nothing from
#   UP_TO_AVX2 <glob>...     kernels that AVX-512 does without
#   DOT <glob>...            kernels also built for Arm's dot-product and fp16 extensions
#   DOT_ONLY <glob>...)      kernels built only for the ISAs that have dot products of four bytes
#
# A kernel is named <name>_<type>, then _<axis> for each that is true and _<value> for each that is
# neither a boolean nor `definition`. An id is <kernel>.<isa>. The runtime finds a kernel by calling
# kernels::<row>() with a type and a value of each axis.
#
# Global properties:
#   SYLVITE_ROWS, SYLVITE_IDS, SYLVITE_OPS, SYLVITE_OPS_OF_<family>
#   SYLVITE_ARGUMENT_GROUPS, SYLVITE_ARGUMENTS_<group>
#   SYLVITE_OWN_AXES, SYLVITE_WORDS_<axis>, SYLVITE_PUBLIC_ENUM_<axis>
#   SYLVITE_SHELL_<generator>, SYLVITE_SCHEDULE_<generator>, SYLVITE_TAKES_<generator>
#   SYLVITE_FAMILY_<row>, SYLVITE_PARTIALS_<row>, SYLVITE_AXES_<row>, SYLVITE_GENERATOR_OF_ROW_<row>
#   SYLVITE_CELLS_<row>      <type>=<kernel> for each place in its table; no kernel if there is none
#   SYLVITE_FAMILY_<kernel>, SYLVITE_GENERATOR_<kernel>, SYLVITE_PARAMS_<kernel>, SYLVITE_ISAS_<kernel>
include_guard(GLOBAL)

include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Names.cmake")

# In the order of sylvite::Type.
set(SYLVITE_ALL_TYPES u8 s8 u16 s16 u32 s32 f16 f32 f64 CACHE INTERNAL "")

function(_sylvite_halide_type out type)
  string(REGEX REPLACE "^u" "uint" type ${type})
  string(REGEX REPLACE "^s" "int" type ${type})
  string(REGEX REPLACE "^f" "float" type ${type})
  set(${out} ${type} PARENT_SCOPE)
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
        elseif(value MATCHES "^(false|definition)$")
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

# Reads the calling row's arguments. `variant` is what follows "<name>_".
function(_sylvite_isas_of out variant)
  foreach(keyword IN ITEMS EXCEPT CPU_ONLY CUDA_ONLY BASELINE_ONLY UP_TO_AVX2 DOT DOT_ONLY)
    _sylvite_matches(is_${keyword} ${variant} ${arg_${keyword}})
  endforeach()
  set(isas sse2 neon)
  if(NOT is_BASELINE_ONLY)
    list(APPEND isas avx2 avx512)
  endif()
  if(is_UP_TO_AVX2)
    list(REMOVE_ITEM isas avx512)
  endif()
  if(is_DOT)
    list(APPEND isas neon_dot)
  endif()
  if(NOT is_CPU_ONLY)
    list(APPEND isas cuda)
  endif()
  if(is_EXCEPT)
    set(isas "")
  elseif(is_DOT_ONLY)
    set(isas avx512_vnni neon_dot)
  elseif(is_CUDA_ONLY)
    set(isas cuda)
  endif()
  set(${out} ${isas} PARENT_SCOPE)
endfunction()

function(sylvite_arguments group)
  set_property(GLOBAL APPEND PROPERTY SYLVITE_ARGUMENT_GROUPS ${group})
  set_property(GLOBAL PROPERTY SYLVITE_ARGUMENTS_${group} ${ARGN})
endfunction()

function(sylvite_ops family)
  set_property(GLOBAL APPEND PROPERTY SYLVITE_OPS ${ARGN})
  set_property(GLOBAL APPEND PROPERTY SYLVITE_OPS_OF_${family} ${ARGN})
endfunction()

function(sylvite_axis axis)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PUBLIC" "")
  set_property(GLOBAL PROPERTY SYLVITE_WORDS_${axis} ${arg_UNPARSED_ARGUMENTS})
  set_property(GLOBAL PROPERTY SYLVITE_PUBLIC_ENUM_${axis} ${arg_PUBLIC})
  if(NOT arg_PUBLIC)
    set_property(GLOBAL APPEND PROPERTY SYLVITE_OWN_AXES ${axis})
  endif()
endfunction()

function(sylvite_generator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHELL;SCHEDULE;ARGUMENTS" "")
  if(NOT arg_SHELL)
    set(arg_SHELL ${name})
  endif()
  set_property(GLOBAL PROPERTY SYLVITE_SHELL_${name} ${arg_SHELL})
  set_property(GLOBAL PROPERTY SYLVITE_SCHEDULE_${name} ${arg_SCHEDULE})
  set_property(GLOBAL PROPERTY SYLVITE_TAKES_${name} ${arg_ARGUMENTS})
endfunction()

# Each of the axes that follow, as <axis>=<value>,<value>.
function(_sylvite_spell_out_axes out)
  set(axes "")
  foreach(axis IN LISTS ARGN)
    get_property(words GLOBAL PROPERTY SYLVITE_WORDS_${axis})
    if(words)
      list(JOIN words "," words)
      string(APPEND axis "=${words}")
    elseif(NOT axis MATCHES "=")
      string(APPEND axis "=false,true")
    endif()
    list(APPEND axes ${axis})
  endforeach()
  set(${out} ${axes} PARENT_SCOPE)
endfunction()

function(sylvite_kernel row)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FAMILY;GENERATOR;PARTIALS"
                        "PARAMS;TYPES;VARY;ALIAS;EXCEPT;CPU_ONLY;CUDA_ONLY;BASELINE_ONLY;UP_TO_AVX2;DOT;DOT_ONLY")
  if(NOT arg_NAME)
    set(arg_NAME ${row})
  endif()
  _sylvite_spell_out_axes(axes ${arg_VARY})
  _sylvite_variants(variants ${axes})
  set(cells "")
  foreach(type IN LISTS SYLVITE_ALL_TYPES)
    _sylvite_halide_type(halide_type ${type})
    foreach(variant IN LISTS variants)
      string(REGEX MATCH "^([^|]*)(.*)$" unused "${variant}")
      set(suffix "${CMAKE_MATCH_1}")
      string(REPLACE "|" ";" params "${CMAKE_MATCH_2}")
      set(kernel "")
      if(type IN_LIST arg_TYPES)
        set(kernel ${arg_NAME}_${type}${suffix})
        _sylvite_isas_of(isas ${type}${suffix})
        set_property(GLOBAL PROPERTY SYLVITE_ISAS_${kernel} ${isas})
        set_property(GLOBAL PROPERTY SYLVITE_FAMILY_${kernel} ${arg_FAMILY})
        set_property(GLOBAL PROPERTY SYLVITE_GENERATOR_${kernel} ${arg_GENERATOR})
        set_property(GLOBAL PROPERTY SYLVITE_PARAMS_${kernel} type=${halide_type} ${arg_PARAMS} ${params})
        if(NOT isas)
          set(kernel "")
        endif()
        list(TRANSFORM isas PREPEND ${kernel}.)
        set_property(GLOBAL APPEND PROPERTY SYLVITE_IDS ${isas})
      elseif(";${arg_ALIAS};" MATCHES ";${type}=([^;]+);")
        set(kernel ${CMAKE_MATCH_1}${suffix})
      endif()
      list(APPEND cells ${type}=${kernel})
    endforeach()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY SYLVITE_ROWS ${row})
  set_property(GLOBAL PROPERTY SYLVITE_AXES_${row} ${axes})
  set_property(GLOBAL PROPERTY SYLVITE_GENERATOR_OF_ROW_${row} ${arg_GENERATOR})
  set_property(GLOBAL PROPERTY SYLVITE_CELLS_${row} ${cells})
  set_property(GLOBAL PROPERTY SYLVITE_FAMILY_${row} ${arg_FAMILY})
  set_property(GLOBAL PROPERTY SYLVITE_PARTIALS_${row} ${arg_PARTIALS})
endfunction()

# Sets the caller's `schedule`, as <device>/<name>, and `tool`, the generator's executable.
function(_sylvite_schedule_and_tool generator isa)
  get_property(name GLOBAL PROPERTY SYLVITE_SCHEDULE_${generator})
  get_property(shell GLOBAL PROPERTY SYLVITE_SHELL_${generator})
  set(device cpu)
  if(isa STREQUAL "cuda")
    set(device cuda)
  endif()
  set(schedule ${device}/${name} PARENT_SCOPE)
  set(tool sylvite_${shell}_${device}_generator PARENT_SCOPE)
endfunction()

block()
  include("${CMAKE_CURRENT_LIST_DIR}/../generators/arguments.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/../generators/variants.cmake")
endblock()
  include("${CMAKE_CURRENT_LIST_DIR}/../generators/arguments.cmake")
