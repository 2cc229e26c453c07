#include "build/numbering.hpp"

#include <algorithm>
#include <utility>

#include "build/name_table.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/unique.hpp"

namespace csrforge {
namespace {

/// Ids far sparser than the edges are most likely keys, and keeping them would make mostly empty
/// rows.
Ids choose_ids(const RawEdges& edges, int side, std::int64_t largest_id, bool must_compact) {
  const IdKind kind = edges.declared.ids[side];
  if (kind == IdKind::name) return Ids::names;
  if (must_compact || edges.known_ids) return Ids::compact;
  const bool dense = largest_id < (std::int64_t{1} << 20) + (16 * edges.size());
  return kind == IdKind::vertex || dense ? Ids::keep : Ids::compact;
}

/// Renumbers so that the last input's values come first, in its order, and the others follow as
/// they were.
void put_known_first(const Executor& executor, Distinct& distinct) {
  const Array known = copy_to_host(executor, distinct.inverses.back());
  distinct.inverses.pop_back();
  std::vector<std::int64_t> new_of_old(distinct.values.size(), -1);
  for (std::int64_t place = 0; place < known.size(); ++place)
    new_of_old[IntegerReader(known)[place]] = place;
  std::vector<std::int64_t> old_of_new(new_of_old.size());
  for (std::int64_t old = 0, next = known.size(); old < std::ssize(new_of_old); ++old) {
    if (new_of_old[old] < 0) new_of_old[old] = next++;
    old_of_new[new_of_old[old]] = old;
  }
  const Array renumbering = copy_to_device(executor, new_of_old);
  for (const Array& ids : distinct.inverses)
    for_each(executor, ids.size(), GatherIds{renumbering, ids, ids});
  const Array values(executor, distinct.values.size(), distinct.values.type());
  for_each(executor, values.size(),
           GatherIds{distinct.values, copy_to_device(executor, old_of_new), values});
  distinct.values = values;
}

/// Renumbers the `ends`, which share one set of vertices.
Labels renumber(const Executor& executor, const RawEdges& edges, Ids way,
                const std::vector<Array*>& ends) {
  std::vector<Array> inputs;
  inputs.reserve(ends.size() + 1);
  for (const Array* end : ends) inputs.push_back(*end);
  if (edges.known_ids) inputs.push_back(*edges.known_ids);
  const bool is_names = way == Ids::names;
  // Only one side of a bipartite graph may need the top bit.
  const bool is_unsigned =
      edges.is_unsigned && !is_names && std::ranges::any_of(inputs, [&](const Array& ids) {
        return id_range(executor, ids).min < 0;
      });
  Distinct distinct =
      find_distinct(executor, inputs,
                    {.value_type = is_unsigned ? ElementType::uint64 : ElementType::int64,
                     .name_records = is_names ? edges.names->records() : nullptr});
  if (edges.known_ids) put_known_first(executor, distinct);
  for (std::size_t index = 0; index < ends.size(); ++index) *ends[index] = distinct.inverses[index];
  if (is_names) return edges.names->labels_of(distinct.values);
  if (edges.declared.base != 0)
    for_each(executor, distinct.values.size(),
             CopyIds{distinct.values, distinct.values, edges.declared.base});
  return {distinct.values, std::nullopt};
}

/// Each end by itself.
Ids number_sides(const Executor& executor, RawEdges& edges, bool must_compact) {
  edges.batches = {join(executor, std::exchange(edges.batches, {}))};
  const std::array ends{&edges.batches[0].sources, &edges.batches[0].destinations};
  const std::optional<Shape> declared = edges.declared.vertices;
  std::array counts{declared.value_or(Shape{}).sources, declared.value_or(Shape{}).destinations};
  std::array<Ids, 2> ways{};
  for (const int side : {0, 1}) {
    const std::int64_t largest_id = largest_id_of(executor, *ends[side]);
    ways[side] = choose_ids(edges, side, largest_id, must_compact);
    if (ways[side] != Ids::keep) {
      counts[side] =
          edges.labels[side].emplace(renumber(executor, edges, ways[side], {ends[side]})).size();
    } else if (!declared) {
      counts[side] = largest_id + 1;
    }
  }
  edges.declared.vertices = {counts[0], counts[1]};
  if (std::ranges::min(ways) != Ids::keep) edges.declared.base = 0;
  return std::ranges::max(ways);
}

}  // namespace

Ids number_vertices(const Executor& executor, RawEdges& edges, bool must_compact) {
  Declaration& declared = edges.declared;
  const Ids way = choose_ids(edges, 0, edges.largest_id, must_compact);
  if (way != Ids::keep && is_rectangular(declared.vertices)) declared.bipartite = true;
  if (declared.bipartite && edges.known_ids)
    throw DataError("--labels names one set of vertices, and this graph has two");
  if (declared.bipartite) return number_sides(executor, edges, must_compact);
  if (way == Ids::keep) {
    if (!declared.vertices) declared.vertices = {edges.largest_id + 1, edges.largest_id + 1};
    return way;
  }
  edges.batches = {join(executor, std::exchange(edges.batches, {}))};
  const Labels labels =
      renumber(executor, edges, way, {&edges.batches[0].sources, &edges.batches[0].destinations});
  edges.labels = {labels, labels};
  declared.vertices = {labels.size(), labels.size()};
  declared.base = 0;
  return way;
}

}  // namespace csrforge
