// The evidence that the first rows count the vertices and edges. The forms are `vertices`,
// `vertices edges`, `edges vertices` and `rows columns entries`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

/// Scores a line of counts against the same line as an edge.
double score_counts(const Counts& counts, const Profile& body, bool is_whole, bool could_be_edge) {
  const auto rows = std::ssize(body.rows());
  const auto vertices = static_cast<double>(counts.vertices.value_or(0));
  const auto edges = static_cast<double>(counts.edges.value_or(0));
  const int first = body[0].kind == CellKind::time ? 1 : 0;
  const std::array ends{&body[first], &body[first + 1]};
  const auto largest_in = [&](int end) {
    return ends.at(end)->holds_numbers() ? ends.at(end)->largest : 0;
  };
  const double largest = std::max(largest_in(0), largest_in(1));
  const int distinct = ends[0]->size() + ends[1]->size() - shared_values(*ends[0], *ends[1]);
  bool ids_fit = counts.columns ? largest_in(0) <= vertices &&
                                      largest_in(1) <= static_cast<double>(*counts.columns)
                                : largest <= vertices && distinct <= vertices;
  ids_fit = (ids_fit && std::min(ends[0]->smallest, ends[1]->smallest) >= 0) ||
            (distinct == vertices && !could_be_edge);
  const bool is_tight =
      largest + 1 >= std::max(vertices, static_cast<double>(counts.columns.value_or(0)));
  const bool agrees = counts.edges == rows && is_whole;
  const bool may_agree = counts.edges >= rows || (counts.edges && 2 * *counts.edges >= rows &&
                                                  (!is_whole || 2 * *counts.edges == rows));
  if (!could_be_edge)
    return (agrees ? 4 : 0) + (ids_fit || (agrees && distinct <= vertices) ? 2 : -9) +
           (may_agree || !counts.edges ? 2 : -9) + (is_tight ? 0.5 : 0);
  if (!ids_fit) return -20;
  if (agrees)
    return (rows > 2 ? std::log(rows) - 0.5 : (3.0 * static_cast<double>(rows)) - 7) +
           (is_tight ? 1.5 : -1);
  // Nothing confirms the count yet, so it has to stand out from the ids.
  const bool stands_out =
      std::min(vertices, edges) >= largest && std::max(vertices, edges) > largest + 2;
  return stands_out && (rows >= 20 || (is_tight && rows > 2)) ? (may_agree ? 3 : 0) : -20;
}

}  // namespace

void add_counts(std::size_t odd_rows, std::vector<Reading>& tops) {
  const std::shared_ptr<const SplitSample> sample = tops[0].sample;
  const SampleRows rows = sample->rows;
  std::vector<std::int64_t> numbers;
  for (std::size_t row = 0; row < 3 && row + 1 < rows.size(); ++row) {
    const SampleRow& line = rows[row];
    const std::vector<std::int64_t> own = to_counts(
        line.width.filled == 1
            ? split_words(line[0], " ")
            : std::vector(line.cells.begin(), line.cells.begin() + std::min(line.width.filled, 4)));
    if (own.empty() || own.size() > 3 || (row > 0 && own.size() > 1)) return;
    numbers.insert(numbers.end(), own.begin(), own.end());
    std::vector<Counts> forms{{numbers[0]}};
    if (numbers.size() > 1) forms = {{numbers[0], numbers[1]}, {numbers[1], numbers[0]}};
    if (numbers.size() > 2)
      forms = {
          {numbers[0], numbers[2], numbers[1]}, {numbers[0], numbers[1]}, {numbers[1], numbers[0]}};
    const Profile body(rows.subspan(row + 1));
    const bool could_be_edge =
        odd_rows <= row && (is_number(rows.back()[0]) || is_number(rows.back()[1]));
    // An edge's ids are seldom as large as both counts have to be.
    if (could_be_edge && 2 * std::ranges::max(numbers) + 1 < std::ssize(rows)) return;
    Reading top{.sample = sample, .first_row = row + 1, .score = -20};
    for (const Counts& counts : forms) {
      const double score = score_counts(counts, body, sample->is_whole, could_be_edge) -
                           (&counts == forms.data() ? 0 : 1);
      if (score > top.score) std::tie(top.counts, top.score) = std::pair(counts, score);
      if (could_be_edge && !sample->is_whole && !tops[0].suspect_count &&
          counts.edges >= body[0].rows &&
          static_cast<double>(counts.vertices.value_or(0)) >=
              std::max(body[0].largest, body[1].largest))
        tops[0].suspect_count = counts.edges;
    }
    // A single count may also be that of the edges, with ids that say nothing.
    if (numbers.size() == 1 && sample->is_whole && numbers[0] == body[0].rows)
      top.score = std::max(top.score, 3.0);
    // A single count that the ids do not come near may be that of the edges.
    const double largest = std::max(body[0].largest, body[1].largest);
    if (numbers.size() == 1 && static_cast<double>(numbers[0]) > largest + 1 &&
        numbers[0] >= body[0].rows && (!sample->is_whole || numbers[0] == body[0].rows))
      top.counts.may_count_edges = true;
    if (!could_be_edge && top.score < 3)
      top.flaw = fmt::format("{} is unlike the rows below it, and does not count them",
                             excerpt(line.text));
    if (row + 1 >= odd_rows) tops.push_back(top);
    if (own.size() > 1) return;
  }
}

}  // namespace csrforge::text
