# Records schedules/tuning/retired.cmake.
#
# sylvite_retire(<kernel>    on the ISAs that it is no longer built for
#   BECOMES <kernel>...      those that now serve its calls, if any
#   ON_CUDA <kernel>...      the same for CUDA, if they differ
#   KNOBS <old=new>...)      its knobs that they call something else, or <old>= for one they lack
#
# Global properties:
#   SYLVITE_RETIRED_IDS, SYLVITE_SUCCESSORS_<retired id>
#   SYLVITE_FORMER_NAMES_<kernel>, SYLVITE_FORMER_KNOBS_<kernel>

function(sylvite_retire old)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BECOMES;ON_CUDA;KNOBS")
  get_property(still_built GLOBAL PROPERTY SYLVITE_ISAS_${old})
  foreach(isa IN LISTS SYLVITE_ISAS_OF_x86 SYLVITE_ISAS_OF_arm ITEMS cuda)
    if(isa IN_LIST still_built)
      continue()
    endif()
    set(successors ${arg_BECOMES})
    if(isa STREQUAL "cuda" AND arg_ON_CUDA)
      set(successors ${arg_ON_CUDA})
    endif()
    set_property(GLOBAL APPEND PROPERTY SYLVITE_RETIRED_IDS ${old}.${isa})
    foreach(kernel IN LISTS successors)
      get_property(isas GLOBAL PROPERTY SYLVITE_ISAS_${kernel})
      if(NOT isas)
        message(FATAL_ERROR "${old} is retired in favour of ${kernel}, which is no kernel")
      elseif(isa IN_LIST isas)
        set_property(GLOBAL APPEND PROPERTY SYLVITE_SUCCESSORS_${old}.${isa} ${kernel}.${isa})
      endif()
    endforeach()
  endforeach()
  foreach(kernel IN LISTS arg_BECOMES arg_ON_CUDA)
    set_property(GLOBAL APPEND PROPERTY SYLVITE_FORMER_NAMES_${kernel} ${old})
    set_property(GLOBAL APPEND PROPERTY SYLVITE_FORMER_KNOBS_${kernel} ${arg_KNOBS})
  endforeach()
endfunction()

# Whether SYLVITE_KERNELS matches the kernel's name, or one that it had in an earlier release.
function(_sylvite_is_wanted out kernel)
  get_property(former GLOBAL PROPERTY SYLVITE_FORMER_NAMES_${kernel})
  foreach(name IN LISTS kernel former)
    _sylvite_matches(${out} ${name} ${SYLVITE_KERNELS})
    if(${out})
      break()
    endif()
  endforeach()
  return(PROPAGATE ${out})
endfunction()

block()
  include("${CMAKE_CURRENT_LIST_DIR}/../schedules/tuning/retired.cmake")
endblock()
