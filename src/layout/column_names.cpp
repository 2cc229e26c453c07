// The vocabulary of headers, and finding pairs of names with it.
#include "layout/column_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "core/words.hpp"

namespace csrforge::text {
namespace {

using Words = std::vector<std::string>;

/// Each side lists its alternatives between blanks.
struct Direction {
  std::string_view source;
  std::string_view target;
};

/// Names that mark an end when they are a column's whole name.
constexpr auto kStandardNames = std::to_array<Direction>({
    {"source src", "target destination dst"},
    {"from", "to"},
    {"node1", "node2"},
    {"fromnodeid", "tonodeid"},
});

/// Words that mark an end inside a longer name.
constexpr auto kDirectionWords = std::to_array<Direction>({
    {"source src", "target destination dest dst"},
    {"from", "to"},
    {"start", "end"},
    {"origin", "dest destination"},
    {"sender", "receiver recipient"},
    {"head", "tail"},
    {"subject", "object"},
    {"u", "v"},
});

/// There is one list for each Topic, in their order.
constexpr auto kTopicWords = std::to_array<std::string_view>({
    "time timestamp datetime date year yr month week day hour minute second sec ms epoch ts dt at "
    "utc valid effective",
    "type kind class category degree weight count size bytes length score db database pos position "
    "offset frame span lat latitude lon lng longitude",
    "node vertex id name entity gene protein interactor user person author character actor player "
    "team item word station stop city country airport bus page paper drug member account",
    "edge link arc interaction relation relationship row record transaction trip",
    "user uid userid customer customerid reviewer reviewerid visitorid buyer reader listener",
    "item iid itemid movie movieid product productid book bookid isbn asin song track artist game "
    "anime business video article recipe",
});

/// More pairs than this tell nothing more.
constexpr std::size_t kMostPairs = 32;

bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return word.find(' ') == std::string_view::npos;
  }
  return false;
}

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(char letter) {
  return is_upper(letter) || is_lower(letter) || static_cast<unsigned char>(letter) >= 0x80;
}

/// A name with a direction word, and its other words.
struct Mention {
  int column;
  Words rest;
  bool is_first_word;
  bool is_last_word;
};

std::vector<Mention> mentions_of(const std::vector<Words>& names, std::string_view list) {
  std::vector<Mention> mentions;
  for (int column = 0; column < std::ssize(names) && mentions.size() < kMostPairs; ++column) {
    Words rest = names[column];
    const auto found =
        std::ranges::find_if(rest, [&](const std::string& word) { return is_among(word, list); });
    if (found == rest.end()) continue;
    const bool is_first = found == rest.begin();
    const bool is_last = found + 1 == rest.end();
    rest.erase(found);
    mentions.push_back({column, std::move(rest), is_first, is_last});
  }
  return mentions;
}

/// Names that agree in their other words pair with each other. Only if there are none such do
/// others pair, as `:START_ID(Person)` does with `:END_ID(Town)`.
std::vector<NamedPair> worded_pairs(const std::vector<Words>& names, const Direction& direction) {
  std::vector<NamedPair> symmetric;
  std::vector<NamedPair> others;
  const std::vector<Mention> targets = mentions_of(names, direction.target);
  for (const Mention& source : mentions_of(names, direction.source)) {
    for (const Mention& target : targets) {
      if (source.column == target.column) continue;
      const NamedPair pair{{source.column, target.column},
                           NamedPair::Kind::worded,
                           direction.source,
                           source.rest == target.rest};
      const bool in_same_place = (source.is_first_word && target.is_first_word) ||
                                 (source.is_last_word && target.is_last_word);
      if (pair.is_symmetric) {
        symmetric.push_back(pair);
      } else if (in_same_place && direction.source.size() > 1) {
        others.push_back(pair);
      }
    }
  }
  return symmetric.empty() ? others : symmetric;
}

bool are_twins(std::string_view one, std::string_view other) {
  const std::string_view stem = stem_of_twins(one, other);
  if (stem.size() == one.size() || one.size() != other.size()) return false;
  const std::string_view suffix = one.substr(stem.size() + 1);
  const std::string marks = lower_case(std::string{one[stem.size()], other[stem.size()]});
  return is_among(marks, "01 12 ab") && suffix == other.substr(stem.size() + 1) &&
         (suffix.empty() || words_of(suffix) == Words{"id"}) &&
         std::ranges::any_of(stem, is_letter) && std::ranges::none_of(stem, is_digit);
}

}  // namespace

std::vector<int> columns_called(const Fields& names, std::string_view name) {
  std::vector<int> exact;
  std::vector<int> any_case;
  for (int column = 0; column < std::ssize(names); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (names[column].size() == name.size() && lower_case(names[column]) == lower_case(name))
      any_case.push_back(column);
  }
  return exact.empty() ? any_case : exact;
}

std::string show_names(const Fields& names) {
  return excerpt(fmt::format("{}", fmt::join(names, ",")));
}

std::vector<std::string> words_of(std::string_view name) {
  constexpr std::size_t kLongestName = 200;
  name = name.substr(0, kLongestName);
  Words words;
  for (std::size_t begin = 0, at = 0; at <= name.size(); ++at) {
    const bool in_word = at < name.size() && is_letter(name[at]);
    // A word starts at the I of both `nodeId` and `NId`.
    const bool starts_word =
        in_word && at > begin && is_upper(name[at]) &&
        (is_lower(name[at - 1]) || (at + 1 < name.size() && is_lower(name[at + 1])));
    if (in_word && !starts_word) continue;
    if (at > begin) words.push_back(lower_case(name.substr(begin, at - begin)));
    begin = in_word ? at : at + 1;
  }
  // Databases fold `sourceId` to `sourceid`.
  for (const std::string_view ending : {"id", "node"}) {
    if (words.empty() || !words[0].ends_with(ending)) continue;
    const std::string opening = words[0].substr(0, words[0].size() - ending.size());
    const auto has_it = [&](const Direction& direction) {
      return is_among(opening, direction.source) || is_among(opening, direction.target);
    };
    if (opening.size() < 2 || std::ranges::none_of(kDirectionWords, has_it)) continue;
    words[0] = ending;
    words.insert(words.begin(), opening);
  }
  return words;
}

std::vector<NamedPair> standard_pairs(const Fields& names) {
  const auto columns_among = [&](std::string_view list) {
    std::vector<int> columns;
    for (int column = 0; column < std::ssize(names) && columns.size() < 2; ++column) {
      if (names[column].size() <= list.size() && is_among(lower_case(names[column]), list))
        columns.push_back(column);
    }
    return columns;
  };
  std::vector<NamedPair> pairs;
  for (const Direction& direction : kStandardNames) {
    for (const int source : columns_among(direction.source)) {
      for (const int target : columns_among(direction.target))
        pairs.push_back({{source, target}, NamedPair::Kind::standard, direction.source});
    }
  }
  return pairs;
}

std::vector<NamedPair> named_pairs(const Fields& names) {
  std::vector<NamedPair> pairs = standard_pairs(names);
  const auto add = [&](const NamedPair& pair) {
    const auto is_same = [&](const Ends& known) { return known == pair; };
    if (pairs.size() < kMostPairs && std::ranges::none_of(pairs, is_same)) pairs.push_back(pair);
  };
  std::vector<Words> words(names.size());
  std::ranges::transform(names, words.begin(), words_of);
  for (const Direction& direction : kDirectionWords)
    std::ranges::for_each(worded_pairs(words, direction), add);
  for (int column = 0; column + 1 < std::ssize(names); ++column) {
    if (are_twins(names[column], names[column + 1]))
      add({{column, column + 1}, NamedPair::Kind::twins});
  }
  for (NamedPair& pair : pairs) {
    std::string next = names[pair.target];
    ++next.back();
    pair.starts_series = field_at(names, pair.target + 1) == next;
  }
  return pairs;
}

std::optional<int> misplaced_end(const Fields& names) {
  for (int column = 0; column < std::ssize(names); ++column) {
    const std::string name = lower_case(names[column]);
    for (const Direction& direction : kStandardNames) {
      const bool is_misplaced = (column != 0 && is_among(name, direction.source)) ||
                                (column != 1 && is_among(name, direction.target));
      if (is_misplaced && columns_called(names, names[column]).front() == column) return column;
    }
  }
  return std::nullopt;
}

std::string_view stem_of_twins(std::string_view one, std::string_view other) {
  return {one.begin(), std::ranges::mismatch(one, other).in1};
}

bool is_about(std::string_view name, Topic topic) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    const std::string_view list = kTopicWords.at(static_cast<std::size_t>(topic));
    const bool may_be_plural =
        (topic == Topic::user || topic == Topic::item) && word.ends_with('s');
    return is_among(word, list) ||
           (may_be_plural && is_among(word.substr(0, word.size() - 1), list));
  });
}

bool is_index_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.empty() || lower == "id" || lower == "index" || lower == "unnamed: 0";
}

}  // namespace csrforge::text
