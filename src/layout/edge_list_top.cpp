// From the comments and the chosen reading to a preamble.
#include "layout/edge_list_top.hpp"

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "layout/attribute_choice.hpp"
#include "layout/column_names.hpp"
#include "layout/comments.hpp"
#include "text/explain.hpp"

namespace csrforge::text {
namespace {

/// A later input is matched to the first, which takes fewer rows.
constexpr std::size_t kLaterRows = 200;
/// This many comments above the first row stay in the sample, since they may be rows or a header.
constexpr int kCommentsSampled = 64;

/// Advice on a faulty row is tried on a copy of the sample, unless a giant row makes it larger.
constexpr std::size_t kLargestKeptSample = std::size_t{4} << 20;

/// Calls `visit` with each line of the text, less its line end.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (const char* at = text.begin(); at < text.end();) {
    const char* const end = find_line_end(at, text.end());
    visit(std::string_view(at, end));
    at = pass_line_end(end, text.end());
  }
}

bool could_only_be_header(std::string_view row) {
  return std::ranges::any_of(kSeparators, [&](char separator) {
    return best_pair_of(split_fields(row.substr(0, 4096), separator)) >= kWordedPair;
  });
}

class EdgeListTop {
 public:
  EdgeListTop(Input& input, const Request& request)
      : input_(input), request_(request), top_(input, result_) {
    request_.filename = without_compression(input.filename());
  }

  Preamble read() try {
    result_.is_edge_list = true;
    result_.is_header = could_only_be_header;
    top_.skip(request_.read.skip_rows);
    pass_comments();
    const Sample sample = top_.sample(request_.earlier ? kLaterRows : kSampleRows);
    const Reading reading = choose_reading(sample, request_);
    const std::size_t top_bytes = pass_top(reading, sample);
    request_.is_undirected = is_undirected_.value_or(false);
    describe(reading);
    if (sample.text.size() <= kLargestKeptSample)
      result_.helps = [text = std::string(sample.text), sample,
                       request = request_](std::string_view remedy) {
        return remedy_helps({text, sample.lines_before, sample.ends_input}, request, remedy);
      };
    input_.skip(top_bytes);
    return std::move(result_);
  } catch (const Refusal& refusal) {
    top_.refuse(refusal.message, refusal.line);
  }

 private:
  /// The comment is the line after those that have been counted.
  void note_comment(std::string_view comment) {
    if (opens_with_cell_error(comment.begin(), comment.end()))
      top_.refuse(explain_error_cell(comment));
    constexpr std::size_t kLongestNote = 4096;
    comment = comment.substr(0, kLongestNote);
    const Counts counts = counts_in_comment(comment);
    RowClaims& claims = result_.claims;
    if (counts.vertices && !claims.is_row) claims.vertices = counts.vertices;
    if (counts.edges && !claims.is_row)
      std::tie(claims.edges, claims.line) = std::pair(counts.edges, result_.lines + 1);
    if (!is_undirected_) is_undirected_ = direction_in_comment(comment);
  }

  /// Whether a row lies within a few lines of the comment at hand, or only lines such as `#a,#b`
  /// do.
  bool is_near_a_row() {
    std::size_t offset = 0;
    bool are_all_tags = true;
    for (int ahead = 0; ahead < kCommentsSampled && offset < kMaxLineBytes; ++ahead) {
      const TopLines::Line line = top_.peek(offset);
      if (line.size == 0 || line.kind() == RowKind::edge) return true;
      are_all_tags &= line.text.find('#', 2) != std::string_view::npos && line.text[1] != '#' &&
                      !is_blank(line.text[1]);
      offset += line.size;
    }
    return are_all_tags;
  }

  /// Passes any number of leading comments, blank lines and `sep=`, so that the sample holds rows.
  void pass_comments() {
    for (TopLines::Line line = top_.peek(); line.size > 0; line = top_.peek()) {
      if (line.kind() == RowKind::blank) {
        result_.empty_rows += line.has_only_separators() ? 1 : 0;
        top_.pass(line, result_.counts.blank);
      } else if (line.kind() == RowKind::comment) {
        if (line.size < kLongestSampledComment && is_near_a_row()) return;
        note_comment(top_.peek().text);
        top_.pass(line, result_.counts.comment);
      } else if (take_separator_hint(line.text)) {
        top_.pass(line, result_.counts.header);
      } else {
        return;
      }
    }
  }

  /// Excel's `sep=;`. Often it is padded or left in place when the file is saved with another.
  bool take_separator_hint(std::string_view line) {
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return false;
    const char separator = line[4];
    const std::size_t size = top_.peek().size;
    if (!request_.read.delimiter && can_separate(separator) &&
        top_.peek(size).text.find(separator) != std::string_view::npos) {
      request_.read.delimiter = separator;
    }
    return true;
  }

  /// Counts the titles and the header, and the comments and blank lines above the first row.
  /// Returns their bytes.
  std::size_t pass_top(const Reading& reading, const Sample& sample) {
    const SampleRows above = SampleRows(reading.sample->rows).first(reading.first_row);
    std::vector<SampleLine> lines(above.begin(), above.end());
    if (reading.header && (above.empty() || reading.header->begin > above.back().begin))
      lines.push_back(*reading.header);
    std::size_t passed = 0;
    const auto pass_up_to = [&](std::size_t end) {
      for_each_line(sample.text.substr(passed, end - passed), [&](std::string_view line) {
        const bool is_comment = classify_line(line.begin(), line.end()) == RowKind::comment;
        if (is_comment) note_comment(line);
        result_.empty_rows += TopLines::Line{line}.has_only_separators() ? 1 : 0;
        ++(is_comment ? result_.counts.comment : result_.counts.blank);
        ++result_.lines;
      });
      passed = end;
    };
    for (const SampleLine& line : lines) {
      pass_up_to(line.begin);
      ++result_.counts.header;
      result_.lines = line.line;
      result_.empty_rows = 0;
      passed = line.end;
    }
    if (const Counts& counts = reading.counts; counts.vertices)
      result_.claims = {counts.edges, counts.vertices, above.back().line, true,
                        counts.may_count_edges};
    if (!reading.body().empty() || reading.sample->is_whole)
      pass_up_to(reading.body().empty() ? sample.text.size() : reading.body()[0].begin);
    return passed;
  }

  /// A size line whose two counts differ is that of a matrix, whose ids start at 1 unless one is 0.
  void take_rectangle(const Reading& reading) {
    const std::optional<std::int64_t> rows = reading.counts.vertices;
    const std::optional<std::int64_t> columns = reading.counts.columns;
    if (!rows || columns.value_or(*rows) == *rows) return;
    result_.claims.vertices.reset();
    if (request_.build.ids || request_.build.vertices || request_.ids ||
        reading.column(0).kind != CellKind::integer || reading.column(1).kind != CellKind::integer)
      return;
    request_.build.vertices = {*rows, columns.value_or(0)};
    if (!request_.read.base)
      request_.read.base = reading.column(0).has(0) || reading.column(1).has(0) ? 0 : 1;
  }

  void describe(const Reading& reading) {
    take_rectangle(reading);
    const Values values = choose_values(reading, request_);
    result_.form = reading.form;
    result_.reading = describe_choice(reading, values);
    result_.first_row_line = reading.first_line();
    result_.header = reading.names;
    result_.used = used_columns(reading, values);
    if (reading.suspect_count && !result_.claims.edges) {
      result_.claims.suspect_count = reading.suspect_count;
      result_.claims.line = reading.first_line();
    }
    const Dialect& dialect = result_.dialect = dialect_of(reading, values, request_);
    result_.declared = {.ids = values.ids,
                        .vertices = request_.build.vertices,
                        .base = dialect.base,
                        .columns = weights_schema(dialect.stored_weight_type()),
                        .symmetry = values.is_undirected ? Symmetry::either : Symmetry::none,
                        .bipartite = values.has_two_sets};
    if (reading.form == Form::edge) describe_attributes(result_, reading, values, request_);
  }

  static constexpr std::size_t kLongestSampledComment = 16384;

  Input& input_;
  Request request_;
  Preamble result_;
  TopLines top_;
  /// The first comment that says either decides.
  std::optional<bool> is_undirected_;
};

}  // namespace

Preamble read_edge_list_top(Input& input, const Request& request) {
  return EdgeListTop(input, request).read();
}

}  // namespace csrforge::text
