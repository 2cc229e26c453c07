// Edges in coordinate (COO) form: two ends and a list of columns. None of these functions waits for
// the stream, but for those that cross the bus.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "table/columns.hpp"

namespace csrforge {

inline constexpr int kFirstColumn = 2;

/// Tables that are batches of one list have the same columns in the same order. Their integers may
/// differ in width.
struct EdgeTable {
  Array sources;
  Array destinations;
  ColumnList columns{};

  [[nodiscard]] std::int64_t size() const { return sources.size(); }
  /// Side 0 is the sources, and side 1 the destinations. The columns follow from kFirstColumn on,
  /// since categories are numbered as the ends are.
  [[nodiscard]] const Array& side(int side) const {
    if (side >= kFirstColumn) return columns.at(side - kFirstColumn).values;
    return side == 0 ? sources : destinations;
  }
  [[nodiscard]] Array& side(int side) {
    return const_cast<Array&>(std::as_const(*this).side(side));
  }
};

std::int64_t size_of(const std::vector<EdgeTable>& batches);
std::int64_t bytes_per_edge(const EdgeTable& edges);

/// Lists the two ends, and then each column's values.
std::vector<Array*> arrays_of(EdgeTable& edges);
std::vector<Array*> sides_of(EdgeTable& edges, const std::vector<int>& sides);

EdgeTable allocate_edges(const Executor& executor, std::int64_t size, ElementType id_type,
                         const Schema& schema);

/// Allocates `size` edges whose types hold those of all the batches, of which there is at least
/// one.
EdgeTable allocate_like(const Executor& executor, const std::vector<EdgeTable>& batches,
                        std::int64_t size);

/// Returns a stretch of the edges, which keeps them all alive.
EdgeTable slice(EdgeTable edges, std::int64_t begin, std::int64_t size);

/// Copies edges on the executor's device, changing the integers' width if need be. It starts no
/// threads, so a reader's workers may call it.
void copy_edges(const Executor& executor, const EdgeTable& from, const EdgeTable& into);
/// Does the same from the host to a GPU. The integers cross the bus at their new width.
void upload_edges(const Executor& executor, EdgeTable from, EdgeTable into);

/// Copies the batches into `all` in order, and lets each go once `on_copied` has seen its arrays.
void concatenate_into(const Executor& executor, std::vector<EdgeTable> batches,
                      const EdgeTable& all,
                      const std::function<void(const Array&)>& on_copied = {});

/// Returns the batches as one table whose ends have one type. A single batch shares its arrays.
EdgeTable concatenate(const Executor& executor, std::vector<EdgeTable> batches);

/// Returns the edges on the device of `target`, copying only what is elsewhere.
EdgeTable copy_into(const Executor& executor, EdgeTable edges, const Executor& target);

/// Returns the edges on the executor's device. What is there already is only viewed.
EdgeTable on_device(const Executor& executor, EdgeTable edges);

}  // namespace csrforge
