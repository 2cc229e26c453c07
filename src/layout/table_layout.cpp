// Choosing the columns of a table, such as a Parquet file, by the rules for text.
#include <fmt/format.h>

#include "csrforge/convert.hpp"
#include "csrforge/detail/front_ends.hpp"
#include "graph/attributes.hpp"
#include "ids/name_table.hpp"
#include "layout/attribute_choice.hpp"
#include "layout/rules.hpp"

namespace csrforge::detail {

TableLayout find_table_layout(const std::vector<std::string>& names,
                              const std::vector<std::vector<std::string>>& rows,
                              const ConvertOptions& options) {
  text::Layout layout;
  layout.is_table = true;
  layout.separator = ',';
  layout.names = names;
  layout.heading.header = text::Header{{}, names};
  for (const text::Fields& row : std::span(rows).first(std::min(rows.size(), text::kSampleRows))) {
    text::Fields fields = row;
    fields.resize(names.size());
    const text::Width width = text::width_of(fields);
    layout.sample.rows.push_back({{}, std::move(fields), width});
  }
  layout.sample.is_whole = rows.size() < text::kSampleRows;
  layout.profile = text::profile_columns(layout.body());
  const text::Columns& columns = layout.columns = text::choose_columns(layout, options.read);
  if (const int last = columns.last(); last >= std::ssize(names)) {
    throw DataError(fmt::format("it has no column {}; name the source and target among {}",
                                last + 1, text::show_names(names)));
  }

  TableLayout result{columns.source, columns.target};
  if (columns.weight >= 0) result.weight = columns.weight;
  const text::Request request{options.read, options.build};
  for (const text::Doubt& doubt : text::judge({layout, request})) {
    if (!doubt.row_counts.empty()) continue;
    if (doubt.refuses) throw DataError(doubt.message);
    result.warnings.push_back(doubt.message);
  }
  const std::optional<ElementType> weight_type =
      result.weight ? options.read.weight_type.value_or(ElementType::float64)
                    : std::optional<ElementType>();
  const text::AttributeChoice choice = text::choose_attributes(layout, request, weight_type);
  if (!choice.problem.empty()) throw DataError(choice.problem);
  for (const auto& [column, type, name, is_type_given] : choice.rules) {
    result.attributes.push_back(
        {column, name.name, name.role == Role::attribute, type, is_type_given});
  }
  return result;
}

std::pair<Array, std::optional<std::int64_t>> parse_texts(const Labels& texts, AttributeType type) {
  require_valid_names(texts);
  const Array values(Executor(), texts.size(), element_type_for(type));
  for (std::int64_t at = 0; at < texts.size(); ++at) {
    const std::string_view field = name_at(texts, at);
    std::uint64_t bits = 0;
    if (!text::parse_attribute({field.begin(), field.end()}, type, field.begin(), bits))
      return {values, at};
    ValueArray(values).set(at, {bits});
  }
  return {values, std::nullopt};
}

}  // namespace csrforge::detail
