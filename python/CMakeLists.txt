find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# From Python 3.12 on, a wheel uses the stable ABI, and so serves every later version.
nanobind_add_module(_core NB_SUPPRESS_WARNINGS STABLE_ABI
  bindings/arrays.cpp
  bindings/gil.cpp
  bindings/graphs.cpp
  bindings/module.cpp
  bindings/primitives.cpp
  bindings/shards.cpp
  bindings/tables.cpp
)
target_link_libraries(_core PRIVATE csrforge_command)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION csrforge)
  install(FILES _csrforge_command.py DESTINATION .)
else()
  # This folder of the build tree can then stand on PYTHONPATH.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/csrforge)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/_csrforge_command.py ${package}/../_csrforge_command.py SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/csrforge csrforge/*)
  list(REMOVE_ITEM sources __pycache__)
  foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/csrforge/${source} ${package}/${source} SYMBOLIC)
  endforeach()
endif()
