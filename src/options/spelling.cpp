// Respelling the mentions of options for the command and for Python.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "options/options.hpp"

namespace csrforge {
namespace {

std::string spell_value(std::string value, FrontEnd front_end) {
  const bool is_python = front_end == FrontEnd::python;
  if (value == "true" || value == "false") return value == "true" ? "True" : "False";
  if (value.starts_with('"')) {
    const std::string text = value.substr(1, value.size() - 2);
    if (is_python) return value;
    return Pattern(R"(^[\w./+,=@-]+$)").is_in(text) ? text : fmt::format("'{}'", text);
  }
  if (const auto shape = Pattern(R"(^Shape\{(\d+), (\d+)\}$)").search(value); !shape.empty())
    return is_python ? fmt::format("({}, {})", shape[1], shape[2])
                     : fmt::format("{}x{}", shape[1], shape[2]);
  const std::size_t scope = value.find("::");
  if (scope == std::string::npos) return value;
  value = value.substr(scope + 2, value.find('(') - scope - 2);
  if (value.starts_with("bits")) return value.substr(4);
  if (value == "automatic") value = "auto";
  return is_python ? '"' + value + '"' : value;
}

std::string spell(std::string field, const std::string& value, FrontEnd front_end) {
  if (field == "drop_weights") return spell("weight", "Column::none", front_end);
  if (field.empty()) return spell_value(value, front_end);
  if (front_end == FrontEnd::python)
    return value.empty() ? field : field + "=" + spell_value(value, front_end);
  if (field.ends_with("attributes")) field.pop_back();
  std::ranges::replace(field, '_', '-');
  if (value == "false") return "--no-" + field;
  if (value.empty() || value == "true") return "--" + field;
  return fmt::format("--{} {}", field, spell_value(value, front_end));
}

}  // namespace

std::string spell_options(std::string_view message, FrontEnd front_end) {
  return replace_mentions(
      message, [&](std::string_view, const std::string& field, const std::string& value) {
        return spell(field, value, front_end);
      });
}

}  // namespace csrforge
