// A table is a list of typed columns. Every step moves all the columns alike, so a new kind of
// value needs a role here and nothing more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/graph.hpp"

namespace csrforge {

/// What a column is for. A table lists its columns in this order, and then by name.
enum class Role : std::uint8_t {
  weight,
  attribute,
  tested,    ///< Read for the tests of `where`, and never stored.
  presence,  ///< What a row lacks, until the filter has seen it.
  edge_id,
  scratch  ///< A step's own, which it takes away again.
};

struct ColumnKey {
  Role role = Role::attribute;
  /// What users call the column.
  std::string name{};

  friend auto operator<=>(const ColumnKey&, const ColumnKey&) = default;
  friend bool operator==(const ColumnKey&, const ColumnKey&) = default;
};

inline const ColumnKey kWeights{Role::weight, "weight"};
inline const ColumnKey kEdgeIds{Role::edge_id, "edge_ids"};
inline const ColumnKey kScratch{Role::scratch};
inline const ColumnKey kPresence{Role::presence};

// The values of kPresence.
inline constexpr int kLacksEnd = 0;
inline constexpr int kLacksWeight = 1;
inline constexpr int kIsWhole = 2;

/// Returns the key of an attribute, or for the name `weight` that of the weights.
ColumnKey column_for(const std::string& name);

/// What a column's integers stand for. Until they are numbered, categories are int64 ids in a
/// NameTable, where a missing one is the empty name. The lowest `nullable` integer is a missing
/// one.
enum class Meaning : std::uint8_t { number, time, category, nullable };

inline std::int64_t lowest_of(ElementType integer) {
  return integer == ElementType::int32 ? INT32_MIN : INT64_MIN;
}

/// One value of 4, 8 or 16 bytes for each edge or vertex.
struct TableColumn {
  ColumnKey key;
  Array values{};
  /// Set in a finished graph. Until then, the input's Schema has the meaning.
  Meaning meaning = Meaning::number;
  /// The names that a category's codes stand for.
  std::optional<Labels> categories{};
  /// As in Attribute, but empty for anything but times.
  std::string zone{};

  [[nodiscard]] AttributeType attribute_type() const;
  /// Whether the lowest integer stands for a missing value.
  [[nodiscard]] bool lacks_lowest() const {
    return meaning == Meaning::time || meaning == Meaning::nullable;
  }
};

using ColumnList = std::vector<TableColumn>;

/// What the reverse of a mirrored edge gets for the edge's value.
enum class Reversal : std::uint8_t { copied, negated, conjugated };

struct ColumnType {
  ColumnKey key;
  ElementType type = ElementType::float64;
  Reversal reversal = Reversal::copied;
  Meaning meaning = Meaning::number;
  std::string zone{};

  /// The column does not hold complex weights.
  [[nodiscard]] AttributeType attribute_type() const;
  friend bool operator==(const ColumnType&, const ColumnType&) = default;
};

using Schema = std::vector<ColumnType>;

/// Returns the column of a Schema or a ColumnList that has the key, or null.
template <class Columns>
auto* find_key(Columns& columns, const ColumnKey& key) {
  const auto found = std::ranges::find(columns, key, &Columns::value_type::key);
  return found != columns.end() ? &*found : nullptr;
}

std::optional<Array> column_values(const ColumnList& columns, const ColumnKey& key);

/// Returns a schema of just the weights, or an empty one if they have no type.
Schema weights_schema(std::optional<ElementType> type);
/// Returns the columns' keys and types, as plain numbers.
Schema schema_of(const ColumnList& columns);

/// Gives each column the meaning and the categories that its namesake has in `described`.
void describe_columns(ColumnList& columns, const ColumnList& described);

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
