// Every entry and every vertex adds a hash to one sum, so their order counts for nothing. Users
// keep fingerprints, so these hashes must never change.
#include "graph/fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/element_types.hpp"
#include "core/parallel.hpp"
#include "core/transfer.hpp"
#include "graph/fingerprint_steps.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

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

/// The hashes of labels in host memory.
class LabelHashes {
 public:
  explicit LabelHashes(const Labels& labels)
      : labels_(labels), offsets_(labels.name_offsets.value_or(Array{})) {}

  Hash operator[](std::int64_t place) const {
    if (!labels_.name_offsets) return IntegerReader(labels_.values)[place];
    const std::int64_t end =
        std::clamp<std::int64_t>(offsets_[place + 1], 0, labels_.values.size());
    const char* const bytes = static_cast<const char*>(labels_.values.data());
    return of_text({bytes + std::clamp<std::int64_t>(offsets_[place], 0, end), bytes + end});
  }

 private:
  const Labels& labels_;
  IntegerReader offsets_;
};

/// Holds what the hashes of some columns need on the executor's device, where their values are.
class Values {
 public:
  Values(const Executor& executor, const ColumnList& columns) {
    std::vector<HashedColumn> hashed;
    for (const TableColumn& column : columns) {
      if (column.key == kEdgeIds) continue;
      const Array& categories = held_.emplace_back(of_categories(executor, column));
      const ElementType type = column.values.type();
      hashed.push_back({column.values, type,
                        joined(of_text(column.key.name), column.meaning == Meaning::time ? 1 : 0),
                        column.key != kWeights && (!is_integer(type) || column.lacks_lowest()),
                        column.categories.has_value(), static_cast<const Hash*>(categories.data()),
                        categories.size()});
    }
    const auto bytes = static_cast<std::int64_t>(hashed.size() * sizeof(HashedColumn));
    held_.push_back(copy_to_device(executor, {hashed.data(), bytes, ElementType::uint8}));
    hashes = {static_cast<const HashedColumn*>(held_.back().data()), std::ssize(hashed)};
  }

  HashedColumns hashes{};

 private:
  static Array of_categories(const Executor& executor, const TableColumn& column) {
    if (!column.categories) return {};
    const Executor host = host_executor(executor);
    const Labels names = copy_into(executor, *column.categories, host);
    const Array all(host, names.size(), ElementType::uint64);
    for_each(Cpu{host}, all.size(), [&, of_name = LabelHashes(names)](std::int64_t at) {
      all.as<Hash>()[at] = of_name[at];
    });
    return copy_into(executor, all, executor);
  }

  std::vector<Array> held_;
};

/// Ids that count up from 0 or 1 say no more than the vertex numbers do.
bool only_counts(const Labels& labels) {
  const IntegerReader ids(labels.values);
  return labels.size() == 0 ||
         (!labels.name_offsets && in_range(ids[0], 2) &&
          std::ranges::all_of(std::views::iota(std::int64_t{0}, labels.size()),
                              [&](std::int64_t at) { return ids[at] == ids[0] + at; }));
}

Hash of_vertices(const Executor& host, const VertexSet& set) {
  const Labels labels = set.labels.value_or(Labels{});
  const bool has_labels = !only_counts(labels);
  if (!has_labels && set.columns.empty()) return joined(set.count, 0);
  const LabelHashes of_label(labels);
  const Values values(host, set.columns);
  std::atomic<Hash> total = 0;
  parallel_ranges(host.threads(), set.count, kGrain, [&](std::int64_t vertex, std::int64_t end) {
    Hash sum = 0;
    for (; vertex < end; ++vertex)
      sum += mix_bits(
          joined(joined(vertex, has_labels ? of_label[vertex] : 0), values.hashes[vertex]));
    total += sum;
  });
  return joined(set.count, total);
}

Hash of_entries(const Executor& executor, const Relation& graph) {
  const Values values(executor, graph.columns);
  // The two ends have their own odd factors, whichever of them the rows go by.
  constexpr std::array<Hash, 2> kFactors{0xd1342543de82ef95, 0xa0761d6478bd642f};
  const std::int64_t stretch = executor.device().is_cuda() ? 32 : 4 * kGrain;
  const Array sums = zeros(executor, HashEntries::kSums, ElementType::uint64);
  for_each(executor, ceil_div(graph.num_edges(), stretch),
           HashEntries{graph.offsets, graph.indices, values.hashes, graph.num_rows(),
                       graph.num_edges(), stretch, kFactors.at(graph.row_side()),
                       kFactors.at(1 - graph.row_side()), sums.as<Hash>().data()});
  const Array local = on_host(executor, sums);
  return std::reduce(local.as<Hash>().begin(), local.as<Hash>().end());
}

}  // namespace fingerprint
}  // namespace

std::string fingerprint_of(const Executor& executor, const Relation& graph) {
  const Executor host = host_executor(executor);
  const auto local = [&](const Array& array) { return on_host(executor, array); };
  std::uint64_t hash = fingerprint::of_entries(executor, graph);
  for (int side = 0; side < graph.num_sets(); ++side)
    hash = fingerprint::joined(
        hash, fingerprint::of_vertices(host, map_arrays(*graph.ends.at(side), local)));
  return fmt::format("{:016x}", mix_bits(hash));
}

}  // namespace csrforge
