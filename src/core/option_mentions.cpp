// A message mentions an option as a C++ program sets it, between backquotes: `.skip_rows`,
// `.ids = Ids::compact`, or a further value such as `Ids::names`. The command and the Python
// package respell these mentions, so the library keeps no state about who called it.
#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "core/messages.hpp"
#include "csrforge/detail/front_ends.hpp"

namespace csrforge {
namespace {

using detail::FrontEnd;

/// Replaces each mention by what `replace(whole, field, value)` returns.
template <class Replace>
std::string replace_mentions(std::string text, Replace replace) {
  if (text.find('`') == std::string::npos) return text;
  static const std::regex mention(
      R"(`(?:\.(\w{1,40})(?: = ([^`]{1,300}))?|(\w{1,40}::\w{1,40}))`)");
  std::string result;
  auto rest = text.cbegin();
  for (std::smatch found; std::regex_search(rest, text.cend(), found, mention);
       rest = found[0].second) {
    result +=
        found.prefix().str() + replace(found.str(), found.str(1), found.str(2) + found.str(3));
  }
  return result.append(rest, text.cend());
}

std::string spell_value(std::string value, FrontEnd front_end) {
  const bool is_python = front_end == FrontEnd::python;
  if (value == "true" || value == "false") return value == "true" ? "True" : "False";
  if (value.starts_with('"')) {
    const std::string text = value.substr(1, value.size() - 2);
    if (is_python) return value;
    return std::regex_match(text, std::regex(R"([\w./+,=@-]+)")) ? text : fmt::format("'{}'", text);
  }
  if (const std::regex shape(R"(Shape\{(\d+), (\d+)\})"); std::regex_match(value, shape))
    return std::regex_replace(value, shape, is_python ? "($1, $2)" : "$1x$2");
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
  if (field == "attributes") field = "attribute";
  std::ranges::replace(field, '_', '-');
  if (value == "false") return "--no-" + field;
  if (value.empty() || value == "true") return "--" + field;
  return fmt::format("--{} {}", field, spell_value(value, front_end));
}

}  // namespace

std::string detail::spell_options(std::string_view message, FrontEnd front_end) {
  return replace_mentions(std::string(message),
                          [&](const std::string&, const std::string& field,
                              const std::string& value) { return spell(field, value, front_end); });
}

std::string mention_with_text(std::string_view field, std::string_view text) {
  constexpr std::size_t kLongest = 250;
  const bool is_plain = text.size() <= kLongest && printable(text) == text &&
                        text.find_first_of("`'\"\\") == std::string_view::npos;
  return is_plain ? fmt::format("`.{} = \"{}\"`", field, text)
                  : fmt::format("`.{}` {}", field, excerpt(text));
}

std::string escape_mentions(const std::string& text) {
  return replace_mentions(text, [](const std::string& whole, const auto&, const auto&) {
    return fmt::format("\\x60{}\\x60", whole.substr(1, whole.size() - 2));
  });
}

}  // namespace csrforge
