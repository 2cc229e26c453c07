// Reading the rows of a text format, and holding them against what its top claimed.
#include "formats/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builder/plan.hpp"
#include "core/messages.hpp"
#include "text/split_fields.hpp"

namespace csrforge {
namespace {

/// Narrows the input to the rows that start in the part, and leaves its top to the first part.
void enter_part(Input& input, const InputPart& part, text::Preamble& preamble) {
  if (part.begin > 0) {
    preamble.lines = part.lines_before;
    preamble.counts = {};
    preamble.warnings.clear();
  }
  input.narrow_to_lines(part.begin, part.end);
}

/// Returns the ends of the next edge as they are written, if it is among the next rows.
std::optional<std::array<std::string, 2>> peek_first_edge(Input& input, text::Preamble& preamble) {
  constexpr std::size_t kLongestShown = 1024;
  const text::Dialect& dialect = preamble.dialect;
  const std::string_view sample = text::TopLines(input, preamble).sample().text;
  for (const char* at = sample.begin(); at < sample.end();) {
    const text::Row row = text::parse_row(at, sample.end(), dialect, at);
    if (row.kind == text::RowKind::fault) break;
    if (row.kind == text::RowKind::edge) {
      text::Fields fields = text::split_fields({at, row.end}, dialect.separator);
      if (text::width_of(fields).filled == 1)
        fields = text::split_fields({at, row.end}, text::kBlanks);
      const auto shown = [&](const text::EndRule& end) {
        return printable(text::field_at(fields, end.column).substr(0, kLongestShown));
      };
      return std::array{shown(dialect.source), shown(dialect.target)};
    }
    at = text::pass_line_end(row.end, sample.end());
  }
  return std::nullopt;
}

}  // namespace

InputResult read_rows(Input& input, const InputJob& job, text::Preamble preamble) {
  const text::Dialect& dialect = preamble.dialect;
  if (!preamble.is_edge_list || preamble.first_row_line > 0 || dialect.has_names())
    job.on_declared(preamble.declared);
  // Before the rows are read, so that a wrong option fails at once.
  require_applicable(job.request.build, preamble.declared);
  const auto first_edge = peek_first_edge(input, preamble);
  if (job.part) enter_part(input, *job.part, preamble);
  text::EdgeSink sink{job.executor, dialect, job.store, job.names, preamble.attributes};
  const auto [tally, timings] = text::read_body(input, preamble, sink, job.body);
  InputResult result{
      .declared = preamble.declared,
      .is_empty = preamble.is_edge_list && tally.edges == 0,
      .edges = tally.edges,
      .lines = {tally.edges, preamble.counts.header, preamble.counts.comment + tally.comments,
                preamble.counts.blank + tally.blanks},
      .marks = preamble.marks | tally.marks,
      .warnings = preamble.warnings,
      .timings = timings,
      .source_column = dialect.source.column + 1,
      .target_column = dialect.target.column + 1,
      .first_edge = first_edge,
  };
  const int columns =
      std::max({tally.columns, dialect.widest.filled, dialect.has_dictionaries ? 3 : 0});
  for (int column = 0; column < std::min<int>(columns, text::kMostFields); ++column) {
    if (!dialect.uses(column) &&
        std::ranges::count(preamble.attributes, column, &text::AttributeRule::column) == 0)
      result.unused_columns.push_back(column + 1);
  }
  result.claims = {preamble.announced_edges, !preamble.is_edge_list, preamble.is_triangular,
                   preamble.announced_vertices, preamble.doubts};
  if (job.part) {
    result.last_line = preamble.lines + tally.lines;
  } else {
    check_rows(input.name(), result);
  }
  return result;
}

void check_rows(const std::string& name, InputResult& result) {
  const auto warn = [&](const std::string& message) {
    result.warnings.push_back(located(name, 0, message));
  };
  for (const text::Doubt& doubt : result.claims.doubts) {
    if (!doubt.stands_with(result.edges)) continue;
    if (doubt.refuses) throw DataError(name, doubt.message, doubt.line);
    result.warnings.push_back(located(name, doubt.line, doubt.message));
  }
  if (const std::optional<std::int64_t>& announced = result.claims.edges;
      announced && announced != result.edges) {
    const std::string finding =
        fmt::format("announces {} edges but {} were read", *announced, result.edges);
    // Where a format may list an edge once or in both directions, its header may count either.
    const auto [fewer, more] = std::minmax(*announced, result.edges);
    if (result.declared.repeats_are_noise && more - fewer == fewer) {
      warn(
          fmt::format("the header {}, so {} taken to give each edge twice; otherwise check that "
                      "the file is complete",
                      finding, more == result.edges ? "the rows are" : "the header is"));
    } else if (result.claims.are_binding) {
      throw DataError(name, "the header " + finding + "; check that the file is complete");
    } else {
      warn("a comment " + finding + "; check that the file is complete");
    }
  } else if (result.edges == 0) {
    warn("the input holds no edges");
  }
  const bool on_both_sides =
      (result.marks & text::kAboveDiagonal) != 0 && (result.marks & text::kBelowDiagonal) != 0;
  if (on_both_sides && result.claims.is_triangular) {
    warn(
        "the matrix is symmetric but has entries on both sides of its diagonal, and all were "
        "mirrored; `.duplicates = Duplicates::first` merges those given twice");
  }
  if ((result.marks & text::kVertexWeight) != 0)
    warn("the vertex weights on the lines that start with 'n' are not kept; only edges are read");
  if ((result.marks & text::kSpreadsheetError) != 0) {
    warn(
        "a line that starts with a spreadsheet's error, such as #N/A, was read as a comment; "
        "correct it if it was an edge");
  }
}

}  // namespace csrforge
