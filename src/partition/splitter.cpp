// Grouping by range is itself a build, in which an entry's range plays the row.
#include "partition/splitter.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "graph/assemble.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

std::vector<EdgeTable> sample_edges(const Executor& executor, const std::vector<EdgeTable>& batches,
                                    std::int64_t count,
                                    const std::function<void(const Array&)>& on_read) {
  const std::int64_t size = size_of(batches);
  count = std::min(count, size);
  // Each of `count` stretches gives one edge, from a place that no pattern in the input can follow.
  const auto place_in = [&](std::int64_t stretch) {
    const auto begin = static_cast<std::int64_t>(int128{stretch} * size / count);
    const auto end = static_cast<std::int64_t>(int128{stretch + 1} * size / count);
    return begin + scale_down(mix_bits(stretch + 1), end - begin);
  };
  std::vector<EdgeTable> picked;
  std::int64_t stretch = 0;
  std::int64_t passed = 0;
  for (const EdgeTable& batch : batches) {
    std::vector<std::int64_t> places;
    for (; stretch < count && place_in(stretch) < passed + batch.size(); ++stretch)
      places.push_back(place_in(stretch) - passed);
    passed += batch.size();
    if (places.empty()) continue;
    const Array local = copy_to_device(executor, places);
    for (Array* array : arrays_of(picked.emplace_back(batch))) {
      const Array all = std::exchange(*array, gather(executor, *array, local));
      if (on_read) on_read(all);
    }
  }
  return picked;
}

std::vector<EdgeKey> choose_splitters(std::vector<EdgeKey> sample, std::int64_t ranges) {
  std::ranges::sort(sample);
  std::vector<EdgeKey> splitters;
  for (std::int64_t range = 1; range < ranges && !sample.empty(); ++range) {
    const EdgeKey& key = sample[range * std::ssize(sample) / ranges];
    if (key > (splitters.empty() ? sample.front() : splitters.back())) splitters.push_back(key);
  }
  return splitters;
}

Grouped group_by_range(const Executor& executor, EdgeTable entries, int row_side,
                       const std::vector<EdgeKey>& splitters) {
  if (splitters.empty()) return {entries, {0, entries.size()}};
  const std::int64_t ranges = std::ssize(splitters) + 1;
  const int levels = bits_for(ranges);
  std::vector<std::int64_t> padded(std::size_t{2} << levels,
                                   std::numeric_limits<std::int64_t>::max());
  for (std::size_t at = 0; at < splitters.size(); ++at) {
    padded[2 * at] = splitters[at].row;
    padded[(2 * at) + 1] = splitters[at].column;
  }
  const Array table = copy_to_device(executor, padded);
  Array& rows = entries.side(row_side);
  Array& columns = entries.side(1 - row_side);
  const Shape shape{ranges, id_range(executor, rows).max + 1};
  std::vector<EdgeTable> keyed(1);
  keyed[0].sources = {executor, rows.size(), rows.type()};
  for_each(executor, rows.size(),
           FindRanges{rows, columns, table.as<std::int64_t>().data(), levels, keyed[0].sources});
  // The entry's own row plays the neighbour, and its other end travels as one more column.
  keyed[0].destinations = std::exchange(rows, {});
  keyed[0].columns = std::move(entries.columns);
  keyed[0].columns.push_back({kScratch, std::exchange(columns, {})});
  Relation sorted = assemble(executor, std::move(keyed), shape, {Rows::source, Order::input});

  rows = sorted.indices;
  columns = sorted.columns.back().values;
  sorted.columns.pop_back();
  entries.columns = std::move(sorted.columns);
  std::vector<std::int64_t> starts(ranges + 1);
  copy(executor, with_type(executor, sorted.offsets, ElementType::int64), starts);
  return {entries, starts};
}

}  // namespace csrforge
