// A reading of an input: the rows to pass over, the header, the form of a row and the ends.
// Each plausible one is scored by the evidence for it. A score is roughly the logarithm of the
// odds, so evidence adds up, and only the gap between two scores means anything.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "layout/profile.hpp"

namespace csrforge::text {

/// Two columns, counted from 0.
struct Ends {
  int source = 0;
  int target = 1;

  [[nodiscard]] bool has(int column) const { return column == source || column == target; }
  friend bool operator==(const Ends&, const Ends&) = default;
};

/// What a line of counts or a comment says of the rows.
struct Counts {
  std::optional<std::int64_t> vertices{};
  std::optional<std::int64_t> edges{};
  /// The rows are a matrix's entries, and `vertices` counts only its rows.
  std::optional<std::int64_t> columns{};
  /// `vertices` stood alone, and counts the edges if there turn out to be as many.
  bool may_count_edges = false;
};

struct Reading {
  std::shared_ptr<const SplitSample> sample;
  /// The rows before this one are titles, counts and the header.
  std::size_t first_row = 0;
  /// The header's line, which may be a comment, and a name for each column.
  std::optional<SampleLine> header{};
  Fields names{};
  Counts counts{};
  /// The first row is an edge, unless this many follow it. It would then be a line of counts.
  std::optional<std::int64_t> suspect_count{};
  Form form = Form::edge;
  /// For a matrix, the column of the rows' names, or -1, and that of its first cells.
  Ends ends{};
  double score = 0;
  /// A reading with a flaw is never taken unless the options spell it out. The text is its cause.
  std::string flaw{};
  /// A flaw that no option cures has a remedy.
  std::string remedy{};
  std::shared_ptr<const Profile> profile{};
  /// For each column of an earlier input that this one matches, its own, or -1.
  std::vector<int> matches{};

  [[nodiscard]] SampleRows body() const { return SampleRows(sample->rows).subspan(first_row); }
  [[nodiscard]] const ColumnProfile& column(int index) const { return (*profile)[index]; }
  [[nodiscard]] std::string_view name(int column) const { return field_at(names, column); }
  [[nodiscard]] std::int64_t first_line() const { return body().empty() ? 0 : body()[0].line; }
  /// Returns the number of columns that the header names or some row fills.
  [[nodiscard]] int width() const;
  /// Returns this input's column for a column of the earlier one.
  [[nodiscard]] int matching(int column) const {
    return column >= 0 && column < std::ssize(matches) ? matches[column] : column;
  }
};

/// An error in the options or the sample, before the input's name is put to it.
struct Refusal : std::exception {
  Refusal(std::string message, std::int64_t line) : message(std::move(message)), line(line) {}

  std::string message;
  std::int64_t line = 0;
};

/// Whether a cell of a matrix that is no number says that there is no edge.
inline bool is_no_entry(std::string_view cell) {
  return is_missing({cell.begin(), cell.end()}) || cell == "-" || cell == ".";
}

/// Returns the column that an option names, counted from 0. Throws Refusal if there is no one such.
std::optional<int> find_column(const Reading& reading, const std::optional<Column>& choice);

/// No more columns than this are compared with a row that may be a header.
inline constexpr int kColumnsCompared = 16;

/// Scores a row as the header against the same row as an edge.
double score_header(const Fields& names, const Profile& body);
/// Adds the readings that open with counts. The first of `tops` passes over nothing, and the first
/// `odd_rows` are unlike the later ones.
void add_counts(std::size_t odd_rows, std::vector<Reading>& tops);
/// Notes any sign that the rows are no list of the reading's two ends.
void find_flaw(Reading& reading, const Request& request);

// Each of the next three lists the readings of one part, with the best first.

/// Where the rows start, and what the header is.
std::vector<Reading> list_tops(const std::shared_ptr<const SplitSample>& sample,
                               const Request& request);
/// Which columns are the ends. The best keeps the score of the top.
std::vector<Reading> list_ends(Reading top, const Request& request);
/// The rows as adjacency lists and as a matrix. The scores are relative to the reading as edges.
std::vector<Reading> list_other_forms(const Reading& edges, const Request& request);

/// Returns the clear winner among the readings, or throws a Refusal that offers the best few.
Reading choose_reading(const Sample& sample, const Request& request);
Reading choose_reading(const std::shared_ptr<const SplitSample>& table, const Request& request);

/// Says whether following a remedy for a row's fault would read the sample.
bool remedy_helps(const Sample& sample, Request request, std::string_view remedy);

}  // namespace csrforge::text
