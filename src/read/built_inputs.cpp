// Every stretch gets the same columns, and a graph's vertices get the ids that their labels spell.
#include "read/built_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "builder/conditions.hpp"
#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/attributes.hpp"
#include "graph/load.hpp"
#include "graph/mirror.hpp"
#include "graph/spill.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "read/given_vertices.hpp"
#include "read/record.hpp"

namespace csrforge {
namespace {

bool is_stored(const ColumnType& column) { return column.key.role <= Role::attribute; }

std::string show_types(const Schema& columns) {
  std::vector<std::string> shown;
  for (const ColumnType& column : columns) {
    if (!is_stored(column)) continue;
    const bool lacks_zone = column.meaning == Meaning::time && column.zone.empty();
    shown.push_back(
        fmt::format("{} ({}{})", excerpt(column.key.name),
                    is_real(column.type) ? name_of(column.attribute_type()) : name_of(column.type),
                    lacks_zone ? " without a zone" : ""));
  }
  return shown.empty() ? "no weights or attributes" : fmt::to_string(fmt::join(shown, ", "));
}

/// The entries go to the device if they fit there, and otherwise count as spilled.
RawEdges entries_of(Workspace& workspace, const Relation& graph, NameTable& names) {
  // The graph and its edges are held together, and a row may cost as much as an entry.
  const Load load{2 * (graph.num_edges() + graph.num_rows()),
                  bytes_per_edge({graph.indices, graph.indices, graph.columns})};
  const bool is_spilled = workspace.budget().overflows_with(bytes_to_sort(load));
  const Executor& holder = is_spilled ? workspace.paged() : workspace.executor();
  const Relation local = on_device(holder, graph);
  return {.batches = {raw_entries(holder, local, names)},
          .spilled = is_spilled ? 1U : 0U,
          .declared = declaration_of(graph),
          .largest_id = std::max(graph.num_sources(), graph.num_destinations()) - 1,
          .labels = {local.ends[0]->labels, local.ends[1]->labels}};
}

class Joiner {
 public:
  Joiner(Workspace& workspace, const Job& job, InputResult& all, RawEdges& edges)
      : workspace_(workspace), job_(job), all_(all), edges_(edges) {}

  void join(std::vector<Stretch> stretches) {
    for (const Stretch& stretch : stretches) {
      if (stretch.graph) graphs_.push_back(&stretch);
    }
    declare_columns();
    declare_directions();
    declare_vertices();
    for (Stretch& stretch : stretches) {
      if (stretch.graph) take_graph(stretch);
      conform(stretch);
      edges_.largest_id = std::max(edges_.largest_id, stretch.edges.largest_id);
    }
    const bool spills = std::ranges::any_of(
        stretches, [](const Stretch& stretch) { return stretch.edges.spilled > 0; });
    edges_.batches.clear();
    for (Stretch& stretch : stretches) {
      for (std::size_t at = 0; EdgeTable& batch : stretch.edges.batches) {
        std::vector<EdgeTable> own{std::exchange(batch, {})};
        if (spills && at++ >= stretch.edges.spilled && own[0].size() > 0)
          own = spill(workspace_, std::move(own));
        std::ranges::copy_if(own, std::back_inserter(edges_.batches),
                             [](const EdgeTable& some) { return some.size() > 0; });
      }
    }
    edges_.spilled = spills ? edges_.batches.size() : 0;
    if (edges_.batches.empty())
      edges_.batches = {
          allocate_edges(workspace_.executor(), 0, ElementType::int32, declared().columns)};
  }

 private:
  Declaration& declared() { return edges_.declared; }

  void declare_columns() {
    const Relation& first = graph_of(*graphs_[0]);
    Schema columns = declaration_of(first).columns;
    std::erase_if(columns, [&](const ColumnType& column) {
      return !is_stored(column) || (column.key == kWeights && job_.build.random_weights);
    });
    std::ranges::copy_if(all_.declared.columns, std::back_inserter(columns),
                         [](const ColumnType& column) { return !is_stored(column); });
    if (std::ranges::any_of(graphs_, [](const Stretch* stretch) {
          return find_key(graph_of(*stretch).columns, kEdgeIds) != nullptr;
        }))
      columns.push_back({kEdgeIds, ElementType::int64});
    const std::vector<std::string> passed = recorded_texts(first.options, "where");
    std::ranges::copy_if(job_.build.where, std::back_inserter(declared().passed_tests),
                         [&](const std::string& text) { return has_test(passed, text); });
    declared().columns = columns;
  }

  void declare_directions() {
    Symmetry& symmetry = declared().symmetry;
    const bool symmetrizes = job_.build.symmetrize == true;
    const bool has_directed = std::ranges::any_of(
        graphs_, [](const Stretch* stretch) { return !graph_of(*stretch).symmetric; });
    if (all_.edges == 0) symmetry = Symmetry::listed;
    if (symmetry == Symmetry::listed && has_directed) symmetry = Symmetry::none;
    if (symmetry == Symmetry::none && job_.mirrors_further) symmetry = Symmetry::either;
    mirrors_graphs_ = symmetrizes || job_.mirrors_further;
    declared().is_partly_directed = has_directed && !mirrors_graphs_;
    declared().unique = false;
    const bool mirrors = symmetry == Symmetry::mirrored || symmetry == Symmetry::either ||
                         (symmetry == Symmetry::none && symmetrizes);
    if (mirrors || !declared().passed_tests.empty())
      declared().columns.push_back({kOrigin, ElementType::int32});
  }

  void declare_vertices() {
    // The vertices that another input declares stay, but no longer bound the graph's.
    const std::optional<Shape> own = std::exchange(declared().vertices, job_.build.vertices);
    for (int side = 0; own && !job_.build.vertices && side < 2; ++side)
      edges_.lone_ids.at(side).push_back(
          sequence(workspace_.paged(), side == 0 ? own->sources : own->destinations));
    if (is_rectangular(own) && !job_.build.vertices) declared().bipartite = true;
  }

  static const Relation& graph_of(const Stretch& stretch) {
    return stretch.graph.value();  // NOLINT(bugprone-unchecked-optional-access)
  }

  void take_graph(Stretch& stretch) {
    const Relation& graph = graph_of(stretch);
    const std::optional<Shape>& bound = job_.build.vertices;
    if (bound &&
        (bound->sources < graph.num_sources() || bound->destinations < graph.num_destinations() ||
         graph.ends[0]->labels || graph.ends[1]->labels))
      throw DataError(stretch.path, fmt::format("it has {}x{} vertices or their labels, which "
                                                "`.vertices` contradicts; leave that option out",
                                                graph.num_sources(), graph.num_destinations()));
    if (graph.has_one_vertex_set() == (declared().bipartite || is_rectangular(bound)))
      throw DataError(stretch.path,
                      "of it and the other inputs, some have one set of vertices and some two, so "
                      "they are not one graph");
    all_.marks |= marks_of_integers(workspace_.paged(), graph.columns);
    RawEdges& own = stretch.edges = entries_of(workspace_, graph, *edges_.names);
    const Executor& holder = own.spilled > 0 ? workspace_.paged() : workspace_.executor();
    const bool lends = stretch.lends;
    const std::array known =
        lends ? edges_.known_ids
              : GivenVertices(graph, stretch.path)
                    .ids_by_label({workspace_, declared(), *edges_.names, all_.marks});
    for (const int side : {0, 1}) {
      const KnownIds ids = known.at(side).value_or(KnownIds{});
      if (!lends && (side == 0 || !graph.has_one_vertex_set()))
        edges_.lone_ids.at(side).push_back(
            copy_into(workspace_.executor(), ids.ids, workspace_.paged()));
      if (ids.kept) continue;
      const Array local = copy_into(workspace_.executor(), ids.ids, holder);
      const std::int64_t largest = largest_id_of(holder, local);
      own.largest_id = std::max(side == 0 ? -1 : own.largest_id, largest);
      Array& ends = own.batches[0].side(side);
      ends = gather(holder, with_type(holder, local, integer_type_for(holder, largest)), ends);
    }
    for (const int side : {0, 1})
      own.largest_id =
          std::max(own.largest_id, known.at(side).value_or(KnownIds{}).kept.value_or(0) - 1);
  }

  [[noreturn]] void refuse_columns(const Stretch& stretch) {
    throw DataError(graphs_[0]->path,
                    fmt::format("it has {}, and {} {}; make them match with `.weight`, "
                                "`.weight_type` and `.attributes`",
                                show_types(declared().columns),
                                stretch.graph ? excerpt(stretch.path.string()) + " has"
                                              : "the edges to add are read with",
                                show_types(stretch.edges.declared.columns)));
  }

  [[nodiscard]] bool has_passed(const Stretch& stretch) const {
    const std::vector<std::string> own = stretch.graph
                                             ? recorded_texts(stretch.graph->options, "where")
                                             : std::vector<std::string>{};
    return stretch.graph &&
           std::ranges::all_of(edges_.declared.passed_tests,
                               [&](const std::string& text) { return has_test(own, text); });
  }

  /// Returns the value that all the stretch's edges get in a column that they lack.
  std::int64_t filler_for(const Stretch& stretch, const ColumnType& column) {
    if (column.key == kOrigin) {
      const bool is_settled = stretch.graph && (stretch.graph->symmetric || !mirrors_graphs_);
      return (has_passed(stretch) ? kIsTested : 0) | (is_settled ? kIsSettled : 0);
    }
    if (column.key == kPresence) return kIsWhole;
    if (column.key == kWeights && job_.counts_edges) return 1;
    if (column.key.role != Role::tested) refuse_columns(stretch);
    for (const std::string& text : job_.build.where) {
      if (parse_condition(text).column == column.key.name &&
          !(has_passed(stretch) && has_test(declared().passed_tests, text)))
        throw DataError(
            stretch.path,
            fmt::format("it does not store {}, and was not built with the test {}; leave out that "
                        "`.where`, or filter the other inputs by themselves",
                        excerpt(column.key.name), excerpt(text)));
    }
    return column.meaning == Meaning::category
               ? IntegerReader(known_categories(workspace_.paged(), {}, *edges_.names).ids)[0]
               : 0;
  }

  Array retyped(const Executor& holder, const Stretch& stretch, TableColumn column,
                const ColumnType& own, const ColumnType& wanted) {
    const bool zones_agree = own.zone.empty() == wanted.zone.empty() || wanted.zone == "UTC";
    if (own.meaning != wanted.meaning || !zones_agree) refuse_columns(stretch);
    if (own.type == wanted.type) return column.values;
    if (!stretch.graph && column.key != kWeights && (all_.marks & kMissingInteger) != 0)
      column.meaning = Meaning::nullable;
    column.values = copy_into(holder, column.values, workspace_.paged());
    const std::optional<Array> values = converted_exactly(workspace_.paged(), column, wanted.type);
    if (!values) refuse_columns(stretch);
    return copy_into(holder, *values, holder);
  }

  /// A graph's edges keep their ids, counted on from those of the stretches before.
  Array edge_ids_for(const Executor& holder, const Stretch& stretch, const EdgeTable& batch) {
    const std::optional<Array> own = column_values(batch.columns, kEdgeIds);
    const std::int64_t first = edges_.next_edge_id;
    if (!own || !stretch.graph) {
      edges_.next_edge_id += batch.size();
      return sequence(holder, batch.size(), first);
    }
    std::int64_t count = id_range(holder, *own).max + 1;
    for (const std::string& text : recorded_texts(stretch.graph->options, kNextEdgeId))
      count = std::max(count, std::min(to_count(text).value_or(0), INT64_MAX / 4));
    edges_.next_edge_id += count;
    Array ids(holder, batch.size(), integer_type_for(holder, edges_.next_edge_id));
    for_each(holder, ids.size(), CopyIds{*own, ids, first});
    return ids;
  }

  void conform(Stretch& stretch) {
    const Schema& own = stretch.edges.declared.columns;
    for (const ColumnType& column : own) {
      if (is_stored(column) && find_key(declared().columns, column.key) == nullptr &&
          !(column.key == kWeights && job_.build.random_weights))
        refuse_columns(stretch);
    }
    for (std::size_t at = 0; EdgeTable& batch : stretch.edges.batches) {
      const Executor& holder =
          at++ < stretch.edges.spilled ? workspace_.paged() : workspace_.executor();
      ColumnList columns;
      for (const ColumnType& wanted : declared().columns) {
        Array& values = columns.emplace_back(TableColumn{wanted.key}).values;
        const TableColumn* const column = find_key(batch.columns, wanted.key);
        if (wanted.key == kEdgeIds) {
          values = edge_ids_for(holder, stretch, batch);
        } else if (column != nullptr) {
          values = retyped(holder, stretch, *column, *find_key(own, wanted.key), wanted);
        } else {
          values = {holder, batch.size(), wanted.type};
          for_each(holder, values.size(), Fill{values, filler_for(stretch, wanted)});
        }
      }
      batch.columns = columns;
    }
  }

  Workspace& workspace_;
  const Job& job_;
  InputResult& all_;
  RawEdges& edges_;
  std::vector<const Stretch*> graphs_;
  /// A graph that is not symmetric gets its reverses too.
  bool mirrors_graphs_ = false;
};

}  // namespace

void take_entries(Workspace& workspace, const Relation& graph, RawEdges& edges) {
  RawEdges own = entries_of(workspace, graph, *edges.names);
  edges.batches = std::move(own.batches);
  edges.spilled = own.spilled;
  edges.largest_id = own.largest_id;
  edges.labels = own.labels;
}

void join_stretches(Workspace& workspace, const Job& job, std::vector<Stretch> stretches,
                    InputResult& all, RawEdges& edges) {
  Joiner(workspace, job, all, edges).join(std::move(stretches));
}

}  // namespace csrforge
