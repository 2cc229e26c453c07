// Making, finding and gathering columns.
#include "table/columns.hpp"

#include <algorithm>

#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

std::string column_for(std::string_view name) {
  return name == "weight" ? kWeights : std::string(kAttributePrefix).append(name);
}

std::string name_of_column(std::string_view column) {
  return std::string(column == kWeights ? "weight" : column.substr(column.find('.') + 1));
}

const ColumnType* type_named(const Schema& schema, std::string_view name) {
  const auto found = std::ranges::find(schema, name, &ColumnType::name);
  return found != schema.end() ? &*found : nullptr;
}

Schema weights_schema(std::optional<ElementType> type) {
  return type ? Schema{{kWeights, *type}} : Schema{};
}

Schema schema_of(const ColumnList& columns) {
  Schema schema;
  for (const auto& [name, values] : columns) schema.push_back({name, values.type()});
  return schema;
}

std::optional<Array> column_named(const ColumnList& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &TableColumn::name);
  return found != columns.end() ? std::optional(found->values) : std::nullopt;
}

ColumnList allocate_columns(const Executor& executor, const Schema& schema, std::int64_t size) {
  ColumnList columns;
  for (const ColumnType& column : schema)
    columns.push_back({column.name, {executor, size, column.type}});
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
