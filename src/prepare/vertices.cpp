// Each list is a scan of flags or of lengths, and each order is one row of the edge sort.
#include "prepare/vertices.hpp"

#include "graph/assemble.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

Array places_of(const Executor& executor, const Array& values, std::int64_t value, bool differ) {
  const Array places(executor, values.size() + 1, integer_type_for(executor, values.size()));
  for_each(executor, values.size(), FlagValue{values, value, differ, places});
  Array list(executor, scan_in_place(executor, places), places.type());
  for_each(executor, values.size(), ListFlagged{places, list});
  return list;
}

Array ascending_order(const Executor& executor, const Array& keys) {
  const Array places = sequence(executor, keys.size());
  EdgeTable row{zeros(executor, keys.size(), places.type()), places, {{kWeights, keys}}};
  return assemble_ordered(executor, std::move(row), {1, keys.size()}, {Rows::source}, "weight")
      .indices;
}

Array places_in(const Executor& executor, const Array& list, std::int64_t count) {
  Array places(executor, count, integer_type_for(executor, list.size() - 1));
  for_each(executor, count, Fill{places, -1});
  for_each(executor, list.size(), ScatterIds{sequence(executor, list.size()), list, places});
  return places;
}

RowList::RowList(const Executor& executor, const Relation& graph, const Array& rows)
    : starts(executor, rows.size() + 1, integer_type_for(executor, graph.num_edges())),
      shifts(executor, rows.size(), starts.type()) {
  for_each(executor, rows.size(), MeasureSegments{graph.offsets, rows, starts});
  items = scan_in_place(executor, starts);
  for_each(executor, rows.size(), ShiftRows{graph.offsets, rows, starts, shifts});
}

}  // namespace csrforge
