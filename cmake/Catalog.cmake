# Records the rows of generators/variants.cmake, for every architecture and whatever is built.
#
# sylvite_kernel(<row>
#   FAMILY <family>          the library that it goes into
#   GENERATOR <name>         found in generators/<its first word>
#   DOT_ONLY                 built only for the ISAs that have dot products of four bytes
#   PARAMS <name=value>...   generator parameters common to the row
#   TYPES <type>...
#   VARY <name=a,b>...       a kernel for each combination; the last varies fastest in the table
#   ALIAS <type=kernel>...   types that another row's or type's kernels serve
#   PARTIALS <type>          a type whose kernels every other type may need
#   EXCEPT <glob>...         combinations that do not exist, by what follows "<row>_"
#   CPU_ONLY <glob>...       kernels that CUDA would gain nothing from,
#   CUDA_ONLY <glob>...      or a CPU
#   FAST <glob>...           kernels also built for AVX2 and AVX-512
#   DOT <glob>...)           kernels also built for Arm's dot-product and fp16 extensions
#
# A kernel is named <row>_<type>, then _<name> for each varied parameter that is true and _<value>
# for each that is not a boolean. An id is <kernel>.<isa>.
#
# Global properties:
#   SYLVITE_ROWS, SYLVITE_IDS
#   SYLVITE_FAMILY_<row>, SYLVITE_PARTIALS_<row>
#   SYLVITE_CELLS_<row>      <type>=<kernel> for each place in its table; no kernel if there is none
#   SYLVITE_FAMILY_<kernel>, SYLVITE_GENERATOR_<kernel>, SYLVITE_PARAMS_<kernel>, SYLVITE_ISAS_<kernel>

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

# Reads the calling row's arguments. `variant` is what follows "<row>_".
function(_sylvite_isas_of out variant)
  foreach(keyword IN ITEMS EXCEPT CPU_ONLY CUDA_ONLY FAST DOT)
    _sylvite_matches(is_${keyword} ${variant} ${arg_${keyword}})
  endforeach()
  set(isas "")
  if(arg_DOT_ONLY)
    set(isas avx512_vnni neon_dot)
  elseif(NOT is_EXCEPT)
    if(NOT is_CUDA_ONLY)
      list(APPEND isas sse2 neon)
    endif()
    if(is_FAST AND NOT is_CUDA_ONLY)
      list(APPEND isas avx2 avx512)
    endif()
    if(is_DOT AND NOT is_CUDA_ONLY)
      list(APPEND isas neon_dot)
    endif()
    if(NOT is_CPU_ONLY)
      list(APPEND isas cuda)
    endif()
  endif()
  set(${out} ${isas} PARENT_SCOPE)
endfunction()

function(sylvite_kernel row)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DOT_ONLY" "FAMILY;GENERATOR;PARTIALS"
                        "PARAMS;TYPES;VARY;ALIAS;EXCEPT;CPU_ONLY;CUDA_ONLY;FAST;DOT")
  _sylvite_variants(variants ${arg_VARY})
  set(cells "")
  foreach(type IN LISTS SYLVITE_ALL_TYPES)
    _sylvite_halide_type(halide_type ${type})
    foreach(variant IN LISTS variants)
      string(REGEX MATCH "^([^|]*)(.*)$" unused "${variant}")
      set(suffix "${CMAKE_MATCH_1}")
      string(REPLACE "|" ";" params "${CMAKE_MATCH_2}")
      set(kernel "")
      if(type IN_LIST arg_TYPES)
        set(kernel ${row}_${type}${suffix})
        _sylvite_isas_of(isas ${type}${suffix})
        set_property(GLOBAL PROPERTY SYLVITE_ISAS_${kernel} ${isas})
        set_property(GLOBAL PROPERTY SYLVITE_FAMILY_${kernel} ${arg_FAMILY})
        set_property(GLOBAL PROPERTY SYLVITE_GENERATOR_${kernel} ${arg_GENERATOR})
        set_property(GLOBAL PROPERTY SYLVITE_PARAMS_${kernel} type=${halide_type} ${arg_PARAMS} ${params})
        list(TRANSFORM isas PREPEND ${kernel}.)
        set_property(GLOBAL APPEND PROPERTY SYLVITE_IDS ${isas})
      elseif(";${arg_ALIAS};" MATCHES ";${type}=([^;]+);")
        set(kernel ${CMAKE_MATCH_1}${suffix})
      endif()
      list(APPEND cells ${type}=${kernel})
    endforeach()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY SYLVITE_ROWS ${row})
  set_property(GLOBAL PROPERTY SYLVITE_CELLS_${row} ${cells})
  set_property(GLOBAL PROPERTY SYLVITE_FAMILY_${row} ${arg_FAMILY})
  set_property(GLOBAL PROPERTY SYLVITE_PARTIALS_${row} ${arg_PARTIALS})
endfunction()

# "<device>/<folder>": which schedule, and which generator executable, a generator has on an ISA.
function(_sylvite_schedule out generator isa)
  string(REGEX MATCH "^[^_]+" folder ${generator})
  if(isa STREQUAL "cuda")
    string(REPLACE filter convolve folder ${folder})  # The direct form is for CPUs alone.
    set(${out} cuda/${folder} PARENT_SCOPE)
  else()
    set(${out} cpu/${folder} PARENT_SCOPE)
  endif()
endfunction()

block()
  include("${CMAKE_CURRENT_LIST_DIR}/../generators/variants.cmake")
endblock()
