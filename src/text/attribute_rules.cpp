// What the parsers make of the rules for attributes.
#include "text/attribute_rules.hpp"

#include <algorithm>

#include "graph/attributes.hpp"
#include "text/dialect.hpp"

namespace csrforge::text {

Schema with_attributes(Schema schema, const AttributeRules& rules) {
  for (const AttributeRule& rule : rules)
    schema.push_back(raw_column(rule.key, rule.type, rule.zone));
  return schema;
}

std::vector<AttributeSlot> slots_for(const AttributeRules& rules, const ColumnList& columns) {
  std::vector<AttributeSlot> slots;
  for (const AttributeRule& rule : rules)
    slots.push_back({rule.column, rule.form(), column_values(columns, rule.key)});
  std::ranges::sort(slots, {}, &AttributeSlot::column);
  return slots;
}

int shortest_row_bytes(const AttributeRules& rules) {
  int bytes = kShortestEdgeBytes;
  for (const AttributeRule& rule : rules) bytes = std::max(bytes, rule.column);
  return bytes;
}

}  // namespace csrforge::text
