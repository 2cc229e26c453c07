find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

add_executable(csrforge_cli
  arguments.cpp
  convert_command.cpp
  generate_command.cpp
  graph_flags.cpp
  info_command.cpp
  main.cpp
  monitor.cpp
  report.cpp
  stats_command.cpp
  stats_report.cpp
)
set_target_properties(csrforge_cli PROPERTIES OUTPUT_NAME csrforge)
target_link_libraries(csrforge_cli PRIVATE
  csrforge::csrforge Boost::program_options fmt::fmt nlohmann_json::nlohmann_json)
