// The vocabulary of headers. Each list has its words between blanks.
#include "layout/column_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "text/number.hpp"

namespace csrforge::text {
namespace {

using Words = std::vector<std::string>;

struct Direction {
  std::string_view source;
  std::string_view target;
  /// The evidence of the two words alone.
  double evidence;
};

constexpr auto kDirections = std::to_array<Direction>({
    {"source src sources", "target destination dest dst tgt trg sink targets", 13},
    {"from", "to", 12},
    {"origin orig", "dest destination", 9},
    {"start", "end", 7},
    {"sender", "receiver recipient", 9},
    {"head", "tail", 9},
    {"subject", "object", 8},
    {"init", "term", 7},
    {"ego", "alter", 9},
    {"citing", "cited", 9},
    {"caller", "callee", 9},
    {"payer", "payee", 9},
    {"follower", "followee followed", 9},
    {"origen origem quelle", "destino ziel", 9},
    {"u", "v", 6},
    {"i", "j", 5},
    {"h", "t", 5},
});

/// There is one list for each Topic, in their order.
constexpr auto kTopicWords = std::to_array<std::string_view>({
    "time timestamp datetime date year yr month week day hour minute second sec ms epoch ts dt at "
    "utc valid effective when since created updated quarter",
    "weight wt cost distance dist length len value score rating rate count capacity amount total "
    "sum strength frequency freq similarity probability prob correlation flow volume demand price "
    "quantity duration size bytes stars km miles confidence peso poids gewicht",
    "type kind class category label relation relationship rel predicate layer group sign status "
    "sex gender age role line color colour mode action db database pos position offset frame lat "
    "latitude lon lng "
    "longitude",
    "id idx index key uid uuid guid no code rowid unnamed",
    "edge link arc interaction row record transaction trip event",
    "node vertex name entity interactor character team bus account parent child friend neighbor "
    "neighbour manager who whom",
    "user uid customer reviewer visitor buyer reader listener person people author actor player "
    "employee member student patient",
    "item iid movie film product book isbn asin song track artist album game anime business video "
    "recipe",
    "paper article document doc page post tweet publication",
    "word tag keyword hashtag topic",
    "station stop city country airport location venue territory",
    "company organisation organization club course project",
    "order invoice basket session",
    "drug compound chemical",
    "gene protein",
    "disease",
});

bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_letter(char letter) {
  return is_upper(letter) || is_lower(letter) || static_cast<unsigned char>(letter) >= 0x80;
}

bool is_known_word(std::string_view word) {
  return std::ranges::any_of(kTopicWords,
                             [&](std::string_view list) { return is_among(word, list); }) ||
         std::ranges::any_of(kDirections, [&](const Direction& direction) {
           return is_among(word, direction.source) || is_among(word, direction.target);
         });
}

/// Databases fold `sourceId` to `sourceid`, so known words are parted again.
void add_word(std::string word, Words& words) {
  for (const std::string_view ending : {"id", "node", "name"}) {
    if (word.size() < ending.size() + 2 || !word.ends_with(ending) || is_known_word(word)) continue;
    Words opening;
    add_word(word.substr(0, word.size() - ending.size()), opening);
    if (!is_known_word(opening[0])) continue;
    words.insert(words.end(), opening.begin(), opening.end());
    word = ending;
  }
  words.push_back(word);
}

Words without(Words words, std::string_view list) {
  std::erase_if(words, [&](const std::string& word) { return is_among(word, list); });
  return words;
}

/// Returns `person` of `:START_ID(Person)` and of `Person.id`, and nothing for other names.
std::string_view id_space(std::string_view name) {
  if (name.ends_with(".id") && name.size() > 5)
    return trimmed(name.substr(0, name.size() - 3), "0123456789");
  const std::size_t open = name.find("_id(");
  return open == std::string_view::npos ? "" : trimmed(name.substr(open + 4), ")");
}

}  // namespace

std::vector<int> columns_called(const Fields& names, std::string_view name) {
  std::array<std::vector<int>, 3> found;
  const std::string lower = lower_case(name);
  for (int column = 0; column < std::ssize(names); ++column) {
    const std::string_view own = names[column];
    if (own == name) found[0].push_back(column);
    if (lower_case(own.substr(0, name.size())) != lower) continue;
    if (own.size() == name.size()) found[1].push_back(column);
    if (own.substr(name.size()).starts_with(':')) found[2].push_back(column);
  }
  return !found[0].empty() ? found[0] : found.at(found[1].empty() ? 2 : 1);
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
    if (at > begin) add_word(lower_case(name.substr(begin, at - begin)), words);
    begin = in_word ? at : at + 1;
  }
  return words;
}

ColumnName::ColumnName(std::string_view name)
    : text_(lower_case(trimmed(name))), words_(words_of(name)) {
  for (const std::string& word : words_) {
    const std::string_view singular = std::string_view(word).substr(
        0, word.size() - (word.size() > 3 && word.ends_with('s') ? 1 : 0));
    for (std::size_t at = 0; at < kTopicWords.size(); ++at) {
      if (is_among(word, kTopicWords.at(at)) || is_among(singular, kTopicWords.at(at)))
        topics_.set(at);
    }
    for (std::size_t at = 0; at < kDirections.size(); ++at) {
      if (is_among(word, kDirections.at(at).source)) sources_.set(at);
      if (is_among(word, kDirections.at(at).target)) targets_.set(at);
    }
  }
}

bool ColumnName::describes() const {
  return is_about(Topic::time) || is_about(Topic::amount) || is_about(Topic::kind);
}

bool ColumnName::names_vertex() const { return (topics_ >> static_cast<int>(Topic::vertex)).any(); }

bool ColumnName::names_index() const {
  const bool is_bare = is_about(Topic::id) && (text_.find_first_of("12") == std::string::npos) &&
                       (words_.size() == 1 || words_[0] == "index");
  return text_.empty() ||
         (!names_vertex() && !names_an_end() && (is_bare || is_about(Topic::edge)));
}

double ColumnName::pairs_with(const ColumnName& target) const {
  double best = 0;
  for (std::size_t at = 0; at < kDirections.size(); ++at) {
    if (!sources_[at] || !target.targets_[at]) continue;
    const Direction& direction = kDirections.at(at);
    const Words rest = without(words_, direction.source);
    double evidence = direction.evidence;
    if (!rest.empty()) evidence = std::min(evidence, kWordedPair + 1);
    if (rest != without(target.words_, direction.target))
      evidence = direction.source.size() > 1 ? std::min(evidence, kWordedPair) - 1 : 0;
    best = std::max(best, describes() && target.describes() && !names_vertex() ? 0 : evidence);
  }
  return best;
}

bool ColumnName::is_twin_of(const ColumnName& second) const {
  const auto [own, other] = std::ranges::mismatch(text_, second.text_);
  if (text_.size() != second.text_.size() || words_.empty() || describes()) return false;
  if (own == text_.end()) return true;
  const bool is_number =
      is_digit(*own) && *other == *own + 1 && own != text_.begin() && !is_digit(own[-1]);
  const bool is_letter =
      *own == 'a' && *other == 'b' && words_.size() > 1 && std::ranges::count(words_, "a") > 0;
  return (is_number || is_letter) && std::equal(own + 1, text_.end(), other + 1) &&
         (own + 1 == text_.end() || !is_digit(own[1]));
}

bool ColumnName::is_apart_from(const ColumnName& other) const {
  // In `parent.id` and `source.id` the word is a role.
  const bool has_role = text_.ends_with(".id") && (names_an_end() || is_about(Topic::vertex) ||
                                                   other.is_about(Topic::vertex));
  if (!id_space(text_).empty() && !id_space(other.text_).empty() && !has_role)
    return id_space(text_) != id_space(other.text_);
  const auto own = topics_ >> static_cast<int>(Topic::person);
  const auto others = other.topics_ >> static_cast<int>(Topic::person);
  return own.any() && others.any() && (own & others).none();
}

double best_pair_of(const Fields& names) {
  constexpr std::size_t kMostNames = 256;
  const std::vector<ColumnName> parsed(
      names.begin(), names.begin() + static_cast<int>(std::min(names.size(), kMostNames)));
  double best = 0;
  for (const ColumnName& source : parsed) {
    for (const ColumnName& target : parsed) {
      if (source.names_an_end() && &source != &target)
        best = std::max(best, source.pairs_with(target));
    }
  }
  return best;
}

}  // namespace csrforge::text
