#include "cli/stats_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

using Lines = std::vector<std::string>;
/// A symmetric graph has one distribution, with no name.
using Directions = std::vector<std::pair<std::string, const DegreeStatistics*>>;

std::string show(std::int64_t count) { return grouped(count); }
std::string show(double value) { return fmt::format("{:.6g}", value); }
std::string show(const Scalar& value) {
  return std::visit([](auto number) { return fmt::format("{}", number); }, value);
}
template <class T>
std::string show(const std::optional<T>& value) {
  return value ? show(*value) : "-";
}

/// Many files list both directions of every edge without saying so.
bool is_symmetric(const StatsSummary& summary) {
  return summary.graph.symmetric ||
         (summary.statistics.reciprocity == 1 && summary.statistics.duplicate_edges == 0);
}

std::int64_t undirected_edges(const GraphStatistics& statistics) {
  return (statistics.num_edges + statistics.self_loops) / 2;
}

void add_structure(const StructureStatistics& structure, Lines& lines) {
  const auto add = [&](std::string_view name, const std::string& value) {
    lines.push_back(fmt::format("{:<20}{}", name, value));
  };
  lines.insert(lines.end(), {"", "ignoring directions, loops and repeats"});
  add("edges", show(structure.undirected_edges));
  add("components", show(structure.components));
  add("largest component",
      counted(structure.largest_component_vertices, "vertex", "vertices") + ", " +
          counted(structure.largest_component_edges, "stored edge", "stored edges"));
  add("max core", show(structure.max_core));
  add("triangles", show(structure.triangles));
  add("transitivity", show(structure.transitivity));
  add("average clustering", show(structure.average_clustering));
}

void add_whole_graph(const GraphStatistics& statistics, bool symmetric, Lines& lines) {
  const auto add = [&](std::string_view name, const std::string& value) {
    lines.push_back(fmt::format("{:<20}{}", name, value));
  };
  if (symmetric) add("undirected edges", show(undirected_edges(statistics)));
  add("self-loops", show(statistics.self_loops));
  add("duplicate edges", show(statistics.duplicate_edges));
  add("isolated vertices", show(statistics.isolated_vertices));
  if (!symmetric) add("reciprocity", show(statistics.reciprocity));
  add("assortativity", show(statistics.assortativity));
  if (const auto& weights = statistics.weights) {
    add("weights", fmt::format("min {}, max {}, sum {}, mean {}", show(weights->min),
                               show(weights->max), show(weights->sum), show(weights->mean)));
  }
}

void add_figures(const Directions& directions, Lines& lines) {
  lines.emplace_back("degree");
  if (directions.size() > 1)
    lines.back() = fmt::format("{:<20}{:>15}{:>15}", "degree", "in", "out");
  const auto add = [&](std::string_view name, auto figure) {
    lines.push_back(fmt::format("{:<20}", name));
    for (const auto& [direction, degrees] : directions)
      lines.back() +=
          fmt::format("{:>15}", degrees->histogram.empty() ? "-" : show(degrees->*figure));
  };
  add("min", &DegreeStatistics::min);
  add("median", &DegreeStatistics::median);
  add("90th percentile", &DegreeStatistics::p90);
  add("99th percentile", &DegreeStatistics::p99);
  add("max", &DegreeStatistics::max);
  add("mean", &DegreeStatistics::mean);
  add("standard deviation", &DegreeStatistics::stddev);
}

/// Bin b holds the degrees of b bits.
void add_histogram(const Directions& directions, Lines& lines) {
  constexpr int kBarWidth = 16;
  const auto bin_of = [](std::int64_t degree) {
    return std::bit_width(static_cast<std::uint64_t>(degree));
  };
  std::vector<std::array<std::int64_t, 2>> bins(
      bin_of(std::max(directions.front().second->max, directions.back().second->max)) + 1);
  std::int64_t most = 0;
  for (std::size_t side = 0; side < directions.size(); ++side) {
    for (const auto& [degree, vertices] : directions[side].second->histogram)
      most = std::max(most, bins[bin_of(degree)][side] += vertices);
  }
  const auto cell = [&](std::int64_t vertices) {
    const double length = std::ceil(kBarWidth * (std::log1p(vertices) / std::log1p(most)));
    return fmt::format("{:>13} {:<{}}", grouped(vertices),
                       std::string(static_cast<std::size_t>(length), '#'), kBarWidth);
  };
  const bool has_both = directions.size() > 1;
  lines.push_back(
      fmt::format("{:<20}{}(bars are logarithmic)", "vertices by degree",
                  has_both ? fmt::format("{:>13} {:<{}}{:>13} ", "in", "", kBarWidth, "out") : ""));
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    const std::int64_t end = std::int64_t{1} << bin;
    const std::string range =
        bin < 2 ? std::to_string(bin) : fmt::format("{}-{}", end / 2, end - 1);
    std::string line =
        fmt::format("{:<20}{}{}", range, cell(bins[bin][0]), has_both ? cell(bins[bin][1]) : "");
    lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
  }
}

/// As the input calls it.
std::string name_of(const RankedVertex& ranked) {
  constexpr std::size_t kLongest = 60;
  if (const auto* name = std::get_if<std::string>(&ranked.label))
    return printable(name->substr(0, kLongest)) + (name->size() > kLongest ? "..." : "");
  if (const auto* id = std::get_if<std::uint64_t>(&ranked.label)) return std::to_string(*id);
  const auto* id = std::get_if<std::int64_t>(&ranked.label);
  return std::to_string(id != nullptr ? *id : ranked.vertex);
}

void add_top(std::string_view direction, const DegreeStatistics& degrees, Lines& lines) {
  lines.push_back(fmt::format("{:>18}  id", fmt::format("highest {}degree", direction)));
  for (const RankedVertex& ranked : degrees.top)
    lines.push_back(fmt::format("{:>18}  {}", grouped(ranked.degree), name_of(ranked)));
}

/// A backslash keeps Markdown from reading a sign as its own.
std::string as_markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&~$").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::vector<std::pair<std::string_view, std::string>> cells_of(const StatsSummary& summary) {
  const GraphStatistics& statistics = summary.statistics;
  const bool symmetric = is_symmetric(summary);
  const bool has_two_sides = !statistics.isolated_vertices;
  const auto pair = [](std::int64_t first, const char* between, std::int64_t second) {
    return show(first) + between + show(second);
  };
  std::vector<std::pair<std::string_view, std::string>> cells{
      {"Kind", has_two_sides ? "bipartite" : (symmetric ? "undirected" : "directed")},
      {"Vertices", has_two_sides ? pair(statistics.num_sources, " + ", statistics.num_destinations)
                                 : show(statistics.num_sources)},
      {"Edges", show(symmetric ? undirected_edges(statistics) : statistics.num_edges)},
      {"Max degree (in / out)",
       symmetric ? show(statistics.in_degree.max)
                 : pair(statistics.in_degree.max, " / ", statistics.out_degree.max)}};
  if (const auto& structure = statistics.structure) {
    cells.insert(cells.end(),
                 {{"Components", show(structure->components)},
                  {"Largest component", show(structure->largest_component_vertices)},
                  {"Max core", show(structure->max_core)},
                  {"Triangles", show(structure->triangles)},
                  {"Transitivity", fmt::format("{:.4f}", structure->transitivity)},
                  {"Average clustering", fmt::format("{:.4f}", structure->average_clustering)}});
  }
  return cells;
}

}  // namespace

Lines describe_statistics(const StatsSummary& summary) {
  const GraphStatistics& statistics = summary.statistics;
  const bool symmetric = is_symmetric(summary);
  const Directions directions =
      symmetric ? Directions{{"", &statistics.in_degree}}
                : Directions{{"in-", &statistics.in_degree}, {"out-", &statistics.out_degree}};
  Lines lines{""};
  add_whole_graph(statistics, symmetric, lines);
  if (statistics.structure) add_structure(*statistics.structure, lines);
  if (statistics.num_edges == 0) return lines;
  lines.emplace_back();
  add_figures(directions, lines);
  lines.emplace_back();
  add_histogram(directions, lines);
  for (const auto& [direction, degrees] : directions) {
    lines.emplace_back();
    add_top(direction, *degrees, lines);
  }
  return lines;
}

std::string table_row(const std::string& name, const StatsSummary& summary, bool is_first) {
  std::string head = "| Graph |";
  std::string rule = "|---|";
  std::string row = fmt::format("| {} |", as_markdown(name));
  for (const auto& [heading, cell] : cells_of(summary)) {
    head += fmt::format(" {} |", heading);
    rule += "---:|";
    row += fmt::format(" {} |", cell);
  }
  return is_first ? fmt::format("{}\n{}\n{}\n", head, rule, row) : row + '\n';
}

}  // namespace csrforge::cli
