find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
# For its header only: http.cpp loads the library when a download starts.
find_package(CURL 7.62 REQUIRED)

set(catalogue ${PROJECT_SOURCE_DIR}/datasets/catalogue.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue})
file(READ ${catalogue} catalogue_json)
configure_file(catalogue_json.hpp.in catalogue_json.hpp @ONLY)

# The Python module holds the command too, and lends it Parquet.
add_library(csrforge_command OBJECT)
csrforge_add_sources(csrforge_command *_command.cpp arguments.cpp catalogue.cpp download.cpp graph_flags.cpp http.cpp monitor.cpp partial_file.cpp *report.cpp run.cpp)
set_target_properties(csrforge_command PROPERTIES UNITY_BUILD OFF)
set_target_properties(csrforge_command PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(csrforge_command
  PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${CURL_INCLUDE_DIRS})
target_link_libraries(csrforge_command
  PUBLIC csrforge::csrforge
  PRIVATE Boost::program_options fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(NOT SKBUILD)
  add_executable(csrforge_cli main.cpp)
  set_target_properties(csrforge_cli PROPERTIES OUTPUT_NAME csrforge)
  target_link_libraries(csrforge_cli PRIVATE csrforge_command)
endif()
