// A table holds its own labels and categories, and needs their files only for an order or an unused
// name that its rows do not show.
#include "write/side_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/messages.hpp"
#include "formats/bare_arrays.hpp"
#include "formats/label_text.hpp"
#include "formats/labels.hpp"
#include "formats/npy.hpp"
#include "formats/writing.hpp"
#include "graph/attributes.hpp"
#include "ids/numbering.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

template <class Holds>
std::int64_t count_names(const std::optional<Labels>& labels, Holds holds) {
  std::int64_t count = 0;
  for (std::int64_t at = 0; labels && labels->name_offsets && at < labels->size(); ++at)
    count += holds(name_at(*labels, at)) ? 1 : 0;
  return count;
}

/// Whether numbering the labels that occur would give these.
bool follows_from_rows(const Labels& labels, const std::vector<bool>& used) {
  const IntegerReader ids(labels.values);
  for (std::int64_t at = 1; at < labels.size(); ++at) {
    const bool is_unsigned = labels.values.type() == ElementType::uint64;
    const std::int64_t flip = is_unsigned ? INT64_MIN : 0;
    if (labels.name_offsets ? name_at(labels, at - 1) >= name_at(labels, at)
                            : (ids[at - 1] ^ flip) >= (ids[at] ^ flip))
      return false;
  }
  return std::ranges::count(used, false) == 0;
}

void mark_used(const Array& places, std::vector<bool>& used) {
  with_integers(places, [&](const auto* all) {
    for (const auto place : std::span(all, places.size())) {
      if (place >= 0) used[place] = true;
    }
  });
}

bool labels_follow_from_rows(const Relation& graph) {
  const auto& [sources, destinations] = graph.ends;
  if (!sources->labels || !destinations->labels ||
      sources->labels->name_offsets.has_value() != destinations->labels->name_offsets.has_value())
    return false;
  std::vector<bool> used(graph.num_sources());
  for (std::int64_t row = 0; row < graph.num_sources(); ++row)
    used[row] = IntegerReader(graph.offsets)[row] < IntegerReader(graph.offsets)[row + 1];
  if (!graph.has_one_vertex_set()) {
    if (!follows_from_rows(*sources->labels, used)) return false;
    used.assign(graph.num_destinations(), false);
  }
  mark_used(graph.indices, used);
  return follows_from_rows(*destinations->labels, used);
}

bool categories_follow_from(const TableColumn& column, const Labels& categories) {
  std::vector<bool> used(categories.size());
  mark_used(column.values, used);
  return follows_from_rows(categories, used);
}

void add_vertex_files(const Relation& graph, const Format& format, std::vector<SideFile>& files) {
  for (int side = 0; side < graph.num_sets(); ++side) {
    for (const TableColumn& column : graph.ends.at(side)->columns) {
      if (format.is_document &&
          (!column.categories || categories_follow_from(column, *column.categories)))
        continue;
      files.push_back({vertex_suffix_for(side, column.key, kArraySuffix), std::nullopt,
                       column.values, column.meaning == Meaning::time});
      if (column.categories)
        files.push_back(
            {vertex_suffix_for(side, column.key, kCategoriesSuffix), column.categories});
    }
  }
}

Schema described(const ColumnList& columns) {
  Schema schema;
  for (const TableColumn& column : columns) {
    if (column.key != kEdgeIds)
      schema.push_back({.key = column.key,
                        .type = column.values.type(),
                        .meaning = column.meaning,
                        .zone = column.zone});
  }
  return schema;
}

std::vector<SideFile> side_files(const Relation& graph, const Format& format) {
  std::vector<SideFile> files;
  add_vertex_files(graph, format, files);
  // The values of the vertices go by the order of their labels.
  const bool needs_labels = !format.is_table || !files.empty() ||
                            (!format.is_document && !labels_follow_from_rows(graph));
  for (int side = 0; side < (graph.bipartite ? 2 : 1) && needs_labels; ++side) {
    if (const std::optional<Labels>& labels = graph.ends.at(side)->labels)
      files.push_back({std::string(kLabelSuffixes.at(graph.bipartite ? side + 1 : 0)), labels});
  }
  for (const TableColumn& column : graph.columns) {
    const auto& [key, values, meaning, categories, zone] = column;
    if (key == kEdgeIds || (key.role == Role::attribute && !format.is_table))
      files.push_back(
          {suffix_for(key, kArraySuffix), std::nullopt, values, meaning == Meaning::time});
    if (categories && (!format.is_table || !categories_follow_from(column, *categories)))
      files.push_back({suffix_for(key, kCategoriesSuffix), categories});
  }
  if (&format == &kBareArrays) {
    for (const auto& [name, values] : bare_arrays_of(graph))
      files.push_back({.suffix = '.' + name, .values = values, .is_bare = true});
  }
  for (const SideFile& file : files) {
    if (std::ranges::count(files, file.suffix, &SideFile::suffix) > 1)
      throw DataError(
          fmt::format("two attributes would be written to the file that ends in {}; rename one",
                      excerpt(file.suffix)));
  }
  return files;
}

/// A list of edges alone has as many vertices as its largest id says, unless its ids are sparse.
bool loses_vertices(const Executor& host, const Relation& graph) {
  const std::int64_t count = graph.num_sources();
  if (count == 0) return false;
  return !is_dense(count - 1, graph.num_edges()) ||
         (IntegerReader(graph.offsets)[count - 1] == graph.num_edges() &&
          id_range(host, graph.indices).max + 1 < count);
}

/// Whether a reader that knows nothing of the table would take the cell for no ordinary name.
bool is_unusual_name(std::string_view name) {
  const text::Field field{name.begin(), name.end()};
  return name.empty() || (std::isalpha(static_cast<unsigned char>(name[0])) == 0 && name[0] > 0) ||
         text::is_missing(field) || text::spells(field, "source") || text::spells(field, "inf") ||
         text::spells(field, "infinity");
}

bool ids_need_manifest(const Executor& host, const Relation& graph, const Format& format) {
  const VertexSet& set = *graph.ends[0];
  if (graph.bipartite || (format.omits_vertex_count && !graph.has_one_vertex_set())) return true;
  if (set.labels)
    return !set.labels->name_offsets || set.count == 0 ||
           count_names(set.labels, is_unusual_name) > 0;
  return set.base != format.base || (format.omits_vertex_count && loses_vertices(host, graph));
}

ExportManifest describe_export(const Executor& host, const Relation& graph, const Format& format) {
  ExportManifest manifest{&format, graph.properties()};
  for (const int side : {0, 1}) {
    const std::optional<Labels>& labels = graph.ends.at(side)->labels;
    manifest.ids.at(side) = Ids::keep;
    if (labels) manifest.ids.at(side) = labels->name_offsets ? Ids::names : Ids::compact;
  }
  manifest.columns = described(graph.columns);
  for (int side = 0; side < graph.num_sets(); ++side)
    manifest.vertex_columns.at(side) = described(graph.ends.at(side)->columns);
  if (graph.weights()) manifest.stored_weights = weights_of(graph).type();
  if (format.weights_read_as != nullptr)
    manifest.stored_weights = format.weights_read_as(host, graph);
  return manifest;
}

}  // namespace

ExportPlan plan_export(const Executor& host, const Relation& graph,
                       const std::filesystem::path& path, const Format& format, bool exact_labels) {
  ExportPlan plan{side_files(graph, format), describe_export(host, graph, format)};
  if (format.is_table && format.is_text() && !format.is_document && !exact_labels) {
    for (int side = 0; side < (graph.has_one_vertex_set() ? 1 : 2); ++side)
      plan.names_guarded += count_names(graph.ends.at(side)->labels, needs_guard);
    for (const TableColumn& column : graph.columns)
      plan.names_guarded +=
          count_names(column.categories, needs_guard) + (needs_guard(column.key.name) ? 1 : 0);
  }
  plan.manifest.is_guarded = plan.names_guarded > 0;
  const bool has_weights = graph.weights().has_value();
  const bool keeps_weights =
      has_weights
          ? plan.manifest.stored_weights == weights_of(graph).type() && !format.omits_weight_type
          : !plan.manifest.stored_weights;
  const bool is_misnamed = !format.is_table && format.detect == nullptr &&
                           extension_of(without_compression(path)) != format.extensions[0];
  plan.needs_manifest =
      !plan.files.empty() || plan.manifest.is_guarded || is_misnamed ||
      format.content == Content::id_pairs || std::ssize(graph.columns) > int{has_weights} ||
      !graph.ends[0]->columns.empty() || !keeps_weights || ids_need_manifest(host, graph, format);
  return plan;
}

void write_side_file(Output& output, const SideFile& file) {
  if (file.labels) write_labels(output, *file.labels);
  if (!file.values) return;
  if (!file.is_bare)
    output.write(
        npy_header(file.is_time ? kNpyTime : npy_type(file.values->type()), {file.values->size()}));
  write_elements(output, *file.values);
}

}  // namespace csrforge
