#include "build/pipeline.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "build/assemble.hpp"
#include "build/merge.hpp"
#include "build/mirror.hpp"
#include "build/numbering.hpp"

namespace csrforge {
namespace {

Duplicates policy_of(const BuildOptions& options, bool repeats_are_noise) {
  return options.duplicates.value_or(options.symmetrize || repeats_are_noise ? Duplicates::first
                                                                             : Duplicates::keep);
}

}  // namespace

std::string_view name_of(Ids ids) {
  constexpr std::array kNames{"auto", "keep", "compact", "names"};
  return kNames.at(static_cast<std::size_t>(ids));
}

void require_valid(const BuildOptions& options) {
  if (options.vertices && std::min(options.vertices->sources, options.vertices->destinations) < 0) {
    throw UsageError("a vertex count cannot be negative");
  }
  if (options.vertices && options.ids > Ids::keep)
    throw UsageError("--vertices implies --ids keep, and another --ids was given");
  if (options.symmetrize && (options.bipartite || is_rectangular(options.vertices))) {
    throw UsageError(
        "--symmetrize needs one set of vertices, so it contradicts --bipartite and a rectangular "
        "--vertices");
  }
  if (options.order == Order::input && policy_of(options, false) != Duplicates::keep) {
    throw UsageError(
        "--order input needs --duplicates keep, since repeats are merged in sorted rows");
  }
}

void require_applicable(const BuildOptions& options, const Declaration& declared) {
  if (options.symmetrize &&
      (declared.symmetry == Symmetry::skew || declared.symmetry == Symmetry::hermitian)) {
    throw DataError(
        "a skew-symmetric or hermitian matrix is mirrored with other values; leave out "
        "--symmetrize");
  }
  if (options.symmetrize && (declared.bipartite || is_rectangular(declared.vertices))) {
    throw DataError(
        "the graph is bipartite or rectangular, and only a square one can be mirrored; leave out "
        "--symmetrize");
  }
  if (options.bipartite && declared.symmetry != Symmetry::none) {
    throw DataError(
        "the input declares itself symmetric, so it has one set of vertices; leave out "
        "--bipartite");
  }
  if (options.order == Order::input &&
      policy_of(options, declared.repeats_are_noise) != Duplicates::keep) {
    throw DataError(
        "this format's repeated edges are merged, which needs sorted rows; add --duplicates keep "
        "to --order input");
  }
}

std::optional<Built> make_graph(const Executor& executor, RawEdges edges,
                                const BuildOptions& options) {
  Declaration& declared = edges.declared;
  require_applicable(options, declared);
  declared.bipartite |= options.bipartite;
  if (edges.batches.empty()) edges.batches = {join(executor, {}, declared.weight_type)};

  Built built;
  built.ids = number_vertices(executor, edges, options.ids == Ids::compact);
  const Shape shape = declared.vertices.value_or(Shape{});

  const Symmetry symmetry = declared.symmetry == Symmetry::none && options.symmetrize
                                ? Symmetry::symmetric
                                : declared.symmetry;
  const MirrorOptions mirroring{
      symmetry, options.drop_self_loops && !declared.bipartite && !is_rectangular(shape),
      options.edge_ids};
  if (mirroring.adds_edges() || mirroring.drops_loops) {
    Mirrored mirrored =
        mirror(executor, join(executor, std::exchange(edges.batches, {})), mirroring);
    built.self_loops_dropped = mirrored.loops_dropped;
    edges.batches = {std::move(mirrored.edges)};
  }

  const Duplicates policy = policy_of(options, declared.repeats_are_noise);
  // Merging may bring a graph back within a forced 32 bits.
  const bool width_waits = policy != Duplicates::keep && options.index_width == IndexWidth::bits32;
  std::optional<Graph> graph =
      assemble(executor, std::move(edges.batches),
               {shape, options.rows, options.order,
                width_waits ? IndexWidth::automatic : options.index_width, options.edge_ids});
  if (!graph) return std::nullopt;
  const std::int64_t entries = graph->num_edges();
  built.graph = policy == Duplicates::keep
                    ? *std::move(graph)
                    : merge_duplicates(executor, *graph, policy, options.index_width);
  built.duplicates_merged = entries - built.graph.num_edges();

  built.graph.base = declared.base;
  built.graph.bipartite = declared.bipartite;
  built.graph.symmetric = symmetry == Symmetry::symmetric || symmetry == Symmetry::listed;
  built.graph.unique = policy != Duplicates::keep || (declared.unique && !mirroring.adds_edges());
  built.graph.source_labels = edges.labels[0];
  built.graph.destination_labels = edges.labels[1];
  return built;
}

Built make_checked_graph(const Executor& executor, RawEdges edges, const BuildOptions& options) {
  std::optional<Built> built = make_graph(executor, std::move(edges), options);
  if (!built) throw UsageError("the edges changed while their graph was being built");
  return *std::move(built);
}

}  // namespace csrforge
