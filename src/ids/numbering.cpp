// Renumbering ranks the distinct ids, so that the vertices' order never depends on the input's.
#include "ids/numbering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/steps.hpp"
#include "ids/name_table.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"
#include "primitives/unique.hpp"

namespace csrforge {
namespace {

/// Returns each vertex's new number, if the `known` ones come first and the others keep their
/// order.
Array numbers_with_known_first(const Executor& host, std::int64_t vertices, const Array& known,
                               const std::string& file) {
  Array numbers(host, vertices, known.type());
  for_each(host, vertices, Fill{numbers, -1});
  const IntegerReader number_of(numbers);
  for (std::int64_t place = 0; place < known.size(); ++place) {
    const std::int64_t vertex = IntegerReader(known)[place];
    if (const std::int64_t first = number_of[vertex]; first >= 0) {
      throw DataError(file,
                      fmt::format("label {} repeats label {}; remove one", place + 1, first + 1),
                      place + 1);
    }
    IntegerWriter(numbers).set(vertex, place);
  }
  for (std::int64_t vertex = 0, next = known.size(); vertex < vertices; ++vertex) {
    if (number_of[vertex] < 0) IntegerWriter(numbers).set(vertex, next++);
  }
  return numbers;
}

/// The last input of `distinct` holds the labels of `file`.
void put_known_first(const Executor& executor, Distinct& distinct, const std::string& file) {
  const Array numbers =
      copy_into(executor,
                numbers_with_known_first(host_executor(executor), distinct.values.size(),
                                         on_host(executor, distinct.inverses.back()), file),
                executor);
  distinct.inverses.pop_back();
  for (const Array& ids : distinct.inverses)
    for_each(executor, ids.size(), GatherIds{numbers, ids, ids});
  const Array values(executor, distinct.values.size(), distinct.values.type());
  for_each(executor, values.size(), ScatterIds{distinct.values, numbers, values});
  distinct.values = values;
}

Array listed_on_device(const Executor& executor, const KnownIds& known) {
  if (!known.kept) return on_device(executor, known.ids);
  Array ids(executor, known.size(), ElementType::int64);
  for_each(executor, ids.size(), Sequence{ids, 0});
  return ids;
}

/// Looks the inputs up in the last one, and so sorts nothing. Returns nothing if that one lacks an
/// id or repeats one.
std::optional<Distinct> among_listed(const Executor& executor, const std::vector<Array>& inputs,
                                     ElementType value_type) {
  const Array& listed = inputs.back();
  if (listed.size() == 0) return std::nullopt;
  const ValueMap places(executor, listed, sequence(executor, listed.size()));
  const Array own = places.numbers_of(executor, listed);
  if (reduce_items(executor, own.size() - 1, CountFalls{own, true}) > 0) return std::nullopt;
  Distinct distinct{{executor, listed.size(), value_type}, {}};
  for_each(executor, listed.size(), CopyIds{listed, distinct.values});
  for (const Array& input : std::span(inputs).first(inputs.size() - 1)) {
    if (id_range(executor, distinct.inverses.emplace_back(places.numbers_of(executor, input))).min <
        0)
      return std::nullopt;
  }
  return distinct;
}

[[noreturn]] void refuse_unknown(const std::string& file, const std::string& vertex) {
  throw DataError(
      file,
      fmt::format("it lacks the vertex {}; pass `.unknown = Unknown::skip` to drop the edges of "
                  "such vertices, or `.unknown = Unknown::append` to number them after the others",
                  vertex));
}

Labels without_unknown(const Executor& executor, const Labels& labels, const KnownIds& known) {
  if (labels.size() == known.size() || known.unknown == Unknown::append) return labels;
  if (known.unknown == Unknown::skip)
    return gather(executor, labels, sequence(executor, known.size()));
  const Labels first =
      copy_into(executor, gather(executor, labels, sequence(executor, 1, known.size())),
                host_executor(executor));
  if (first.name_offsets) refuse_unknown(known.file, excerpt(name_at(first, 0)));
  refuse_unknown(known.file, first.values.type() == ElementType::uint64
                                 ? std::to_string(first.values.as<std::uint64_t>()[0])
                                 : std::to_string(IntegerReader(first.values)[0]));
}

void require_known_sets(const RawEdges& edges) {
  const auto& [sources, destinations] = edges.known_ids;
  const bool are_one = sources && destinations && sources->file == destinations->file &&
                       sources->ids.data() == destinations->ids.data() &&
                       sources->kept == destinations->kept;
  if (!edges.declared.bipartite && (sources || destinations) && !are_one) {
    throw DataError(
        "`.source_labels` and `.destination_labels` number two sets of vertices; pass `.bipartite "
        "= true`, or use `.labels` for one set");
  }
}

}  // namespace

bool is_dense(std::int64_t largest_id, std::int64_t edges) {
  return largest_id < (std::int64_t{1} << 20) + (16 * edges);
}

Labels renumber(const Executor& executor, const RawEdges& edges, int side, Ids way,
                const std::vector<Array*>& ids) {
  std::vector<Array> inputs;
  inputs.reserve(ids.size() + 1);
  for (const Array* some : ids) inputs.push_back(*some);
  for (const Array& lone : edges.lone(side)) inputs.push_back(on_device(executor, lone));
  const std::optional<KnownIds> known = edges.known(side);
  if (known) inputs.push_back(listed_on_device(executor, *known));
  const bool is_names = way == Ids::names;
  // Only one side of a bipartite graph may need the top bit.
  const bool is_unsigned =
      edges.is_unsigned && !is_names && std::ranges::any_of(inputs, [&](const Array& input) {
        return id_range(executor, input).min < 0;
      });
  const DistinctOptions options{
      .value_type = is_unsigned ? ElementType::uint64 : ElementType::int64,
      .name_records = is_names ? edges.names->records() : nullptr};
  const std::optional<Distinct> listed = known && known->unknown == Unknown::error
                                             ? among_listed(executor, inputs, options.value_type)
                                             : std::nullopt;
  Distinct distinct = listed ? *listed : find_distinct(executor, inputs, options);
  if (known && !listed) put_known_first(executor, distinct, known->file);
  const bool are_codes = side >= kFirstColumn;
  if (are_codes && distinct.values.size() > std::numeric_limits<std::int32_t>::max())
    throw DataError("an attribute has more categories than int32 codes can tell apart");
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const Array& numbers = distinct.inverses[index];
    *ids[index] = are_codes ? with_type(executor, numbers, ElementType::int32) : numbers;
  }
  if (are_codes && known)
    return edges.names->labels_of(shared_slice(distinct.values, 1, distinct.values.size() - 1));
  if (listed && known->names && !executor.device().is_cuda()) return *known->names;
  if (!is_names && edges.declared.base != 0)
    for_each(executor, distinct.values.size(),
             CopyIds{distinct.values, distinct.values, edges.declared.base});
  const Labels labels =
      is_names ? edges.names->labels_of(distinct.values) : Labels{distinct.values};
  return known ? without_unknown(executor, labels, *known) : labels;
}

NumberingPlan plan_numbering(RawEdges& edges, std::int64_t size, const NumberingOptions& options,
                             const std::function<std::int64_t(int)>& largest_id) {
  Declaration& declared = edges.declared;
  if (const Shape vertices = declared.vertices.value_or(Shape{}); edges.is_numbered)
    return {{Ids::keep, Ids::keep}, {vertices.sources, vertices.destinations}};
  const auto way_of = [&](int side, std::int64_t largest) {
    if (declared.ids.at(side) == IdKind::name) return Ids::names;
    const std::optional<KnownIds> known = edges.known(side);
    if (options.compacts || declared.has_gaps || (known && !known->kept)) return Ids::compact;
    const bool are_dense = is_dense(largest - known.value_or(KnownIds{}).size(), size);
    return declared.ids.at(side) == IdKind::vertex || are_dense ? Ids::keep : Ids::compact;
  };
  declared.bipartite |= options.bipartite || (is_rectangular(declared.vertices) &&
                                              way_of(0, edges.largest_id) != Ids::keep);
  require_known_sets(edges);
  for (const Array& lone : edges.lone(0)) size += lone.size();
  NumberingPlan plan;
  for (const int side : {0, 1}) {
    const bool needs_own =
        declared.bipartite && !declared.vertices && declared.ids.at(side) != IdKind::name;
    std::int64_t largest = needs_own ? largest_id(side) : edges.largest_id;
    for (const Array& lone : edges.lone(side)) {
      if (needs_own) largest = std::max(largest, largest_id_of(Executor({.threads = 1}), lone));
    }
    plan.ways.at(side) = way_of(side, largest);
    if (plan.ways.at(side) != Ids::keep) {
      if (declared.bipartite || side == 0) plan.sets.emplace_back();
      plan.sets.back().push_back(side);
    } else if (declared.vertices) {
      plan.counts.at(side) =
          side == 0 ? declared.vertices->sources : declared.vertices->destinations;
    } else {
      plan.counts.at(side) = largest + 1;
    }
    if (const std::optional<KnownIds> known = edges.known(side); known && known->kept) {
      plan.counts.at(side) = std::max(plan.counts.at(side), *known->kept);
      if (plan.ways.at(side) != Ids::keep || known->unknown == Unknown::append) continue;
      plan.limits.at(side) = *known->kept;
      if (known->unknown == Unknown::skip) plan.counts.at(side) = *known->kept;
      plan.limited_by = known->file;
    }
  }
  for (int at = 0; at < std::ssize(declared.columns); ++at) {
    if (declared.columns[at].meaning == Meaning::category) plan.sets.push_back({kFirstColumn + at});
  }
  return plan;
}

void finish_codes(const Executor& executor, const EdgeTable& edges, const NumberingPlan& plan) {
  for (const std::vector<int>& sides : plan.sets) {
    if (const Array& codes = edges.side(sides[0]); sides[0] >= kFirstColumn)
      for_each(executor, codes.size(), CopyIds{codes, codes, -1});
  }
}

Ids finish_numbering(RawEdges& edges, const NumberingPlan& plan) {
  for (const int side : {0, 1}) {
    if (plan.limits.at(side) >= 0 && plan.counts.at(side) > plan.limits.at(side))
      refuse_unknown(plan.limited_by,
                     std::to_string(plan.counts.at(side) - 1 + edges.declared.base));
  }
  const auto count_of = [&](int side) {
    const std::optional<Labels>& labels = edges.labels.at(side);
    return plan.ways.at(side) != Ids::keep && labels ? labels->size() : plan.counts.at(side);
  };
  edges.declared.vertices = {count_of(0), count_of(1)};
  if (plan.ways[0] != Ids::keep && plan.ways[1] != Ids::keep) edges.declared.base = 0;
  for (ColumnType& column : edges.declared.columns) {
    if (column.meaning == Meaning::category) column.type = ElementType::int32;
  }
  return plan.way();
}

Ids number_vertices(const Executor& executor, RawEdges& edges, const NumberingOptions& options) {
  const auto whole_side = [&](int side) -> Array& {
    edges.batches = {concatenate(executor, std::exchange(edges.batches, {}))};
    return edges.batches[0].side(side);
  };
  const NumberingPlan plan = plan_numbering(edges, edges.size(), options, [&](int side) {
    return largest_id_of(executor, whole_side(side));
  });
  if (!plan.sets.empty()) whole_side(0);
  for (const std::vector<int>& sides : plan.sets) {
    const Labels labels = renumber(executor, edges, sides[0], plan.way_of(sides[0]),
                                   sides_of(edges.batches[0], sides));
    for (const int side : sides) edges.set_labels(side, labels);
  }
  finish_codes(executor, edges.batches[0], plan);
  return finish_numbering(edges, plan);
}

}  // namespace csrforge
