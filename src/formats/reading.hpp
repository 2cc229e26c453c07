// What the reader of a format is given, and what it finds.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "builder/edge_store.hpp"
#include "bytes/input.hpp"
#include "graph/relation.hpp"
#include "graph/typed.hpp"
#include "ids/name_table.hpp"
#include "text/body.hpp"

namespace csrforge {

/// The rows of an input that start in some of its bytes.
struct InputPart {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// Messages count their line numbers on from this.
  std::int64_t lines_before = 0;
};

struct InputJob {
  const Executor& executor;
  text::Request request;
  text::BodyOptions body;
  EdgeStore& store;
  NameTable& names;
  /// Hears the kinds of id and the columns as soon as the top of the input has shown them.
  std::function<void(const text::Precedent&)> on_declared = [](const text::Precedent&) {};
  /// If only a part is read, the caller must `check_rows` for all the parts together, if they have
  /// a `last_line`.
  std::optional<InputPart> part{};
  Allowance decompression{};
  MemberGuess* guess = nullptr;
  /// Null unless the input is one of the files that are read side by side.
  ReadState* state = nullptr;
  /// Set if the inputs outnumber the threads. It hands one input's buffers on to the next.
  const Executor* scratch = nullptr;

  /// Returns an executor for arrays in host memory, within the job's limits.
  [[nodiscard]] const Executor& host() const { return store.workspace().paged(); }
};

struct InputResult {
  Declaration declared;
  /// The input has no rows and declares nothing, so it goes with any other input.
  bool is_empty = false;
  std::int64_t edges = 0;
  LineCounts lines;
  std::vector<int> unused_columns;
  unsigned marks = 0;
  std::vector<std::string> warnings;
  std::vector<Timing> timings;
  /// The ids that a Graphalytics vertex file lists.
  std::optional<KnownIds> known_ids;
  /// An input that is a built graph. Its edges are not put in the store.
  std::optional<Relation> graph;
  text::RowClaims claims;
  std::optional<std::int64_t> last_line;
  /// The next five are as in ReadSummary.
  std::optional<int> source_column{};
  std::optional<int> target_column{};
  std::optional<std::array<std::string, 2>> first_edge{};
  std::optional<std::string> member{};
  std::string reading{};
  text::UsedColumns used{};
  LoneIds lone_ids{};
  bool is_unchecked = false;
  /// Those of the `edges` that were dropped at once.
  std::int64_t edges_skipped = 0;
  /// csrforge writes this format with files beside it.
  bool may_have_side_files = false;
  /// An edge list has fewer rows than it announces. That is this error, unless later inputs have
  /// the rest.
  std::optional<DataError> shortfall{};
  VertexValues vertex_values{};
};

/// Follows the inputs in order, since a file that was split keeps its counts in the first part.
class Shortfall {
 public:
  /// Gives a later part the first one's count of vertices.
  void add(InputResult& input);
  void require_made_up() const;

 private:
  std::optional<DataError> error_;
  std::int64_t announced_ = 0;
  std::int64_t read_ = 0;
  /// The counts of the last input that had any, less the edges read since.
  text::RowClaims rest_;
};

/// Holds the rows read against their claims.
void check_rows(const std::string& name, InputResult& result);

/// Reads the rows below a text format's preamble.
InputResult read_rows(Input& input, const InputJob& job, text::Preamble preamble);

/// Does the same for adjacency lists, and for a dense matrix.
InputResult read_lists(Input& input, const InputJob& job, text::Preamble preamble);
InputResult read_matrix(Input& input, const InputJob& job, text::Preamble preamble);

/// Says whether the path names a .csr file or a folder of shards.
bool is_stored_graph(const std::filesystem::path& path);

/// Says whether it names a typed .csr file, or a folder with the shards of each relation.
bool is_stored_typed(const std::filesystem::path& path);

/// Both return such a graph in host memory, within the limits of the workspace.
Relation load_stored(const Workspace& workspace, const std::filesystem::path& path);
TypedRelations load_stored_typed(const Workspace& workspace, const std::filesystem::path& path);

/// Returns weights in host memory as the type that the options ask for, if they ask for one.
Array weights_as_asked(const Array& weights, const std::filesystem::path& path,
                       const InputJob& job);

/// Returns a built graph as an input, with the weights that the options ask for.
InputResult take_built_graph(Relation graph, const std::filesystem::path& path,
                             const InputJob& job);

}  // namespace csrforge
