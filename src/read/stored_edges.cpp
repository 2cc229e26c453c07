// A stored graph's entries become edges again, with the ids that its labels give them. From there
// on they take the same way as any others.
#include "read/stored_edges.hpp"

#include <fmt/format.h>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/load.hpp"
#include "ids/raw_columns.hpp"
#include "memory/workspace.hpp"

namespace csrforge {
namespace {

std::string show_types(const Schema& columns) {
  std::vector<std::string> shown;
  for (const ColumnType& column : columns) {
    shown.push_back(fmt::format(
        "{} ({})", excerpt(column.key.name),
        is_real(column.type) ? name_of(column.attribute_type()) : name_of(column.type)));
  }
  return shown.empty() ? "no weights or attributes" : fmt::to_string(fmt::join(shown, ", "));
}

}  // namespace

void prepend_entries(Workspace& workspace, const Relation& stored, bool grows, RawEdges& edges) {
  // The graph and its edges are held together, and a row may cost as much as an entry.
  const Load load{2 * (stored.num_edges() + stored.num_rows()),
                  bytes_per_edge({stored.indices, stored.indices, stored.columns})};
  const bool is_spilled = workspace.budget().overflows_with(bytes_to_sort(load));
  const Executor& holder = is_spilled ? workspace.paged() : workspace.executor();
  const Relation graph = on_device(holder, stored);
  EdgeTable entries = raw_entries(holder, graph, *edges.names);
  for (const int side : {0, 1}) {
    std::int64_t largest = graph.ends.at(side)->count - 1;
    const std::optional<Labels>& labels = graph.ends.at(side)->labels;
    const std::optional<KnownIds> known = edges.known(side);
    if (!grows) edges.labels.at(side) = labels;
    if (grows && known && !known->kept) {
      const Array ids = on_device(holder, known->ids);
      largest = largest_id_of(holder, ids);
      entries.side(side) = gather(holder, with_type(holder, ids, integer_type_for(holder, largest)),
                                  entries.side(side));
    }
    edges.largest_id = std::max(edges.largest_id, largest);
  }
  if (edges.size() == 0) {
    edges.batches.clear();
    edges.spilled = 0;
  }
  edges.batches.insert(edges.batches.begin(), entries);
  edges.spilled += is_spilled ? 1 : 0;
}

Relation start_growing(Relation stored, const std::filesystem::path& path,
                       const BuildOptions& options, std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& text) {
    warnings.push_back(located(path.string(), 0, text));
  };
  if (std::erase_if(stored.columns,
                    [](const TableColumn& column) { return column.key == kEdgeIds; }) > 0) {
    warn(options.edge_ids ? "its edge ids were counted anew, in the order of its entries"
                          : "its edge ids were dropped; `.edge_ids = true` counts them anew");
  }
  if (!options.rows && stored.rows == Rows::source)
    warn(
        "its rows went by source, and now go by destination; pass `.rows = Rows::source` to keep "
        "that");
  if (!options.order && !options.order_by && stored.order == Order::attribute) {
    warn(
        fmt::format("its rows are now sorted by neighbour; pass `.order_by` {} to keep their order",
                    excerpt(stored.order_by)));
  }
  return stored;
}

Declaration declare_growth(const Relation& stored, const std::filesystem::path& path,
                           const InputResult& added, const BuildOptions& options,
                           std::vector<std::string>& warnings) {
  const Schema columns = declaration_of(stored).columns;
  Declaration declared = added.declared;
  if (added.is_empty) declared.columns = columns;
  if (declared.columns != columns) {
    throw DataError(path, fmt::format("it has {}, and the edges to add are read with {}; make them "
                                      "match with `.weight`, `.weight_type` and `.attributes`",
                                      show_types(columns), show_types(declared.columns)));
  }
  if (options.vertices && (options.vertices->sources < stored.num_sources() ||
                           options.vertices->destinations < stored.num_destinations())) {
    throw DataError(path, fmt::format("it has {}x{} vertices, which `.vertices` contradicts; leave "
                                      "that option out",
                                      stored.num_sources(), stored.num_destinations()));
  }
  declared.unique = false;
  declared.starts_symmetric = stored.symmetric;
  if (stored.symmetric || options.symmetrize != true) declared.unmirrored = stored.num_edges();
  if (declared.symmetry == Symmetry::listed && options.symmetrize == true && !stored.symmetric)
    declared.symmetry = Symmetry::none;
  if (stored.symmetric && options.symmetrize != true && declared.symmetry == Symmetry::none &&
      added.edges > 0) {
    warnings.push_back(located(path.string(), 0,
                               "it was symmetric, and the further edges were added in one "
                               "direction; pass `.symmetrize = true` for both"));
  }
  return declared;
}

}  // namespace csrforge
