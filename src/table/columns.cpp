// Making, finding and gathering columns.
#include "table/columns.hpp"

#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

ColumnKey column_for(const std::string& name) {
  return {name == kWeights.name ? Role::weight : Role::attribute, name};
}

AttributeType ColumnType::attribute_type() const {
  // The numbers stand at the same places in both enumerations.
  if (meaning == Meaning::number || meaning == Meaning::nullable)
    return static_cast<AttributeType>(type);
  return meaning == Meaning::time ? AttributeType::time : AttributeType::category;
}

AttributeType TableColumn::attribute_type() const {
  return ColumnType{.type = values.type(), .meaning = meaning}.attribute_type();
}

Schema weights_schema(std::optional<ElementType> type) {
  return type ? Schema{{kWeights, *type}} : Schema{};
}

Schema schema_of(const ColumnList& columns) {
  Schema schema;
  for (const TableColumn& column : columns) schema.push_back({column.key, column.values.type()});
  return schema;
}

std::optional<Array> column_values(const ColumnList& columns, const ColumnKey& key) {
  const TableColumn* const column = find_key(columns, key);
  return column != nullptr ? std::optional(column->values) : std::nullopt;
}

void describe_columns(ColumnList& columns, const ColumnList& described) {
  for (TableColumn& column : columns) {
    if (const TableColumn* const like = find_key(described, column.key))
      column = {column.key, column.values, like->meaning, like->categories, like->zone};
  }
}

ColumnList allocate_columns(const Executor& executor, const Schema& schema, std::int64_t size) {
  ColumnList columns;
  for (const ColumnType& column : schema)
    columns.push_back({column.key, {executor, size, column.type}});
  return columns;
}

Array shared_slice(const Array& values, std::int64_t begin, std::int64_t size) {
  return {slice(values, begin, size), std::make_shared<Array>(values)};
}

Array gather(const Executor& executor, const Array& values, ArrayView places, std::int64_t added) {
  Array gathered(executor, places.size(), values.type());
  for_each(executor, places.size(), GatherValues{values, places, gathered, added});
  return gathered;
}

Labels gather(const Executor& executor, const Labels& labels, ArrayView places) {
  if (!labels.name_offsets) return {gather(executor, labels.values, places), std::nullopt};
  const Array offsets(executor, places.size() + 1, ElementType::int64);
  for_each(executor, places.size(), MeasureSegments{*labels.name_offsets, places, offsets});
  const Array bytes(executor, scan_in_place(executor, offsets), ElementType::uint8);
  for_each(executor, places.size(),
           CopyLabels{labels.values.as<std::uint8_t>().data(), *labels.name_offsets, places,
                      bytes.as<std::uint8_t>().data(), offsets});
  return {bytes, offsets};
}

std::string_view name_at(const Labels& labels, std::int64_t place) {
  if (!labels.name_offsets) return {};
  const char* const bytes = static_cast<const char*>(labels.values.data());
  const IntegerReader starts(*labels.name_offsets);
  return {bytes + starts[place], bytes + starts[place + 1]};
}

Array keep_flagged(const Executor& executor, const Array& values, const Array& places,
                   std::int64_t count) {
  Array kept(executor, count, values.type());
  for_each(executor, values.size(), KeepFlagged{places, values, kept});
  return kept;
}

}  // namespace csrforge
