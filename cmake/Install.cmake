# The command, the library, its headers and its CMake package, and archives of them.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/csrforge)

# The library hides its dependencies, so the exported target is all that the package needs.
install(TARGETS csrforge EXPORT csrforge)
install(EXPORT csrforge NAMESPACE csrforge:: FILE csrforgeConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(csrforgeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/csrforgeConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY include/csrforge TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(CSRFORGE_BUILD_CLI)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(csrforge_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
  install(TARGETS csrforge_cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The csrforge project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A command and a C++ library that build compressed sparse row graphs.")
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(CSRFORGE_BUILD_CLI)
    # `fetch` loads it at run time, so the scan of linked libraries misses it.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, ca-certificates")
  endif()
  include(CPack)
endif()
