// Gives a kernel a list of any length through its arguments, which reach a GPU sooner than a copy.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace csrforge {

constexpr std::size_t kArgumentBatchSize = 8;

/// Spare places hold default entries, with which the kernel must do nothing.
template <class Entry>
using ArgumentBatch = std::array<Entry, kArgumentBatchSize>;

/// Calls `function` with each batch of `entries` in turn. An empty list makes one empty batch.
template <class Entry, class Function>
void for_each_argument_batch(const std::vector<Entry>& entries, Function function) {
  std::size_t first = 0;
  do {
    const std::size_t count = std::min(kArgumentBatchSize, entries.size() - first);
    ArgumentBatch<Entry> batch{};
    std::copy_n(entries.begin() + first, count, batch.begin());
    function(batch);
    first += count;
  } while (first < entries.size());
}

}  // namespace csrforge
