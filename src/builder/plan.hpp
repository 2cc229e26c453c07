// Options are checked once and become a plan, which holds every decision that the steps need.
#pragma once

#include "builder/filter.hpp"
#include "graph/assemble.hpp"
#include "graph/mirror.hpp"
#include "ids/numbering.hpp"

namespace csrforge {

/// Throws UsageError unless the options could build some graph.
void require_valid(const BuildOptions& options);

/// Throws DataError if the options cannot apply to edges so declared. `make_plan` checks this too,
/// and a reader calls it so that a wrong option fails before the rows are read.
void require_applicable(const BuildOptions& options, const Declaration& declared);

/// The steps that need the whole graph.
struct Preparation {
  std::optional<Shape> min_degree{};
  bool largest_component = false;
  std::optional<WeightRange> random_weights{};
  std::optional<Reorder> reorder{};
  std::uint64_t seed = 1;
  /// Rows are ordered and narrowed only once they are prepared, so these two stand here in place of
  /// the plan's own.
  std::string order_by{};
  IndexWidth index_width = IndexWidth::automatic;
  /// The vertices in their new order, in host memory.
  std::shared_ptr<const Labels> listed_order{};

  [[nodiscard]] bool reorders() const { return reorder || listed_order; }
  [[nodiscard]] bool has_steps() const {
    return min_degree || largest_component || random_weights || reorders();
  }
};

struct Plan {
  NumberingOptions numbering;
  /// Edge ids become a column before any edge moves. Otherwise the layout may have the sort add
  /// them.
  bool lists_edge_ids = false;
  Filter filter{};
  MirrorOptions mirroring;
  /// Rows that go by `order_by` are first sorted as this says, if repeats are merged.
  RowLayout layout;
  Duplicates duplicates = Duplicates::keep;
  /// In place of `duplicates`, only entries whose values are all equal are merged.
  bool merges_equal = false;
  /// Empty unless the rows ascend by an attribute or the weights.
  std::string order_by{};
  /// The rows have to be sorted for a step, and the edge ids then bring back their input order.
  bool restores_order = false;
  /// The edge ids are only there to tell the input order, and go once the rows are ordered.
  bool drops_edge_ids = false;

  Preparation preparation{};

  // What the finished graph guarantees.
  bool symmetric = false;
  bool unique = false;

  [[nodiscard]] bool merges() const { return duplicates != Duplicates::keep; }
  [[nodiscard]] bool compares_values() const { return merges_equal || mirroring.marks_reverses; }
  [[nodiscard]] bool drops_entries() const { return merges() || compares_values(); }
  [[nodiscard]] bool orders() const { return !order_by.empty() || restores_order; }
  /// Says whether a row can be built in parts, one for each range of its neighbours.
  [[nodiscard]] bool divides_rows() const { return layout.order == Order::sorted && !orders(); }
  [[nodiscard]] bool adds_edge_ids() const { return lists_edge_ids || layout.adds_edge_ids; }
  /// Returns the most entries that one edge becomes.
  [[nodiscard]] int entries_per_edge() const { return mirroring.adds_reverses ? 2 : 1; }
  /// Returns the plan for any part of the edges, and any range of the rows.
  [[nodiscard]] Plan for_ranges() const;
};

/// The options are valid, and the edges are not yet numbered.
Plan make_plan(const BuildOptions& options, const RawEdges& edges);

/// Returns the graph that the plan makes of these numbered edges, without its arrays. Its columns
/// have their meanings and categories.
Relation describe_graph(const Plan& plan, const RawEdges& edges);

}  // namespace csrforge
