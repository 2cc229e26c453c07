#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "csrforge/build.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/progress.hpp"

/// A program has its definition from Arrow's `abi.h`, or from the library that makes the stream.
struct ArrowArrayStream;

#pragma GCC visibility push(default)
namespace csrforge {

/// `int32` and `int64` are raw little-endian pairs, and `matrix` is a dense matrix as text.
enum class InputFormat : std::uint8_t {
  automatic,
  edgelist,
  mtx,
  konect,
  dimacs,
  metis,
  npy,
  csr,
  int32,
  int64,
  webgraph,
  ogb,
  adjlist,
  npz,
  sg,
  wsg,
  gr,
  adj,
  matrix,
  graphml,
  gml,
  pajek,
  egr,
  gbbs,
  gunrock,
  arrays
};

/// A column's number from 1, or its name in the header.
using Column = std::variant<int, std::string>;

/// A column of the input that becomes an attribute. The name `all` stands for every unused one.
struct AttributeColumn {
  Column column;
  /// If this is empty, the name is the header's, or else `column_N`.
  std::string name{};
  /// Unset, the top of the input decides among int64, float64, time and category.
  std::optional<AttributeType> type{};

  friend bool operator==(const AttributeColumn&, const AttributeColumn&) = default;
};

/// Whatever is left unset is told from the top of each input.
struct ReadOptions {
  InputFormat input_format = InputFormat::automatic;
  /// The smallest id, 0 or 1. Like `BuildOptions::vertices`, it implies `Ids::keep`.
  std::optional<int> base{};
  std::optional<Column> source{};
  std::optional<Column> target{};
  std::optional<Column> weight{};
  /// Read no weights, whatever the format, and no attribute that is not asked for.
  bool drop_weights = false;
  /// int32, int64, float32 or float64. Unset: as the format says, else float64.
  std::optional<ElementType> weight_type{};
  /// A file in which line k names vertex k, or a `.csr` file whose numbering of vertices and
  /// categories is taken, with its vertex attributes.
  std::optional<std::filesystem::path> labels{};
  std::optional<bool> header{};
  /// Lines to pass over at the top of each input.
  std::int64_t skip_rows = 0;
  /// A space stands for any run of spaces and tabs.
  std::optional<char> delimiter{};
  std::vector<AttributeColumn> attributes{};
  /// The labels of one side of a bipartite graph, as `labels` gives them. If the two are the same,
  /// they may also number one set of vertices.
  std::optional<LabelSource> source_labels{};
  std::optional<LabelSource> destination_labels{};
  /// The path of the graph inside an archive.
  std::optional<std::string> member{};
  /// Mirror no row, even in a format that defines its rows as undirected.
  bool no_symmetrize = false;
  /// A graph in host memory that lends its numbering, as a `.csr` file does as `labels`.
  std::shared_ptr<const Graph> numbering{};
  /// CSV or Parquet with a header, whose row k is vertex k.
  std::optional<std::filesystem::path> vertex_table{};
  /// That table's key. Unset: the column called `id`, or else the first.
  std::optional<Column> vertex_id{};
  std::vector<AttributeColumn> vertex_attributes{};
  /// The relation to take from a typed graph, as `SOURCE:NAME:DESTINATION`.
  std::optional<std::string> edge_type{};

  friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

/// What became of the lines. Titles and skipped rows count as header; an edge whose quoted field
/// spans lines counts once.
struct LineCounts {
  std::int64_t edge = 0;
  std::int64_t header = 0;
  std::int64_t comment = 0;
  std::int64_t blank = 0;

  friend bool operator==(const LineCounts&, const LineCounts&) = default;
};

struct ReadSummary {
  std::int64_t edges_read = 0;
  std::int64_t self_loops_dropped = 0;
  std::int64_t duplicates_merged = 0;
  /// Never `automatic`. For a bipartite graph, the later in that list of the two sides'.
  Ids ids = Ids::keep;
  LineCounts lines;
  /// Numbered from 1.
  std::vector<int> unused_columns;
  std::vector<std::string> warnings;
  std::vector<Timing> timings;
  /// The columns that held the ends, numbered from 1, and the first edge as it was written. They
  /// describe the first input that has an edge, and are unset if its format has no row for each.
  std::optional<int> source_column{};
  std::optional<int> target_column{};
  std::optional<std::array<std::string, 2>> first_edge{};
  /// What was decided about that input, in words: its header, weights, direction and sets.
  std::string reading{};
  /// The number of edges read that failed a test of `where`.
  std::int64_t edges_filtered = 0;
  /// `min_degree` and `largest_component` removed these. The edges are counted as entries.
  std::int64_t vertices_removed = 0;
  std::int64_t edges_removed = 0;
  /// The edges that `missing_ends` and `unknown` dropped.
  std::int64_t edges_skipped = 0;
  /// The member that was read from the first input that is an archive.
  std::optional<std::string> member{};
};

struct ReadResult {
  Graph graph;
  ReadSummary summary;
};

/// Reads `inputs` in order as one edge list, `-` being standard input, and builds its graph on the
/// executor's device. Stored graphs and exports among them are joined by label. The first
/// bad line is a DataError. Waits for the stream.
ReadResult read_graph(const Executor& executor, const std::vector<std::filesystem::path>& inputs,
                      const ReadOptions& read = {}, const BuildOptions& build = {},
                      const ProgressCallback& progress = {});

/// A batch of edges. Each end is int32, int64 or uint64 ids, or names laid out as Arrow's strings
/// are. Names are in host memory.
struct EdgeColumns {
  Labels sources;
  Labels destinations;
  std::optional<Array> weights;
  std::vector<Attribute> attributes{};
  /// `where` may test these columns too, but they are not stored.
  std::vector<Attribute> tested{};
  /// If some rows may be incomplete, an int32 for each: 0 if it lacks an end, 1 if it lacks only
  /// its weight, and else 2. What it lacks may then hold any valid value.
  std::optional<Array> presence{};
};

/// Gives the next batch, or nothing after the last. Called on the caller's thread.
using BatchReader = std::function<std::optional<EdgeColumns>()>;

/// `read_graph` for a format that the program reads itself. Of `read`, `base` and the labels apply.
ReadResult read_batches(const Executor& executor, const BatchReader& next,
                        const ReadOptions& read = {}, const BuildOptions& build = {},
                        const ProgressCallback& progress = {});

/// `read_graph` for a table that comes through Arrow's C stream interface, such as a query's
/// result. It takes the stream over, and holds only a few of its batches at a time. Columns are
/// chosen as in a file, values keep their types, and integer ids are kept unless the options say
/// otherwise. Progress counts rows.
ReadResult read_table(const Executor& executor, ArrowArrayStream& stream,
                      const ReadOptions& read = {}, const BuildOptions& build = {},
                      const ProgressCallback& progress = {});

/// An object with the fields but `timings`.
std::string to_json(const ReadSummary& summary);

}  // namespace csrforge
#pragma GCC visibility pop
