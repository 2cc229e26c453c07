// Each test clears flags, and one scan then moves the edges that are left.
#include "builder/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/transfer.hpp"
#include "graph/mirror.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

constexpr std::string_view kSkipRemedy = "fill it in, or pass `.missing_ends = MissingEnds::skip`";

class Sieve {
 public:
  Sieve(const Executor& executor, RawEdges& edges)
      : executor_(executor), edges_(edges), table_(edges.batches.front()) {}

  void require(const Array& values, const KeyRange& range, bool spares_tested = false) {
    const bool is_first = flags_.size() == 0;
    if (is_first)
      flags_ = {executor_, table_.size() + 1, integer_type_for(executor_, table_.size())};
    for_each(executor_, table_.size(),
             FlagPassingEdges{values, range, is_first, spares_tested ? origins_of(table_) : nullptr,
                              flags_});
  }

  void require(const EdgeTest& test) {
    // A task that only builds rows has no names to test.
    if (table_.size() == 0) return require(table_.sources, {});
    const ColumnKey& key = test.column.key;
    if (test.side >= 0) {
      require_of_end(test);
    } else if (test.column.meaning == Meaning::category) {
      require_names(test, edges_.categories.at(key), column(key));
    } else {
      require(column(key), passing_keys(test, test.column), test.spares_tested);
    }
    // What stands in for a missing end or weight must fail too.
    const int lacking = test.side >= 0 ? kLacksEnd : kLacksWeight;
    if (find_key(table_.columns, kPresence) != nullptr && (test.side >= 0 || key == kWeights))
      require(column(kPresence), {lacking, lacking, true});
  }

  void refuse_incomplete(int least, std::int64_t first_edge) {
    const Array presence = column(kPresence);
    if (flags_.size() == 0) require(presence, {});
    const std::int64_t edge =
        reduce_items(executor_, table_.size(), FirstWhere<IsIncomplete>{{flags_, presence, least}});
    if (edge == kNowhere) return;
    const bool lacks_end = id_at(executor_, presence, edge) == kLacksEnd;
    throw DataError(
        fmt::format("edge {} (counting from 0) lacks {}; {}", first_edge + edge,
                    lacks_end ? "an end" : "its weight",
                    lacks_end ? kSkipRemedy : "fill it in, or drop its row with `.where`"));
  }

  /// Drops the edges that have failed since the last call, and returns their number.
  std::int64_t sift() {
    const Array places = std::exchange(flags_, {});
    const std::int64_t size = table_.size();
    const std::int64_t kept = places.size() > 0 ? scan_in_place(executor_, places) : size;
    for (Array* array : arrays_of(table_)) {
      if (kept < size) *array = keep_flagged(executor_, *array, places, kept);
    }
    return size - kept;
  }

  [[nodiscard]] Array column(const ColumnKey& key) const {
    return column_values(table_.columns, key).value_or(Array{});
  }

 private:
  /// Each name or id is tested once, on the host. The place -1 is a missing one.
  template <class Passes>
  void require_listed(const EdgeTest& test, const Labels& labels, const Array& places,
                      Passes passes_at) {
    const Executor host = host_executor(executor_);
    const Labels local = copy_into(executor_, labels, host);
    const Array verdicts = zeros(host, local.size() + 1, ElementType::int32);
    for (std::int64_t at = 0; at < local.size(); ++at)
      verdicts.as<std::int32_t>()[at + 1] = passes_at(local, at) ? 1 : 0;
    require(gather(executor_, copy_into(executor_, verdicts, executor_), places, 1), {1, 1},
            test.spares_tested);
  }

  void require_names(const EdgeTest& test, const Labels& names, const Array& places) {
    require_listed(test, names, places, [&](const Labels& local, std::int64_t at) {
      return passes(test, name_at(local, at));
    });
  }

  void require_of_end(const EdgeTest& test) {
    const Array& ends = table_.side(test.side);
    const std::optional<Labels>& labels = edges_.labels.at(test.side);
    const ColumnType ids{.type = ElementType::int64};
    if (test.is_of_loops) {
      const Array loops(executor_, table_.size(), ElementType::int32);
      for_each(executor_, loops.size(), FlagLoops{table_.sources, table_.destinations, loops});
      require(loops, {1, 1, test.condition.comparison == "!="}, test.spares_tested);
    } else if (!labels) {
      require(ends, passing_keys(test, ids, edges_.declared.base), test.spares_tested);
    } else if (labels->name_offsets) {
      require_names(test, *labels, ends);
    } else {
      // With its top bit flipped, a uint64 compares as an int64 that is 2^63 less.
      const bool is_unsigned = labels->values.type() == ElementType::uint64;
      const KeyRange range = passing_keys(test, ids, is_unsigned ? int128{1} << 63 : 0);
      require_listed(test, *labels, ends, [&](const Labels& local, std::int64_t at) {
        return range.holds(IntegerReader(local.values)[at] ^ (is_unsigned ? INT64_MIN : 0));
      });
    }
  }

  const Executor& executor_;
  RawEdges& edges_;
  EdgeTable& table_;
  Array flags_;
};

}  // namespace

void filter_edges(const Executor& executor, RawEdges& edges, const Filter& filter,
                  std::int64_t first_edge, BuildCounts& counts) {
  EdgeTable& table = edges.batches.front();
  const auto drop_columns = [&](const auto& goes) {
    std::erase_if(table.columns, [&](const TableColumn& column) { return goes(column.key); });
  };
  Sieve sieve(executor, edges);
  if (filter.skips_unknown) {
    const Shape vertices = edges.declared.vertices.value_or(Shape{});
    sieve.require(table.sources, {0, vertices.sources - 1});
    sieve.require(table.destinations, {0, vertices.destinations - 1});
    counts.edges_skipped += sieve.sift();
  }
  for (const EdgeTest& test : filter.tests) sieve.require(test);
  if (filter.has_presence)
    sieve.refuse_incomplete(filter.skips_missing_ends ? kLacksWeight : kLacksEnd, first_edge);
  drop_columns([&](const ColumnKey& key) {
    return key.role == Role::tested || (key == kOrigin && !filter.keeps_origins) ||
           (key == kPresence && !filter.skips_missing_ends);
  });
  counts.edges_filtered += sieve.sift();
  if (!filter.has_presence || !filter.skips_missing_ends) return;
  sieve.require(sieve.column(kPresence), {kIsWhole, kIsWhole});
  drop_columns([](const ColumnKey& key) { return key == kPresence; });
  counts.edges_skipped += sieve.sift();
}

std::int64_t fill_lacking_ends(const Executor& executor, RawEdges& edges,
                               const BuildOptions& options) {
  if (find_key(edges.declared.columns, kPresence) == nullptr || edges.size() == 0) return 0;
  const Executor host = host_executor(executor);
  const auto holder_of = [&](const Array& array) -> const Executor& {
    return array.device().is_cuda() ? executor : host;
  };
  const auto presence_of = [](const EdgeTable& batch) {
    return column_values(batch.columns, kPresence).value_or(Array{});
  };
  std::optional<std::array<std::int64_t, 2>> ends;
  for (auto batch = edges.batches.begin(); batch != edges.batches.end() && !ends; ++batch) {
    const Executor& holder = holder_of(batch->sources);
    if (const auto whole = first_out_of_range(holder, presence_of(*batch), kLacksWeight))
      ends = {id_at(holder, batch->sources, whole->position),
              id_at(holder, batch->destinations, whole->position)};
  }
  if (!ends) {
    if (options.missing_ends != MissingEnds::skip)
      throw DataError(fmt::format("every row lacks an end; {}", kSkipRemedy));
    const std::int64_t size = edges.size();
    edges.batches = {allocate_edges(executor, 0, ElementType::int32, edges.declared.columns)};
    edges.spilled = 0;
    edges.largest_id = -1;
    return size;
  }
  for (EdgeTable& batch : edges.batches) {
    const Executor& holder = holder_of(batch.sources);
    if (batch.size() == 0 || id_range(holder, presence_of(batch)).min != kLacksEnd) continue;
    for (const int side : {0, 1}) {
      Array& ids = batch.side(side);
      if (!std::in_range<std::int32_t>(ends->at(side)))
        ids = with_type(holder, ids, ElementType::int64);
      for_each(holder, ids.size(), FillLackingEnds{presence_of(batch), ends->at(side), ids});
    }
  }
  return 0;
}

}  // namespace csrforge
