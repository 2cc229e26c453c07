find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(CURL 7.62 REQUIRED)

# Nothing here takes a measurable time to run, and optimising it would delay the first build.
add_compile_options(-O1)

set(catalogue ${PROJECT_SOURCE_DIR}/datasets/catalogue.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue})
file(READ ${catalogue} catalogue_json)
configure_file(fetch/catalogue_json.hpp.in catalogue_json.hpp @ONLY)

# Both programs and the Python module take what they need from this.
add_library(csrforge_command STATIC)
csrforge_add_sources(csrforge_command shell/*.cpp cli/*_command.cpp cli/run.cpp cli/stats_report.cpp)
set_target_properties(csrforge_command PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(csrforge_command PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(csrforge_command PUBLIC CSRFORGE_HAS_CUDA=$<BOOL:${CSRFORGE_HAS_CUDA}>)
target_link_libraries(csrforge_command
  PUBLIC csrforge::csrforge Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)

add_executable(csrforge-fetch)
csrforge_add_sources(csrforge-fetch fetch/*.cpp)
target_include_directories(csrforge-fetch PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(csrforge-fetch PRIVATE csrforge_command CURL::libcurl)

if(NOT SKBUILD)
  add_executable(csrforge_cli cli/main.cpp)
  set_target_properties(csrforge_cli PROPERTIES OUTPUT_NAME csrforge)
  target_link_libraries(csrforge_cli PRIVATE csrforge_command)
  add_dependencies(csrforge_cli csrforge-fetch)
endif()
