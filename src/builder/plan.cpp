// The checks of the options, and the decisions that follow from them.
#include "builder/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/messages.hpp"

namespace csrforge {
namespace {

Duplicates policy_of(const BuildOptions& options, bool repeats_are_noise) {
  return options.duplicates.value_or(
      options.symmetrize == true || repeats_are_noise ? Duplicates::first : Duplicates::keep);
}

bool changes_reverses(const Declaration& declared) {
  return std::ranges::any_of(declared.columns, [](const ColumnType& column) {
    return column.reversal != Reversal::copied;
  });
}

bool has_one_vertex_set(const BuildOptions& options, const Declaration& declared) {
  return options.bipartite != true && !declared.bipartite && !is_rectangular(declared.vertices);
}

std::vector<EdgeTest> tests_of(const BuildOptions& options, const Declaration& declared) {
  std::vector<EdgeTest> tests;
  for (const std::string& text : options.where) {
    // If only built graphs are joined, no edge has a column that was tested but not stored.
    const std::string name = parse_condition(text).column;
    const auto has_column = [&](const ColumnType& column) { return column.key.name == name; };
    if (has_test(declared.passed_tests, text) && name != "source" && name != "target" &&
        std::ranges::none_of(declared.columns, has_column))
      continue;
    tests.push_back(make_test(text, declared));
  }
  return tests;
}

void require_orderable(const BuildOptions& options, const Declaration& declared) {
  if (!options.order_by) return;
  const std::string subject = "`.order_by` " + excerpt(*options.order_by);
  const ColumnKey name = column_for(*options.order_by);
  const ColumnType* const column = find_key(declared.columns, name);
  if (name == kWeights && options.random_weights) return;
  if (column == nullptr && name == kWeights && options.duplicates == Duplicates::sum) return;
  if (column == nullptr) {
    Schema stored = declared.columns;
    std::erase_if(stored, [](const ColumnType& own) { return own.key.role == Role::tested; });
    throw DataError(fmt::format("{} names nothing that is kept{}; the edges have {}, and {}",
                                subject, suggestion(*options.order_by, names_of(stored)),
                                show_columns(stored), "`.attributes` keeps a further column"));
  }
  if (column->meaning == Meaning::category || !is_real(column->type)) {
    throw DataError(fmt::format("{} names {}, and rows are ordered only by numbers or times",
                                subject, is_real(column->type) ? "a category" : "complex weights"));
  }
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
  if (options.vertices && renumbers(options.ids))
    throw UsageError("`.vertices` implies `.ids = Ids::keep`, and another `.ids` was given");
  if (options.symmetrize == true &&
      (options.bipartite == true || is_rectangular(options.vertices))) {
    throw UsageError(
        "`.symmetrize` needs one set of vertices, so it contradicts `.bipartite` and a rectangular "
        "`.vertices`");
  }
  if (options.reorder && options.reorder_by)
    throw UsageError("`.reorder` and `.reorder_by` contradict each other; leave out one");
  if (options.order && options.order_by)
    throw UsageError("`.order` and `.order_by` contradict each other; leave out one");
  if (options.order == Order::attribute || options.order_by == "")
    throw UsageError("`.order_by` takes the name of the attribute to order by, or weight");
  for (const std::string& text : options.where) {
    if (options.where != kNoTests) parse_condition(text);
  }
  if (options.min_degree &&
      std::min(options.min_degree->sources, options.min_degree->destinations) < 0)
    throw UsageError("`.min_degree` cannot be negative");
  if (options.random_weights && options.random_weights->low > options.random_weights->high)
    throw UsageError("`.random_weights` has its lowest weight above its highest");
  if (options.order == Order::input && policy_of(options, false) != Duplicates::keep) {
    throw UsageError(
        "`.order = Order::input` needs `.duplicates = Duplicates::keep`, since repeats are merged "
        "in sorted rows");
  }
}

void require_applicable(const BuildOptions& options, const Declaration& declared) {
  tests_of(options, declared);
  require_orderable(options, declared);
  if (options.reorder_by && !has_one_vertex_set(options, declared))
    throw DataError(
        "`.reorder_by` needs one set of vertices; number two with `.source_labels` and "
        "`.destination_labels`");
  if (is_rectangular(options.min_degree) && has_one_vertex_set(options, declared)) {
    throw DataError(
        "`.min_degree` has a count for each side, and the graph has one set of vertices; give one "
        "count, or pass `.bipartite = true`");
  }
  if (options.symmetrize == true && changes_reverses(declared)) {
    throw DataError(
        "a skew-symmetric or hermitian matrix is mirrored with other values; leave out "
        "`.symmetrize`");
  }
  if (options.symmetrize == true && (declared.bipartite || is_rectangular(declared.vertices))) {
    throw DataError(
        "the graph is bipartite or rectangular, and only a square one can be mirrored; leave out "
        "`.symmetrize`, or pass `.bipartite = false` if both ends are vertices of one set");
  }
  if (options.bipartite == true && declared.symmetry != Symmetry::none) {
    throw DataError(
        "the input declares itself symmetric, so it has one set of vertices; leave out "
        "`.bipartite`");
  }
  if (options.order == Order::input &&
      policy_of(options, declared.repeats_are_noise) != Duplicates::keep) {
    throw DataError(
        "this format's repeated edges are merged, which needs sorted rows; add `.duplicates = "
        "Duplicates::keep` "
        "to `.order = Order::input`");
  }
}

Plan Plan::for_ranges() const {
  Plan plan = *this;
  plan.lists_edge_ids = adds_edge_ids();
  plan.layout = layout.provisional();
  plan.layout.adds_edge_ids = false;
  return plan;
}

Plan make_plan(const BuildOptions& options, const RawEdges& edges) {
  const Declaration& declared = edges.declared;
  require_applicable(options, declared);
  const Symmetry symmetry = declared.symmetry == Symmetry::none && options.symmetrize == true
                                ? Symmetry::mirrored
                                : declared.symmetry;
  const MirrorOptions mirroring{
      .adds_reverses = symmetry == Symmetry::mirrored || symmetry == Symmetry::either,
      .marks_reverses = symmetry == Symmetry::either,

      .drops_loops = options.drop_self_loops && has_one_vertex_set(options, declared)};
  const Preparation preparation{
      options.min_degree,     options.largest_component,
      options.random_weights, options.reorder,
      options.seed,           options.order_by.value_or(""),
      options.index_width,    options.reorder_by ? std::get<1>(*options.reorder_by) : nullptr};
  const bool prepares = preparation.has_steps();
  const auto is_value = [&](const ColumnType& column) {
    return column.key.role == Role::attribute ||
           (column.key == kWeights && !options.random_weights);
  };
  const Duplicates duplicates = policy_of(options, declared.repeats_are_noise);
  const bool merges_equal = !options.duplicates && duplicates != Duplicates::keep &&
                            std::ranges::any_of(declared.columns, is_value);
  // Once the rows have been sorted, only the edge ids remember the order of the input.
  const bool restores_order = mirroring.marks_reverses && options.order == Order::input;
  const bool needs_input_order =
      restores_order || (options.order_by &&
                         (duplicates != Duplicates::keep || prepares || mirroring.marks_reverses));
  const bool adds_edge_ids =
      (options.edge_ids || needs_input_order) && find_key(declared.columns, kEdgeIds) == nullptr;
  const Filter filter{.tests = tests_of(options, declared),
                      .has_presence = find_key(declared.columns, kPresence) != nullptr,
                      .skips_missing_ends = options.missing_ends == MissingEnds::skip,
                      .skips_unknown = options.unknown == Unknown::skip,
                      .keeps_origins = mirroring.adds_reverses};

  const bool moves_edges = mirroring.changes_edges() || filter.has_work() || options.order_by;
  // The filter comes before the mirror, and so parts only reverses that are listed.
  const bool has_listed_reverses =
      symmetry == Symmetry::listed || find_key(declared.columns, kOrigin) != nullptr;
  const bool all_have_reverses = !declared.is_partly_directed &&
                                 (!has_listed_reverses || treats_directions_alike(filter.tests));
  const RowLayout layout{options.rows.value_or(Rows::destination),
                         restores_order ? Order::sorted : options.order.value_or(Order::sorted),
                         options.index_width, adds_edge_ids && !moves_edges};
  return {
      .numbering = {.compacts = options.ids == Ids::compact,
                    .bipartite = options.bipartite == true},
      .lists_edge_ids = adds_edge_ids && moves_edges,
      .filter = filter,
      .mirroring = mirroring,
      .layout = prepares ? layout.provisional() : layout,
      .duplicates = merges_equal ? Duplicates::keep : duplicates,
      .merges_equal = merges_equal,
      .order_by = prepares ? "" : preparation.order_by,
      .restores_order = restores_order,
      .drops_edge_ids = adds_edge_ids && !options.edge_ids,
      .preparation = preparation,
      .symmetric = symmetry != Symmetry::none && all_have_reverses && !changes_reverses(declared),
      .unique = (duplicates != Duplicates::keep && !merges_equal) ||
                (declared.unique && !mirroring.adds_reverses),
  };
}

Relation describe_graph(const Plan& plan, const RawEdges& edges) {
  const Shape vertices = edges.declared.vertices.value_or(Shape{});
  const Order ordered = plan.orders() ? Order::attribute : plan.layout.order;
  const GraphProperties properties{
      .num_sources = vertices.sources,
      .num_destinations = vertices.destinations,
      .rows = plan.layout.rows,
      .order = plan.restores_order ? Order::input : ordered,
      .base = edges.declared.base,
      .bipartite = edges.declared.bipartite,
      .symmetric = plan.symmetric,
      .unique = plan.unique,
      .order_by = plan.order_by,
  };
  Relation graph(properties, edges.labels);
  for (const ColumnType& column : edges.declared.columns) {
    if (column.key.role != Role::attribute) continue;
    graph.columns.push_back({.key = column.key, .meaning = column.meaning, .zone = column.zone});
    if (const auto found = edges.categories.find(column.key); found != edges.categories.end())
      graph.columns.back().categories = found->second;
  }
  return graph;
}

}  // namespace csrforge
