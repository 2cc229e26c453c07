#include "shell/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

namespace csrforge::cli {

std::string grouped(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
  return digits;
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : many);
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
  std::string order = graph.order == Order::sorted ? "sorted" : "in input order";
  if (graph.order == Order::attribute) order = "in order of " + printable(graph.order_by);
  return fmt::format("rows by {}: row v lists the {} v, {}", name_of(graph.rows),
                     graph.rows == Rows::destination ? "sources of the edges into"
                                                     : "destinations of the edges out of",
                     order);
}

Json size_as_json(const GraphProperties& graph, std::int64_t edges) {
  return {{"num_sources", graph.num_sources},
          {"num_destinations", graph.num_destinations},
          {"num_edges", edges}};
}

std::vector<std::string> describe_reading(const ConvertSummary& summary) {
  const LineCounts& lines = summary.lines;
  std::vector<std::string> text;
  if (summary.member) text.push_back("member: " + *summary.member);
  if (lines != LineCounts{}) {
    text.push_back(fmt::format("lines: {}, {}, {}, {}", counted(lines.edge, "edge", "edges"),
                               counted(lines.header, "header", "headers"),
                               counted(lines.comment, "comment", "comments"),
                               counted(lines.blank, "blank", "blank")));
  }
  if (summary.first_edge && summary.source_column && summary.target_column) {
    text.push_back(fmt::format("first edge: {} -> {}, from columns {} and {}",
                               (*summary.first_edge)[0], (*summary.first_edge)[1],
                               *summary.source_column, *summary.target_column));
  }
  if (!summary.reading.empty()) text.push_back("read as: " + summary.reading);
  if (summary.ids != Ids::keep)
    text.push_back(fmt::format("ids: {}; the originals are labels", name_of(summary.ids)));
  if (summary.edges_read != summary.num_edges ||
      summary.duplicates_merged + summary.self_loops_dropped + summary.edges_filtered > 0) {
    const std::int64_t filtered = summary.edges_filtered;
    text.push_back(fmt::format("{} read, {}{} dropped, {} merged",
                               counted(summary.edges_read, "edge", "edges"),
                               filtered > 0 ? grouped(filtered) + " filtered out, " : "",
                               counted(summary.self_loops_dropped, "loop", "loops"),
                               counted(summary.duplicates_merged, "repeat", "repeats")));
  }
  if (summary.edges_skipped > 0)
    text.push_back(counted(summary.edges_skipped, "edge", "edges") + " skipped");
  if (summary.names_guarded > 0)
    text.push_back(counted(summary.names_guarded, "name", "names") + " guarded with an apostrophe");
  if (summary.vertices_removed > 0) {
    text.push_back(fmt::format("pruning removed {} and {}",
                               counted(summary.vertices_removed, "vertex", "vertices"),
                               counted(summary.edges_removed, "edge", "edges")));
  }
  if (const std::span unused(summary.unused_columns); !unused.empty()) {
    const std::size_t shown = std::min<std::size_t>(unused.size(), 20);
    text.push_back(fmt::format("unused columns: {}{}", fmt::join(unused.first(shown), ", "),
                               shown < unused.size() ? ", ..." : ""));
  }
  return text;
}

void print_json(const Json& json) { fmt::print("{}\n", json.dump(-1, ' ', true)); }

void print_warnings(Outcome& outcome) {
  for (std::string& warning : outcome.warnings) {
    warning = spell_options(warning, FrontEnd::command);
    fmt::print(stderr, "csrforge: warning: {}\n", warning);
  }
}

Json json_of(const Arguments& arguments, const Outcome& outcome) {
  Json json = outcome.json;
  json.update({{"device", outcome.device.name()}, {"warnings", outcome.warnings}});
  if (!outcome.is_result || arguments.has("timings")) json["seconds"] = outcome.seconds;
  if (arguments.has("timings")) {
    for (const Timing& timing : outcome.timings) json["timings"][timing.stage] = timing.seconds;
  }
  return json;
}

void print_timings(const Outcome& outcome) {
  for (const Timing& timing : outcome.timings)
    fmt::print(stderr, "  {:<12}{:>11.3f} ms\n", timing.stage, 1e3 * timing.seconds);
}

void report(const Arguments& arguments, Outcome outcome) {
  print_warnings(outcome);
  if (arguments.has("json")) {
    print_json(json_of(arguments, outcome));
    return;
  }
  if (!arguments.has("quiet")) {
    std::FILE* const stream = outcome.is_result ? stdout : stderr;
    fmt::print(stream, "{}: {}, in {:.3f} s on {}\n", printable(outcome.file),
               outcome.lines.front(), outcome.seconds, outcome.device.name());
    for (const std::string& line : std::span(outcome.lines).subspan(1))
      fmt::print(stream, "{}{}\n", line.empty() ? "" : "  ", line);
  }
  if (arguments.has("timings")) print_timings(outcome);
}

}  // namespace csrforge::cli
