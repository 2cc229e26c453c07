// A set or a relation has the same names in every file, behind a prefix that says which one it is.
#include "formats/csr/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/element_types.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"

namespace csrforge::csr {
namespace {

constexpr const char* kAttribute = "attribute.";
constexpr const char* kCategoryOffsets = "category_offsets.";
constexpr const char* kCategoryBytes = "category_bytes.";
constexpr const char* kVertexTypes = "vertex_types";
constexpr const char* kEdgeTypes = "edge_types";

/// Among arrays of one element size, these come first.
constexpr auto kFirstArrays = std::to_array<std::string_view>(
    {"offsets", "indices", "weights", "edge_ids", "labels", "source_labels", "destination_labels",
     "label_offsets", "source_label_offsets", "destination_label_offsets", "label_bytes",
     "source_label_bytes", "destination_label_bytes"});

constexpr std::array<const char*, 2> kSidePrefixes{"source_", "destination_"};

std::string label_prefix(const Relation& graph, int side) {
  return graph.bipartite ? kSidePrefixes.at(side) : "";
}

std::string column_prefix(const Relation& graph, int side) {
  return graph.has_one_vertex_set() ? "vertex_" : kSidePrefixes.at(side);
}

class Encoder {
 public:
  void add_labels(const std::string& prefix, const std::optional<Labels>& labels) {
    if (!labels) return;
    add(prefix + (labels->name_offsets ? "label_bytes" : "labels"), labels->values);
    if (labels->name_offsets) add(prefix + "label_offsets", *labels->name_offsets);
  }

  void add_columns(const std::string& prefix, const ColumnList& columns, Owner owner) {
    for (const TableColumn& column : columns) {
      const auto called = [&](const char* kind) { return prefix + kind + column.key.name; };
      add(prefix + array_name(column.key), column.values, owner == Owner::edges);
      if (column.meaning == Meaning::time || column.meaning == Meaning::category)
        set(called("type."), name_of(column.attribute_type()));
      if (column.meaning == Meaning::nullable) set(called("nullable."), true);
      if (!column.zone.empty()) set(called("zone."), column.zone);
    }
  }

  void add_categories(const std::string& prefix, const ColumnList& columns) {
    for (const auto& [key, values, meaning, categories, zone] : columns) {
      if (!categories || !categories->name_offsets) continue;
      add(prefix + kCategoryOffsets + key.name, *categories->name_offsets);
      add(prefix + kCategoryBytes + key.name, categories->values);
    }
  }

  void add_rows(const std::string& prefix, const Relation& graph) {
    add(prefix + "offsets", graph.offsets);
    add(prefix + "indices", graph.indices, true);
    add_columns(prefix, graph.columns, Owner::edges);
    add_categories(prefix, graph.columns);
    set(prefix + "rows", name_of(graph.rows));
    set(prefix + "order", name_of(graph.order));
    set(prefix + "symmetric", graph.symmetric);
    set(prefix + "unique", graph.unique);
    if (graph.order == Order::attribute) set(prefix + "order_by", graph.order_by);
    if (!graph.options.empty()) set(prefix + "options", nlohmann::json(graph.options).dump());
  }

  void add_vertex_columns(const std::string& prefix, const VertexSet& set) {
    add_columns(prefix, set.columns, Owner::vertices);
    add_categories(prefix, set.columns);
  }

  void set(const std::string& key, const auto& value) {
    contents_.metadata[key] = fmt::format("{}", value);
  }

  /// Wider elements come first, which keeps every array aligned with no gaps.
  Contents finish() {
    const auto place_of = [](const NamedArray& array) {
      return std::pair(-static_cast<int>(size_of(array.values.type())),
                       std::ranges::find(kFirstArrays, array.name));
    };
    // A list's sort is stable, so other arrays keep their order.
    contents_.arrays.sort(
        [&](const NamedArray& a, const NamedArray& b) { return place_of(a) < place_of(b); });
    return std::move(contents_);
  }

 private:
  void add(const std::string& name, ArrayView values, bool is_streamed = false) {
    contents_.arrays.push_back({name, values, is_streamed});
  }

  Contents contents_;
};

class Decoder {
 public:
  Decoder(const Header& header, std::shared_ptr<std::byte> mapping)
      : header_(header), mapping_(std::move(mapping)) {
    for (const StoredArray& array : header.arrays) arrays_[array.name] = &array;
  }

  [[nodiscard]] bool has(const std::string& key) const { return header_.metadata.contains(key); }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!has(key)) throw Malformed(kNotAsLaidDown);
    return header_.metadata.at(key);
  }

  [[nodiscard]] std::int64_t integer(const std::string& key) const {
    if (const std::optional<std::int64_t> value = whole_number(text(key))) return *value;
    refuse(key);
  }

  /// Whether the key holds `second` rather than `first`.
  [[nodiscard]] bool choice(const std::string& key, std::string_view first = "false",
                            std::string_view second = "true") const {
    if (text(key) != first && text(key) != second) refuse(key);
    return text(key) == second;
  }

  /// What nests deeply is dropped, and the rest then has the wrong type.
  template <class Value>
  [[nodiscard]] Value json(const std::string& key) const try {
    return nlohmann::json::parse(text(key), [](int depth, nlohmann::json::parse_event_t,
                                               nlohmann::json&) { return depth < 16; })
        .template get<Value>();
  } catch (const nlohmann::json::exception&) {
    throw Malformed(kNotAsLaidDown);
  }

  [[nodiscard]] std::optional<Labels> labels(const std::string& prefix) const {
    const std::optional<Array> offsets = find(prefix + "label_offsets");
    const std::optional<Array> values = find(prefix + (offsets ? "label_bytes" : "labels"));
    return values || offsets ? std::optional(Labels{values.value_or(Array{}), offsets})
                             : std::nullopt;
  }

  [[nodiscard]] ColumnList attributes(const std::string& prefix) const {
    ColumnList columns;
    const std::string start = prefix + kAttribute;
    for (auto array = arrays_.lower_bound(start);
         header_.version >= 2 && array != arrays_.end() && array->first.starts_with(start);
         ++array) {
      if (columns.size() == kMaxAttributes) throw Malformed("it has too many attributes");
      columns.push_back(attribute(prefix, array->first.substr(start.size())));
    }
    return columns;
  }

  /// The graph has its vertices already.
  void read_rows(const std::string& prefix, Relation& graph) const {
    graph.rows =
        choice(prefix + "rows", "destination", "source") ? Rows::source : Rows::destination;
    if (header_.version >= 2 && text(prefix + "order") == "attribute") {
      std::tie(graph.order, graph.order_by) =
          std::pair(Order::attribute, text(prefix + "order_by"));
    } else {
      graph.order = choice(prefix + "order", "sorted", "input") ? Order::input : Order::sorted;
    }
    graph.symmetric = choice(prefix + "symmetric");
    graph.unique = choice(prefix + "unique");
    if (has(prefix + "options")) graph.options = json<OptionRecord>(prefix + "options");

    const std::optional<Array> indices = find(prefix + "indices");
    graph.offsets = find(prefix + "offsets").value_or(Array{});
    if (!indices || std::min(graph.num_sources(), graph.num_destinations()) < 0 ||
        graph.offsets.size() - 1 != graph.num_rows())
      throw Malformed("its arrays do not match its counts");
    graph.indices = *indices;
    graph.columns = attributes(prefix);
    if (const auto weights = find(prefix + "weights"))
      graph.columns.insert(graph.columns.begin(), {kWeights, *weights});
    if (const auto ids = find(prefix + "edge_ids")) graph.columns.push_back({kEdgeIds, *ids});
  }

 private:
  [[noreturn]] void refuse(const std::string& key) const {
    throw Malformed(fmt::format("{} is {}", printable(key), excerpt(text(key))));
  }

  [[nodiscard]] std::optional<Array> find(const std::string& name) const {
    const auto found = arrays_.find(name);
    if (found == arrays_.end()) return std::nullopt;
    const StoredArray& array = *found->second;
    const ElementType type = element_type_in(array);
    if (!header_.checksums.contains(name))
      throw Malformed(fmt::format("the {} have no checksum", printable(name)));
    return Array(
        {array.bytes > 0 ? mapping_.get() + array.offset : nullptr, array.shape.front(), type},
        mapping_);
  }

  [[nodiscard]] TableColumn attribute(const std::string& prefix, const std::string& name) const {
    const auto called = [&](const char* kind) { return prefix + kind + name; };
    TableColumn column{{Role::attribute, name}, find(called(kAttribute)).value_or(Array{})};
    if (!is_real(column.values.type()))
      throw Malformed(fmt::format("the attribute {} has a wrong type", excerpt(name)));
    if (!has(called("type."))) {
      if (is_integer(column.values.type()) && has(called("nullable.")))
        column.meaning = Meaning::nullable;
    } else if (choice(called("type."), "time", "category")) {
      column.meaning = Meaning::category;
      column.categories = {find(called(kCategoryBytes)).value_or(Array{}),
                           find(called(kCategoryOffsets))};
    } else {
      column.meaning = Meaning::time;
      column.zone =
          has(called("zone.")) ? text(called("zone.")) : (header_.version < 3 ? "UTC" : "");
    }
    return column;
  }

  const Header& header_;
  std::shared_ptr<std::byte> mapping_;
  std::map<std::string, const StoredArray*> arrays_;
};

}  // namespace

std::string array_name(const ColumnKey& key) {
  if (key.role == Role::attribute) return kAttribute + key.name;
  return key == kWeights ? "weights" : key.name;
}

Contents contents_of(const Relation& graph) {
  Encoder encoder;
  encoder.add_rows("", graph);
  encoder.set("num_sources", graph.num_sources());
  encoder.set("num_destinations", graph.num_destinations());
  encoder.set("bipartite", graph.bipartite);
  for (int side = 0; side < graph.num_sets(); ++side) {
    const VertexSet& set = *graph.ends.at(side);
    if (side == 0 || graph.bipartite) encoder.add_labels(label_prefix(graph, side), set.labels);
    if (!set.labels) encoder.set("base", graph.ends[0]->base);
    encoder.add_vertex_columns(column_prefix(graph, side), set);
  }
  return encoder.finish();
}

Contents contents_of(const TypedRelations& graph) {
  Encoder encoder;
  std::map<std::string, std::int64_t> counts;
  for (const auto& [name, set] : graph.sets) {
    counts[name] = set->count;
    encoder.add_labels(name + '/', set->labels);
    encoder.add_vertex_columns(name + '/', *set);
  }
  std::vector<std::string> types;
  for (const auto& [type, relation] : graph.relations)
    encoder.add_rows(types.emplace_back(type.text()) + '/', relation);
  encoder.set(kVertexTypes, nlohmann::json(counts).dump());
  encoder.set(kEdgeTypes, nlohmann::json(types).dump());
  return encoder.finish();
}

bool is_typed(const Header& header) {
  return header.version >= 3 && header.metadata.contains(kEdgeTypes);
}

Relation relation_in(const Header& header, const std::shared_ptr<std::byte>& mapping) {
  const Decoder decoder(header, mapping);
  const bool is_bipartite = decoder.choice("bipartite");
  Relation graph({.num_sources = decoder.integer("num_sources"),
                  .num_destinations = decoder.integer("num_destinations"),
                  .base = decoder.has("base") ? decoder.integer("base") : 0,
                  .bipartite = is_bipartite},
                 {decoder.labels(is_bipartite ? kSidePrefixes[0] : ""),
                  decoder.labels(is_bipartite ? kSidePrefixes[1] : "")});
  decoder.read_rows("", graph);
  graph.set_vertex_columns(
      {decoder.attributes(column_prefix(graph, 0)), decoder.attributes(column_prefix(graph, 1))});
  return graph;
}

TypedRelations typed_in(const Header& header, const std::shared_ptr<std::byte>& mapping) {
  const Decoder decoder(header, mapping);
  TypedRelations graph;
  for (const auto& [name, count] :
       decoder.json<std::map<std::string, std::int64_t>>(kVertexTypes)) {
    if (const auto fault = fault_in_type_name(name)) throw Malformed(*fault);
    graph.sets[name] = std::make_shared<VertexSet>(
        VertexSet{count, 0, decoder.labels(name + '/'), decoder.attributes(name + '/')});
  }
  for (const std::string& text : decoder.json<std::vector<std::string>>(kEdgeTypes)) {
    const EdgeType type = edge_type_called(text).value_or(EdgeType{});
    if (fault_in_type_name(type.name) || !graph.sets.contains(type.source) ||
        !graph.sets.contains(type.destination))
      throw Malformed(fmt::format("the relation {} is not between two of its sets", excerpt(text)));
    graph.add(type, {});
    decoder.read_rows(text + '/', graph.relations.at(type));
  }
  if (graph.relations.empty()) throw Malformed("it has no relation");
  return graph;
}

}  // namespace csrforge::csr
