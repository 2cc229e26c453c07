// The further columns of an input that are read: those that become attributes, and those that
// `where` only tests.
#pragma once

#include <vector>

#include "table/columns.hpp"
#include "text/attribute_fields.hpp"

namespace csrforge::text {

struct AttributeRule {
  /// Columns count from 0 here.
  int column = 0;
  AttributeType type = AttributeType::int64;
  ColumnKey key;
  bool is_type_given = false;
  std::string zone{};
  bool is_guarded = false;

  [[nodiscard]] AttributeForm form() const {
    const Zones zones = zone == "UTC" ? Zones::any : Zones::required;
    return {type, !is_type_given && type != AttributeType::float32,
            zone.empty() ? Zones::none : zones, is_guarded};
  }
  [[nodiscard]] bool takes(Field field) const {
    std::uint64_t bits = 0;
    unsigned marks = 0;
    return parse_attribute(field, form(), field.begin, bits, marks);
  }
};

/// The rules stand in the order of their keys.
using AttributeRules = std::vector<AttributeRule>;

/// Returns the schema with a column for each rule behind it.
Schema with_attributes(Schema schema, const AttributeRules& rules);

/// Returns a slot for each rule, which leads to the column of its key.
std::vector<AttributeSlot> slots_for(const AttributeRules& rules, const ColumnList& columns);

/// Returns the fewest bytes that a row with all these columns takes.
int shortest_row_bytes(const AttributeRules& rules);

}  // namespace csrforge::text
