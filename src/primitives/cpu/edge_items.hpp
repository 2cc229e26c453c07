// On the CPU an edge travels as one integer: the key bits that its bucket does not imply, above its
// position in the input if a payload needs that. These are the partition's sources of such items.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "core/element_types.hpp"
#include "primitives/sort_edges.hpp"

namespace csrforge::cpu {

/// The input batches as one sequence, split at bit `shift` of the key. An edge with an id out of
/// range is flagged and stands in as (0, 0).
template <class Item>
class InputEdges {
 public:
  /// `shift` is at least the job's column bits, so that the digit comes from the row alone.
  InputEdges(const std::vector<EdgeBatch>& batches, const SortJob& job, int shift,
             int position_bits)
      : batches_(batches),
        job_(job),
        row_shift_(shift - job.column_bits()),
        position_bits_(position_bits) {
    starts_.push_back(0);
    for (const EdgeBatch& batch : batches) starts_.push_back(starts_.back() + batch.rows.size());
  }

  [[nodiscard]] bool met_out_of_range() const { return out_of_range_; }

  template <class Use>
  void for_keys(std::int64_t begin, std::int64_t end, Use use) const {
    for_runs(begin, end,
             [&](const auto* rows, const auto* /*columns*/, std::int64_t /*position*/,
                 std::int64_t size) {
               const std::int64_t num_rows = job_.num_rows();
               const int row_shift = row_shift_;
               for (std::int64_t at = 0; at < size; ++at)
                 use(checked(rows[at], num_rows) >> row_shift);
             });
  }

  template <class Use>
  void for_items(std::int64_t begin, std::int64_t end, Use use) const {
    for_runs(begin, end,
             [&](const auto* rows, const auto* columns, std::int64_t position, std::int64_t size) {
               const std::int64_t num_rows = job_.num_rows();
               const std::int64_t num_columns = job_.num_columns;
               const KeyScale scale = job_.scale;
               const int row_shift = row_shift_;
               const auto row_mask = low_mask<std::uint64_t>(row_shift);
               const auto position_mask = low_mask<std::uint64_t>(position_bits_);
               const Item column_unit = shift_left(Item{1}, position_bits_);
               const Item row_unit = shift_left(column_unit, job_.column_bits());
               for (std::int64_t at = 0; at < size; ++at) {
                 const std::uint64_t row = checked(rows[at], num_rows);
                 const std::uint64_t column =
                     checked(static_cast<std::int64_t>(scale.steps_to(columns[at])), num_columns);
                 use(row >> row_shift,
                     static_cast<Item>(((row & row_mask) * row_unit) + (column * column_unit) +
                                       ((position + at) & position_mask)));
               }
             });
  }

 private:
  [[nodiscard]] std::uint64_t checked(std::int64_t id, std::int64_t count) const {
    if (in_range(id, count)) [[likely]]
      return id;
    out_of_range_.store(true, std::memory_order_relaxed);
    return 0;
  }

  /// Calls `run(rows, columns, position, size)` for each batch's share of the range.
  template <class Run>
  void for_runs(std::int64_t begin, std::int64_t end, Run run) const {
    for (auto index = std::ranges::upper_bound(starts_, begin) - starts_.begin() - 1; begin < end;
         ++index) {
      const EdgeBatch& batch = batches_[index];
      const std::int64_t skipped = begin - starts_[index];
      const std::int64_t size = std::min(end, starts_[index + 1]) - begin;
      with_ends(batch, [&](const auto* rows, const auto* columns) {
        run(rows + skipped, columns + skipped, begin, size);
      });
      begin += size;
    }
  }

  const std::vector<EdgeBatch>& batches_;
  const SortJob& job_;
  int row_shift_;
  int position_bits_;
  std::vector<std::int64_t> starts_;
  mutable std::atomic<bool> out_of_range_ = false;
};

/// Items that are partitioned once more, on `bits` bits from bit `shift` of the item.
template <class Item>
struct GroupedEdges {
  const Item* items;
  int shift;
  int bits;

  template <class Use>
  void for_items(std::int64_t begin, std::int64_t end, Use use) const {
    const auto mask = low_mask<std::size_t>(bits);
    for (const int from = shift; const Item item : std::span(items + begin, items + end)) {
      use(static_cast<std::size_t>(item >> from) & mask, item);
    }
  }

  template <class Use>
  void for_keys(std::int64_t begin, std::int64_t end, Use use) const {
    for_items(begin, end, [&](std::size_t digit, Item /*item*/) { use(digit); });
  }
};

}  // namespace csrforge::cpu
