# The libraries, the headers, a CMake package and a pkg-config file, all of which may be moved.
include(CMakePackageConfigHelpers)

get_target_property(families sylvite INTERFACE_LINK_LIBRARIES)
install(TARGETS sylvite sylvite_core ${families} EXPORT sylvite ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/sylvite DESTINATION include)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/sylvite)

install(EXPORT sylvite NAMESPACE sylvite:: FILE sylviteTargets.cmake DESTINATION lib/cmake/sylvite)
write_basic_package_version_file(sylviteConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/sylviteConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/sylviteConfigVersion.cmake"
        DESTINATION lib/cmake/sylvite)

list(REVERSE families)  # A library comes before those that it needs.
list(JOIN families " -l" libraries)
configure_file("${CMAKE_CURRENT_LIST_DIR}/sylvite.pc.in" sylvite.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sylvite.pc" DESTINATION lib/pkgconfig)
