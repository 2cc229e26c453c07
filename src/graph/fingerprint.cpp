// Every entry and every vertex adds a hash to one sum, so their order counts for nothing. Users
// keep fingerprints, so these hashes must never change.
#include "graph/fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <ranges>

#include "core/element_types.hpp"
#include "core/parallel.hpp"
#include "graph/attributes.hpp"

namespace csrforge {
namespace {
namespace fingerprint {

using Hash = std::uint64_t;

Hash joined(Hash hash, Hash more) { return mix_bits(hash + 0x9e3779b97f4a7c15) ^ more; }

Hash of_text(std::string_view text) {
  Hash hash = text.size();
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return mix_bits(hash);
}

Hash of_name(const Labels& names, std::int64_t place) {
  if (!in_range(place, names.size())) return 0;
  const IntegerReader offsets(names.name_offsets.value_or(Array{}));
  const std::int64_t end = std::clamp<std::int64_t>(offsets[place + 1], 0, names.values.size());
  const char* const bytes = static_cast<const char*>(names.values.data());
  return of_text({bytes + std::clamp<std::int64_t>(offsets[place], 0, end), bytes + end});
}

/// A whole number has one hash in every type.
Hash of_real(double value) {
  if (value == std::trunc(value) && std::abs(value) < 0x1p63)
    return static_cast<std::int64_t>(value);
  return mix_bits(std::bit_cast<Hash>(value));
}

class Values {
 public:
  explicit Values(const ColumnList& columns) {
    for (const TableColumn& column : columns) {
      if (column.key == kEdgeIds) continue;
      columns_.emplace_back(
          &column, joined(of_text(column.key.name), column.meaning == Meaning::time ? 1 : 0));
    }
  }

  /// A missing value adds nothing.
  Hash operator[](std::int64_t place) const {
    Hash sum = 0;
    for (const auto& [column, name] : columns_) {
      if (column->key == kWeights || !is_missing_at(*column, place))
        sum += mix_bits(name + value_at(*column, place));
    }
    return sum;
  }

 private:
  static Hash value_at(const TableColumn& column, std::int64_t place) {
    const Array& values = column.values;
    if (column.categories) return of_name(*column.categories, IntegerReader(values)[place]);
    if (is_integer(values.type())) return IntegerReader(values)[place];
    const ValueBits bits = ValueArray(values)[place];
    if (values.type() == ElementType::float32)
      return of_real(std::bit_cast<float>(static_cast<std::uint32_t>(bits.low)));
    return of_real(std::bit_cast<double>(bits.low)) +
           mix_bits(of_real(std::bit_cast<double>(bits.high)));
  }

  std::vector<std::pair<const TableColumn*, Hash>> columns_;
};

template <class SumOf>
Hash sum_in_ranges(const Executor& host, std::int64_t count, SumOf sum_of) {
  std::atomic<Hash> sum = 0;
  parallel_ranges(host.threads(), count, 4 * kGrain,
                  [&](std::int64_t begin, std::int64_t end) { sum += sum_of(begin, end); });
  return sum;
}

/// Ids that count up from 0 or 1 say no more than the vertex numbers do.
bool only_counts(const Labels& labels) {
  const IntegerReader ids(labels.values);
  return labels.size() == 0 ||
         (!labels.name_offsets && in_range(ids[0], 2) &&
          std::ranges::all_of(std::views::iota(std::int64_t{0}, labels.size()),
                              [&](std::int64_t at) { return ids[at] == ids[0] + at; }));
}

Hash of_vertices(const Executor& host, const VertexSet& set) {
  const Labels* const labels = set.labels && !only_counts(*set.labels) ? &*set.labels : nullptr;
  const Values values(set.columns);
  const auto sum_of = [&](std::int64_t vertex, std::int64_t end) {
    Hash sum = 0;
    for (; vertex < end; ++vertex) {
      Hash label = 0;
      if (labels != nullptr)
        label =
            labels->name_offsets ? of_name(*labels, vertex) : IntegerReader(labels->values)[vertex];
      sum += mix_bits(joined(joined(vertex, label), values[vertex]));
    }
    return sum;
  };
  return joined(
      set.count,
      sum_in_ranges(host, labels != nullptr || !set.columns.empty() ? set.count : 0, sum_of));
}

Hash of_entries(const Executor& host, const Relation& graph) {
  const Values values(graph.columns);
  const IntegerReader offsets(graph.offsets);
  const IntegerReader indices(graph.indices);
  // The two ends have their own odd factors, whichever of them the rows go by.
  constexpr std::array<Hash, 2> kFactors{0xd1342543de82ef95, 0xa0761d6478bd642f};
  const Hash row_factor = kFactors.at(graph.row_side());
  const Hash column_factor = kFactors.at(1 - graph.row_side());
  const std::int64_t last_row = std::max<std::int64_t>(graph.num_rows() - 1, 0);
  return sum_in_ranges(host, graph.num_edges(), [&](std::int64_t entry, std::int64_t end) {
    const auto rows = std::views::iota(std::int64_t{0}, last_row);
    std::int64_t row = std::ranges::partition_point(
                           rows, [&](std::int64_t own) { return offsets[own + 1] <= entry; }) -
                       rows.begin();
    Hash sum = 0;
    for (; entry < end; ++row) {
      const std::int64_t stop = row < last_row ? std::min(offsets[row + 1], end) : end;
      const Hash of_row = (row + 1) * row_factor;
      for (; entry < stop; ++entry)
        sum += mix_bits((of_row ^ ((static_cast<Hash>(indices[entry]) + 1) * column_factor)) +
                        values[entry]);
    }
    return sum;
  });
}

}  // namespace fingerprint
}  // namespace

std::string fingerprint_of(const Executor& host, const Relation& graph) {
  std::uint64_t hash = fingerprint::of_entries(host, graph);
  for (int side = 0; side < graph.num_sets(); ++side)
    hash = fingerprint::joined(hash, fingerprint::of_vertices(host, *graph.ends.at(side)));
  return fmt::format("{:016x}", mix_bits(hash));
}

}  // namespace csrforge
