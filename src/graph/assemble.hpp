// From edges to rows: the choice of widths, and the sort.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/build.hpp"
#include "graph/edge_table.hpp"
#include "graph/relation.hpp"
#include "primitives/key_scale.hpp"

namespace csrforge {

/// Throws DataError if there are more rows than kMaxVertices.
void require_row_count(std::int64_t rows);

/// Returns the type for an array whose values reach `largest`. Throws DataError, naming the
/// `array`, if a forced width is too small.
ElementType choose_type(const Executor& executor, IndexWidth width, std::int64_t largest,
                        std::string_view array);

/// Returns the largest edge id among the columns, or -1 if there is none.
std::int64_t largest_edge_id(const Executor& executor, const ColumnList& columns);

/// Edge ids are indices too, so this gives any that there are the type that `choose_type` picks.
void fit_edge_ids(const Executor& executor, ColumnList& columns, IndexWidth width);

struct RowLayout {
  Rows rows = Rows::destination;
  Order order = Order::sorted;
  IndexWidth index_width = IndexWidth::automatic;
  /// Whether each edge's position among the batches becomes a last column, of edge ids.
  bool adds_edge_ids = false;
  /// With a scale, the neighbours of a single batch are keys on it, and keep their type.
  std::optional<KeyScale> scale{};

  [[nodiscard]] int row_side() const { return rows == Rows::source ? 0 : 1; }

  /// Returns the layout for rows that are not yet the result, which may still fit a forced 32 bits.
  [[nodiscard]] RowLayout provisional() const {
    RowLayout layout = *this;
    if (index_width == IndexWidth::bits32) layout.index_width = IndexWidth::automatic;
    return layout;
  }
};

/// The sort checks ids as it reads them. A caller that had not checked them catches this.
class IdOutOfRange : public UsageError {
 public:
  IdOutOfRange() : UsageError("the edges changed while their graph was being built") {}
};

/// Returns the graph of the batches, of which there is at least one. Ties keep their input order.
/// Waits for the stream.
Relation assemble(const Executor& executor, std::vector<EdgeTable> batches, Shape vertices,
                  const RowLayout& layout);

/// Does as `assemble` does, but each row ascends by the attribute or weight that `order_by` names.
/// Ties go by the edge ids if there are any, and else keep their order. With no name, the edge ids
/// alone decide. The ids have been checked.
Relation assemble_ordered(const Executor& executor, EdgeTable edges, Shape vertices,
                          const RowLayout& layout, const std::string& order_by);

}  // namespace csrforge
