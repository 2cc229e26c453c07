// Ids have 32 or 64 bits, signed or not, and are on the host or on the executor's device; graphs
// are built on that device. Each call waits for the stream. The result is the same on every device
// and at any thread count.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "csrforge/array.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// The most rows that a graph may have: their offsets alone take a tebibyte.
inline constexpr std::int64_t kMaxVertices = std::int64_t{1} << 38;

enum class IndexWidth : std::uint8_t {
  automatic,  ///< Each array is int32 where its values fit, else int64.
  bits32,     ///< A graph that does not fit is a DataError.
  bits64,
};

/// Vertex counts. They are equal unless the graph is rectangular.
struct Shape {
  std::int64_t sources = 0;
  std::int64_t destinations = 0;

  friend bool operator==(const Shape&, const Shape&) = default;
};

enum class Ids : std::uint8_t {
  automatic,  ///< `names` for text; `keep` if the ids are dense and not negative; else `compact`.
  keep,       ///< An id is its vertex number.
  compact,    ///< Distinct integers, ascending, become 0..n-1 and are kept as labels.
  names,      ///< Distinct strings, in byte order, do. For text inputs only.
};

/// What becomes of repeated edges. Without weights, `sum` stores int64 counts. `mean` of integers
/// is float64. A result that overflows or is NaN is a DataError.
enum class Duplicates : std::uint8_t { keep, first, last, sum, min, max, mean };

std::string_view name_of(Ids ids);

enum class Reorder : std::uint8_t {
  degree,  ///< By falling count of incoming plus outgoing entries, with ties in their old order.
  random,  ///< By a permutation that follows from the seed.
  rcm,     ///< Reverse Cuthill-McKee, which keeps the numbers of neighbours close.
};

/// Either a file, as for `ReadOptions::labels`, or labels in host memory.
using LabelSource = std::variant<std::filesystem::path, std::shared_ptr<const Labels>>;

/// What becomes of a vertex that the given labels lack.
enum class Unknown : std::uint8_t {
  error,
  skip,    ///< Its edges are dropped.
  append,  ///< It is numbered after the others.
};

/// What becomes of a row that lacks its source or its destination.
enum class MissingEnds : std::uint8_t { error, skip };

/// Both ends are included.
struct WeightRange {
  std::int32_t low = 1;
  std::int32_t high = 1;

  friend bool operator==(const WeightRange&, const WeightRange&) = default;
};

/// The steps run in this order: number the vertices, filter, mirror, drop loops, build rows, merge
/// repeats, prune, draw weights, reorder the vertices, and order the rows.
struct BuildOptions {
  /// Unset: as in a stored graph among the inputs, and else by destination and sorted.
  std::optional<Rows> rows{};
  std::optional<Order> order{};
  /// Without it both counts are the largest id + 1, which costs a pass over the edges.
  std::optional<Shape> vertices{};
  IndexWidth index_width = IndexWidth::automatic;
  /// A mirrored edge has its original's id, and a merged one that of the repeat that is kept.
  bool edge_ids = false;
  /// Unset: `keep` for arrays and `automatic` for files. `vertices` implies `keep`.
  std::optional<Ids> ids{};
  /// Sources and destinations are separate sets, each numbered by itself. Unset: the names of a
  /// table's columns decide.
  std::optional<bool> bipartite{};
  /// Add the reverse of every edge but loops. Unset: an edge list's comments and `Type` column
  /// decide.
  std::optional<bool> symmetrize{};
  bool drop_self_loops = false;
  /// Unset: repeats are kept, but `symmetrize` merges those that are equal in their weight and
  /// every attribute. Merging needs sorted rows.
  std::optional<Duplicates> duplicates{};
  /// Only the edges that pass all these tests are kept. Each reads `COLUMN OP VALUE`, such as
  /// `time < 2023-01-01` or `weight >= 4`.
  std::vector<std::string> where{};
  /// Each row ascends by this attribute, or by `weight`, with ties in input order.
  std::optional<std::string> order_by{};
  /// Vertices with fewer distinct neighbours are removed until none is left. The two counts may
  /// differ if the graph is bipartite or rectangular.
  std::optional<Shape> min_degree{};
  /// Only the component with the most vertices is kept. Of equals, it is the one with the lowest
  /// vertex.
  bool largest_component = false;
  /// Uniform int32 weights replace any others. An edge and its reverse get the same one.
  std::optional<WeightRange> random_weights{};
  std::optional<Reorder> reorder{};
  /// In place of `reorder`, the label or id of the vertex that becomes each number.
  std::optional<LabelSource> reorder_by{};
  std::uint64_t seed = 1;
  /// Unset: `append` for a graph that grows, and else `error`.
  std::optional<Unknown> unknown{};
  /// Unset: `error`.
  std::optional<MissingEnds> missing_ends{};

  friend bool operator==(const BuildOptions&, const BuildOptions&) = default;
};

/// The graph of the edges `sources[i] -> destinations[i]`.
/// An id that is negative or past the vertex count is a DataError that names the first such edge.
Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const BuildOptions& options = {});

/// The same with a weight for each edge. Weights keep their type.
Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                ArrayView weights, const BuildOptions& options = {});

struct EdgeArrays {
  ArrayView sources;
  ArrayView destinations;
  std::optional<ArrayView> weights{};
  /// The attributes are copied into the graph's order, and keep their types.
  std::vector<Attribute> attributes{};
};

/// What the steps of a build did, as ReadSummary describes it.
struct BuildCounts {
  Ids ids = Ids::keep;
  std::int64_t self_loops_dropped = 0;
  std::int64_t duplicates_merged = 0;
  std::int64_t edges_filtered = 0;
  std::int64_t vertices_removed = 0;
  std::int64_t edges_removed = 0;
  std::int64_t edges_skipped = 0;
};

struct BuildResult {
  Graph graph;
  BuildCounts counts;
};

/// Does as `build_csr` does, but also takes attributes, and counts what it removed.
BuildResult build_graph(const Executor& executor, const EdgeArrays& edges,
                        const BuildOptions& options = {});

/// The graph of `graph`'s entries, in their stored order, as `convert` builds it from a `.csr`
/// file. Its vertices, labels and edge ids stay.
Graph build_csr(const Executor& executor, const Graph& graph, const BuildOptions& options);

/// Gives what `build_csr` gives for all the batches joined in order.
class GraphBuilder {
 public:
  explicit GraphBuilder(const Executor& executor, const BuildOptions& options = {});
  GraphBuilder(GraphBuilder&&) noexcept;
  GraphBuilder& operator=(GraphBuilder&&) noexcept;
  ~GraphBuilder();

  /// Checks and copies a batch, so its arrays may be reused at once. A refused batch adds nothing.
  /// All batches have the same types of weights and attributes, but each may have its own
  /// categories.
  void add(ArrayView sources, ArrayView destinations,
           const std::optional<ArrayView>& weights = std::nullopt,
           const std::vector<Attribute>& attributes = {});
  /// Builds the graph. The builder is empty afterwards, also if this throws.
  Graph finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes a graph of the caller's own rows, and validates it. Arrays that are on the executor's
/// device are not copied, so they must outlive the graph.
Graph from_csr(const Executor& executor, const GraphProperties& properties, ArrayView offsets,
               ArrayView indices, const std::optional<ArrayView>& weights = std::nullopt);

/// Throws a DataError that names the first fault, unless the arrays fit each other, every value is
/// in range, and the graph's properties hold.
void validate(const Executor& executor, const Graph& graph);

/// Returns the ends of each entry, in the order of the graph's weights and attributes.
EdgeList to_coo(const Executor& executor, const Graph& graph);

/// The same edges grouped by their other end, with their weights, attributes and edge ids. The rows
/// are sorted, unless they were ordered by an attribute. They then stay so, with ties in the order
/// of the edge ids if there are any, and else in the old order of the entries.
Graph transpose(const Executor& executor, const Graph& graph,
                IndexWidth index_width = IndexWidth::automatic);

}  // namespace csrforge
#pragma GCC visibility pop
