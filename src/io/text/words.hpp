// String helpers for the top of a file, where speed does not matter.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace csrforge::text {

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

}  // namespace csrforge::text
