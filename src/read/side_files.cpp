// Reading the labels, attributes and edge ids that lie beside an export.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/transfer.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/label_text.hpp"
#include "formats/npy.hpp"
#include "graph/attributes.hpp"
#include "graph/validate.hpp"
#include "ids/label_sets.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/ids.hpp"
#include "read/exports.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

Labels read_names(const Executor& host, const fs::path& path, bool is_users = false) {
  ReadState state;
  Input input(path, state, member_rules());
  const Array all = BinaryReader(input, host, "file of labels").rest();
  const std::string_view text(static_cast<const char*>(all.data()), all.size());
  const Array bytes(host, all.size(), ElementType::uint8);
  GrowingArray offsets(host, ElementType::int64);
  std::int64_t size = offsets.extend(1).as<std::int64_t>()[0] = 0;
  for (const char* at = is_users ? text::skip_byte_order_mark(text.begin(), text.end())
                                 : text.begin();
       at < text.end();) {
    text::FieldReader<false> reader(at, text.end(), '\n');
    const text::Field name = reader.next().as_name();
    if (reader.damage() != text::Damage::none)
      throw DataError(path, "a quote is never closed, or the file is not text");
    for (const char* letter = name.begin; letter < name.end;
         letter += name.escaped && *letter == '"' ? 2 : 1)
      static_cast<char*>(bytes.data())[size++] = *letter;
    if (!is_users || name.begin != name.end) offsets.extend(1).as<std::int64_t>()[0] = size;
    at = text::pass_line_end(reader.position(), text.end());
  }
  return {shared_slice(bytes, 0, size), offsets.finish()};
}

Labels as_ids_or_names(const Executor& host, const Labels& names) {
  return as_integers(host, names).value_or(names);
}

class SideReader {
 public:
  SideReader(const Export& found, const SideJob& job, RawEdges& edges)
      : found_(found), job_(job), edges_(edges) {}

  void take(const std::string& suffix) {
    const fs::path file = with_suffix(found_.path, suffix);
    if (const auto* const kind = std::ranges::find(kLabelSuffixes, suffix);
        kind != kLabelSuffixes.end()) {
      if (!found_.is_table && !job_.asked.read.base)
        take_labels(file, static_cast<int>(kind - kLabelSuffixes.begin()) - 1);
    } else if (suffix.ends_with(kArraySuffix) && !vertex_suffixes_.contains(suffix)) {
      take_column(file, suffix);
    }
  }

  /// Call this first, so that these files are not taken for those of the edges.
  void take_vertex_values(const ExportManifest& manifest) {
    const GraphProperties& graph = manifest.graph;
    for (const int side : {0, 1}) {
      VertexSet set{side == 0 ? graph.num_sources : graph.num_destinations, graph.base};
      for (const ColumnType& column : manifest.vertex_columns.at(side)) {
        if (found_.has(vertex_suffix_for(side, column.key, kArraySuffix)))
          set.columns.push_back(read_vertex_column(side, column));
      }
      if (set.columns.empty()) continue;
      if (const std::string_view labels = kLabelSuffixes.at(graph.bipartite ? side + 1 : 0);
          found_.has(labels))
        set.labels = read_label_file(job_.host, with_suffix(found_.path, labels),
                                     manifest.ids.at(side) != Ids::names);
      if (const auto fault = layout_fault(set) ? layout_fault(set) : range_fault(job_.host, set))
        throw DataError(found_.path, "the files of its vertices are damaged: " + *fault);
      for (const int end : {0, 1}) {
        if (end != side && (graph.bipartite || graph.num_sources != graph.num_destinations))
          continue;
        // The files keep the types and the order of categories, which the format may not.
        for (VertexSet& own : edges_.vertex_values.at(end))
          std::erase_if(own.columns, [&](const TableColumn& column) {
            return find_key(set.columns, column.key) != nullptr;
          });
        edges_.vertex_values.at(end).push_back(set);
      }
    }
  }

  void take_categories() {
    for (const ColumnType& column : edges_.declared.columns) {
      if (const std::string suffix = suffix_for(column.key, kCategoriesSuffix);
          column.meaning == Meaning::category && found_.has(suffix))
        edges_.known_categories[column.key] = known_categories(
            job_.host, read_names(job_.host, with_suffix(found_.path, suffix)), *edges_.names);
    }
  }

 private:
  TableColumn read_vertex_column(int side, const ColumnType& type) {
    const auto file = [&](std::string_view ending) {
      return with_suffix(found_.path,
                         *vertex_suffixes_.insert(vertex_suffix_for(side, type.key, ending)).first);
    };
    ReadState state;
    Input input(file(kArraySuffix), state, member_rules());
    const NpyHeader header = read_npy_header(input);
    TableColumn column{type.key, read_npy_values(input, job_.host, header), type.meaning,
                       std::nullopt, type.zone};
    if (type.meaning == Meaning::category)
      column.categories = read_names(job_.host, file(kCategoriesSuffix));
    return column;
  }

  /// The side is -1 for one set of vertices.
  void take_labels(const fs::path& file, int side) {
    Declaration& declared = edges_.declared;
    const Labels labels = read_label_file(
        job_.host, file,
        !found_.manifest || found_.manifest->ids.at(std::max(side, 0)) != Ids::names);
    Shape shape =
        declared.vertices ? *declared.vertices : Shape{largest_id(0) + 1, largest_id(1) + 1};
    for (const int end : {0, 1}) {
      std::int64_t& count = end == 0 ? shape.sources : shape.destinations;
      if (side == 1 - end) continue;
      if (has_counts_ ? labels.size() != count : labels.size() < count)
        throw DataError(file,
                        fmt::format("it has {} labels for {} vertices", labels.size(), count));
      count = labels.size();
    }
    if (declared.ids[0] == IdKind::name || (edges_.labels[0] && side != 1) ||
        (edges_.labels[1] && side != 0) || (side >= 0 && declared.symmetry != Symmetry::none))
      throw DataError(file, "the graph's vertices cannot take these labels");
    declared.ids.fill(IdKind::vertex);
    declared.vertices = shape;
    declared.bipartite |= side >= 0;
    const Labels local =
        copy_into(job_.executor, labels, edges_.spilled > 0 ? job_.host : job_.executor);
    if (side != 1) edges_.labels[0] = local;
    if (side != 0) edges_.labels[1] = local;
    // The base of such a format is its own, and says nothing of the input that was written.
    if (!found_.manifest) declared.base = 0;
  }

  /// A negative id counts as one that no file of labels reaches.
  [[nodiscard]] std::int64_t largest_id(int side) const {
    std::int64_t largest = -1;
    for (const EdgeTable& batch : edges_.batches) {
      const Array& ids = batch.side(side);
      largest =
          std::max(largest, largest_id_of(ids.device().is_cuda() ? job_.executor : job_.host, ids));
    }
    return std::min(largest, kMaxVertices);
  }

  [[nodiscard]] bool is_wanted(const std::string& name) const {
    const std::vector<AttributeColumn>& asked = job_.asked.read.attributes;
    return asked.empty() || std::ranges::any_of(asked, [&](const AttributeColumn& one) {
             return one.column == Column(name) || one.column == Column("all");
           });
  }

  void take_column(const fs::path& file, const std::string& suffix) {
    const bool holds_edge_ids = suffix == suffix_for(kEdgeIds, kArraySuffix);
    const ColumnKey key{Role::attribute,
                        unescaped(suffix.substr(1, suffix.size() - 1 - kArraySuffix.size()))};
    if (!holds_edge_ids && !is_wanted(key.name)) return;
    ReadState state;
    Input input(file, state, member_rules());
    const NpyHeader header = read_npy_header(input);
    // csrforge never wrote an array of several axes, so such a file is someone else's.
    if (!found_.manifest && header.shape.size() != 1) return;
    if (header.shape != std::vector{edges_.size()})
      throw DataError(
          file, fmt::format("it does not have one value for each of {} edges", edges_.size()));
    Attribute attribute{key.name, read_npy_values(input, job_.host, header),
                        header.type == kNpyTime};
    const Array& values = attribute.values;
    if (holds_edge_ids) {
      if (!is_integer(values.type()) || id_range(job_.host, values).min < 0)
        throw DataError(file, "it does not hold edge ids");
      return add({kEdgeIds, values.type()}, values);
    }
    if (const ColumnType* const listed =
            found_.manifest ? find_key(found_.manifest->columns, key) : nullptr)
      std::tie(attribute.zone, attribute.is_nullable) =
          std::pair(listed->zone, listed->meaning == Meaning::nullable);
    if (const std::string categories = suffix_for(key, kCategoriesSuffix); found_.has(categories))
      attribute.categories = read_names(job_.host, with_suffix(found_.path, categories));
    EdgeTable table{values, values};
    Schema schema;
    try {
      if (std::ssize(edges_.declared.columns) > kMaxAttributes + 2 ||
          find_key(edges_.declared.columns, column_for(attribute.name)) != nullptr)
        throw DataError("the graph has no place for this attribute");
      if (const auto fault = fault_in_arrays(to_column(attribute), values.size()))
        throw DataError(*fault);
      accept_attributes(job_.host, {attribute}, Role::attribute, *edges_.names, table, schema);
    } catch (const ResourceError&) {
      throw;
    } catch (const Error& error) {
      throw DataError(file, error.what());
    }
    job_.marks |= marks_of_integers(job_.host, table.columns);
    // The table only views values that it did not have to change.
    add(schema[0], attribute.categories ? table.columns[0].values : values);
  }

  void add(const ColumnType& column, const Array& values) {
    Schema& schema = edges_.declared.columns;
    const auto place = std::ranges::count_if(
        schema, [&](const ColumnType& other) { return other.key <= column.key; });
    schema.insert(schema.begin() + place, column);
    std::int64_t begin = 0;
    for (std::size_t at = 0; at < edges_.batches.size(); begin += edges_.batches[at++].size()) {
      EdgeTable& batch = edges_.batches[at];
      const Array own = shared_slice(values, begin, batch.size());
      batch.columns.insert(
          batch.columns.begin() + place,
          {column.key, at < edges_.spilled ? own : copy_into(job_.executor, own, job_.executor)});
    }
  }

  const Export& found_;
  const SideJob& job_;
  RawEdges& edges_;
  std::set<std::string> vertex_suffixes_;
  bool has_counts_ = edges_.declared.vertices.has_value();
};

}  // namespace

Labels read_label_file(const Executor& host, const fs::path& path, bool may_be_ids) {
  return may_be_ids ? as_ids_or_names(host, read_names(host, path)) : read_names(host, path);
}

Labels read_order_file(const Executor& host, const fs::path& path) {
  return as_ids_or_names(host, read_names(host, path, true));
}

void take_side_files(const Export& found, const SideJob& job, RawEdges& edges) {
  Declaration& declared = edges.declared;
  if (found.manifest) {
    const GraphProperties& graph = found.manifest->graph;
    if (!found.is_table && !job.asked.read.base) declared.base = graph.base;
    if (!found.is_table) declared.bipartite |= graph.bipartite;
    const bool is_as_written =
        !job.asked.read.no_symmetrize && !declared.bipartite && !reinterprets_table(job.asked.read);
    if (graph.symmetric && declared.symmetry == Symmetry::none && is_as_written)
      declared.symmetry = Symmetry::listed;
  }
  SideReader reader(found, job, edges);
  try {
    if (found.manifest) reader.take_vertex_values(*found.manifest);
    for (const std::string& suffix : found.suffixes) reader.take(suffix);
    reader.take_categories();
    // Such a format knows its vertices by their numbers, whatever they are called now.
    for (int side = 0; side < 2 && !found.is_table; ++side) {
      for (VertexSet& set : edges.vertex_values.at(side))
        std::tie(set.labels, set.base) = std::tie(edges.labels.at(side), declared.base);
    }
  } catch (const DataError& error) {
    if (found.manifest) throw;
    throw DataError(
        fmt::format("{}; remove it if it does not belong to the graph beside it", error.what()));
  }
}

}  // namespace csrforge
