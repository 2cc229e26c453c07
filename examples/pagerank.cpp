// Usage: pagerank FILE [cpu|cuda]. Prints each vertex's rank. Compiled by nvcc, it runs on either.
#include <csrforge/csrforge.hpp>
#include <csrforge/functors.hpp>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <vector>

namespace {

constexpr double kDamping = 0.85;

/// What a vertex passes along each of its edges.
struct Share {
  CSRFORGE_HOST_DEVICE double operator()(double rank, std::int64_t degree) const {
    return degree > 0 ? rank / static_cast<double>(degree) : 0;
  }
};

struct Pull {
  const double* shares;

  CSRFORGE_HOST_DEVICE double operator()(std::int64_t /*row*/, std::int64_t source,
                                         double /*weight*/) const {
    return kDamping * shares[source];
  }
};

struct Add {
  double amount;

  CSRFORGE_HOST_DEVICE double operator()(double rank) const { return rank + amount; }
};

}  // namespace

int main(int argc, char** argv) try {
  using namespace csrforge;
  const Executor executor({.device = Device::parse(argc > 2 ? argv[2] : "cpu")});
  const Graph graph =
      read_graph(executor, {argc > 1 ? argv[1] : "-"}, {.drop_weights = true}).graph;
  const Array out_degrees = degrees(executor, graph, Direction::out);
  const auto vertices = static_cast<double>(graph.num_rows());

  const Array ranks = copy_to_device(executor, std::vector(graph.num_rows(), 1 / vertices));
  for (int step = 0; step < 100; ++step) {
    const Array shares = transform<double, std::int64_t>(executor, Share{}, ranks, out_degrees);
    reduce_neighbors(executor, graph, Pull{shares.as<double>().data()}, Reduction::sum, ranks);
    // What the damping and the dead ends took is spread over all.
    const double lost = 1 - std::get<double>(reduce(executor, ranks, Reduction::sum));
    transform<double>(executor, ranks, Add{lost / vertices}, ranks);
  }

  const Array result = copy_to_host(executor, ranks);
  for (const double rank : result.as<double>()) std::cout << std::setprecision(9) << rank << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
