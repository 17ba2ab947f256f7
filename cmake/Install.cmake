# The libraries, the headers, a CMake package and a pkg-config file, all of which may be moved.
include(CMakePackageConfigHelpers)

get_target_property(families sylvite INTERFACE_LINK_LIBRARIES)
install(TARGETS sylvite sylvite_core ${families} EXPORT sylvite ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/sylvite DESTINATION include)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/sylvite)

install(EXPORT sylvite NAMESPACE sylvite:: FILE sylviteTargets.cmake DESTINATION lib/cmake/sylvite)
write_basic_package_version_file(sylviteConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file("${CMAKE_CURRENT_LIST_DIR}/sylviteConfig.cmake.in" sylviteConfig.cmake @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sylviteConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/sylviteConfigVersion.cmake"
        DESTINATION lib/cmake/sylvite)

# What Installed.cmake needs. The tools run on the machine that built them, whatever the libraries are for.
set(tools convolve_cpu convolve_cuda direct_convolve_cpu pool_cpu pool_cuda)
list(TRANSFORM tools REPLACE ".+" "sylvite_\\0_generator")
set(archives sylvite_compiler sylvite_compiler_cpu sylvite_compiler_cuda)
if(TARGET sylvite_generators)
  add_custom_target(sylvite_installed_tools ALL)
  add_dependencies(sylvite_installed_tools ${tools} ${archives})
  install(TARGETS ${tools} RUNTIME DESTINATION libexec/sylvite)
else()
  list(TRANSFORM tools PREPEND "${SYLVITE_TOOL_DIR}/")
  install(PROGRAMS ${tools} DESTINATION libexec/sylvite)
endif()
list(TRANSFORM archives REPLACE ".+" "${SYLVITE_TOOL_DIR}/lib\\0.a")
install(FILES ${archives} DESTINATION libexec/sylvite)
install(DIRECTORY ../cmake DESTINATION share/sylvite USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../generators ../schedules DESTINATION share/sylvite
        FILES_MATCHING PATTERN "*.cmake" PATTERN "*_schedule.h" PATTERN "avx*.txt")
install(DIRECTORY core cuda ops paths DESTINATION share/sylvite/runtime FILES_MATCHING PATTERN "*.h")
install(DIRECTORY python DESTINATION share/sylvite/runtime FILES_MATCHING REGEX "/(array_view|pipeline_entry|_call|_libraries|_messages|_types|_pipeline[a-z_]*)\\.(h|cpp|py)$")
install(DIRECTORY "${SYLVITE_KERNEL_DIR}" DESTINATION share/sylvite FILES_MATCHING PATTERN "*.h")
install(FILES ../scripts/build-tools.txt DESTINATION share/sylvite/scripts)

list(REVERSE families)  # A library comes before those that it needs.
list(JOIN families " -l" libraries)
configure_file("${CMAKE_CURRENT_LIST_DIR}/sylvite.pc.in" sylvite.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sylvite.pc" DESTINATION lib/pkgconfig)
