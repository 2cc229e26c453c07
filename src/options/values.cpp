// The spellings of options' values.
#include "options/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"

namespace csrforge {

void OptionValue::refuse(std::string_view takes, std::string_view hint) const {
  std::string field(option.name);
  std::ranges::replace(field, '-', '_');
  throw UsageError(fmt::format("`.{}` takes {}, not {}{}", field, takes, excerpt(text), hint));
}

int OptionValue::choice() const {
  const std::vector<std::string_view>& names = option.choices;
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    refuse(fmt::to_string(fmt::join(names, " or ")),
           suggestion(text, {names.begin(), names.end()}));
  return static_cast<int>(found - names.begin());
}

bool OptionValue::truth() const {
  if (text != "true" && text != "false") refuse("false or true");
  return text == "true";
}

std::int64_t OptionValue::integer(std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> value = whole_number(text);
  if (!value || *value < least || *value > most)
    refuse(fmt::format("a whole number from {} to {}", least, most));
  return *value;
}

Column OptionValue::column() const {
  if (!whole_number(text)) return std::string(text);
  return static_cast<int>(integer(1, std::numeric_limits<int>::max()));
}

AttributeColumn OptionValue::attribute() const {
  AttributeColumn result;
  std::string_view rest = text;
  if (const std::size_t colon = rest.rfind(':'); colon != std::string_view::npos) {
    const std::vector<std::string_view>& types = attribute_type_names();
    const auto found = std::ranges::find(types, rest.substr(colon + 1));
    // Any other ending may be part of a column's name, as in `timestamp:float`.
    if (found != types.end()) {
      result.type = static_cast<AttributeType>(found - types.begin());
      rest = rest.substr(0, colon);
    } else if (const std::string_view column = rest.substr(0, colon);
               whole_number(column.substr(column.find('=') + 1))) {
      refuse(fmt::format("[NAME=]COLUMN[:TYPE] with one of {} as TYPE", fmt::join(types, ", ")));
    }
  }
  if (const std::size_t sign = rest.find('='); sign != std::string_view::npos) {
    result.name = rest.substr(0, sign);
    rest = sign > 0 ? rest.substr(sign + 1) : "";
  }
  if (rest.empty()) refuse("[NAME=]COLUMN[:TYPE]");
  result.column = OptionValue{option, rest}.column();
  return result;
}

char OptionValue::delimiter() const {
  // A message spells a tab in the second way.
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1) refuse("one ASCII character or 'tab'");
  return text.front();
}

std::size_t OptionValue::bytes() const {
  const auto parts = Pattern(R"(^(\d{1,20}\.?\d{0,20}) ?(?:([KMGT])i?)?B?$)", true).search(text);
  if (parts.empty()) refuse("a size such as 512M or 8G");
  double amount = 0;
  std::from_chars(parts[1].begin(), parts[1].end(), amount);
  const auto power = static_cast<int>(std::string_view(" kmgt").find(lower_case(parts[2])));
  return static_cast<std::size_t>(std::min(std::ldexp(amount, 10 * power), 0x1p60));
}

Shape OptionValue::shape() const {
  const std::size_t cross = text.find('x');
  const std::int64_t sources = whole_number(text.substr(0, cross)).value_or(-1);
  const std::int64_t destinations =
      cross == std::string_view::npos ? sources : whole_number(text.substr(cross + 1)).value_or(-1);
  if (sources < 0 || destinations < 0) refuse("a count N, or NxM for sources and destinations");
  return {sources, destinations};
}

WeightRange OptionValue::weight_range() const {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const auto end_in = [&](std::string_view digits) {
    const std::optional<std::int64_t> value = whole_number(digits);
    if (!value || !std::in_range<std::int32_t>(*value))
      refuse("LOW:HIGH, two whole numbers that fit int32");
    return static_cast<std::int32_t>(*value);
  };
  return {end_in(text.substr(0, colon)), end_in(text.substr(std::min(colon + 1, text.size())))};
}

}  // namespace csrforge
