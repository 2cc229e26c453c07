// The evidence on which two columns are the ends: their names, their places and their values.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"
#include "layout/column_names.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

/// Further on, a column is tried only if its name is that of an end.
constexpr int kColumnsTried = 24;
constexpr std::size_t kReadingsKept = 6;

struct Candidate {
  int column = 0;
  ColumnName name;
  double score = 0;
};

struct ScoredEnds : Ends {
  double score = 0;
  /// The part of the score that the two names give.
  double by_names = 0;
};

/// A later input has the columns of the first: by their names, or by their places if it has none.
std::vector<int> match_columns(const Reading& top, const UsedColumns& earlier) {
  std::vector<int> matches(earlier.width);
  std::iota(matches.begin(), matches.end(), 0);
  if (top.names == earlier.names || (top.names.empty() && top.width() == earlier.width))
    return top.width() == earlier.width ? matches : std::vector<int>{};
  if (top.names.empty() || earlier.names.empty()) return {};
  for (int& column : matches) {
    const std::vector<int> found = columns_called(top.names, field_at(earlier.names, column));
    column = found.size() == 1 ? found[0] : -1;
  }
  const int lacking = int{matches.at(earlier.source) < 0} + int{matches.at(earlier.target) < 0};
  if (lacking == 1 && best_pair_of(top.names) < kWordedPair) {
    throw Refusal(
        fmt::format("an earlier input's ends are {} and {}, and {} lacks one; name the "
                    "inputs' columns alike",
                    excerpt(field_at(earlier.names, earlier.source)),
                    excerpt(field_at(earlier.names, earlier.target)), show_names(top.names)),
        top.header ? top.header->line : 0);
  }
  return lacking == 0 ? matches : std::vector<int>{};
}

class EndsLister {
 public:
  EndsLister(const Reading& top, const Request& request)
      : top_(top),
        request_(request),
        width_(top.width()),
        source_(find_column(top, request.read.source)),
        target_(find_column(top, request.read.target)) {
    if (!top.matches.empty() && request.earlier) {
      source_ = source_.value_or(top.matching(request.earlier->source));
      target_ = target_.value_or(top.matching(request.earlier->target));
    }
    if (request.is_vertex_table) {
      const std::vector<int> called_id = columns_called(top.names, "id");
      target_ = source_ = source_.value_or(called_id.empty() ? 0 : called_id[0]);
    }
  }

  std::vector<Reading> list() {
    std::vector<Reading> readings;
    const std::vector<ScoredEnds> pairs = score_pairs();
    for (const ScoredEnds& pair : pairs) {
      Reading& reading = readings.emplace_back(top_);
      reading.ends = pair;
      reading.score += pair.score - pairs[0].score;
      if (source_ && target_) continue;
      find_flaw(reading, request_);
      // Ends stand close together. Further apart, one is more likely a reference, as to a manager.
      if (reading.header && reading.matches.empty() && pair.by_names == 0 &&
          std::abs(pair.source - pair.target) > 3 && reading.sample->orders.empty() && !source_ &&
          !target_ && reading.flaw.empty())
        reading.flaw = fmt::format("no two of the names {} form a pair", show_names(reading.names));
    }
    return readings;
  }

 private:
  [[nodiscard]] std::vector<Candidate> list_candidates() const {
    std::vector<int> taken{find_column(top_, request_.read.weight).value_or(-1)};
    for (const AttributeColumn& attribute : request_.read.attributes) {
      if (attribute.column != Column("all"))
        taken.push_back(find_column(top_, attribute.column).value_or(-1));
    }
    if (!request_.read.weight && !request_.read.drop_weights)
      std::ranges::copy(columns_called(top_.names, "weight"), std::back_inserter(taken));
    const bool has_dictionary = !top_.body().empty() && top_.body()[0].has_dictionary();
    const int width = std::max({has_dictionary ? 2 : width_, top_.sample->is_table ? 0 : 2,
                                source_.value_or(0) + 1, target_.value_or(0) + 1});
    std::vector<Candidate> candidates;
    for (int column = 0; column < std::min<int>(width, kMostFields); ++column) {
      const bool is_given = column == source_ || column == target_;
      if (!is_given && (std::ranges::count(taken, column) > 0 ||
                        (column >= kColumnsTried && top_.name(column).empty())))
        continue;
      const ColumnName name(top_.name(column));
      if (is_given || column < kColumnsTried ||
          (name.names_an_end() && std::ssize(candidates) < 2 * kColumnsTried))
        candidates.push_back({column, name});
    }
    if (candidates.size() < 2) {
      throw Refusal(
          fmt::format("{} no two columns for the ends; name them with `.source` and `.target`",
                      top_.names.empty() ? "the options leave" : show_names(top_.names) + " has"),
          top_.header ? top_.header->line : top_.first_line());
    }
    return candidates;
  }

  /// `usual_size` is the number of distinct values that an end may be expected to have.
  [[nodiscard]] double score_column(const Candidate& candidate, int usual_size) const {
    const ColumnProfile& column = top_.column(candidate.column);
    const ColumnName& name = candidate.name;
    double score = 0;
    if (top_.header && name.describes())
      score -= name.names_vertex() || name.is_about(Topic::id) ? 2 : 4;
    if (top_.header && name.names_index()) score -= top_.name(candidate.column).empty() ? 6 : 2.5;
    if (name.names_vertex() || name.names_an_end()) score += 1.5;
    if (column.rows == 0) return score;
    if (column.kind == CellKind::fraction || column.kind == CellKind::time ||
        2 * column.missing > column.rows)
      return score - 10;
    if (column.holds_unix_times()) score -= column.falls == 0 ? 5 : 3;
    if (column.kind == CellKind::integer && column.smallest >= 1800 && column.largest <= 2100)
      score -= 2;
    if (column.counts_rows()) score -= std::min(3.0, column.rows - 2.0);
    const double scarcity =
        std::max(-3.0, std::log(std::min(1.0, 1.0 * column.size() / usual_size)));
    // The top of a file that is sorted by its first column has few values there.
    const bool may_be_sorted =
        candidate.column == 0 && (column.kind == CellKind::text || column.falls == 0);
    score += may_be_sorted ? std::max(scarcity, -1.0) : scarcity;
    if (column.size() == 1 && column.kind == CellKind::text) score -= column.rows > 1 ? 1.5 : 0;
    return score;
  }

  /// Most files have their ends first. With text between two like columns, a triple is nearly as
  /// common.
  [[nodiscard]] double score_places(int first, int second) const {
    const auto is_text = [&](int column) { return top_.column(column).kind == CellKind::text; };
    const bool may_be_triples = is_text(1) && top_.column(0).kind == top_.column(2).kind &&
                                (is_text(0) || top_.column(1).size() <= top_.column(2).size());
    const auto score = [&](int one, int other) {
      if (std::max(one, other) == 1) return may_be_triples ? (is_text(0) ? 2.0 : 3.0) : 4.0;
      if (one + other == 3 && std::min(one, other) == 1 && opens_with_index_) return 3.0;
      if (one + other == 2) return may_be_triples ? 1.8 : 1.0;
      return (std::abs(one - other) == 1 ? 1.0 : 0.0) - (0.05 * std::min(one, other));
    };
    double best = top_.sample->orders.empty() ? score(first, second) : 0;
    for (const std::vector<int>& places : top_.sample->orders)
      best = std::max(best, score(place_in(places, first), place_in(places, second)));
    return best;
  }

  /// Ids of one set are of one size, except at the top of a file that is sorted by its first
  /// column.
  [[nodiscard]] double sized_alike(int first, int second) const {
    const ColumnProfile& one = top_.column(first);
    const ColumnProfile& other = top_.column(second);
    if (one.kind != CellKind::integer || (first == 0 && one.falls == 0 && !top_.sample->is_whole))
      return 1;
    const auto [smaller, larger] =
        std::minmax({std::abs(one.largest) + 10, std::abs(other.largest) + 10});
    return 0.5 + (0.5 * smaller / larger);
  }

  static int place_in(const std::vector<int>& places, int column) {
    return column < std::ssize(places) ? places[column] : column;
  }

  /// Also turns the ends round, if their names say so.
  double score_names(const Candidate& first, const Candidate& second, Ends& ends) const {
    const double forward = first.name.pairs_with(second.name);
    const double backward = second.name.pairs_with(first.name);
    // A triple runs from its head to its tail, but a network's arc runs the other way.
    const bool is_arc = second.column == 1 && lower_case(top_.name(0)).starts_with("tail") &&
                        !ColumnName(top_.name(2)).is_about(Topic::kind);
    if (backward > forward && !is_arc) std::swap(ends.source, ends.target);
    if (forward + backward > 0) return std::max(forward, backward);
    // An id that numbers the rows is that of the edge.
    const bool has_counter =
        top_.body().size() > 4 && width_ > 2 && top_.column(first.column).counts_rows();
    if (first.name.is_apart_from(second.name) && !has_counter)
      return first.name.is_about(Topic::person) || second.name.is_about(Topic::person) ? 6 : 3;
    const bool is_turned = !first.name.is_twin_of(second.name);
    if (is_turned && !second.name.is_twin_of(first.name)) return 0;
    if (is_turned) std::swap(ends.source, ends.target);
    // In `V1,V2,V3` the names only number the columns.
    const auto goes_on = [&](int column) {
      return column >= 0 && top_.name(column) != top_.name(column + 1) &&
             ColumnName(top_.name(column)).is_twin_of(ColumnName(top_.name(column + 1)));
    };
    if (goes_on(second.column) || goes_on(first.column - 1)) return 0;
    return first.name.names_vertex() ? 5 : 3.5;
  }

  /// The evidence that takes a pass over the rows.
  [[nodiscard]] double score_rows(const Ends& ends) const {
    const ColumnProfile& one = top_.column(ends.source);
    const ColumnProfile& other = top_.column(ends.target);
    const double rows = one.rows;
    if (rows < 3) return 0;
    const PairCounts pairs = count_pairs(one, other);
    // Few edges are repeated, where any other two columns repeat as often as chance has them.
    const double by_chance = one.collisions * other.collisions * rows * (rows - 1) / 2;
    double score = std::clamp(std::log((by_chance + 1) / (pairs.collisions + 1)), 0.0, 4.0);
    score -= 1.5 * (1 - (pairs.distinct / rows));
    const int loops = std::transform_reduce(one.keys.begin(), one.keys.end(), other.keys.begin(), 0,
                                            std::plus{}, std::equal_to{});
    if (2 * loops > one.rows) score -= 8;
    if (pairs.distinct < rows && pairs.distinct > 2 && are_renamings(one, other) &&
        shared_values(one, other) == 0)
      score -= 4;
    return score;
  }

  [[nodiscard]] ScoredEnds score_pair(const Candidate& first, const Candidate& second,
                                      bool has_rivals) const {
    ScoredEnds pair{{first.column, second.column}};
    if (const auto& orders = top_.sample->orders;
        !orders.empty() &&
        place_in(orders.back(), first.column) > place_in(orders.back(), second.column))
      pair = {{second.column, first.column}};
    const bool is_turned = pair.source != first.column;
    pair.score = pair.by_names =
        score_names(is_turned ? second : first, is_turned ? first : second, pair);
    if (source_ == pair.target || target_ == pair.source) std::swap(pair.source, pair.target);
    if (!has_rivals) return pair;
    const ColumnProfile& one = top_.column(first.column);
    const ColumnProfile& other = top_.column(second.column);
    // Two measures, such as a start and an end, are a pair by their names and their values too.
    if (one.kind == CellKind::fraction || one.kind == CellKind::time ||
        one.missing == std::max(one.rows, 1))
      pair.score = pair.by_names = 0;
    // A counter runs through all the small numbers, and so shares them with any ids.
    const bool has_counter = second.column > 1 && (one.counts_rows() || other.counts_rows());
    const bool are_ids = one.kind == CellKind::text ||
                         (one.kind == CellKind::integer && !first.name.describes() && !has_counter);
    pair.score += first.score + second.score + score_places(first.column, second.column) +
                  (2.5 * spelled_alike(one, other) * sized_alike(first.column, second.column)) +
                  (are_ids ? 8 * affinity(one, other) : 0);
    return pair;
  }

  [[nodiscard]] std::vector<ScoredEnds> score_pairs() const {
    if (source_ && source_ == target_ && !request_.is_vertex_table) {
      throw Refusal(
          fmt::format("column {} would be both source and target", source_.value_or(0) + 1),
          top_.first_line());
    }
    if (source_ && target_) return {{{*source_, *target_}}};
    std::vector<Candidate> candidates = list_candidates();
    const bool has_rivals = candidates.size() > 2;
    if (has_rivals) {
      std::vector<int> sizes{1, 1};
      for (const Candidate& candidate : candidates) {
        if (score_column(candidate, 1) > -2) sizes.push_back(top_.column(candidate.column).size());
      }
      std::ranges::sort(sizes, std::greater{});
      for (Candidate& candidate : candidates) candidate.score = score_column(candidate, sizes[1]);
    }
    std::vector<ScoredEnds> pairs;
    for (auto first = candidates.begin(); first != candidates.end(); ++first) {
      for (auto second = first + 1; second != candidates.end(); ++second) {
        const int given = source_.value_or(target_.value_or(first->column));
        if (Ends{first->column, second->column}.has(given))
          pairs.push_back(score_pair(*first, *second, has_rivals));
      }
    }
    const auto keep_best = [&](std::size_t count) {
      std::ranges::stable_sort(pairs, std::greater{}, &ScoredEnds::score);
      pairs.resize(std::min(pairs.size(), count));
    };
    keep_best(3 * kReadingsKept);
    for (ScoredEnds& pair : pairs) pair.score += has_rivals ? score_rows(pair) : 0;
    keep_best(kReadingsKept);
    // Where the header names several pairs, the values cannot say that a later one is meant.
    for (ScoredEnds& pair : pairs) {
      const ScoredEnds& best = pairs[0];
      if (pair.by_names > 0 && pair.by_names >= best.by_names && pair.source < best.source &&
          3 * top_.column(pair.source).size() >= top_.column(best.source).size())
        pair.score = best.score - 0.1;
    }
    return pairs;
  }

  const Reading& top_;
  const Request& request_;
  int width_;
  bool opens_with_index_ =
      top_.header && top_.sample->orders.empty() && ColumnName(top_.name(0)).names_index();
  std::optional<int> source_;
  std::optional<int> target_;
};

}  // namespace

int Reading::width() const {
  if (sample->is_table) return static_cast<int>(names.size());
  int columns = width_of(names).filled;
  for (const SampleRow& row : body())
    columns = std::max(columns, row.has_dictionary() ? 3 : row.width.filled);
  return std::min<int>(columns, kMostFields);
}

std::optional<int> find_column(const Reading& reading, const std::optional<Column>& choice) {
  if (!choice) return std::nullopt;
  const std::int64_t line = reading.header ? reading.header->line : reading.first_line();
  if (const int* number = std::get_if<int>(&*choice)) {
    const int column = reading.matching(*number - 1);
    if (column < 0)
      throw Refusal(
          fmt::format("{} lacks column {} of the first input", show_names(reading.names), *number),
          line);
    return column;
  }
  const auto& name = std::get<std::string>(*choice);
  const std::vector<int> found = columns_called(reading.names, name);
  if (found.size() == 1) return found.front();
  if (const std::size_t colon = name.rfind(':');
      colon != std::string::npos && found.empty() &&
      !columns_called(reading.names, name.substr(0, colon)).empty()) {
    throw Refusal(
        fmt::format("{} is no type; an attribute has one of {}", excerpt(name.substr(colon + 1)),
                    fmt::join(attribute_type_names(), ", ")),
        line);
  }
  throw Refusal(fmt::format("{} column is called {} {}{}; give its number from 1 instead",
                            found.empty() ? "no" : "more than one", excerpt(name),
                            reading.names.empty() ? "as there is no header"
                                                  : "in the header " + show_names(reading.names),
                            found.empty() ? suggestion(name, reading.names) : ""),
                line);
}

std::vector<Reading> list_ends(Reading top, const Request& request) {
  top.profile = std::make_shared<Profile>(top.body());
  if (request.earlier && request.earlier->width > 0)
    top.matches = match_columns(top, *request.earlier);
  return EndsLister(top, request).list();
}

}  // namespace csrforge::text
