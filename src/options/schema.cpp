// A relation's keys are rows of the table of options, so they mean what the command's flags do.
#include "options/schema.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "bytes/patterns.hpp"
#include "core/host_device.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "graph/typed.hpp"
#include "options/values.hpp"
#include "text/preamble.hpp"

namespace csrforge {
namespace {

[[noreturn]] void refuse_schema(const std::filesystem::path& file, std::int64_t line,
                                const std::string& message) {
  if (file.empty()) throw UsageError(message);
  // The schema's keys are spelled as Python's keywords are.
  throw DataError(file, spell_options(message, FrontEnd::python), line);
}

void at_line(const std::filesystem::path& file, std::int64_t line,
             const std::function<void()>& check) try {
  check();
} catch (const UsageError& error) {
  refuse_schema(file, line, error.what());
}

bool concerns_one_relation(const Option& option) {
  if (option.name == "unknown" || option.name == "random-weights") return true;
  return option.group != Group::vertices && option.group != Group::resources &&
         option.name != "edge-type" && option.scope >= Scope::files &&
         option.scope < Scope::whole_graph;
}

const std::string& only_text(const SchemaKey& key) {
  if (key.texts.size() != 1) throw UsageError(fmt::format("{} takes one value", key.name));
  return key.texts[0];
}

[[noreturn]] void refuse_key(const SchemaKey& key, std::string_view owner,
                             const std::vector<std::string>& known) {
  const std::string nearest = suggestion(key.name, known);
  throw UsageError(fmt::format(
      "{} is no key of {}{}", excerpt(key.name), owner,
      nearest.empty() ? fmt::format("; these are: {}", fmt::join(known, ", ")) : nearest));
}

TableInput table_named(const SchemaKey& key, const std::filesystem::path& file) {
  TableInput table;
  for (const std::string& text : key.texts) {
    const std::filesystem::path& path = table.files.emplace_back(file.parent_path() / text);
    if (std::error_code absent;
        text.empty() || !std::filesystem::exists(expand_patterns({path}).at(0), absent))
      throw UsageError(fmt::format("there is no table {}", excerpt(path.string())));
  }
  return table;
}

void set_key(VertexSchema& set, const SchemaKey& key, const std::filesystem::path& file) {
  const Option option{.name = key.name};
  if (key.name == "table") {
    set.table = table_named(key, file);
  } else if (key.name == "id") {
    set.id = OptionValue{option, only_text(key)}.column();
  } else if (key.name == "attribute" || key.name == "attributes") {
    for (const std::string& text : key.texts)
      set.attributes.push_back(OptionValue{option, text}.attribute());
  } else if (key.name == "count") {
    set.count = OptionValue{option, only_text(key)}.integer(0, kMaxVertices);
  } else if (key.name == "ids") {
    set.has_names =
        OptionValue{{.name = key.name, .choices = {"auto", "names"}}, only_text(key)}.choice() == 1;
  } else {
    refuse_key(key, "a set of vertices", {"table", "id", "attribute", "count", "ids"});
  }
}

void set_relation_option(ConvertOptions& options, const SchemaKey& key) {
  std::vector<std::string> known{"type", "table", "reverse"};
  for (const Option& option : option_table()) {
    if (!concerns_one_relation(option)) continue;
    std::ranges::replace(known.emplace_back(option.name), '-', '_');
    if (key.name != known.back() && key.name != option.name &&
        (key.name != "attributes" || option.name != "attribute"))
      continue;
    if (option.binding.kind == Kind::range)
      return set_option(options, option.name, fmt::to_string(fmt::join(key.texts, ":")));
    for (const std::string& text : option.binding.repeats ? key.texts : std::vector{only_text(key)})
      set_option(options, option.name, text);
    return;
  }
  refuse_key(key, "a relation", known);
}

void set_key(EdgeSchema& relation, const SchemaKey& key, const std::filesystem::path& file) {
  if (key.name == "type") {
    const std::optional<EdgeType> type =
        key.texts.size() == 3 ? EdgeType{key.texts[0], key.texts[1], key.texts[2]}
                              : edge_type_called(key.texts.size() == 1 ? key.texts[0] : "");
    if (!type) throw UsageError(R"(type takes three names, as in ["user", "buys", "item"])");
    relation.type = *type;
    relation.line = key.line;
  } else if (key.name == "table") {
    relation.table = table_named(key, file);
  } else if (key.name == "reverse") {
    relation.reverse = only_text(key);
    if (const auto fault = fault_in_type_name(relation.reverse)) throw UsageError(*fault);
    if (relation.reverse == "true" || relation.reverse == "false")
      throw UsageError("reverse takes the name of the reverse relation");
  } else {
    ConvertOptions options{relation.read, relation.build};
    set_relation_option(options, key);
    std::tie(relation.read, relation.build) = std::tie(options.read, options.build);
  }
}

/// Says whether the columns are sure to give no attribute of that name.
bool lacks_attribute(const std::vector<AttributeColumn>& columns, const std::string& name) {
  return std::ranges::none_of(columns, [&](const AttributeColumn& one) {
    const std::string* const header = std::get_if<std::string>(&one.column);
    return one.name.empty()
               ? header == nullptr || *header == "all" || lower_case(*header) == lower_case(name)
               : one.name == name;
  });
}

void require_known_order(const GraphSchema& schema, const EdgeSchema& relation) {
  const std::string order_by = relation.build.order_by.value_or("weight");
  if (order_by == "weight" || !lacks_attribute(relation.read.attributes, order_by)) return;
  if (const auto key = vertex_key_in(order_by)) {
    const VertexSchema& set = *std::ranges::find(
        schema.vertices, key->first == 0 ? relation.type.source : relation.type.destination,
        &VertexSchema::name);
    // A set with no table may be that of a stored graph.
    if (!set.table.files.empty() && lacks_attribute(set.attributes, key->second))
      throw UsageError(fmt::format("order_by names {}, which is no attribute of {}; list it there",
                                   excerpt(key->second), excerpt(set.name)));
  } else if (!relation.read.attributes.empty()) {
    throw UsageError(fmt::format(
        "order_by names {}, which is not among the attributes; list it there", excerpt(order_by)));
  }
}

void require_valid(const GraphSchema& schema, const EdgeSchema& relation) {
  std::vector<std::string> sets(schema.vertices.size());
  std::ranges::transform(schema.vertices, sets.begin(), &VertexSchema::name);
  const auto& [source, name, destination] = relation.type;
  if (relation.type == EdgeType{})
    throw UsageError(R"(a relation needs a type, as in type = ["user", "buys", "item"])");
  for (const std::string& own : {name, relation.reverse.empty() ? name : relation.reverse}) {
    if (const auto fault = fault_in_type_name(own)) throw UsageError(*fault);
  }
  for (const std::string& end : {source, destination}) {
    if (std::ranges::count(sets, end) == 0)
      throw UsageError(fmt::format("no set of vertices is called {}{}; add it to the vertices",
                                   excerpt(end), suggestion(end, sets)));
  }
  if (relation.build.symmetrize == true && source != destination)
    throw UsageError(
        "symmetrize needs one set of vertices; reverse stores the other direction between two");
  const ConvertOptions options{relation.read, relation.build};
  for (const Option& option : option_table()) {
    if (!concerns_one_relation(option) && option.binding.get != nullptr &&
        !option.binding.get(options, option).empty())
      throw UsageError(fmt::format(
          "{} concerns the vertices or the whole graph, and no one relation", option.name));
  }
  if (gives_labels(relation.read) || relation.build.reorder_by)
    throw UsageError("a relation takes its labels from its sets");
  require_valid(relation.read, relation.build);
  require_known_order(schema, relation);
}

template <class Part>
Part part_of(const SchemaEntry& entry, const std::filesystem::path& file, Part part) {
  for (const SchemaKey& key : entry.keys)
    at_line(file, key.line, [&] { set_key(part, key, file); });
  return part;
}

}  // namespace

std::optional<std::pair<int, std::string>> vertex_key_in(const std::string& order_by) {
  const bool is_source = order_by.starts_with("source.");
  if (!is_source && !order_by.starts_with("target.")) return std::nullopt;
  return std::pair(is_source ? 0 : 1, order_by.substr(order_by.find('.') + 1));
}

GraphSchema schema_of(const SchemaText& text) {
  GraphSchema schema{.file = text.file};
  for (const SchemaEntry& entry : text.vertices) {
    const VertexSchema& set = schema.vertices.emplace_back(
        part_of(entry, text.file, VertexSchema{.name = entry.name, .line = entry.line}));
    const bool has_table = entry.has_table_in_memory || !set.table.files.empty();
    if (!has_table && (set.id || !set.attributes.empty()))
      refuse_schema(text.file, entry.line,
                    fmt::format("{} names columns, and has no table", excerpt(entry.name)));
    if (set.count && (has_table || set.has_names))
      refuse_schema(text.file, entry.line,
                    fmt::format("with a count, the ids of {} are its numbers; leave out the count, "
                                "or the table and ids",
                                excerpt(entry.name)));
  }
  for (const SchemaEntry& entry : text.edges) {
    const EdgeSchema& relation =
        schema.edges.emplace_back(part_of(entry, text.file, EdgeSchema{.line = entry.line}));
    if (relation.table.files.empty() && !entry.has_table_in_memory)
      refuse_schema(text.file, entry.line, "a relation needs a table");
  }
  require_valid(schema);
  return schema;
}

void require_valid(const GraphSchema& schema) {
  if (schema.edges.empty())
    refuse_schema(schema.file, 0, "a schema needs at least one relation, under [[edges]]");
  for (const VertexSchema& set : schema.vertices) {
    at_line(schema.file, set.line, [&] {
      if (const auto fault = fault_in_type_name(set.name)) throw UsageError(*fault);
      if (std::ranges::count(schema.vertices, set.name, &VertexSchema::name) > 1)
        throw UsageError(fmt::format("two sets are called {}", excerpt(set.name)));
      if (!in_range(set.count.value_or(0), kMaxVertices + 1))
        throw UsageError(
            fmt::format("the count of {} is negative or too large", excerpt(set.name)));
      require_valid(
          ReadOptions{.vertex_table = "", .vertex_id = set.id, .vertex_attributes = set.attributes},
          {});
    });
  }
  std::set<EdgeType> types;
  for (const EdgeSchema& relation : schema.edges) {
    at_line(schema.file, relation.line, [&] {
      require_valid(schema, relation);
      for (const EdgeType& type : edge_types_in({{}, {relation}})) {
        if (!types.insert(type).second)
          throw UsageError(
              fmt::format("the relation {} is there twice; rename one, or list both tables in one",
                          excerpt(type.text())));
      }
    });
  }
}

std::vector<EdgeType> edge_types_in(const GraphSchema& schema) {
  std::vector<EdgeType> types;
  for (const EdgeSchema& relation : schema.edges) {
    types.push_back(relation.type);
    if (!relation.reverse.empty())
      types.push_back({relation.type.destination, relation.reverse, relation.type.source});
  }
  return types;
}

std::vector<std::filesystem::path> tables_in(const GraphSchema& schema) {
  std::vector<std::filesystem::path> files;
  for (const VertexSchema& set : schema.vertices)
    std::ranges::copy(set.table.files, std::back_inserter(files));
  for (const EdgeSchema& relation : schema.edges)
    std::ranges::copy(relation.table.files, std::back_inserter(files));
  return expand_patterns(files);
}

}  // namespace csrforge
