// Each task takes a stretch of the ordered edges, and finds the others that belong among them.
#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "core/atomics.hpp"
#include "core/element_types.hpp"
#include "core/parallel.hpp"
#include "primitives/ids.hpp"
#include "primitives/sort_edges.hpp"

namespace csrforge::cpu {
namespace {

/// The edges that were out of order, as a graph of their own.
struct SortedRest {
  Array offsets;
  Array indices;
  /// The positions count from the first of those edges, and are there only if a payload needs them.
  Array positions;
};

std::optional<SortedRest> sort_rest(Cpu backend, std::vector<EdgeBatch> batches,
                                    std::int64_t ordered, const SortJob& job) {
  const Executor& executor = backend.executor;
  const std::int64_t size = job.num_edges() - ordered;
  for (Array* ids : {&batches.front().rows, &batches.front().columns})
    *ids = {slice(*ids, ordered, ids->size() - ordered), nullptr};
  std::erase_if(batches, [](const EdgeBatch& batch) { return batch.rows.size() == 0; });
  SortedRest rest{zeros(executor, job.offsets.size(), job.offsets.type()),
                  {executor, size, job.indices.type()},
                  {executor, job.payloads.empty() ? 0 : size, job.offsets.type()}};
  SortJob own{job.num_columns, job.order, rest.offsets, rest.indices, {}, job.scale};
  if (!job.payloads.empty()) own.payloads.push_back({std::nullopt, rest.positions});
  if (size > 0 && !sort_edges(backend, std::move(batches), own)) return std::nullopt;
  return rest;
}

template <class Row, class Column>
class Merger {
 public:
  Merger(const Row* rows, const Column* columns, std::int64_t ordered, const SortedRest& rest,
         const SortJob& job)
      : rows_(rows),
        columns_(columns),
        ordered_(ordered),
        rest_offsets_(rest.offsets),
        rest_indices_(rest.indices),
        rest_positions_(rest.positions),
        job_(job) {}

  /// Writes the ordered edges from `begin` to before `end`, and the others that precede each. The
  /// last stretch also writes those that follow.
  void merge(std::int64_t begin, std::int64_t end) const {
    std::int64_t other = begin > 0 ? rest_before(begin - 1) : 0;
    std::int64_t row = begin > 0 ? rows_[begin - 1] : -1;
    const auto advance_to = [&](std::int64_t edge, std::int64_t last_row, std::int64_t last_other) {
      for (const IntegerWriter offsets(job_.offsets); row < last_row; ++row)
        offsets.set(row + 1, edge + rest_offsets_[row + 1]);
      for (; other < last_other; ++other) copy_other(other, edge + other);
    };
    for (std::int64_t edge = begin; edge < end;) {
      advance_to(edge, rows_[edge], rest_before(edge));
      const bool has_others = other < rest_offsets_[row + 1] && job_.order == Order::sorted;
      const std::int64_t last_column =
          has_others ? rest_indices_[other] : std::numeric_limits<std::int64_t>::max();
      std::int64_t run_end = edge + 1;
      while (run_end < end && rows_[run_end] == row && columns_[run_end] <= last_column) ++run_end;
      copy_ordered(edge, run_end, other);
      edge = run_end;
    }
    if (end == ordered_) advance_to(end, job_.num_rows(), job_.num_edges() - ordered_);
  }

 private:
  /// Counts the other edges that go before an ordered one. In a tie they go after it.
  [[nodiscard]] std::int64_t rest_before(std::int64_t edge) const {
    const std::int64_t first = rest_offsets_[rows_[edge]];
    if (job_.order != Order::sorted) return first;
    return *std::ranges::partition_point(
        std::views::iota(first, rest_offsets_[rows_[edge] + 1]),
        [&](std::int64_t other) { return rest_indices_[other] < columns_[edge]; });
  }

  static void copy_value(const Payload& payload, std::int64_t position, std::int64_t place) {
    if (!payload.input) return IntegerWriter(payload.output).set(place, position);
    ValueArray(payload.output.data(), payload.output.type())
        .set(place, ValueArray(payload.input)[position]);
  }

  void copy_other(std::int64_t other, std::int64_t place) const {
    IntegerWriter(job_.indices).set(place, rest_indices_[other]);
    for (const Payload& payload : job_.payloads)
      copy_value(payload, ordered_ + rest_positions_[other], place);
  }

  void copy_ordered(std::int64_t begin, std::int64_t end, std::int64_t shift) const {
    IntegerWriter(job_.indices).visit([&](auto* indices) {
      std::copy(columns_ + begin, columns_ + end, indices + begin + shift);
    });
    for (const Payload& payload : job_.payloads) {
      for (std::int64_t edge = begin; edge < end; ++edge) copy_value(payload, edge, edge + shift);
    }
  }

  const Row* rows_;
  const Column* columns_;
  std::int64_t ordered_;
  IntegerReader rest_offsets_;
  IntegerReader rest_indices_;
  IntegerReader rest_positions_;
  const SortJob& job_;
};

template <class Row, class Column>
std::int64_t first_disordered(const Row* rows, const Column* columns, std::int64_t begin,
                              std::int64_t end, const SortJob& job) {
  const std::int64_t num_rows = job.num_rows();
  const std::int64_t first_column = job.scale.key_at(0);
  const std::int64_t last_column = job.scale.key_at(job.num_columns - 1);
  const bool is_sorted = job.order == Order::sorted;
  for (std::int64_t at = begin; at < end; ++at) {
    const std::int64_t before = std::max<std::int64_t>(at - 1, 0);
    const std::int64_t least_column =
        is_sorted && at > 0 && rows[at] == rows[before] ? columns[before] : first_column;
    if (!in_range(rows[at], num_rows) || columns[at] > last_column || rows[at] < rows[before] ||
        columns[at] < least_column)
      return at;
  }
  return end;
}

}  // namespace

std::int64_t count_ordered(Cpu backend, const EdgeBatch& batch, const SortJob& job) {
  return with_ends(batch, [&](const auto* rows, const auto* columns) {
    const std::int64_t size = batch.rows.size();
    // Raising its complement lowers the count.
    std::uint64_t complement = ~size;
    const auto count = [&] { return static_cast<std::int64_t>(~peek_word(&complement)); };
    parallel_ranges(backend.executor.threads(), size, kGrain,
                    [&](std::int64_t begin, std::int64_t end) {
                      if (begin >= count()) return;
                      const std::int64_t found = first_disordered(rows, columns, begin, end, job);
                      if (found < end) raise_to(&complement, ~found);
                    });
    return count();
  });
}

bool merge_edges(Cpu backend, std::vector<EdgeBatch> batches, std::int64_t ordered,
                 const SortJob& job) {
  const EdgeBatch first = batches.front();
  const std::optional<SortedRest> rest = sort_rest(backend, std::move(batches), ordered, job);
  if (!rest) return false;
  with_ends(first, [&](const auto* rows, const auto* columns) {
    const Merger merger(rows, columns, ordered, *rest, job);
    parallel_ranges(backend.executor.threads(), ordered, kGrain,
                    [&](std::int64_t begin, std::int64_t end) { merger.merge(begin, end); });
  });
  return true;
}

}  // namespace csrforge::cpu
