// A type that is not given is the narrowest of int64, float64, time and category that the first
// rows suit. Once an input has decided, later ones follow it.
#include "layout/attribute_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "builder/conditions.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"
#include "layout/column_names.hpp"

namespace csrforge::text {
namespace {

/// Only the shape counts, so that a day that does not exist is an error and not a category.
bool opens_with_iso_date(std::string_view field) {
  constexpr std::string_view kShape = "0000-00-00";
  return std::ranges::equal(field.substr(0, kShape.size()), kShape, [](char letter, char shape) {
    return shape == '0' ? is_digit(letter) : letter == shape;
  });
}

/// An integer too large for int64 stays one, since float64 would round it without a word.
AttributeType type_of_value(std::string_view field) {
  if (opens_with_iso_date(field)) return AttributeType::time;
  if (is_padded({field.begin(), field.end()})) return AttributeType::category;
  if (Decimal(field.begin(), field.end()).well_formed)
    return field.find_first_of(".eE") == std::string::npos ? AttributeType::int64
                                                           : AttributeType::float64;
  std::uint64_t bits = 0;
  return parse_real<double>(field.begin(), field.end(), bits) ? AttributeType::float64
                                                              : AttributeType::category;
}

class Chooser {
 public:
  Chooser(const Reading& reading, const Values& values, const Request& request,
          std::optional<ElementType> weight_type)
      : reading_(reading), values_(values), request_(request), weight_type_(weight_type) {}

  AttributeRules choose() {
    std::vector<std::string> names;
    for (const auto& [column, name, type] : values_.attributes) {
      add(std::get<int>(column) - 1, {Role::attribute, name}, type);
      names.push_back(name);
    }
    if (const auto fault = fault_in_names(names))
      refuse(*fault + "; give `.attributes` a name, as in NAME=COLUMN");
    for (const std::string& text : request_.build.where) add_tested(text);
    for (const std::string& text : request_.build.where) require_numbers(text);
    std::ranges::sort(rules_, {}, &AttributeRule::key);
    return std::move(rules_);
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw Refusal(message, reading_.header ? reading_.header->line : 0);
  }

  void add_tested(const std::string& text) {
    const auto [name, comparison, value, is_quoted] = parse_condition(text);
    const ColumnKey tested{Role::tested, name};
    if ((name == "weight" && weight_type_) || has_rule(column_for(name)) || has_rule(tested))
      return;
    const std::vector<int> called = columns_called(reading_.names, name);
    const bool is_end = called.empty() || called[0] == (name == "source" ? reading_.ends.source
                                                                         : reading_.ends.target);
    if ((name == "source" || name == "target") && is_end) return;
    if (!is_quoted && !called.empty() && value != name &&
        std::ranges::count(reading_.names, value) > 0 &&
        type_of_value(value) == AttributeType::category)
      refuse(fmt::format("`.where` {} {}", excerpt(text), kComparesColumns));
    const std::int64_t number = called.size() == 1
                                    ? called[0] + 1
                                    : reading_.matching(text_as<int>(name).value_or(0) - 1) + 1;
    const auto columns = std::max<std::int64_t>(std::ssize(reading_.names), widest_row());
    if (number < 1 || number > (columns > 0 ? columns : std::int64_t{kMostFields})) {
      if (columns > 0) refuse(explain_unknown(text, columns));
      // An input with no rows and no header has any column that is asked of it.
      return add(0, tested, type_of_value(value));
    }
    const int column = static_cast<int>(number - 1);
    std::optional<AttributeType> type;
    if (reading_.body().empty()) type = type_of_value(value);
    if (column == values_.weight && weight_type_ && is_real(*weight_type_))
      type = static_cast<AttributeType>(*weight_type_);
    for (const AttributeRule& rule : rules_) {
      if (rule.column == column) type = rule.type;
    }
    add(column, tested, type);
  }

  [[nodiscard]] std::string explain_unknown(const std::string& text, std::int64_t columns) const {
    std::vector<std::string> names = reading_.names;
    if (weight_type_) names.emplace_back("weight");
    for (const AttributeRule& rule : rules_) {
      if (const std::string& name = rule.key.name; std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
    return fmt::format("`.where` {} names no single column{}; use {}{}a number from 1 to {}",
                       excerpt(text), suggestion(parse_condition(text).column, names),
                       excerpts(names), names.empty() ? "" : " or ", columns);
  }

  [[nodiscard]] bool has_rule(const ColumnKey& name) const {
    return std::ranges::count(rules_, name, &AttributeRule::key) > 0;
  }

  [[nodiscard]] int widest_row() const {
    int fields = 0;
    for (const SampleRow& row : reading_.body()) fields = std::max(fields, row.width.fields);
    return fields;
  }

  void add(int column, const ColumnKey& name, std::optional<AttributeType> given) {
    AttributeRule rule{column, given.value_or(AttributeType::int64), name, given.has_value()};
    const ColumnType* const earlier = find_key(request_.columns, name);
    rule.is_guarded = request_.is_guarded;
    rule.zone =
        earlier != nullptr && earlier->meaning == Meaning::time ? earlier->zone : tell_zone(column);
    if (!given) rule.type = earlier != nullptr ? earlier->attribute_type() : tell_type(rule);
    rules_.push_back(rule);
  }

  /// Returns a cell as the parser takes it for a time.
  [[nodiscard]] Field time_in(const SampleRow& row, int column) const {
    const std::string_view cell = trimmed(row[column]);
    const bool joins = !reading_.sample->is_table && reading_.sample->separator == kBlanks &&
                       cell.begin() >= row.text.begin() && cell.end() <= row.text.end();
    return joins ? with_time_of_day({cell.begin(), cell.end()}, row.text.end())
                 : Field{cell.begin(), cell.end()};
  }

  /// Times that all have one offset are in that zone, and any other mix is in UTC.
  [[nodiscard]] std::string tell_zone(int column) const {
    std::optional<std::string> zone;
    for (const SampleRow& row : reading_.body()) {
      const Field cell = time_in(row, column);
      TimeReader reader(cell.begin, cell.end);
      if (std::int64_t time = 0; !reader.read(time)) continue;
      const std::string own = reader.has_zone() ? zone_with_offset(reader.offset()) : "";
      if (zone.value_or(own) != own) return "UTC";
      zone = own;
    }
    return zone.value_or("");
  }

  [[nodiscard]] AttributeType tell_type(AttributeRule rule) const {
    std::optional<AttributeType> type;
    bool has_text = false;
    const bool is_asked_for = !request_.read.attributes.empty() || rule.key.role == Role::tested;
    for (const SampleRow& row : reading_.body()) {
      const std::string_view field = trimmed(row[rule.column]);
      if (is_missing({field.begin(), field.end()})) continue;
      const AttributeType own = type_of_value(field);
      if (own == AttributeType::time && !type && !request_.read.attributes.empty()) return own;
      has_text |= own == AttributeType::category ||
                  (type && (own == AttributeType::time) != (type == AttributeType::time));
      if (!type || own == AttributeType::float64) type = own;
    }
    rule.type = type.value_or(type_without_values(rule));
    // A column that nobody asked for is kept as text, rather than refused for a misfit.
    const auto fits = [&](const SampleRow& row) { return rule.takes(time_in(row, rule.column)); };
    return has_text || (!is_asked_for && !std::ranges::all_of(reading_.body(), fits))
               ? AttributeType::category
               : rule.type;
  }

  /// As text, `4.0` is not `4`, so a test would pass over some of the numbers that it is meant for.
  void require_numbers(const std::string& text) const {
    const Condition condition = parse_condition(text);
    const std::optional<double> wanted = text_as<double>(condition.value);
    for (const AttributeRule& rule : rules_) {
      if (!wanted || condition.is_quoted || rule.key.name != condition.column ||
          rule.type != AttributeType::category || rule.is_type_given)
        continue;
      for (const SampleRow& row : reading_.body()) {
        if (const std::string_view cell = trimmed(row[rule.column]);
            cell != condition.value && text_as<double>(cell) == wanted &&
            !is_padded({cell.begin(), cell.end()}) &&
            !is_padded({&condition.value.front(), &condition.value.back() + 1}))
          refuse(
              fmt::format("`.where` {} tests a column that mixes numbers and text, so {} would not "
                          "count; correct the column, or put the value in quotes",
                          excerpt(text), excerpt(cell)));
      }
    }
  }

  /// With no rows to go by, the type is one that the tests of `where` can be run on.
  [[nodiscard]] AttributeType type_without_values(const AttributeRule& rule) const {
    for (const std::string& text : request_.build.where) {
      const Condition condition = parse_condition(text);
      if (condition.column == rule.key.name) return type_of_value(condition.value);
    }
    return AttributeType::int64;
  }

  const Reading& reading_;
  const Values& values_;
  const Request& request_;
  std::optional<ElementType> weight_type_;
  AttributeRules rules_;
};

}  // namespace

AttributeRules choose_attributes(const Reading& reading, const Values& values,
                                 const Request& request, std::optional<ElementType> weight_type) {
  return Chooser(reading, values, request, weight_type).choose();
}

void describe_attributes(Preamble& preamble, const Reading& reading, const Values& values,
                         const Request& request) {
  preamble.attributes =
      choose_attributes(reading, values, request, preamble.dialect.stored_weight_type());
  if (preamble.dialect.takes_incomplete)
    preamble.attributes.push_back({-1, AttributeType::int32, kPresence});
  preamble.declared.columns = with_attributes(preamble.declared.columns, preamble.attributes);
}

}  // namespace csrforge::text
