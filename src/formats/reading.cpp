// Reading the rows of a text format, and holding them against what its top claimed.
#include "formats/reading.hpp"

#include <fmt/format.h>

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

/// A count of edges may take each once or in both directions, and so may the rows.
void require_announced_edges(const std::string& name, InputResult& result) {
  const text::RowClaims& claims = result.claims;
  const std::int64_t announced = claims.edges.value_or(result.edges);
  const auto [fewer, more] = std::minmax(announced, result.edges);
  const bool is_edge_list = claims.line > 0;
  if (fewer == more ||
      (more - fewer == fewer && (is_edge_list || result.declared.repeats_are_noise)) ||
      (is_edge_list && !claims.is_row && announced == fewer))
    return;
  const char* const place = claims.is_row ? "this line" : "a comment";
  std::string message =
      fmt::format("{} announces {} edges but {} were read; check that the file is complete",
                  is_edge_list ? place : "the header", announced, result.edges);
  if (is_edge_list)
    message += fmt::format(", or pass `.skip_rows = {}` to read it as it is", claims.line);
  if (claims.is_row) message += ", or `.header = false` if the line is an edge";
  if (!is_edge_list || announced == fewer) throw DataError(name, message, claims.line);
  result.shortfall.emplace(name, message, claims.line);
}

/// Returns the ends of the next edge as they are written, if it is among the next rows.
std::optional<std::array<std::string, 2>> peek_first_edge(Input& input, text::Preamble& preamble) {
  constexpr std::size_t kLongestShown = 1024;
  const text::Dialect& dialect = preamble.dialect;
  const std::string_view sample = text::TopLines(input, preamble).sample(64).text;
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
    job.on_declared({preamble.declared, preamble.used});
  // Before the rows are read, so that a wrong option fails at once.
  require_applicable(job.request.build, preamble.declared);
  const auto first_edge = peek_first_edge(input, preamble);
  if (job.part) enter_part(input, *job.part, preamble);
  text::EdgeSink sink{job.executor, dialect, job.store, job.names, preamble.attributes};
  if (job.scratch != nullptr) sink.scratch = *job.scratch;
  const auto [tally, timings] = text::read_body(input, preamble, sink, job.body);
  InputResult result{
      .declared = preamble.declared,
      .is_empty = preamble.is_edge_list && tally.edges == 0,
      .edges = tally.edges,
      .lines = {tally.edges, preamble.counts.header, preamble.counts.comment + tally.comments,
                preamble.counts.blank + tally.blanks},
      .marks = tally.marks,
      .warnings = preamble.warnings,
      .timings = timings,
      .source_column = dialect.source.column + 1,
      .target_column = dialect.target.column + 1,
      .first_edge = first_edge,
      .reading = preamble.reading,
      .used = preamble.used,
  };
  const int columns = std::max({tally.columns, dialect.widest.filled,
                                dialect.dictionaries != text::Dictionaries::none ? 3 : 0});
  for (int column = 0; column < std::min<int>(columns, text::kMostFields); ++column) {
    if (!dialect.uses(column) &&
        std::ranges::count(preamble.attributes, column, &text::AttributeRule::column) == 0)
      result.unused_columns.push_back(column + 1);
  }
  result.claims = preamble.claims;
  if (job.part) {
    result.last_line = preamble.lines + tally.lines;
  } else {
    check_rows(input.name(), result);
  }
  return result;
}

void Shortfall::add(InputResult& input) {
  if (input.claims.edges || input.claims.vertices) rest_ = input.claims;
  if (rest_.edges > 0) {
    input.claims.vertices = rest_.vertices;
    rest_.edges = rest_.edges.value_or(0) - input.edges;
  }
  const bool goes_on =
      error_ && (!input.claims.edges || (input.shortfall && input.claims.edges == announced_));
  if (!goes_on) {
    require_made_up();
    error_ = input.shortfall;
    announced_ = input.claims.edges.value_or(0);
    read_ = 0;
  }
  read_ += input.edges;
  if (read_ == announced_ || 2 * read_ == announced_) error_.reset();
}

void Shortfall::require_made_up() const {
  if (error_) throw DataError(*error_);
}

void check_rows(const std::string& name, InputResult& result) {
  const auto warn = [&](const std::string& message) {
    result.warnings.push_back(located(name, 0, message));
  };
  text::RowClaims& claims = result.claims;
  if (claims.may_count_edges && claims.vertices == result.edges) claims.vertices.reset();
  if (claims.suspect_count == result.edges - 1) {
    throw DataError(
        name,
        fmt::format("this line holds the number of rows below it; pass `.skip_rows = {}` if it is "
                    "a line of counts, or `.header = false` if it is an edge",
                    claims.line),
        claims.line);
  }
  require_announced_edges(name, result);
  if (const std::int64_t announced = claims.edges.value_or(result.edges);
      result.edges > announced && result.edges != 2 * announced)
    warn(fmt::format("a comment announces {} edges, and all {} rows were read", announced,
                     result.edges));
  if (result.edges == 0) warn("the input holds no edges");
}

}  // namespace csrforge
