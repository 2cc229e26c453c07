// Each edge counts its copies, a scan places them, and the ends and every column are written there.
#include "graph/mirror.hpp"

#include <fmt/format.h>

#include "graph/filter_steps.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

ValueBits sign_bits_to_flip(Reversal reversal, ElementType type) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  if (reversal == Reversal::conjugated) return {0, kSign};
  if (reversal == Reversal::copied) return {};
  return {type == ElementType::float32 ? kSign >> 32 : kSign, kSign};
}

void require_negatable(const Executor& executor, const Array& weights) {
  const std::int64_t least = id_range(executor, weights).min;
  if (least == lowest_of(weights.type())) {
    throw DataError(fmt::format(
        "the weight {} overflows {} when it is negated; use `.weight_type = ElementType::float64`",
        least, name_of(weights.type())));
  }
}

}  // namespace

Mirrored mirror(const Executor& executor, EdgeTable edges, const MirrorOptions& options,
                const Schema& schema) {
  const Array places(executor, edges.size() + 1, integer_type_for(executor, 2 * edges.size()));
  const std::int32_t* const origins = origins_of(edges);
  std::int64_t loops = 0;
  if (options.drops_loops && origins != nullptr) {
    for_each(executor, edges.size(), FlagLoops{edges.sources, edges.destinations, places});
    loops = scan_in_place(executor, places);
  }
  for_each(executor, edges.size(),
           CountCopies{options, origins, edges.sources, edges.destinations, places});
  const std::int64_t size = scan_in_place(executor, places);

  if (options.drops_loops && origins == nullptr)
    loops = edges.size() - (options.adds_reverses ? size / 2 : size);
  if (!options.marks_reverses)
    std::erase_if(edges.columns, [](const TableColumn& column) { return column.key == kOrigin; });
  EdgeTable copies = allocate_edges(executor, size, edges.sources.type(), schema_of(edges.columns));
  for_each(
      executor, edges.size(),
      MirrorEnds{places, edges.sources, edges.destinations, copies.sources, copies.destinations});
  for (std::size_t at = 0; at < edges.columns.size(); ++at) {
    const Array& values = edges.columns[at].values;
    const ColumnType* const type = find_key(schema, edges.columns[at].key);
    const Reversal reversal = type != nullptr ? type->reversal : Reversal::copied;
    const bool negates_integer = reversal == Reversal::negated && is_integer(values.type());
    if (negates_integer) require_negatable(executor, values);
    for_each(executor, edges.size(),
             MirrorValues{places, values, copies.columns[at].values,
                          sign_bits_to_flip(reversal, values.type()), negates_integer});
  }
  if (options.marks_reverses) {
    const Array marks = zeros(executor, edges.size(), ElementType::int32);
    copies.columns.push_back({kIsReverse, {executor, size, ElementType::int32}});
    for_each(executor, edges.size(),
             MirrorValues{places, marks, copies.columns.back().values, {1}, false});
  }
  return {copies, loops};
}

}  // namespace csrforge
