#include "report.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace csrforge::cli {

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return fmt::format("{} {}", digits, count == 1 ? one : many);
}

std::string describe_size(const GraphProperties& graph, std::int64_t edges) {
  const std::string vertices =
      graph.num_sources == graph.num_destinations && !graph.bipartite
          ? counted(graph.num_sources, "vertex", "vertices")
          : counted(graph.num_sources, "source", "sources") + ", " +
                counted(graph.num_destinations, "destination", "destinations");
  return vertices + ", " + counted(edges, "edge", "edges");
}

std::string describe_rows(const GraphProperties& graph) {
  return fmt::format("rows by {}: row v lists the {} v, {}", name_of(graph.rows),
                     graph.rows == Rows::destination ? "sources of the edges into"
                                                     : "destinations of the edges out of",
                     graph.order == Order::sorted ? "sorted" : "in input order");
}

Json size_as_json(const GraphProperties& graph, std::int64_t edges) {
  return {{"num_sources", graph.num_sources},
          {"num_destinations", graph.num_destinations},
          {"num_edges", edges}};
}

void print_json(const Json& json) { fmt::print("{}\n", json.dump(-1, ' ', true)); }

void report(const Arguments& arguments, Outcome outcome) {
  for (const std::string& warning : outcome.warnings)
    fmt::print(stderr, "csrforge: warning: {}\n", warning);
  if (arguments.has("json")) {
    outcome.json.update({{"device", outcome.device.name()},
                         {"warnings", outcome.warnings},
                         {"seconds", outcome.seconds}});
    if (arguments.has("timings")) {
      for (const Timing& timing : outcome.timings)
        outcome.json["timings"][timing.stage] = timing.seconds;
    }
    print_json(outcome.json);
    return;
  }
  if (!arguments.has("quiet")) {
    fmt::print(stderr, "{}: {}, in {:.3f} s on {}\n", printable(outcome.output),
               outcome.lines.front(), outcome.seconds, outcome.device.name());
    for (const std::string& line : std::span(outcome.lines).subspan(1))
      fmt::print(stderr, "  {}\n", line);
  }
  if (arguments.has("timings")) {
    for (const Timing& timing : outcome.timings)
      fmt::print(stderr, "  {:<9}{:>11.3f} ms\n", timing.stage, 1e3 * timing.seconds);
  }
}

}  // namespace csrforge::cli
