// A program's or a graph's attributes as columns of raw edges, whose categories are ids in a
// NameTable. Batches with different categories can then be joined.
#pragma once

#include <vector>

#include "graph/relation.hpp"
#include "ids/name_table.hpp"
#include "ids/raw_edges.hpp"

namespace csrforge {

/// Checks the attributes' names and codes, and adds them to the edges and the schema, in that role.
/// The edges are on the executor's device, and stay there.
void accept_attributes(const Executor& executor, std::vector<Attribute> attributes, Role role,
                       NameTable& names, EdgeTable& edges, Schema& schema);

/// Returns the first categories of a column: the empty name, and then any that are lent.
KnownIds known_categories(const Executor& host, const std::optional<Labels>& lent,
                          NameTable& names);

/// Returns kMissingInteger and kLowestInteger as the columns' values and meanings show them.
unsigned marks_of_integers(const Executor& executor, const ColumnList& columns);

/// Returns the entries of a valid graph on the executor's device, as edges that `declaration_of`
/// describes.
EdgeTable raw_entries(const Executor& executor, const Relation& graph, NameTable& names);

/// Returns what a built graph declares when its entries are read as edges.
Declaration declaration_of(const Relation& graph);

}  // namespace csrforge
