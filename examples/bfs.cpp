// Usage: bfs FILE. Counts the vertices at each distance from vertex 0, on the CPU.
#include <csrforge/csrforge.hpp>
#include <cstdint>
#include <iostream>
#include <utility>
#include <vector>

int main(int argc, char** argv) try {
  const csrforge::Graph graph =
      csrforge::read_graph(csrforge::Executor(), {argv + 1, argv + argc}, {},
                           {.rows = csrforge::Rows::source, .symmetrize = true})
          .graph;

  csrforge::visit_successors(graph, [](auto view) {
    std::vector<bool> seen(view.num_rows);
    seen.at(0) = true;
    std::vector<std::int64_t> frontier{0};
    for (int distance = 0; !frontier.empty(); ++distance) {
      std::cout << distance << ": " << frontier.size() << '\n';
      for (const std::int64_t vertex : std::exchange(frontier, {})) {
        for (const auto neighbor : view.neighbors(vertex)) {
          if (seen[neighbor]) continue;
          seen[neighbor] = true;
          frontier.push_back(neighbor);
        }
      }
    }
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
