// The GPU's ways to reduce rows and to apply a functor. Each waits for the stream.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

/// Whatever it can prepare has been, so `run` does the work alone and returns float32 results.
struct Contender {
  std::string name;
  std::function<Array()> run;
  /// Whether it gives a result only for the rows that have entries.
  bool skips_empty_rows = false;
};

/// Pseudo-random numbers from 0 to 1, or to 1,000 for int64.
Array random_numbers(const Executor& executor, std::int64_t size, ElementType type);

/// The graph has int32 arrays and float32 weights, here and below. Ours is the first.
std::vector<Contender> row_sums(const Executor& executor, const Graph& graph);
/// The rate of hopping along each edge, whose weight is its length.
std::vector<Contender> edge_rates(const Executor& executor, const Graph& graph);
std::vector<Contender> edge_rates_by_row(const Executor& executor, const Graph& graph);

}  // namespace csrforge::bench
