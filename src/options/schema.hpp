// Schemas of typed graphs, from TOML or from Python's dicts, and their checks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/export.hpp"
#include "csrforge/typed.hpp"

namespace csrforge {

struct SchemaKey {
  std::string name;
  /// A list has one for each of its values. They are spelled as the command's are.
  std::vector<std::string> texts;
  std::int64_t line = 0;
};

struct SchemaEntry {
  /// That of a set. A relation has the key `type` in its place.
  std::string name;
  std::vector<SchemaKey> keys;
  /// The caller has the table, in place of the key `table`.
  bool has_table_in_memory = false;
  std::int64_t line = 0;
};

/// A schema before its keys mean anything.
struct SchemaText {
  std::vector<SchemaEntry> vertices;
  std::vector<SchemaEntry> edges;
  std::filesystem::path file{};
};

bool is_schema(const std::filesystem::path& path);
CSRFORGE_EXPORT SchemaText read_schema_text(const std::filesystem::path& path);

/// Returns the schema, once `require_valid` has passed it.
CSRFORGE_EXPORT GraphSchema schema_of(const SchemaText& text);

/// Throws a DataError with the line of the mistake, or a UsageError if the schema has no file.
void require_valid(const GraphSchema& schema);

/// Lists the relations with their reverses.
std::vector<EdgeType> edge_types_in(const GraphSchema& schema);

/// Lists the files that the schema names, with their patterns expanded.
std::vector<std::filesystem::path> tables_in(const GraphSchema& schema);

/// Reads `source.NAME` or `target.NAME` as a side and the name of one of its attributes.
std::optional<std::pair<int, std::string>> vertex_key_in(const std::string& order_by);

}  // namespace csrforge
