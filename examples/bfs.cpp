// Usage: bfs FILE. Counts the vertices at each distance from vertex 0, on the CPU.
#include <csrforge/csrforge.hpp>
#include <cstdint>
#include <iostream>
#include <utility>
#include <vector>

int main(int argc, char** argv) try {
  const csrforge::Graph graph =
      csrforge::read_graph(csrforge::Executor(), {argv + 1, argv + argc}, {},
                           {.rows = csrforge::Rows::source,
                            .index_width = csrforge::IndexWidth::bits32,
                            .symmetrize = true})
          .graph;
  const auto offsets = graph.offsets.as<std::int32_t>();
  const auto neighbors = graph.indices.as<std::int32_t>();

  std::vector<bool> seen(graph.num_sources);
  seen.at(0) = true;
  std::vector<std::int32_t> frontier{0};
  for (int distance = 0; !frontier.empty(); ++distance) {
    std::cout << distance << ": " << frontier.size() << '\n';
    for (const std::int32_t vertex : std::exchange(frontier, {})) {
      for (std::int32_t entry = offsets[vertex]; entry < offsets[vertex + 1]; ++entry) {
        if (seen[neighbors[entry]]) continue;
        seen[neighbors[entry]] = true;
        frontier.push_back(neighbors[entry]);
      }
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
