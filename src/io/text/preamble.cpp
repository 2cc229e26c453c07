#include "io/text/preamble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include "core/messages.hpp"
#include "io/text/explain.hpp"
#include "io/text/layout.hpp"
#include "io/text/words.hpp"

namespace csrforge::text {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{64} << 10;
// The sample grows past that size until it has this many rows, or reaches the line limit.
constexpr int kFewestSampleRows = 4;

/// The count in `# Nodes: N Edges: M`.
std::optional<std::int64_t> announced_edges(std::string_view comment) {
  if (comment.find("Nodes:") == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = split_words(comment, " \t:");
  const auto label = std::ranges::find(words, "Edges");
  if (words.end() - label < 2) return std::nullopt;
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(label[1].begin(), label[1].end(), count);
  return error == std::errc{} && end == label[1].end() ? std::optional(count) : std::nullopt;
}

class PreambleReader {
 public:
  PreambleReader(Input& input, ReadOptions options) : input_(input), options_(std::move(options)) {}

  Preamble read() {
    skip_requested_rows();
    pass_comments();
    const Layout layout = find_layout(take_sample(), options_);
    const auto body = std::span(layout.rows).subspan(layout.leading_rows);
    const auto first_row = std::ranges::find(body, RowKind::edge, &SampleRow::kind);
    if (first_row != body.end()) result_.first_row_line = result_.lines + first_row->lines_through;
    if (!layout.columns.problem.empty() && (first_row != body.end() || layout.header_row)) {
      const std::int64_t line = layout.header_row
                                    ? result_.lines + layout.rows[*layout.header_row].lines_through
                                    : result_.first_row_line;
      throw DataError(input_.name(), layout.columns.problem, line);
    }
    result_.header = layout.header;
    settle_dialect(layout, body);
    warn_of_unread_columns(layout.header, body);
    // Comments go too, since a header among them or SNAP's counts belong to the top of the file.
    const std::size_t passed = first_row == body.end()
                                   ? layout.leading_rows
                                   : layout.leading_rows + (first_row - body.begin());
    pass_rows(layout, passed);
    return std::move(result_);
  }

 private:
  struct Line {
    std::string_view text;
    /// With its line end; 0 at the end of the input.
    std::size_t size = 0;

    [[nodiscard]] RowKind kind() const {
      return classify_line(text.data(), text.data() + text.size());
    }
  };

  /// The line that starts `offset` bytes ahead. Valid until the next call. One past the limit is
  /// refused only when it is the next, since an earlier line may have a fault; else it ends the
  /// input.
  Line peek_line(std::size_t offset = 0) {
    for (std::size_t window = 256;; window *= 2) {
      const std::string_view text = input_.peek(offset + window).substr(offset);
      const char* const end = text.data() + text.size();
      const std::string_view line(text.data(), find_line_end(text.data(), end));
      if (line.size() > kMaxLineBytes) {
        if (offset > 0) return {};
        throw DataError(input_.name(), explain_long_row(line), result_.lines + 1);
      }
      if (line.size() + 1 < text.size() || text.size() < window) {
        return {line, static_cast<std::size_t>(pass_line_end(line.data() + line.size(), end) -
                                               text.data())};
      }
    }
  }

  void pass(const Line& line, std::int64_t& count) {
    input_.skip(line.size);
    ++result_.lines;
    ++count;
  }

  void skip_requested_rows() {
    while (result_.lines < options_.skip_rows) {
      const Line line = peek_line();
      if (line.size == 0) return;
      pass(line, result_.counts.header);
    }
  }

  void note_comment(std::string_view comment) {
    if (const auto edges = announced_edges(comment)) result_.announced_edges = edges;
  }

  /// Whether only a few blank lines lie between the comment at hand and a row, whose header it may
  /// be.
  bool is_last_comment(std::size_t offset) {
    for (int ahead = 1; offset < kMaxLineBytes && ahead < 100; ++ahead) {
      const Line line = peek_line(offset);
      if (line.size == 0 || line.kind() != RowKind::blank)
        return line.size > 0 && line.kind() == RowKind::edge;
      offset += line.size;
    }
    return false;
  }

  /// Passes any number of leading comments, blank lines and `sep=`, so that the sample holds rows.
  void pass_comments() {
    for (Line line = peek_line(); line.size > 0; line = peek_line()) {
      if (line.kind() == RowKind::blank) {
        pass(line, result_.counts.blank);
      } else if (line.kind() == RowKind::comment) {
        note_comment(line.text);
        if (is_last_comment(line.size)) return;
        pass(line, result_.counts.comment);
      } else if (take_separator_hint(line.text)) {
        pass(line, result_.counts.header);
      } else {
        return;
      }
    }
  }

  /// Excel's `sep=;`. The rows below say the same, unless the separator is an unusual one.
  bool take_separator_hint(std::string_view line) {
    line.remove_prefix(skip_byte_order_mark(line.data(), line.data() + line.size()) - line.data());
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return false;
    const bool unusual = std::ranges::find(kSeparators, line[4]) == kSeparators.end();
    if (!options_.delimiter && unusual && can_separate(line[4])) options_.delimiter = line[4];
    warn(result_.lines + 1, "skipped " + excerpt(line));
    return true;
  }

  std::string_view take_sample() {
    std::size_t size = 0;
    for (int rows = 0; size < kSampleBytes || (rows < kFewestSampleRows && size < kMaxLineBytes);) {
      const Line line = peek_line(size);
      if (line.size == 0) break;
      size += line.size;
      rows += line.kind() == RowKind::edge ? 1 : 0;
    }
    return input_.peek(size);
  }

  void settle_dialect(const Layout& layout, std::span<const SampleRow> body) {
    Dialect& dialect = result_.dialect;
    dialect.separator = layout.separator;
    dialect.spaces_too = layout.separator == '\t' && !options_.delimiter;
    dialect.source_column = layout.columns.source;
    dialect.target_column = layout.columns.target;
    const auto first = std::ranges::find(body, RowKind::edge, &SampleRow::kind);
    if (layout.header_row) {
      dialect.widest = width_of(layout.header);
    } else if (first != body.end() && !is_blank(layout.separator)) {
      dialect.widest = width_of(first->fields);
    }
    const auto numeric = std::ranges::find_if(body, [&](const SampleRow& row) {
      return layout.has_ids(row) &&
             holds_only_numbers(row.text.data(), row.text.data() + row.text.size(),
                                layout.separator);
    });
    if (numeric == body.end()) return;
    const Width width = width_of(numeric->fields);
    if (!layout.columns.by_words && !(options_.source && options_.target)) dialect.numbers = width;
    if (dialect.widest.fields == 0 || width.filled <= dialect.widest.fields)
      dialect.plain_fields = width.filled;
  }

  void warn_of_unread_columns(const Fields& header, std::span<const SampleRow> body) {
    if (const auto weight = find_column(header, "weight")) {
      warn(0,
           fmt::format("column {} holds weights, which this version does not store", *weight + 1));
    }
    const auto type = find_column(header, "type");
    const auto is_undirected = [&](const SampleRow& row) {
      return type && *type < std::ssize(row.fields) &&
             lower_case(row.fields[*type]) == "undirected";
    };
    if (std::ranges::any_of(body, is_undirected)) {
      warn(0,
           "the Type column says Undirected, but each row was stored in one direction only "
           "(both need --symmetrize, which this version lacks)");
    }
  }

  void pass_rows(const Layout& layout, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      const SampleRow& row = layout.rows[index];
      if (index == layout.header_row) {
        ++result_.counts.header;
      } else if (row.kind == RowKind::edge) {
        ++result_.counts.header;
        warn(result_.lines + row.lines_through, "skipped the title " + excerpt(row.text));
      } else {
        ++(row.kind == RowKind::comment ? result_.counts.comment : result_.counts.blank);
        note_comment(row.text);
      }
    }
    if (count == 0) return;
    input_.skip(layout.rows[count - 1].bytes_through);
    result_.lines += layout.rows[count - 1].lines_through;
  }

  void warn(std::int64_t line, const std::string& text) {
    result_.warnings.push_back(located(input_.name(), line, text));
  }

  Input& input_;
  ReadOptions options_;
  Preamble result_;
};

}  // namespace

Preamble read_preamble(Input& input, const ReadOptions& options,
                       const std::optional<Shape>& vertices) {
  Preamble preamble = PreambleReader(input, options).read();
  preamble.dialect.base = options.base.value_or(0);
  preamble.dialect.num_sources = vertices ? vertices->sources : kMaxVertices;
  preamble.dialect.num_destinations = vertices ? vertices->destinations : kMaxVertices;
  return preamble;
}

}  // namespace csrforge::text
