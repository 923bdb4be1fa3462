include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sheen)

install(TARGETS sheen sheen_library EXPORT sheenTargets)
install(DIRECTORY compiler/include/sheen TYPE INCLUDE)
install(EXPORT sheenTargets NAMESPACE sheen:: DESTINATION ${package_dir})
write_basic_package_version_file(sheenConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/sheenConfig.cmake cmake/sheen_add_shaders.cmake ${PROJECT_BINARY_DIR}/sheenConfigVersion.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH prefix_from_pkgconfig "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
configure_file(cmake/sheen.pc.in sheen.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sheen.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The sheen project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
