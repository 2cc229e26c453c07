// A type that is not given is the narrowest of int64, float64, time and category that the first
// rows suit. Once an input has decided, later ones follow it.
#include "layout/attribute_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builder/conditions.hpp"
#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"
#include "text/explain.hpp"

namespace csrforge::text {
namespace {

/// Only the shape counts, so that a day that does not exist is an error and not a category.
bool opens_with_iso_date(std::string_view field) {
  constexpr std::string_view kShape = "0000-00-00";
  return std::ranges::equal(field.substr(0, kShape.size()), kShape, [](char letter, char shape) {
    return shape == '0' ? is_digit(letter) : letter == shape;
  });
}

/// Finds dates such as `1 Mar 2023` and `March 1, 2023`.
bool has_written_date(std::string_view field) {
  constexpr std::size_t kLongest = 64;
  static const Pattern date(
      R"(\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](\d\d?,? )?\d\d)", true);
  return field.size() <= kLongest && date.is_in(field);
}

/// An integer too large for int64 stays one, since float64 would round it without a word.
AttributeType type_of_value(std::string_view field) {
  if (opens_with_iso_date(field)) return AttributeType::time;
  if (Decimal(field.begin(), field.end()).well_formed)
    return field.find_first_of(".eE") == std::string::npos ? AttributeType::int64
                                                           : AttributeType::float64;
  std::uint64_t bits = 0;
  return parse_real<double>(field.begin(), field.end(), bits) ? AttributeType::float64
                                                              : AttributeType::category;
}

class Chooser {
 public:
  Chooser(const Layout& layout, const Request& request, std::optional<ElementType> weight_type)
      : layout_(layout),
        request_(request),
        weight_type_(weight_type),
        header_(layout.heading.header ? layout.names : Fields{}) {}

  AttributeChoice choose() {
    std::vector<std::string> names;
    names.reserve(request_.read.attributes.size());
    for (const AttributeColumn& attribute : request_.read.attributes)
      names.push_back(add_attribute(attribute));
    if (const auto fault = fault_in_names(names); fault && choice_.problem.empty())
      choice_.problem = *fault + "; give `.attributes` a name, as in NAME=COLUMN";
    for (const std::string& text : request_.build.where) add_tested(text);
    std::ranges::sort(choice_.rules, {}, &AttributeRule::key);
    return std::move(choice_);
  }

 private:
  /// Returns the attribute's name.
  std::string add_attribute(const AttributeColumn& attribute) {
    const int column = find_column(attribute.column, header_, choice_.problem).value_or(0);
    std::string name(attribute.name.empty() ? field_at(header_, column) : attribute.name);
    if (name.empty()) name = fmt::format("column_{}", column + 1);
    add(column, {Role::attribute, name}, attribute.type);
    return name;
  }

  void add_tested(const std::string& text) {
    const auto [name, comparison, value] = parse_condition(text);
    const ColumnKey tested{Role::tested, name};
    if ((name == "weight" && weight_type_) || has_rule(column_for(name)) || has_rule(tested))
      return;
    const std::vector<int> called = columns_called(header_, name);
    const std::int64_t number = called.size() == 1 ? called[0] + 1 : whole_number(name).value_or(0);
    const auto columns = std::max<std::int64_t>(std::ssize(header_), widest_row());
    if (number < 1 || number > (columns > 0 ? columns : std::int64_t{kMostFields})) {
      if (columns > 0) choice_.problem = explain_unknown(text, columns);
      // An input with no rows and no header has any column that is asked of it.
      return add(0, tested, type_of_value(value));
    }
    const int column = static_cast<int>(number - 1);
    std::optional<AttributeType> type;
    if (layout_.body().empty()) type = type_of_value(value);
    if (column == layout_.columns.weight && weight_type_ && is_real(*weight_type_))
      type = static_cast<AttributeType>(*weight_type_);
    for (const AttributeRule& rule : choice_.rules) {
      if (rule.column == column) type = rule.type;
    }
    add(column, tested, type);
  }

  [[nodiscard]] std::string explain_unknown(const std::string& text, std::int64_t columns) const {
    std::vector<std::string> names = header_;
    if (weight_type_) names.emplace_back("weight");
    for (const AttributeRule& rule : choice_.rules) {
      if (const std::string& name = rule.key.name; std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
    return fmt::format("`.where` {} names no single column{}; use {}{}a number from 1 to {}",
                       excerpt(text), suggestion(parse_condition(text).column, names),
                       excerpts(names), names.empty() ? "" : " or ", columns);
  }

  [[nodiscard]] bool has_rule(const ColumnKey& name) const {
    return std::ranges::count(choice_.rules, name, &AttributeRule::key) > 0;
  }

  [[nodiscard]] int widest_row() const {
    int fields = 0;
    for (const SampleRow& row : layout_.body()) fields = std::max(fields, row.width.fields);
    return fields;
  }

  void add(int column, const ColumnKey& name, std::optional<AttributeType> given) {
    AttributeRule rule{column, given.value_or(AttributeType::int64), name, given.has_value()};
    if (const ColumnType* const earlier = find_key(request_.columns, name); !given)
      rule.type = earlier != nullptr ? earlier->attribute_type() : tell_type(rule);
    choice_.rules.push_back(rule);
  }

  AttributeType tell_type(const AttributeRule& rule) {
    std::optional<AttributeType> type;
    std::string_view text;
    int numbers = 0;
    int values = 0;
    for (const SampleRow& row : layout_.body()) {
      const std::string_view field = field_at(row.fields, rule.column);
      if (field.empty()) continue;
      const AttributeType own = type_of_value(field);
      if (own == AttributeType::time && !type) return own;
      const bool is_number = own == AttributeType::int64 || own == AttributeType::float64;
      if (!is_number && text.empty()) text = field;
      if (!type || own == AttributeType::float64) type = own;
      numbers += is_number ? 1 : 0;
      ++values;
    }
    if (text.empty()) return type.value_or(type_without_values(rule));
    if (2 * numbers >= values || type_of_field(text) != FieldType::text || has_written_date(text)) {
      choice_.warnings.push_back(fmt::format(
          "column {} was taken as a category, since {} is no number and no ISO 8601 time; correct "
          "that, or pass `.attributes` {} to confirm",
          rule.column + 1, excerpt(text), spell_attribute(rule, header_, AttributeType::category)));
    }
    return AttributeType::category;
  }

  /// With no rows to go by, the type is one that the tests of `where` can be run on.
  [[nodiscard]] AttributeType type_without_values(const AttributeRule& rule) const {
    for (const std::string& text : request_.build.where) {
      const Condition condition = parse_condition(text);
      if (condition.column == rule.key.name) return type_of_value(condition.value);
    }
    return AttributeType::int64;
  }

  const Layout& layout_;
  const Request& request_;
  std::optional<ElementType> weight_type_;
  Fields header_;
  AttributeChoice choice_;
};

}  // namespace

AttributeChoice choose_attributes(const Layout& layout, const Request& request,
                                  std::optional<ElementType> weight_type) {
  return Chooser(layout, request, weight_type).choose();
}

void describe_attributes(TopLines& top, Preamble& preamble, const Layout& layout,
                         const Request& request) {
  const AttributeChoice choice =
      choose_attributes(layout, request, preamble.dialect.stored_weight_type());
  const std::int64_t line = layout.heading.header ? layout.heading.header->line : 0;
  if (!choice.problem.empty()) top.refuse(choice.problem, line);
  for (const std::string& warning : choice.warnings) top.warn(warning, line);
  preamble.attributes = choice.rules;
  preamble.declared.columns = with_attributes(preamble.declared.columns, choice.rules);
}

}  // namespace csrforge::text
