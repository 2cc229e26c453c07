// The top of a text input. A format is a function that reads that far and describes the rows below.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/input.hpp"
#include "bytes/output.hpp"
#include "csrforge/read.hpp"
#include "text/attribute_rules.hpp"
#include "text/grammar.hpp"

namespace csrforge {

/// Says whether the options give the vertices before any edge is read.
inline bool gives_labels(const ReadOptions& read) {
  return read.labels || read.source_labels || read.destination_labels || read.numbering ||
         read.vertex_table;
}

}  // namespace csrforge

namespace csrforge::text {

/// The rows that are looked at to choose a reading.
inline constexpr std::size_t kSampleRows = 4096;

/// A row is one edge, a vertex with its neighbours, or a row of a dense matrix.
enum class Form : std::uint8_t { edge, list, matrix };

/// How an input's columns were used, counted from 0. Without a `width`, it has no columns.
struct UsedColumns {
  std::vector<std::string> names{};
  int width = 0;
  int source = 0;
  int target = 1;
  int weight = -1;
  std::vector<std::pair<int, std::string>> attributes{};
  bool has_two_sets = false;
};

/// What the first input that has rows decides for the later ones.
struct Precedent {
  Declaration declared{};
  UsedColumns used{};
};

/// A vertex attribute may be called `weight`, which no attribute of edges can. It is read under
/// this name.
inline constexpr std::string_view kVertexWeightName = "weight ";

struct Request {
  ReadOptions read;
  BuildOptions build;
  /// The kinds of id that an earlier input has decided on, if any has.
  std::optional<std::array<IdKind, 2>> ids{};
  /// A column that an earlier input has keeps its type, unless the options give one.
  Schema columns{};
  /// The same for the attributes of the vertices.
  Schema vertex_columns{};
  /// The `columns` are those of a stored graph that grows.
  bool grows = false;
  std::optional<UsedColumns> earlier{};
  /// Beside its rows, an input's name and comments are evidence.
  std::filesystem::path filename{};
  bool is_undirected = false;
  /// A manifest says that csrforge wrote the input, and whether it guarded the names.
  bool is_export = false;
  bool is_guarded = false;
  /// The type of the weights in a file whose format does not say.
  std::optional<ElementType> stored_weights{};
  /// Each row is a vertex. It is read as a loop on its key, which is the column `read.source`.
  bool is_vertex_table = false;
  /// The ends whose given vertices have names, so that their digits are names too.
  std::array<bool, 2> named_ends{};

  /// Whether a row that lacks an end or its weight is left to the filter.
  [[nodiscard]] bool takes_incomplete() const {
    return build.missing_ends == MissingEnds::skip || !build.where.empty();
  }

  /// Returns the request for an input that comes after this one.
  [[nodiscard]] Request following(const Precedent& first) const {
    Request later = *this;
    later.ids = ids.value_or(first.declared.ids);
    if (columns.empty()) later.columns = first.declared.columns;
    if (!earlier) later.earlier = first.used;
    return later;
  }
  /// Whether the file's extension is that of a format with nothing but edges.
  [[nodiscard]] bool is_bare() const {
    const std::string extension = extension_of(filename);
    return extension == ".el" || extension == ".wel" || extension == ".e";
  }
  /// Whether the options or the extension say that each row is one edge.
  [[nodiscard]] bool is_surely_edges() const {
    return is_vertex_table || read.input_format == InputFormat::edgelist || is_bare() ||
           read.source || read.target || read.weight || !read.attributes.empty() ||
           build.missing_ends == MissingEnds::skip;
  }
  /// Whether the options make ids vertex numbers.
  [[nodiscard]] bool keeps_ids() const {
    return build.ids == Ids::keep || read.base || build.vertices;
  }
  /// Whether the options or an earlier input make ids names.
  [[nodiscard]] bool asks_for_names() const {
    return build.ids == Ids::names ||
           (ids && ((*ids)[0] == IdKind::name || (*ids)[1] == IdKind::name));
  }
};

/// What the top of an input says of its rows. Only the whole input can be held against that.
struct RowClaims {
  std::optional<std::int64_t> edges{};
  std::optional<std::int64_t> vertices{};
  /// In an edge list, the line that gives the counts. It is 0 in a format that defines them.
  std::int64_t line = 0;
  /// That line is no comment, and so might have been an edge.
  bool is_row = false;
  /// If the edges turn out to be as many as `vertices`, it counted them.
  bool may_count_edges = false;
  /// The first row was taken for an edge, but is in doubt if this many follow it.
  std::optional<std::int64_t> suspect_count{};
};

/// What stands above an input's first edge, and how the rows below are to be read.
struct Preamble {
  Dialect dialect;
  AttributeRules attributes;
  Declaration declared;
  bool is_edge_list = false;
  Form form = Form::edge;
  /// For a matrix, these are its names, the column of its rows' names or -1, and that of its first
  /// cells.
  UsedColumns used;
  /// The rows of bare separators right above the first row, which count in a matrix.
  std::int64_t empty_rows = 0;
  /// What was decided, in words.
  std::string reading;
  /// The header's fields, if there is one.
  std::vector<std::string> header;
  /// Says whether a row of an edge list could only be a header.
  bool (*is_header)(std::string_view row) = [](std::string_view) { return false; };
  /// Says whether a remedy for a faulty row is worth offering.
  std::function<bool(std::string_view remedy)> helps = [](std::string_view) { return true; };
  LineCounts counts;
  /// The number of lines passed.
  std::int64_t lines = 0;
  /// The number of the first line that may be an edge, or 0 if none was seen.
  std::int64_t first_row_line = 0;
  RowClaims claims;
  std::vector<std::string> warnings;
};

/// Whole lines from the top of an input.
struct Sample {
  std::string_view text;
  std::int64_t lines_before = 0;
  bool ends_input = false;
};

/// Walks the lines at the top of an input, counting them into a preamble.
class TopLines {
 public:
  struct Line {
    std::string_view text;
    /// The size counts the line end, and is 0 at the end of the input.
    std::size_t size = 0;

    [[nodiscard]] RowKind kind() const { return classify_line(text.begin(), text.end()); }
    [[nodiscard]] bool has_only_separators() const {
      return kind() == RowKind::blank && text.find_first_of(",;|\t") != std::string_view::npos;
    }
  };

  TopLines(Input& input, Preamble& preamble) : input_(input), preamble_(preamble) {}

  /// The line that starts `offset` bytes ahead, less a byte-order mark. Valid until the next call.
  /// One past the limit is refused only when it is the next, since an earlier line may have a
  /// fault; else it ends the input.
  Line peek(std::size_t offset = 0);
  void pass(const Line& line, std::int64_t& count);
  void skip(std::int64_t lines);
  /// Passes blank lines, and comments as `dialect` has them, and shows the next line.
  Line pass_comments(const Dialect& dialect = {});
  /// Returns enough of the next lines to tell their layout. They are valid until the next `peek`.
  Sample sample(std::size_t most_rows = kSampleRows);

  /// Both are about the line that is next, unless another is named.
  [[noreturn]] void refuse(const std::string& message, std::optional<std::int64_t> line = {}) const;
  void warn(const std::string& message, std::optional<std::int64_t> line = {});

 private:
  Input& input_;
  Preamble& preamble_;
};

}  // namespace csrforge::text
