// A comment is taken word by word, in lower case.
#include "layout/comments.hpp"

#include <algorithm>

#include "core/words.hpp"

namespace csrforge::text {
namespace {

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Takes `1,234` for a count too.
std::optional<std::int64_t> count_in(std::string_view word) {
  std::string digits(trimmed(word, ",."));
  if (digits.size() > 4 && digits[digits.size() - 4] == ',') std::erase(digits, ',');
  return to_count(digits);
}

}  // namespace

Counts counts_in_comment(std::string_view comment) {
  const std::string text = lower_case(comment);
  const std::vector<std::string_view> words = split_words(text, " \t:=#%()_;");
  std::array<Counts, 2> found;
  bool is_labelled = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = trimmed(words[at], ",.");
    const bool are_vertices = is_any_of(word, {"nodes", "vertices"});
    if (!are_vertices && !is_any_of(word, {"edges", "links", "arcs"})) continue;
    // `source nodes: 5` counts only some of them.
    const bool is_whole =
        at == 0 || count_in(words[at - 1]) || words[at - 1].ends_with(',') ||
        is_any_of(words[at - 1], {"of", "num", "n", "total", "graph", "and", "with"});
    const auto set = [&](Counts& counts, std::string_view number) {
      std::optional<std::int64_t>& count = are_vertices ? counts.vertices : counts.edges;
      if (!count) count = count_in(number);
    };
    if (at + 1 < words.size() && is_whole) set(found[0], words[at + 1]);
    if (at > 0) set(found[1], words[at - 1]);
    is_labelled |= trimmed({word.end(), text.data() + text.size()}).find_first_of(":=") == 0;
  }
  // In prose, a single count may be of anything.
  if (is_labelled) return found[0];
  const auto* const both = std::ranges::find_if(
      found, [](const Counts& counts) { return counts.vertices && counts.edges; });
  return both != found.end() ? *both : Counts{};
}

std::optional<bool> direction_in_comment(std::string_view comment) {
  const std::string text = lower_case(comment);
  const std::vector<std::string_view> words = split_words(text, " \t:=#%()[],.;_-\"'?");
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] != "undirected" && words[at] != "directed") continue;
    const bool is_denied =
        (at > 0 && is_any_of(words[at - 1], {"not", "non", "un"})) ||
        (at > 1 && words[at - 2] == "not" && is_any_of(words[at - 1], {"a", "an"})) ||
        (at + 1 < words.size() && is_any_of(words[at + 1], {"false", "no", "0"}) &&
         text.find_first_of(":=?", words[at].end() - text.data()) <
             static_cast<std::size_t>(words[at + 1].begin() - text.data()));
    return (words[at] == "undirected") != is_denied;
  }
  return std::nullopt;
}

}  // namespace csrforge::text
