// Counting degrees, and describing their distribution.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/trace.hpp"
#include "graph/coo.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"
#include "stats/figures.hpp"
#include "stats/moments.hpp"
#include "stats/steps.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kTopVertices = 10;

// Degrees below this are counted. The few vertices with more are listed, so a hub costs no bins.
constexpr std::int64_t kCountedDegrees = 4096;

/// The `count` vertices whose degree is at least `least`, the highest first.
std::vector<Ranked> list_from(const Executor& executor, const Array& degrees, std::int64_t least,
                              std::int64_t count) {
  const Array list(executor, 2 * count, ElementType::int64);
  const Array listed = zeros(executor, 1, ElementType::uint64);
  for_each(executor, degrees.size(),
           ListDegreesFrom{degrees, least, listed.as<std::uint64_t>().data(),
                           static_cast<Ranked*>(list.data())});
  std::vector<Ranked> ranking(count);
  copy(executor, list, {ranking.data(), list.size(), list.type()});
  std::ranges::sort(ranking, &Ranked::outranks);
  return ranking;
}

struct Census {
  std::vector<DegreeCount> histogram;
  /// The start of the ranking: all of the top vertices but those that tie for its last place.
  std::vector<Ranked> leaders;
};

Census take_census(const Executor& executor, const Array& degrees) {
  const Array capped(executor, degrees.size(), ElementType::int32);
  for_each(executor, degrees.size(), CapDegrees{degrees, kCountedDegrees, capped});
  std::vector<std::int64_t> counts(kCountedDegrees + 1);
  copy(executor, bincount(executor, capped, std::ssize(counts)), counts);
  std::int64_t least = kCountedDegrees;
  std::int64_t leaders = counts[least];
  while (least > 0 && leaders + counts[least - 1] <= kTopVertices) leaders += counts[--least];

  Census census{.leaders = list_from(executor, degrees, least, leaders)};
  std::vector<DegreeCount>& histogram = census.histogram;
  for (std::int64_t degree = 0; degree < least; ++degree) {
    if (counts[degree] > 0) histogram.push_back({degree, counts[degree]});
  }
  for (std::int64_t rank = leaders - 1; rank >= 0; --rank) {
    const std::int64_t degree = census.leaders[rank].degree;
    if (histogram.empty() || histogram.back().degree != degree) histogram.push_back({degree, 0});
    ++histogram.back().vertices;
  }
  return census;
}

std::int64_t percentile(const std::vector<DegreeCount>& histogram, std::int64_t vertices,
                        int percent) {
  std::int64_t rank = ceil_div(vertices * percent, 100);
  auto bin = histogram.begin();
  while ((rank -= bin->vertices) > 0) ++bin;
  return bin->degree;
}

Label label_of(const Executor& executor, const std::optional<Labels>& labels, std::int64_t vertex) {
  if (!labels) return {};
  if (!labels->name_offsets) {
    const std::int64_t id = id_at(executor, labels->values, vertex);
    if (labels->values.type() == ElementType::uint64) return static_cast<std::uint64_t>(id);
    return id;
  }
  const std::int64_t begin = id_at(executor, *labels->name_offsets, vertex);
  std::string name(id_at(executor, *labels->name_offsets, vertex + 1) - begin, '\0');
  copy(executor, slice(labels->values, begin, std::ssize(name)),
       {name.data(), std::ssize(name), ElementType::uint8});
  return name;
}

}  // namespace

Array count_degrees(const Executor& executor, const Relation& graph, Direction direction) {
  const bool are_rows = graph.rows == rows_for(direction);
  Array counts(executor, are_rows ? graph.num_rows() : graph.num_columns(),
               integer_type_for(executor, graph.num_edges()));
  if (are_rows) {
    for_each(executor, counts.size(), RowLengths{graph.offsets, counts});
  } else {
    bincount(executor, graph.indices, counts);
  }
  return counts;
}

Array degrees(const Executor& executor, const Graph& graph, Direction direction) {
  const TraceRange trace;
  Array counts =
      with_type(executor, count_degrees(executor, checked_on_device(executor, graph), direction),
                ElementType::int64);
  executor.synchronize();
  return counts;
}

Array reduce_neighbor_degrees(const Executor& executor, const Relation& graph, const Array& degrees,
                              Reduction reduction) {
  return with_integers(degrees, [&]<class T>(const T* values) {
    return reduce_segments(executor, rows_of(graph), NeighborValues<T>{graph.indices, values},
                           reduction);
  });
}

DegreeStatistics describe_degrees(const Executor& executor, const Array& degrees,
                                  const std::optional<Labels>& labels) {
  const std::int64_t vertices = degrees.size();
  if (vertices == 0) return {};
  const auto [histogram, leaders] = take_census(executor, degrees);
  const Moments moments = Moments::over_vertices(histogram);
  DegreeStatistics statistics{
      .min = histogram.front().degree,
      .max = histogram.back().degree,
      .mean = moments.mean(),
      .stddev = std::sqrt(moments.variance()),
      .median = percentile(histogram, vertices, 50),
      .p90 = percentile(histogram, vertices, 90),
      .p99 = percentile(histogram, vertices, 99),
      .zeros = histogram.front().degree == 0 ? histogram.front().vertices : 0,
      .histogram = histogram,
  };
  Ranked ranked{std::numeric_limits<std::int64_t>::max(), 0};
  while (std::ssize(statistics.top) < std::min(kTopVertices, vertices)) {
    const std::size_t rank = statistics.top.size();
    ranked = rank < leaders.size() ? leaders[rank]
                                   : reduce_items(executor, vertices, NextRanked{degrees, ranked});
    statistics.top.push_back(
        {ranked.vertex, label_of(executor, labels, ranked.vertex), ranked.degree});
  }
  return statistics;
}

}  // namespace csrforge
