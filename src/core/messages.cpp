// Users' text and figures, made fit for a message.
#include "core/messages.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "core/pattern.hpp"
#include "csrforge/error.hpp"

namespace csrforge {

std::string located(std::string_view path, std::int64_t line, std::string_view message) {
  return fmt::format("{}{}: {}", escape_mentions(printable(path)),
                     line > 0 ? fmt::format(":{}", line) : "", message);
}

DataError::DataError(std::string path, const std::string& message, std::int64_t line)
    : Error(located(path, line, message)), path_(std::move(path)), line_(line) {}

std::string printable(std::string_view text) {
  // The round trip replaces whatever is not UTF-8.
  using nlohmann::json;
  const std::string valid =
      json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  std::string result;
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const auto byte = static_cast<unsigned char>(valid[at]);
    const auto next = static_cast<unsigned char>(valid[at + 1]);
    if (byte == '\t') {
      result += "\\t";
    } else if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && next <= 0xa0) {  // C1 controls, and the unseen no-break space
      result += fmt::format("\\u{:04x}", next);
      ++at;
    } else {
      result += valid[at];
    }
  }
  return result;
}

bool is_utf8(std::string_view text) {
  using nlohmann::json;
  const auto dumped = [&](json::error_handler_t handler) {
    return json(text).dump(-1, ' ', false, handler);
  };
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
         dumped(json::error_handler_t::ignore) == dumped(json::error_handler_t::replace);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", escape_mentions(printable(text.substr(0, kLongest))),
                     text.size() > kLongest ? "..." : "");
}

std::string excerpts(const std::vector<std::string>& texts) {
  constexpr std::size_t kMost = 40;
  std::string list;
  for (std::size_t at = 0; at < std::min(texts.size(), kMost); ++at)
    list += (at > 0 ? ", " : "") + excerpt(texts[at]);
  return texts.size() > kMost ? list + ", ..." : list;
}

std::string describe_bytes(std::size_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return fmt::format("{:.2f} {}", amount, kUnits[unit]);
}

std::string system_reason() { return std::generic_category().message(errno); }

// A message mentions an option as a C++ program sets it, between backquotes: `.skip_rows`,
// `.ids = Ids::compact`, or a further value such as `Ids::names`. The command and the Python
// package respell these mentions, so the library keeps no state about who called it.

std::string replace_mentions(
    std::string_view text,
    const std::function<std::string(std::string_view, std::string, std::string)>& replace) {
  if (text.find('`') == std::string_view::npos) return std::string(text);
  static const Pattern mention(R"(`(?:\.(\w{1,40})(?: = ([^`]{1,300}))?|(\w{1,40}::\w{1,40}))`)");
  std::string result;
  for (auto found = mention.search(text); !found.empty(); found = mention.search(text)) {
    result.append(text.begin(), found[0].begin());
    result += replace(found[0], std::string(found[1]), std::string(found[2]).append(found[3]));
    text = {found[0].end(), text.end()};
  }
  return result.append(text);
}

std::string mention_with_text(std::string_view field, std::string_view text) {
  constexpr std::size_t kLongest = 250;
  const bool is_plain = text.size() <= kLongest && printable(text) == text &&
                        text.find_first_of("`'\"\\") == std::string_view::npos;
  return is_plain ? fmt::format("`.{} = \"{}\"`", field, text)
                  : fmt::format("`.{}` {}", field, excerpt(text));
}

std::string escape_mentions(const std::string& text) {
  return replace_mentions(text, [](std::string_view whole, const auto&, const auto&) {
    return fmt::format("\\x60{}\\x60", whole.substr(1, whole.size() - 2));
  });
}

}  // namespace csrforge
