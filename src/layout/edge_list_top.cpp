// The top of a plain edge list, where nothing is declared and everything must be told from the
// rows.
#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/attribute_choice.hpp"
#include "layout/layout.hpp"
#include "layout/rules.hpp"

namespace csrforge::text {
namespace {

/// Returns the count after `label` in a comment such as `# Nodes: N Edges: M`.
std::optional<std::int64_t> announced(std::string_view comment, std::string_view label) {
  if (comment.find("Nodes:") == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = split_words(comment, " \t:");
  const auto found = std::ranges::find(words, label);
  if (words.end() - found < 2) return std::nullopt;
  const bool ends_in_comma = label == "Nodes" && found[1].ends_with(',') &&
                             (found + 2 == words.end() || !is_digit(found[2].front()));
  return to_count(found[1].substr(0, found[1].size() - (ends_in_comma ? 1 : 0)));
}

/// Calls `visit` with each line of the text, less its line end.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (const char* at = text.begin(); at < text.end();) {
    const char* const end = find_line_end(at, text.end());
    visit(std::string_view(at, end));
    at = pass_line_end(end, text.end());
  }
}

/// Whether the comments below a header are rows such as `#a,#b`, in a file that has no others.
bool has_only_tags(const Layout& layout, const Sample& sample) {
  if (!layout.heading.header) return false;
  const Dialect of_names{.source = {0, IdKind::name}};
  bool found = false;
  for_each_line(sample.text.substr(layout.heading.header->end), [&](std::string_view line) {
    found = found || (classify_line(line.begin(), line.end(), of_names) == RowKind::edge &&
                      width_of(split_fields(line, layout.separator)).filled ==
                          width_of(layout.names).filled);
  });
  return found;
}

class EdgeListTop {
 public:
  EdgeListTop(Input& input, const Request& request)
      : input_(input), request_(request), options_(request.read), top_(input, result_) {}

  Preamble read() {
    result_.is_edge_list = true;
    result_.is_header = has_standard_names;
    top_.skip(options_.skip_rows);
    pass_comments();
    const Sample sample = top_.sample();
    Layout layout = find_layout(sample, options_);
    if (layout.columns.weight < 0 && !options_.drop_weights && input_.extension() == ".wel" &&
        layout.columns.source != 2 && layout.columns.target != 2)
      layout.columns.weight = 2;
    if (!layout.body().empty()) result_.first_row_line = layout.body().front().line;
    if (layout.heading.header) result_.header = layout.names;
    choose_dialect(layout, choose_ids(layout, sample));
    limit_widths(layout);
    const std::size_t heading_bytes = count_heading(layout, sample);
    apply_rules(layout);
    describe_attributes(top_, result_, layout, request_);
    input_.skip(heading_bytes);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool has_chosen_columns() const { return options_.source && options_.target; }

  void note_comment(std::string_view comment) {
    if (opens_with_cell_error(comment.begin(), comment.end())) result_.marks |= kSpreadsheetError;
    constexpr std::size_t kLongestNote = 4096;
    comment = comment.substr(0, kLongestNote);
    if (const auto edges = announced(comment, "Edges")) result_.announced_edges = edges;
    if (const auto vertices = announced(comment, "Nodes")) result_.announced_vertices = vertices;
    says_undirected_ |= lower_case(comment).find("undirected") != std::string::npos;
  }

  /// Whether only a few blank lines lie between the comment at hand and a row, whose header it may
  /// be.
  bool is_last_comment(std::size_t offset) {
    for (int ahead = 1; offset < kMaxLineBytes && ahead < 100; ++ahead) {
      const TopLines::Line line = top_.peek(offset);
      if (line.size == 0 || line.kind() != RowKind::blank)
        return line.size > 0 && line.kind() == RowKind::edge;
      offset += line.size;
    }
    return false;
  }

  /// Passes any number of leading comments, blank lines and `sep=`, so that the sample holds rows.
  void pass_comments() {
    for (TopLines::Line line = top_.peek(); line.size > 0; line = top_.peek()) {
      if (line.kind() == RowKind::blank) {
        top_.pass(line, result_.counts.blank);
      } else if (line.kind() == RowKind::comment) {
        note_comment(line.text);
        if (is_last_comment(line.size)) return;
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
    top_.warn("skipped " + excerpt(line));
    const char separator = line[4];
    const std::size_t size = top_.peek().size;
    if (!options_.delimiter && can_separate(separator) &&
        top_.peek(size).text.find(separator) != std::string_view::npos) {
      options_.delimiter = separator;
    }
    return true;
  }

  /// The first edge alone decides between integers and names, so that no later row can switch.
  [[nodiscard]] std::array<IdKind, 2> choose_ids(const Layout& layout, const Sample& sample) const {
    const SampleRow* const first = layout.body().empty() ? nullptr : layout.body().data();
    const Columns& columns = layout.columns;
    if (request_.ids) return *request_.ids;
    if (request_.keeps_ids()) return {IdKind::vertex, IdKind::vertex};
    if (request_.build.ids == Ids::names ||
        (first == nullptr && request_.build.ids != Ids::compact && has_only_tags(layout, sample)))
      return {IdKind::name, IdKind::name};
    const auto kind_at = [&](int column) {
      const bool splits = first != nullptr && first->fields.size() > 1;
      const std::string_view id = splits ? field_at(first->fields, column) : "";
      return request_.build.ids != Ids::compact && !id.empty() && !is_number(id) ? IdKind::name
                                                                                 : IdKind::integer;
    };
    const std::array kinds{kind_at(columns.source), kind_at(columns.target)};
    // One set of vertices has names if either end has.
    return request_.build.bipartite || kinds[0] == kinds[1]
               ? kinds
               : std::array{IdKind::name, IdKind::name};
  }

  [[nodiscard]] ElementType earlier_weight_type() const {
    const ColumnType* const weights = find_key(request_.columns, kWeights);
    return weights != nullptr && is_real(weights->type) ? weights->type : ElementType::float64;
  }

  void choose_dialect(const Layout& layout, const std::array<IdKind, 2>& kinds) {
    Dialect& dialect = result_.dialect;
    const std::int64_t open_count =
        kinds[0] == IdKind::vertex ? kMaxVertices : std::numeric_limits<std::int64_t>::max();
    const Shape counts = request_.build.vertices.value_or(Shape{open_count, open_count});
    dialect.source = {layout.columns.source, kinds[0], counts.sources};
    dialect.target = {layout.columns.target, kinds[1], counts.destinations};
    dialect.base = options_.base.value_or(0);
    dialect.separator = layout.separator;
    dialect.spaces_too = layout.separator == '\t' && !options_.delimiter && !dialect.has_names();
    dialect.weight_column = layout.columns.weight;
    // Rows of integers between blanks need no such rule, unless a header limits their width.
    dialect.has_dictionaries =
        !layout.body().empty() && layout.has_dictionary(layout.body()[0]) &&
        (dialect.has_names() || !is_blank(layout.separator) || layout.heading.header);
    dialect.weight_type = options_.weight_type.value_or(earlier_weight_type());
    for (EndRule* end : {&dialect.source, &dialect.target}) {
      if (!dialect.has_names() || end->column >= std::ssize(result_.header)) continue;
      const std::string_view name = result_.header[end->column];
      end->header_size = std::ssize(name);
      end->header_hash = NameText(name.begin(), name.end(), false).digest().hash;
    }
    result_.declared = {kinds, request_.build.vertices, dialect.base,
                        weights_schema(dialect.stored_weight_type())};
  }

  void limit_widths(const Layout& layout) {
    Dialect& dialect = result_.dialect;
    const SampleRows body = layout.body();
    // Among names, a further field may be the rest of a name that holds the separator.
    const bool first_row_binds =
        !is_blank(layout.separator) || (dialect.has_names() && !has_chosen_columns());
    if (layout.heading.header) {
      if (layout.names.size() < kMostFields) dialect.widest = width_of(layout.names);
    } else if (!body.empty() && first_row_binds) {
      dialect.widest = dialect.has_dictionaries ? Width{2, 2} : body.front().width;
    }
    const auto numeric = std::ranges::find_if(
        body, [&](const SampleRow& row) { return layout.has_ids(row) && row.is_all_numbers; });
    if (numeric == body.end()) return;
    const bool are_named = layout.columns.pair && layout.heading.header;
    if (!are_named && !has_chosen_columns()) dialect.numbers = numeric->width;
  }

  /// Counts the titles and the header, and the comments and blank lines above the first edge.
  /// Returns their bytes.
  std::size_t count_heading(const Layout& layout, const Sample& sample) {
    const std::optional<Header>& header = layout.heading.header;
    std::size_t passed = 0;
    const auto pass_up_to = [&](std::size_t end) {
      for_each_line(sample.text.substr(passed, end - passed), [&](std::string_view line) {
        const bool is_comment = classify_line(line.begin(), line.end()) == RowKind::comment;
        ++(is_comment ? result_.counts.comment : result_.counts.blank);
        ++result_.lines;
        if (is_comment) note_comment(line);
      });
      passed = end;
    };
    const auto pass_as_header = [&](const SampleLine& row) {
      pass_up_to(row.begin);
      ++result_.counts.header;
      result_.lines = row.line;
      passed = row.end;
    };
    for (const SampleRow& row : SampleRows(layout.sample.rows).first(layout.heading.rows)) {
      if (header && row.begin == header->begin) break;
      pass_as_header(row);
      top_.warn("skipped the title " + excerpt(row.text), row.line);
    }
    if (header) pass_as_header(*header);
    // Below a header, `#tag` may be a name.
    if (!layout.body().empty() && !(header && result_.dialect.has_names()))
      pass_up_to(layout.body().front().begin);
    return passed;
  }

  void apply_rules(const Layout& layout) {
    for (Doubt& doubt : judge({layout, request_, result_.dialect.has_names(), says_undirected_})) {
      if (!doubt.row_counts.empty()) {
        result_.doubts.push_back(std::move(doubt));
      } else if (doubt.refuses) {
        top_.refuse(doubt.message, doubt.line);
      } else {
        top_.warn(doubt.message, doubt.line);
      }
    }
  }

  Input& input_;
  const Request& request_;
  ReadOptions options_;
  Preamble result_;
  TopLines top_;
  bool says_undirected_ = false;
};

}  // namespace

Preamble read_edge_list_top(Input& input, const Request& request) {
  return EdgeListTop(input, request).read();
}

}  // namespace csrforge::text
