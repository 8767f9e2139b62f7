# What `cmake --install` and the .deb deliver, beside the programs.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hashlife)
install(TARGETS hashlife_engine EXPORT hashlife-targets)
install(EXPORT hashlife-targets NAMESPACE hashlife:: DESTINATION ${package_folder})
write_basic_package_version_file(hashlife-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hashlife-config.cmake ${PROJECT_BINARY_DIR}/hashlife-config-version.cmake
  DESTINATION ${package_folder})

# The public headers, none of which shows the store.
install(FILES engine/include/hashlife.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hashlife)
file(STRINGS cmake/public-headers.txt headers)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hashlife/${folder})
endforeach()

install(DIRECTORY patterns DESTINATION ${CMAKE_INSTALL_DATADIR}/hashlife)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hashlife developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "golly, libabsl-dev, libgif-dev, libmd-dev, libminizip-dev, libpng-dev, libtbb-dev")
include(CPack)
