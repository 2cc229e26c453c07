// Finding the runs of repeated entries, and making one entry of each.
#include "graph/merge.hpp"

#include <fmt/format.h>

#include <optional>

#include "core/buffer.hpp"
#include "graph/assemble.hpp"
#include "graph/combine.hpp"
#include "graph/coo.hpp"
#include "graph/equal_entries.hpp"
#include "graph/mirror.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

Array pick_from_runs(const Executor& executor, const Array& values, const Array& starts,
                     Duplicates policy) {
  // A run's last entry is the one before the next run's start.
  const std::int64_t next = policy == Duplicates::last ? 1 : 0;
  return gather(executor, values, slice(starts, next, starts.size() - 1), -next);
}

[[noreturn]] void refuse_run(const Executor& executor, const Relation& merged, std::int64_t run,
                             ElementType type, std::int64_t first_row) {
  std::int64_t source = first_row + id_at(executor, expand_rows(executor, merged), run);
  std::int64_t destination = id_at(executor, merged.indices, run);
  if (merged.rows == Rows::destination) std::swap(source, destination);
  throw DataError(fmt::format(
      "merging the weights of the edge from vertex {} to vertex {} overflows {}{}; use a wider "
      "`.weight_type` or another `.duplicates`",
      source, destination, name_of(type), is_integer(type) ? "" : " or gives NaN"));
}

/// Returns the first run that overflows or is NaN, if there is one.
template <class T, int Parts>
std::optional<std::int64_t> combine(const Executor& executor, RunWeights<T, Parts> weights,
                                    const Array& places, const Array& starts, const Array& results,
                                    const Array& winners) {
  const std::int64_t block_count = (places.size() - 1) / kRunBlock;
  const Buffer<RunSummary> blocks(executor, weights.adds_in_order() ? 0 : block_count);
  const Buffer<std::int64_t> long_runs(executor, weights.adds_in_order() ? block_count : 0);
  const Array outcome = zeros(executor, 2, ElementType::uint64);
  const CombineRuns<T, Parts> runs{weights,          starts,
                                   blocks.data(),    results.data(),
                                   long_runs.data(), static_cast<CombineOutcome*>(outcome.data()),
                                   winners};
  for_each(executor, blocks.size(), SummariseBlocks<T, Parts>{weights, places, blocks.data()});
  for_each(executor, results.size(), runs);
  if constexpr (!std::is_integral_v<T>)
    for_each_team(executor, id_at(executor, outcome, 1), AddLongRuns<T, Parts>{runs});
  const std::int64_t complement = id_at(executor, outcome, 0);
  return complement != 0 ? std::optional(~complement) : std::nullopt;
}

Array combine_runs(const Executor& executor, const Relation& merged, const Array& weights,
                   const Array& places, const Array& starts, Duplicates policy,
                   std::int64_t first_row, const Array& winners) {
  const ElementType type = policy == Duplicates::mean && is_integer(weights.type())
                               ? ElementType::float64
                               : weights.type();
  Array results(executor, starts.size() - 1, type);
  const std::optional<std::int64_t> failed =
      type == ElementType::complex128
          ? combine(executor,
                    RunWeights<double, 2>{static_cast<const double*>(weights.data()), policy},
                    places, starts, results, winners)
          : with_reals(weights, [&]<class T>(const T* values) {
              return combine(executor, RunWeights<T, 1>{values, policy}, places, starts, results,
                             winners);
            });
  if (failed) refuse_run(executor, merged, *failed, type, first_row);
  return results;
}

/// A run starts at each entry whose flag in `places` is set. The flags become their sums.
Relation merge_runs(const Executor& executor, const Relation& graph, const Array& places,
                    Duplicates policy, IndexWidth width, std::int64_t first_row) {
  const std::int64_t entries = graph.num_edges();
  const std::int64_t runs = scan_in_place(executor, places);

  Relation merged = graph;
  merged.offsets = {executor, graph.offsets.size(), choose_type(executor, width, runs, "offsets")};
  merged.indices = {executor, runs,
                    choose_type(executor, width, graph.num_columns() - 1, "indices")};
  const bool needs_starts = !graph.columns.empty() || policy == Duplicates::sum;
  const Array starts(executor, needs_starts ? runs + 1 : 0, places.type());
  for_each(executor, graph.offsets.size(), GatherIds{places, graph.offsets, merged.offsets});
  for_each(executor, entries + 1,
           ListRuns{places, entries, graph.indices, merged.indices, needs_starts, starts});

  const bool combines = policy != Duplicates::first && policy != Duplicates::last;
  ColumnList columns;
  if (policy == Duplicates::sum && !column_values(graph.columns, kWeights)) {
    columns.push_back({kWeights, {executor, runs, ElementType::int64}});
    for_each(executor, runs, CountRuns{starts, columns.back().values});
  }
  const bool picks = graph.weights() && (policy == Duplicates::min || policy == Duplicates::max);
  const Array winners(executor, picks ? runs : 0, places.type());
  // The weights come first, and so have named the winners before any other column needs them.
  for (TableColumn column : graph.columns) {
    Array& values = column.values;
    if (column.key == kWeights && combines) {
      values = combine_runs(executor, merged, values, places, starts, policy, first_row, winners);
    } else {
      values = picks ? gather(executor, values, winners)
                     : pick_from_runs(executor, values, starts, policy);
    }
    columns.push_back(column);
  }
  fit_edge_ids(executor, columns, width);
  executor.synchronize();
  merged.columns = std::move(columns);
  return merged;
}

}  // namespace

Array flag_new_pairs(const Executor& executor, const Relation& graph) {
  const std::int64_t entries = graph.num_edges();
  Array flags(executor, entries + 1, integer_type_for(executor, entries));
  for_each(executor, entries, FlagNewColumns{graph.indices, flags});
  for_each(executor, graph.num_rows(), FlagNewRows{graph.offsets, flags});
  return flags;
}

Relation merge_duplicates(const Executor& executor, const Relation& graph, Duplicates policy,
                          IndexWidth width, std::int64_t first_row) {
  Relation merged =
      merge_runs(executor, graph, flag_new_pairs(executor, graph), policy, width, first_row);
  merged.unique = true;
  return merged;
}

Relation merge_equal_entries(const Executor& executor, const Relation& graph, IndexWidth width) {
  Relation merged =
      merge_runs(executor, graph, flag_distinct(executor, graph), Duplicates::first, width, 0);
  merged.unique = scan_in_place(executor, flag_new_pairs(executor, merged)) == merged.num_edges();
  return merged;
}

Relation drop_listed_reverses(const Executor& executor, Relation graph, IndexWidth width) {
  const Array is_reverse = column_values(graph.columns, kIsReverse).value_or(Array{});
  std::erase_if(graph.columns, [](const TableColumn& column) { return column.key == kIsReverse; });
  const Array kept = flag_unmatched(executor, graph, is_reverse);
  std::erase_if(graph.columns, [](const TableColumn& column) { return column.key == kOrigin; });
  return merge_runs(executor, graph, kept, Duplicates::first, width, 0);
}

}  // namespace csrforge
