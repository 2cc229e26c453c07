// The top of a text input. A format is a function that reads that far and describes the rows below.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/input.hpp"
#include "csrforge/read.hpp"
#include "text/attribute_rules.hpp"
#include "text/doubt.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

struct Request {
  ReadOptions read;
  BuildOptions build;
  /// The kinds of id that an earlier input has decided on, if any has.
  std::optional<std::array<IdKind, 2>> ids{};
  /// A column that an earlier input has keeps its type, unless the options give one.
  Schema columns{};

  /// Returns the request for an input that comes after one with this declaration.
  [[nodiscard]] Request following(const Declaration& earlier) const {
    return {read, build, ids.value_or(earlier.ids), columns.empty() ? earlier.columns : columns};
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

/// What stands above an input's first edge, and how the rows below are to be read.
struct Preamble {
  Dialect dialect;
  AttributeRules attributes;
  Declaration declared;
  bool is_edge_list = false;
  /// Its entries should lie on one side of the diagonal.
  bool is_triangular = false;
  /// The header's fields, if there is one.
  std::vector<std::string> header;
  /// Says whether a row of an edge list could only be a header.
  bool (*is_header)(std::string_view row) = [](std::string_view) { return false; };
  LineCounts counts;
  /// The number of lines passed.
  std::int64_t lines = 0;
  /// The number of the first line that may be an edge, or 0 if none was seen.
  std::int64_t first_row_line = 0;
  /// The count is binding, unless it comes from a comment in an edge list.
  std::optional<std::int64_t> announced_edges;
  /// The number of distinct ids that a comment in an edge list announces.
  std::optional<std::int64_t> announced_vertices;
  /// Only the number of rows in the whole input can settle these.
  std::vector<Doubt> doubts;
  unsigned marks = 0;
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
  Sample sample();

  /// Both are about the line that is next, unless another is named.
  [[noreturn]] void refuse(const std::string& message, std::optional<std::int64_t> line = {}) const;
  void warn(const std::string& message, std::optional<std::int64_t> line = {});

 private:
  Input& input_;
  Preamble& preamble_;
};

}  // namespace csrforge::text
