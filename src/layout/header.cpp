// The evidence that a row is a header: its words, and how it differs from the rows below it.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "layout/column_names.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

/// The share of columns' names that have each Spelling.
constexpr std::array<double, kSpellings> kHeaderSpellings{0.005, 0.4,  0.14, 0.2,  0.06,
                                                          0.05,  0.05, 0.05, 0.02, 0.02};

/// Returns what `n1` has in common with `n27`, `gene:a` with `gene:b`, and one letter with another,
/// or else nothing.
std::string family_of(std::string_view cell) {
  if (cell.size() == 1) return std::isupper(static_cast<unsigned char>(cell[0])) != 0 ? "A" : "a";
  if (const std::size_t end = cell.find_last_of(":/"); end != std::string_view::npos && end > 2)
    return std::string(cell.substr(0, end + 1));
  std::string stem(cell);
  return std::erase_if(stem, is_digit) > 0 && !stem.empty() ? stem + '0' : "";
}

/// Counts the uses of each name, and returns the columns that hold names.
std::vector<int> count_names(const Profile& body, std::unordered_map<std::string_view, int>& uses) {
  std::vector<int> texts;
  const int columns = std::min(usual_width(body.rows()).fields, kColumnsCompared);
  for (int column = 0; column < columns; ++column) {
    if (body[column].kind != CellKind::text) continue;
    texts.push_back(column);
    for (const SampleRow& row : body.rows()) ++uses[row[column]];
  }
  uses.erase("");
  return texts;
}

bool has_relatives(const std::string& name, SampleRows rows, int column) {
  const std::string family = family_of(name);
  return !family.empty() && std::ranges::any_of(rows.first(std::min<std::size_t>(rows.size(), 200)),
                                                [&](const SampleRow& row) {
                                                  return family_of(row[column]) == family;
                                                });
}

/// A row whose names never come again is a header, as far as few other rows are like that.
double score_novelty(SampleRows rows, const std::vector<int>& texts,
                     std::unordered_map<std::string_view, int>& uses) {
  const auto novel = std::ranges::count_if(rows, [&](const SampleRow& row) {
    return std::ranges::all_of(texts, [&](int column) { return uses[row[column]] <= 1; });
  });
  const double all = static_cast<double>(rows.size()) + 1;
  double by_chance = 1;
  for (const int column : texts) {
    const auto single =
        std::ranges::count_if(rows, [&](const SampleRow& row) { return uses[row[column]] <= 1; });
    by_chance *= (static_cast<double>(single) + 0.5) / all;
  }
  // Rare names come together more often than chance has them, as two vertices on their own do.
  return std::min(6.0,
                  -std::log((0.3 * (static_cast<double>(novel) + 0.3) / all) + (0.7 * by_chance)));
}

/// Whether the names are pandas's `0,1`, behind an empty corner or above text.
bool numbers_columns(const Fields& names, const Profile& body) {
  const int first = names[0].empty() ? 1 : 0;
  for (int column = first; column < std::ssize(names); ++column) {
    if (names[column] != std::to_string(column - first)) return false;
  }
  const auto is_text = [&](int column) {
    return body[column].kind == CellKind::text && body[column].spellings[0] == 0;
  };
  return std::ssize(names) > first + 1 && (first == 1 || (is_text(0) && is_text(1)) ||
                                           (body.rows().size() > 2 && (is_text(0) || is_text(1))));
}

}  // namespace

double score_header(const Fields& names, const Profile& body) {
  if (body.rows().empty()) {
    const auto is_plain_word = [](const std::string& name) {
      return family_of(name).empty() && ColumnName(name).is_known();
    };
    const bool is_plain = ColumnName(names[0]).is_apart_from(ColumnName(field_at(names, 1))) ||
                          !columns_called(names, "weight").empty();
    return best_pair_of(names) - 2 + (std::ranges::all_of(names, is_plain_word) ? 2 : 0) +
           (is_plain ? 4 : 0) - (has_number(names) ? 20 : 0);
  }
  const int columns = std::min(static_cast<int>(names.size()), kColumnsCompared);
  std::unordered_map<std::string_view, int> uses;
  const std::vector<int> texts = count_names(body, uses);
  const auto recurs = [&](const std::string& name) { return uses.contains(name); };
  // Most headers have a known word, so one without is the less likely.
  double score = -1.6;
  int above_values = 0;
  bool has_values = false;
  bool is_family = false;
  for (int column = 0; column < columns; ++column) {
    const std::string& name = names[column];
    const CellKind kind = kind_of(name);
    const ColumnProfile& below = body[column];
    if (name.empty() && column == 0) score += 3;
    if (kind == CellKind::missing) continue;
    if (below.kind != CellKind::text && below.kind != CellKind::missing) {
      above_values += kind == CellKind::text ? 1 : 0;
      has_values |= kind != CellKind::text;
    } else if (recurs(name)) {
      score -= 5;
    } else if (has_relatives(name, body.rows(), column)) {
      score -= 2;
      is_family = true;
    } else {
      const auto spelling = static_cast<int>(spelling_of(name));
      const double in_column = (below.spellings.at(spelling) + 0.3) / (below.rows + 1);
      // The names in one row are spelled alike, so together they tell little more than one does.
      score += std::clamp(std::log(kHeaderSpellings.at(spelling) / in_column), -3.0, 3.0) * 1.2 /
               std::max<double>(1, static_cast<double>(texts.size()));
      score += ColumnName(name).is_known() ? 2.5 : 0;
    }
  }
  score += (above_values > 0 ? 6 + (4 * std::min(above_values, 2)) : 0) - (has_values ? 13 : 0);
  if (std::ranges::none_of(names, recurs)) score += score_novelty(body.rows(), texts, uses);
  const ColumnName first(names[0]);
  const ColumnName second(field_at(names, 1));
  // Above other codes, twins in capitals are vertices, as the genes `CDK1` and `CDK2` are.
  const bool are_codes =
      body[0].spellings[static_cast<int>(Spelling::code)] > 0 && names[0].size() > 2 &&
      std::ranges::none_of(names[0],
                           [](unsigned char letter) { return std::islower(letter) != 0; });
  const bool is_pair =
      !is_family && ((first.is_twin_of(second) && !are_codes) || first.is_apart_from(second));
  score += std::max(best_pair_of(names), is_pair ? 3.0 : 0);
  return numbers_columns(names, body) ? std::max(score, 6.0) : score;
}

}  // namespace csrforge::text
