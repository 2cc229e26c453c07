// The values that travel with edges. Every step moves all the columns alike, so a new kind of value
// needs a name here and nothing more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/graph.hpp"

namespace csrforge {

// A column has the name that its array has in a .csr file.
inline constexpr const char* kWeights = "weights";
inline constexpr const char* kEdgeIds = "edge_ids";
// These two prefixes stand before a name of the user's. A tested column is never stored.
inline constexpr std::string_view kAttributePrefix = "attribute.";
inline constexpr std::string_view kTestedPrefix = "tested.";

/// Returns the column of an attribute, or for the name `weight` that of the weights.
std::string column_for(std::string_view name);
/// Returns what users call a column.
std::string name_of_column(std::string_view column);

/// One value of 4, 8 or 16 bytes for each edge.
struct TableColumn {
  std::string name;
  Array values;
};

using ColumnList = std::vector<TableColumn>;

/// What the reverse of a mirrored edge gets for the edge's value.
enum class Reversal : std::uint8_t { copied, negated, conjugated };

/// What a column's integers stand for. Until they are numbered, categories are int64 ids in a
/// NameTable.
enum class Meaning : std::uint8_t { number, time, category };

struct ColumnType {
  std::string name;
  ElementType type = ElementType::float64;
  Reversal reversal = Reversal::copied;
  Meaning meaning = Meaning::number;

  friend bool operator==(const ColumnType&, const ColumnType&) = default;
};

/// The weights come first, then the attributes and the tested columns by name, then the edge ids.
using Schema = std::vector<ColumnType>;

/// Returns nothing if the schema has no such column.
const ColumnType* type_named(const Schema& schema, std::string_view name);

/// Returns a schema of just the weights, or an empty one if they have no type.
Schema weights_schema(std::optional<ElementType> type);
Schema schema_of(const ColumnList& columns);

std::optional<Array> column_named(const ColumnList& columns, std::string_view name);

/// Returns uninitialised columns on the executor's device.
ColumnList allocate_columns(const Executor& executor, const Schema& schema, std::int64_t size);

/// Returns the columns with each one's values replaced by `change(values)`.
template <class Change>
ColumnList map_columns(ColumnList columns, Change change) {
  for (TableColumn& column : columns) column.values = change(column.values);
  return columns;
}

/// Returns a stretch of the values, which keeps them all alive.
Array shared_slice(const Array& values, std::int64_t begin, std::int64_t size);

/// Returns `values[places[i] + added]` for each place. Does not wait for the stream.
Array gather(const Executor& executor, const Array& values, ArrayView places,
             std::int64_t added = 0);
Labels gather(const Executor& executor, const Labels& labels, ArrayView places);

/// The labels are names in host memory.
std::string_view name_at(const Labels& labels, std::int64_t place);

/// Returns the `count` values whose flags were set. `places` are the exclusive sums of the flags,
/// and their total. Does not wait for the stream.
Array keep_flagged(const Executor& executor, const Array& values, const Array& places,
                   std::int64_t count);

}  // namespace csrforge
