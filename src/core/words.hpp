// Words and numbers in short text, such as an option or the top of a file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace csrforge {

/// All of `text` as a decimal number of that type.
template <class Number>
std::optional<Number> text_as(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

inline std::optional<std::int64_t> whole_number(std::string_view text) {
  return text_as<std::int64_t>(text);
}

inline std::string_view trimmed(std::string_view text, std::string_view blanks = " \t") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  // Without a branch, the loop is vectorized.
  for (char& letter : lower)
    letter = static_cast<char>(letter + (letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0));
  return lower;
}

/// Escapes `%`, and every byte that is not printable ASCII, as a URL does. JSON then holds any
/// text.
inline std::string escaped_bytes(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string escaped;
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '%';
    escaped += is_plain ? std::string(1, static_cast<char>(byte))
                        : std::string{'%', kDigits[byte / 16], kDigits[byte % 16]};
  }
  return escaped;
}

/// Undoes the `%XX` escapes of a URL.
inline std::string unescaped(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    unsigned char code = 0;
    const bool is_escape =
        name[at] == '%' && at + 2 < name.size() &&
        std::from_chars(&name[at + 1], &name[at + 1] + 2, code, 16).ptr == &name[at + 1] + 2;
    text += is_escape ? static_cast<char>(code) : name[at];
    at += is_escape ? 2 : 0;
  }
  return text;
}

/// The non-empty stretches between any of `separators`.
inline std::vector<std::string_view> split_words(std::string_view text,
                                                 std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    if (end > begin) words.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return words;
}

/// The whole of `text` as an integer that is not negative.
inline std::optional<std::int64_t> to_count(std::string_view text) {
  const std::optional<std::int64_t> count = whole_number(text);
  return count >= 0 ? count : std::nullopt;
}

/// All the words, if they are counts; else none.
inline std::vector<std::int64_t> to_counts(std::span<const std::string_view> words) {
  std::vector<std::int64_t> counts;
  for (const std::string_view word : words) {
    const std::optional<std::int64_t> count = to_count(word);
    if (!count) return {};
    counts.push_back(*count);
  }
  return counts;
}

}  // namespace csrforge
