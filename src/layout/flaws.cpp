// Signs that the rows are no list of edges, whichever two columns are taken.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/column_names.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

/// Whether most cells of a column that have parts are lists of the vertices in the other.
bool holds_lists(const Reading& reading, int column, int other) {
  int balance = 0;
  for (const SampleRow& row :
       reading.body().first(std::min<std::size_t>(reading.body().size(), 200))) {
    const std::string_view cell = row[column];
    const bool has_only_numbers =
        cell.find_first_not_of("0123456789 ,;|[]") == std::string_view::npos;
    const auto parts = split_words(cell, has_only_numbers ? " ,;|[]" : ",;|[]'");
    const auto is_vertex = [&](std::string_view part) {
      return reading.column(other).has(key_of(trimmed(part)));
    };
    if (parts.size() < 2 || reading.column(other).has(key_of(cell))) continue;
    const bool is_list = 2 * std::ranges::count_if(parts, is_vertex) > std::ssize(parts) ||
                         (has_only_numbers && reading.column(other).kind == CellKind::integer &&
                          kind_of(cell) == CellKind::text);
    balance += is_list ? 2 : -1;
  }
  return balance > 0;
}

/// Whether each row has a key of its own, and the other columns only say something of that key.
bool describes_vertices(const Reading& reading) {
  const auto [source, target] = reading.ends;
  const ColumnProfile& sources = reading.column(source);
  const ColumnProfile& targets = reading.column(target);
  const ColumnName first(reading.name(source));
  const ColumnName second(reading.name(target));
  const auto is_key = [](const ColumnProfile& column) { return column.size() == column.rows; };
  if (sources.rows < 3 || !reading.matches.empty() || first.pairs_with(second) > 0 ||
      first.is_twin_of(second) || first.is_apart_from(second) ||
      (first.is_about(Topic::id) && second.is_about(Topic::id)))
    return false;
  // A list of names with their numbers needs no header.
  if (!reading.header)
    return sources.rows > 9 && sources.kind != targets.kind && is_key(sources) && is_key(targets) &&
           (sources.counts_rows() || targets.counts_rows());
  const std::vector<std::string> words = words_of(reading.name(source));
  if (source > 0 && is_key(reading.column(0)) && !words.empty() && words.back() == "x") return true;
  const bool are_alike =
      spelled_alike(sources, targets) > 0.5 && 3 * targets.size() > sources.size();
  return shared_values(sources, targets) == 0 && is_key(sources) &&
         (first.names_index() || (!are_alike && reading.sample->is_whole && sources.rows > 9));
}

}  // namespace

void find_flaw(Reading& reading, const Request& request) {
  const SampleRows rows = reading.body();
  const auto [source, target] = reading.ends;
  if (rows.empty() || (is_number(rows[0][source]) && is_number(rows[0][target]) &&
                       reading.width() == 2 && !reading.header))
    return;
  const auto blame = [&](std::string_view cause, std::string_view remedy = "") {
    if (!reading.flaw.empty()) return;
    reading.flaw = fmt::format("{} {}", excerpt(rows[0].text), cause);
    reading.remedy = remedy;
  };
  const ColumnProfile& sources = reading.column(source);
  const ColumnProfile& targets = reading.column(target);
  if (std::ranges::all_of(rows, [](const SampleRow& row) { return row.width.fields == 1; }))
    blame("has no column 2, and nor have the rows below it",
          "put a blank, a tab or a comma between the ends of each edge");
  const auto is_tuple = [](const SampleRow& row) {
    const std::string_view text = trimmed(row.text, " \t,;");
    return !text.empty() && ((std::string_view("([{<").find(text.front()) != std::string::npos &&
                              row[0].find_first_of(")]}>") == std::string_view::npos &&
                              std::string_view(")]}>").find(text.back()) != std::string::npos) ||
                             text.find("= [(") != std::string::npos);
  };
  if (2 * std::ranges::count_if(rows, is_tuple) >= std::ssize(rows) && !request.asks_for_names())
    blame("is written as tuples in brackets", "remove the brackets, and write one edge a line");
  const auto has_colon = [](const SampleRow& row) {
    return row[0].ends_with(':') || row[1] == ":";
  };
  if (reading.sample->separator == kBlanks && reading.width() > 3 &&
      std::ranges::all_of(rows, has_colon))
    blame("is an adjacency list with a colon after its vertex",
          "leave only one separator between its ids");
  if (reading.header && best_pair_of(reading.names) == 0 &&
      best_pair_of(split_fields(reading.name(0), ',')) > 0)
    blame("has both ends in one column, and no one `.delimiter` splits such rows",
          "write all columns with the same separator");
  if ((holds_lists(reading, source, target) || holds_lists(reading, target, source)) &&
      !request.asks_for_names())
    blame("has a column that holds lists of vertices",
          "write one edge a row, or pass `.ids = Ids::names` if each cell is one name");
  if (sources.kind == CellKind::fraction || targets.kind == CellKind::fraction) {
    if (!request.asks_for_names() &&
        (sources.kind == CellKind::text || targets.kind == CellKind::text))
      blame("has no two columns of ids", "pass `.ids = Ids::names` if fractions name vertices");
  }
  const bool has_names = sources.kind == CellKind::text || targets.kind == CellKind::text;
  const auto differs = [&](const SampleRow& row) {
    return row.width.filled != rows[0].width.filled;
  };
  if (has_names && reading.sample->separator == kBlanks && !reading.header &&
      rows[0].width.filled > 2 &&
      (std::ranges::any_of(rows, differs) || rows[0].text.ends_with('}')))
    blame("has more than two words, as where names hold blanks",
          "put a tab between the ends of each edge, or name their columns with `.source` and "
          "`.target` if each is one word");
  if (describes_vertices(reading))
    blame("has a column that no edge leads to, as in a table of vertices");
  const auto has_bare_gap = [&](const SampleRow& row) {
    return row[source] == "NA" && row[target] == "NA";
  };
  if (has_names && std::ranges::any_of(rows, has_bare_gap) && !request.asks_for_names())
    blame("has a row whose ends are both NA",
          "remove that row, or pass `.ids = Ids::names` if NA is a vertex");
  if (rows.size() > 4 && reading.width() > 5 && !has_names &&
      std::max(sources.largest, targets.largest) <= 1)
    blame("has only 0 and 1 for ends, as a matrix would");
}

}  // namespace csrforge::text
