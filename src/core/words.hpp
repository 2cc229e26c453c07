// String helpers for the top of a file, where speed does not matter.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/whole_number.hpp"

namespace csrforge {

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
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
