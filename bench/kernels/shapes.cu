// Each shape is a rule that gives an edge from its position alone.
#include <algorithm>
#include <cmath>

#include "cuda_support.cuh"
#include "shapes.hpp"

namespace csrforge::bench {
namespace {

constexpr int kEdges = 148'151'720;

/// Returns a number from 0 to below 1, which is the `draw`th of that edge. It uses SplitMix64.
__device__ double random_share(int edge, int draw) {
  std::uint64_t bits = ((4ULL * edge) + draw + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

__device__ int uniform(int edge, int draw, int count) {
  return static_cast<int>(random_share(edge, draw) * count);
}

/// The chance of a number is in inverse proportion to that number plus `offset`.
__device__ int zipf(int edge, int draw, int count, double offset) {
  const double value = offset * pow(1 + (count / offset), random_share(edge, draw));
  return min(static_cast<int>(value - offset), count - 1);
}

/// Nine in ten edges stay within a community of 256 vertices, so many repeat.
struct Communities {
  int vertices;

  __device__ int2 operator()(int edge) const {
    const int row = uniform(edge, 0, vertices);
    const int neighbour = min((row & ~255) + uniform(edge, 1, 256), vertices - 1);
    return {uniform(edge, 2, 10) == 0 ? uniform(edge, 1, vertices) : neighbour, row};
  }
};

/// Users come in order, with 128 ratings each. The items' popularity follows Zipf's law.
struct Ratings {
  int items;

  __device__ int2 operator()(int edge) const {
    return {edge / 128, static_cast<int>(zipf(edge, 0, items, 50) * 1'000'003LL % items)};
  }
};

/// Each cube of a grid joins its eight corners to each other, as in assembling a matrix.
struct FiniteElements {
  int side;

  __device__ int2 operator()(int edge) const {
    const int cube = edge / 64;
    const auto corner = [&](int bits) {
      return cube + (bits & 1) + (((bits >> 1) & 1) * side) + (((bits >> 2) & 1) * side * side);
    };
    return {corner(edge % 8), corner(edge / 8 % 8)};
  }
};

/// Both ends follow Zipf's law, so the hubs have the low numbers.
struct HubsFirst {
  int vertices;

  __device__ int2 operator()(int edge) const {
    return {zipf(edge, 0, vertices, 1), zipf(edge, 1, vertices, 1)};
  }
};

struct Uniform {
  int vertices;

  __device__ int2 operator()(int edge) const {
    return {uniform(edge, 0, vertices), uniform(edge, 1, vertices)};
  }
};

struct OneEdge {
  __device__ int2 operator()(int /*edge*/) const { return {3, 5}; }
};

template <class Rule>
struct WriteEdge {
  Rule rule;
  int* sources;
  int* destinations;

  __device__ void operator()(int edge) const {
    const int2 ends = rule(edge);
    sources[edge] = ends.x;
    destinations[edge] = ends.y;
  }
};

template <class Rule>
BuildInput edges_by(const Executor& executor, Rule rule, int edges, Shape vertices) {
  const BuildInput input{
      {{executor, edges, ElementType::int32}, {executor, edges, ElementType::int32}},
      {.vertices = vertices}};
  each(executor, edges,
       WriteEdge<Rule>{rule, data_of<int>(input.sources), data_of<int>(input.destinations)});
  return input;
}

template <class T>
struct WriteWeight {
  T* weights;

  __device__ void operator()(int edge) const { weights[edge] = uniform(edge, 3, 50); }
};

}  // namespace

BuildInput shaped_edges(const Executor& executor, const std::string& name, std::int64_t shrink) {
  const auto fewer = [&](int usual) { return std::max(static_cast<int>(usual / shrink), 64); };
  const int edges = fewer(kEdges);
  const auto square = [&](auto rule, int vertices) {
    return edges_by(executor, rule, edges, {vertices, vertices});
  };
  if (name == "communities") return square(Communities{edges / 64}, edges / 64);
  if (name == "hubs-first") return square(HubsFirst{fewer(1 << 23)}, fewer(1 << 23));
  if (name == "many-rows") return square(Uniform{fewer(1 << 28)}, fewer(1 << 28));
  if (name == "one-edge") return edges_by(executor, OneEdge{}, fewer(40'000'000), {1000, 1000});
  if (name == "ratings")
    return edges_by(executor, Ratings{fewer(200'000)}, edges, {(edges / 128) + 1, fewer(200'000)});
  if (name == "finite-elements") {
    const auto side = static_cast<int>(std::cbrt(edges / 64));
    return square(FiniteElements{side}, (edges / 64) + (side * side) + side + 2);
  }
  const Workload usual = named_workload(name);
  const Workload workload{usual.kind, fewer(static_cast<int>(usual.vertices)),
                          fewer(static_cast<int>(usual.edges))};
  return {generate_edges(executor, workload),
          {.vertices = Shape{workload.vertices, workload.vertices}}};
}

Array small_weights(const Executor& executor, std::int64_t count, ElementType type) {
  Array weights(executor, count, type);
  if (type == ElementType::float32) {
    each(executor, static_cast<int>(count), WriteWeight<float>{data_of<float>(weights)});
  } else {
    each(executor, static_cast<int>(count), WriteWeight<int>{data_of<int>(weights)});
  }
  return weights;
}

}  // namespace csrforge::bench
