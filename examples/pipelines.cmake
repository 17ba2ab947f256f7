# The pipelines that are shipped as examples. The tests and the benchmarks link them too.
foreach(name IN ITEMS motion flat_field focus undistort demosaic camera defects edges unsharp harris inspect_band)
  if(NOT TARGET ${name})
    sylvite_add_pipeline(${name} SOURCE "${CMAKE_CURRENT_LIST_DIR}/pipelines/${name}.cpp")
  endif()
endforeach()
