// The obviously right way to build a graph, which shares nothing with the library's.
#pragma once

#include <algorithm>
#include <numeric>
#include <tuple>

#include "support.hpp"

namespace csrforge::test {

struct Edges {
  Values sources;
  Values destinations;

  void add(std::int64_t source, std::int64_t destination) {
    sources.push_back(source);
    destinations.push_back(destination);
  }
  [[nodiscard]] std::int64_t size() const { return std::ssize(sources); }
  friend bool operator==(const Edges&, const Edges&) = default;
};

struct ReferenceGraph {
  Values offsets;
  Values indices;
  Values edge_ids;
};

inline ReferenceGraph reference_graph(const Edges& edges, std::int64_t num_rows, Rows by,
                                      Order order) {
  const Values& rows = by == Rows::source ? edges.sources : edges.destinations;
  const Values& columns = by == Rows::source ? edges.destinations : edges.sources;
  std::vector<std::tuple<std::int64_t, std::int64_t, std::int64_t>> entries;
  entries.reserve(edges.size());
  for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
    entries.emplace_back(rows[edge], order == Order::sorted ? columns[edge] : 0, edge);
  }
  std::ranges::sort(entries);
  ReferenceGraph graph{Values(num_rows + 1), {}, {}};
  for (const auto& [row, key, edge] : entries) {
    ++graph.offsets[row + 1];
    graph.indices.push_back(columns[edge]);
    graph.edge_ids.push_back(edge);
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  return graph;
}

class GraphTest : public DeviceTest {
 protected:
  void expect_graph(const Graph& graph, const ReferenceGraph& expected) const {
    EXPECT_TRUE(same_values(values_of(graph.offsets), expected.offsets));
    EXPECT_TRUE(same_values(values_of(graph.indices), expected.indices));
    if (graph.edge_ids) {
      EXPECT_TRUE(same_values(values_of(*graph.edge_ids), expected.edge_ids));
    }
  }

  void expect_graph_of(const Graph& graph, const Edges& edges) const {
    expect_graph(graph, reference_graph(edges, graph.num_rows(), graph.rows, graph.order));
  }
};

}  // namespace csrforge::test
