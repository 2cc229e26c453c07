find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# From Python 3.12 on, a wheel uses the stable ABI, and so serves every later version.
nanobind_add_module(_core NB_SUPPRESS_WARNINGS STABLE_ABI)
csrforge_add_sources(_core bindings/*.cpp)
target_link_libraries(_core PRIVATE csrforge_command)

# The build's python folder can stand on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/csrforge)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_custom_command(TARGET _core POST_BUILD WORKING_DIRECTORY ${package}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py)
file(MAKE_DIRECTORY ${package})

if(SKBUILD)
  set_target_properties(_core csrforge-fetch PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS _core csrforge csrforge-fetch DESTINATION csrforge)
  install(FILES ${package}/_core.pyi ${package}/_keywords.pyi DESTINATION csrforge)
  install(FILES _csrforge_command.py DESTINATION .)
else()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin/csrforge-fetch ${package}/csrforge-fetch SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} _*.py csrforge/*)
  list(FILTER sources EXCLUDE REGEX __pycache__)
  foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
  endforeach()
endif()
