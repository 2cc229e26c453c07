// Rows that ascend by a column's values.
#pragma once

#include <string>

#include "graph/assemble.hpp"

namespace csrforge {

/// Does as `assemble` does, but each row ascends by the attribute or weight that `order_by` names.
/// Ties go by the edge ids if there are any, and else keep their order. The ids have been checked.
Relation assemble_ordered(const Executor& executor, EdgeTable edges, Shape vertices,
                          const RowLayout& layout, const std::string& order_by);

}  // namespace csrforge
