// Finding the word that a mistyped one was meant to be.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/messages.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kLongestWord = 64;

/// Letter case and the signs between words are what people misremember most.
std::string simplified(std::string_view word) {
  std::string simple;
  for (const unsigned char letter : word) {
    if (letter != '-' && letter != '_' && letter != ' ')
      simple += static_cast<char>(std::tolower(letter));
  }
  return simple;
}

/// Counts the insertions, deletions, changes and swaps of neighbours that turn one into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector costs(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& cost = costs[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cost = std::min({costs[i - 1][j] + 1, costs[i][j - 1] + 1,
                       costs[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = std::min(cost, costs[i - 2][j - 2] + 1);
    }
  }
  return costs.back().back();
}

}  // namespace

std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& known) {
  if (word.size() > kLongestWord) return std::nullopt;
  const std::string typed = simplified(word);
  std::optional<std::string> nearest;
  std::size_t least = 1 + ((typed.size() + 1) / 3);
  for (const std::string& candidate : known) {
    if (candidate.size() > kLongestWord) continue;
    const std::string simple = simplified(candidate);
    // A word that was cut short is as near as one with a single slip.
    const bool is_part =
        typed.size() >= 3 && simple != typed && simple.find(typed) != std::string::npos;
    if (const std::size_t distance = is_part ? 1 : edit_distance(typed, simple); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::optional<std::string> nearest = nearest_word(word, known);
  return nearest && nearest != word ? fmt::format(" (did you mean {}?)", excerpt(*nearest)) : "";
}

}  // namespace csrforge
