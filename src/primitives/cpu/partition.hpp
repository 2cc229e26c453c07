// Bincount, scan, scatter: the step that the CPU's bincount and sort are both made of.
//
// A Source has `for_keys(begin, end, use)`, which calls `use(digit)` for each of its items in that
// range, and `for_items(begin, end, use)`, which calls `use(digit, item)`.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/backend.hpp"
#include "core/parallel.hpp"
#include "primitives/cpu/line_writer.hpp"
#include "primitives/scan.hpp"

namespace csrforge::cpu {

/// More parts than this, and the places being written no longer stay in cache.
inline constexpr int kMaxPartitionBits = 12;

/// How many items of each digit lie in each of a few equal stretches of a source.
class DigitCounts {
 public:
  template <class Source>
  DigitCounts(Cpu backend, const Source& source, std::int64_t items, std::int64_t digits)
      : threads_(threads_for(items, backend.executor.threads())),
        // Several stretches a thread, so that one slow core does not hold up the rest.
        stretches_(threads_ == 1
                       ? 1
                       : std::clamp<std::int64_t>(items / (16 * kGrain), threads_, 4L * threads_)),
        items_(items),
        digits_(digits),
        table_((digits * stretches_) + 1) {
    for_stretches([&](std::int64_t stretch, std::int64_t begin, std::int64_t end) {
      std::vector<std::int64_t> counts(digits);
      source.for_keys(begin, end, [counts = counts.data()](std::size_t digit) { ++counts[digit]; });
      for (std::int64_t digit = 0; digit < digits; ++digit)
        table_[cell(digit, stretch)] = counts[digit];
    });
    scan_counts(backend, {table_.data(), digits * stretches_}, table_);
  }

  /// Where the items of `digit` start once they are grouped; one past the last digit gives the end.
  [[nodiscard]] std::int64_t start(std::int64_t digit) const { return table_[cell(digit, 0)]; }
  [[nodiscard]] std::int64_t count(std::int64_t digit) const {
    return start(digit + 1) - start(digit);
  }

  /// Groups the source's items by digit, keeping their order within each. `grouped` starts on a
  /// cache line.
  template <class Source, class Item>
  void scatter(const Source& source, Item* grouped) const {
    for_stretches([&](std::int64_t stretch, std::int64_t begin, std::int64_t end) {
      std::vector<std::int64_t> starts(digits_);
      for (std::int64_t digit = 0; digit < digits_; ++digit)
        starts[digit] = table_[cell(digit, stretch)];
      LineWriter<Item> writer(grouped, std::move(starts));
      source.for_items(begin, end, writer.appender());
      writer.finish();
    });
  }

 private:
  [[nodiscard]] std::int64_t cell(std::int64_t digit, std::int64_t stretch) const {
    return (digit * stretches_) + stretch;
  }

  template <class Task>
  void for_stretches(Task task) const {
    parallel_tasks(threads_, stretches_, [&](std::int64_t stretch, int /*thread*/) {
      task(stretch, items_ * stretch / stretches_, items_ * (stretch + 1) / stretches_);
    });
  }

  int threads_;
  std::int64_t stretches_;
  std::int64_t items_;
  std::int64_t digits_;
  std::vector<std::int64_t> table_;
};

}  // namespace csrforge::cpu
