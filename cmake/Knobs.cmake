# Reads the knobs from their one declaration, in schedules/<device>/<name>_schedule.h:
#
#   // One line that says what it does.
#   Knob name_{"name", preset, least, most};
#
# Global properties:
#   SYLVITE_SCHEDULES                    each as <device>/<name>
#   SYLVITE_KNOBS_<schedule>             their names
#   SYLVITE_KNOB_<schedule>/<name>       preset, least, most
#   SYLVITE_KNOB_DOC_<schedule>/<name>

function(_sylvite_read_knobs header schedule)
  file(READ "${header}" text)
  set(declaration "// ([^\n]+)\n *Knob [a-z_]+{\"([a-z_]+)\", ([0-9]+), ([0-9]+), ([0-9]+)}(.*)")
  while(text MATCHES "${declaration}")
    set(name ${CMAKE_MATCH_2})
    set_property(GLOBAL APPEND PROPERTY SYLVITE_KNOBS_${schedule} ${name})
    set_property(GLOBAL PROPERTY SYLVITE_KNOB_${schedule}/${name} ${CMAKE_MATCH_3} ${CMAKE_MATCH_4} ${CMAKE_MATCH_5})
    set_property(GLOBAL PROPERTY SYLVITE_KNOB_DOC_${schedule}/${name} "${CMAKE_MATCH_1}")
    string(REPLACE "Knob ${name}_{" "" text "${text}")
  endwhile()
  if(text MATCHES "Knob ([a-z_]+){")
    message(FATAL_ERROR "${header}: ${CMAKE_MATCH_1} is not declared as cmake/Knobs.cmake shows")
  endif()
  set_property(GLOBAL APPEND PROPERTY SYLVITE_SCHEDULES ${schedule})
endfunction()

block()
  file(GLOB headers "${CMAKE_CURRENT_LIST_DIR}/../schedules/*/*_schedule.h")
  foreach(header IN LISTS headers)
    string(REGEX MATCH "([^/]+/[^/]+)_schedule.h$" unused "${header}")
    _sylvite_read_knobs("${header}" ${CMAKE_MATCH_1})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
endblock()
