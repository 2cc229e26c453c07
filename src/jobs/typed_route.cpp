// A relation is built with the vertices that are known of its sets, and numbers any others behind
// those, ascending. The sets number all such vertices ascending too, so no row is sorted again.
#include "jobs/typed_route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "bytes/patterns.hpp"
#include "core/messages.hpp"
#include "core/stage_clock.hpp"
#include "core/transfer.hpp"
#include "graph/coo.hpp"
#include "ids/label_sets.hpp"
#include "jobs/vertex_order.hpp"
#include "options/schema.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "read/record.hpp"
#include "read/vertex_table.hpp"

namespace csrforge {
namespace {

struct OpenSet {
  /// The first vertices, without columns. Null if none is known.
  std::shared_ptr<const VertexSet> known{};
  /// The table that gave them, if one did.
  std::string table{};
  std::vector<VertexSet> values{};
  /// The further vertices of each relation.
  std::vector<Labels> tails{};

  [[nodiscard]] std::int64_t count() const { return known ? known->count : 0; }
};

struct OpenRelation {
  const EdgeSchema* schema = nullptr;
  std::optional<Relation> stored{};
  std::string reverse{};
  /// Set if the rows go by an attribute of the vertices.
  std::string vertex_order{};
  Relation graph{};
  /// If there is a reverse, the same edges with their rows by the other end.
  Relation turned{};
  ConvertSummary summary{};
};

std::array<std::string, 2> set_names(const EdgeType& type) {
  return {type.source, type.destination};
}

/// Gives one side's vertices these ascending numbers among `count`.
void spread(const Executor& host, Relation& graph, int side, const Array& numbers,
            std::int64_t count) {
  const IntegerReader number_of(numbers);
  if (side != graph.row_side()) {
    const ElementType type = wider_of(graph.indices.type(), integer_type_for(host, count - 1));
    const bool moves = numbers.size() > 0 && number_of[numbers.size() - 1] >= numbers.size();
    graph.indices = moves ? gather(host, with_type(host, numbers, type), graph.indices)
                          : with_type(host, graph.indices, type);
    return;
  }
  const Array old = std::exchange(graph.offsets, {host, count + 1, graph.offsets.type()});
  const auto rows = std::views::iota(std::int64_t{0}, numbers.size());
  for_each(Cpu{host}, count + 1, [&, into = IntegerWriter(graph.offsets)](std::int64_t row) {
    into.set(row,
             IntegerReader(old)[std::ranges::partition_point(
                                    rows, [&](std::int64_t own) { return number_of[own] < row; }) -
                                rows.begin()]);
  });
}

// NOLINTBEGIN(misc-no-recursion): a relation's tables are never typed graphs.
class TypedBuilder {
 public:
  TypedBuilder(Workspace& workspace, const TypedJob& job)
      : workspace_(workspace), host_(workspace.paged()), job_(job) {}

  TypedJobResult build() {
    if (job_.stored) {
      const TypedRelations stored = load_stored_typed(workspace_, *job_.stored);
      if (job_.schema.edges.empty() && job_.layout == BuildOptions{}) return summed_up(stored);
      take_stored(stored);
    }
    list_relations();
    time_stage(host_, "read", summary_.timings, [&] {
      for (const VertexSchema& set : job_.schema.vertices) open_set(set);
    });
    for (auto& [type, relation] : relations_) build_relation(type, relation);
    time_stage(host_, "join", summary_.timings, [&] {
      for (auto& [name, set] : sets_) close_set(name, set);
      for (auto& [type, relation] : relations_) finish_relation(type, relation);
    });
    return summed_up(graph_);
  }

 private:
  [[noreturn]] void refuse(const std::string& message, std::int64_t line) const {
    throw job_.schema.file.empty() ? DataError(message)
                                   : DataError(job_.schema.file, message, line);
  }

  void take_stored(const TypedRelations& stored) {
    for (const auto& [name, set] : stored.sets)
      sets_[name] = {.known = std::make_shared<VertexSet>(VertexSet{set->count, 0, set->labels}),
                     .values = {*set}};
    for (const auto& [type, graph] : stored.relations) {
      const std::vector<std::string> reverse = recorded_texts(graph.options, kReverse);
      Relation plain = without_vertex_order(graph);
      plain.set_vertex_columns({});
      relations_[type] = {.stored = plain,
                          .reverse = reverse.empty() ? "" : reverse[0],
                          .vertex_order = plain.order_by != graph.order_by ? graph.order_by : ""};
    }
    for (const auto& [type, graph] : stored.relations) {
      for (const std::string& name : recorded_texts(graph.options, kReverse))
        relations_.erase({type.destination, name, type.source});
    }
  }

  void list_relations() {
    for (const EdgeSchema& schema : job_.schema.edges) {
      OpenRelation& relation = relations_[schema.type];
      if (!relation.reverse.empty() && !schema.reverse.empty() &&
          relation.reverse != schema.reverse)
        refuse(fmt::format("the stored graph calls this relation's reverse {}; keep that name",
                           excerpt(relation.reverse)),
               schema.line);
      relation.schema = &schema;
      if (!schema.reverse.empty()) relation.reverse = schema.reverse;
    }
    for (const auto& [type, relation] : relations_) {
      if (const EdgeType reverse{type.destination, relation.reverse, type.source};
          relations_.contains(reverse))
        refuse(fmt::format("{} is the reverse of {}; add edges to that one",
                           excerpt(reverse.text()), excerpt(type.text())),
               0);
    }
    std::erase_if(relations_,
                  [&](const auto& pair) { return !bears_on_wanted(pair.first, pair.second); });
  }

  [[nodiscard]] bool bears_on_wanted(const EdgeType& type, const OpenRelation& relation) const {
    if (!job_.wanted || job_.stored || job_.wanted == type ||
        job_.wanted == EdgeType{type.destination, relation.reverse, type.source})
      return true;
    return std::ranges::any_of(set_names(type), [&](const std::string& name) {
      const VertexSchema& set = *std::ranges::find(job_.schema.vertices, name, &VertexSchema::name);
      const bool may_grow = !set.count && (set.table.files.empty() ||
                                           relation.schema->build.unknown == Unknown::append);
      return may_grow && std::ranges::count(set_names(*job_.wanted), name) > 0;
    });
  }

  void open_set(const VertexSchema& schema) {
    OpenSet& set = sets_[schema.name];
    const auto in_memory = job_.tables.vertices.find(schema.name);
    std::optional<VertexSet> known = set.known ? std::optional(*set.known) : std::nullopt;
    if (schema.count) {
      if (known && (known->labels || known->count > *schema.count))
        refuse(
            fmt::format("the stored {} has labels or more vertices than this count; leave it out",
                        excerpt(schema.name)),
            schema.line);
      known = {*schema.count};
    } else if (!schema.table.files.empty() || in_memory != job_.tables.vertices.end()) {
      const VertexSet& table = set.values.emplace_back(read_vertex_table(
          workspace_, schema,
          schema.table.files.empty() ? std::optional(in_memory->second) : std::nullopt,
          job_.progress));
      known = known ? grown_by(host_, *known, table) : VertexSet{table.count, 0, table.labels};
      set.table = schema.table.files.empty() ? schema.name : schema.table.files[0].string();
    }
    if (schema.has_names) {
      const Labels names = as_names(host_, labels_or_ids(host_, known.value_or(VertexSet{})));
      known = {names.size(), 0, names};
    }
    if (known) set.known = std::make_shared<VertexSet>(*known);
  }

  [[nodiscard]] GivenSet given(const std::string& name, std::optional<Unknown> asked) const {
    const OpenSet& set = sets_.at(name);
    Unknown unknown = asked.value_or(set.table.empty() ? Unknown::append : Unknown::error);
    if (set.known && !set.known->labels && unknown == Unknown::append) unknown = Unknown::error;
    return {set.table.empty() ? "the set " + name : set.table, set.known,
            set.count() == 0 && set.table.empty() && set.known && set.known->labels
                ? Unknown::append
                : unknown};
  }

  [[nodiscard]] bool has_vertex_attribute(const EdgeType& type, const std::string& order_by) const {
    const auto key = vertex_key_in(order_by);
    return key && std::ranges::any_of(
                      sets_.at(set_names(type).at(key->first)).values, [&](const VertexSet& table) {
                        return find_key(table.columns, {Role::attribute, key->second}) != nullptr;
                      });
  }

  BuildOptions options_for(const EdgeType& type, OpenRelation& relation) const {
    BuildOptions build = relation.schema != nullptr ? relation.schema->build : BuildOptions{};
    const BuildOptions& layout = job_.layout;
    if (!build.rows) build.rows = layout.rows;
    if (!build.order && !build.order_by) build.order = layout.order;
    if (build.index_width == IndexWidth::automatic) build.index_width = layout.index_width;
    build.edge_ids |= layout.edge_ids;
    build.bipartite = type.source != type.destination;
    if (const std::string order_by = build.order_by.value_or(""); build.order || build.order_by)
      relation.vertex_order = has_vertex_attribute(type, order_by) ? order_by : "";
    if (!relation.vertex_order.empty())
      std::tie(build.order, build.order_by) = std::pair(Order::sorted, std::nullopt);
    return build;
  }

  void build_relation(const EdgeType& type, OpenRelation& relation) try {
    Job job{.build = options_for(type, relation), .progress = job_.progress};
    job.sets = {{given(type.source, job.build.unknown), given(type.destination, job.build.unknown)},
                type.source == type.destination};
    if (relation.schema != nullptr)
      std::tie(job.read, job.inputs) =
          std::pair(relation.schema->read, expand_patterns(relation.schema->table.files));
    if (relation.stored) {
      job.sets->columns = relation.stored->columns;
      job.sources.push_back(graph_source(*relation.stored, job_.stored.value_or("")));
    }
    if (const auto table = job_.tables.edges.find(type); table != job_.tables.edges.end()) {
      job.build.ids = Ids::automatic;
      job.sources.push_back(table_source(
          table->second, plan_table(table->second, request_of(host_, job)), {}, job_.progress));
    }
    if (!relation.reverse.empty())
      job.take_turned = [&](BuiltGraph built) { relation.turned = held(type, std::move(built)); };
    JobResult result = run_route(workspace_, job);
    relation.summary = result.summary;
    relation.stored.reset();
    relation.graph = held(type, std::move(result.graph));
    relation.turned.options = relation.graph.options;
    if (const auto announced = job_.announced_edges.find(type);
        announced != job_.announced_edges.end() && announced->second != relation.summary.edges_read)
      refuse(fmt::format("it announces {} edges of {} but has {}; copy it again", announced->second,
                         excerpt(type.text()), relation.summary.edges_read),
             0);
    for (int side = 0; side < relation.graph.num_sets(); ++side) {
      OpenSet& set = sets_.at(set_names(type).at(side));
      if (const std::optional<Labels>& labels = relation.graph.ends.at(side)->labels)
        set.tails.push_back(labels_from(host_, *labels, set.count()));
    }
  } catch (const DataError& error) {
    if (!error.path().empty()) throw;
    throw DataError(type.text(), error.what());
  }

  /// Labels that the set has already need not leave the device, nor stay in memory. Without limits
  /// the rows stay there too.
  [[nodiscard]] Relation held(const EdgeType& type, BuiltGraph built) const {
    Relation& head = head_of(built);
    std::array ends{*head.ends[0], *head.ends[1]};
    for (const int side : {0, 1}) {
      if (ends.at(side).count == sets_.at(set_names(type).at(side)).count())
        ends.at(side).labels.reset();
      ends.at(side) = map_arrays(ends.at(side), [&](const Array& array) { return on_host(array); });
    }
    head.ends =
        vertex_sets(ends[0], head.has_one_vertex_set() ? std::nullopt : std::optional(ends[1]));
    if (!workspace_.is_limited()) return head;
    return gather(workspace_, std::move(built), host_);
  }

  template <class Arrays>
  [[nodiscard]] Arrays on_host(const Arrays& arrays) const {
    return copy_into(workspace_.executor(), arrays, host_);
  }

  void close_set(const std::string& name, OpenSet& set) {
    VertexSet all = set.known ? *set.known : VertexSet{.labels = labels_or_ids(host_, {})};
    if (!set.tails.empty()) {
      std::vector<Labels> lists = std::exchange(set.tails, {});
      // The further vertices ascend as names, if the known ones are names.
      for (Labels& tail : lists)
        tail = all.labels && all.labels->name_offsets ? as_names(host_, tail) : tail;
      set.tails = {ascending_labels(host_, joined_labels(host_, lists))};
      all.labels = joined_labels(host_, {labels_or_ids(host_, all), set.tails[0]});
      all.count = all.labels->size();
    }
    all.columns = columns_for(host_, all, std::exchange(set.values, {}));
    graph_.sets[name] = std::make_shared<VertexSet>(all);
  }

  /// Returns the number in its set of each vertex on one side of a relation.
  [[nodiscard]] Array numbers_in_set(const VertexSet& own, const OpenSet& set) const {
    Array numbers = with_type(host_, sequence(host_, own.count), ElementType::int64);
    if (!own.labels) return numbers;
    const Array places =
        places_among(host_, labels_from(host_, *own.labels, set.count()), set.tails.at(0));
    for_each(host_, places.size(),
             CopyIds{places, slice(numbers, set.count(), places.size()), set.count()});
    return numbers;
  }

  void move_into_sets(const EdgeType& type, Relation& graph) {
    const VertexSets sets{graph_.sets.at(type.source), graph_.sets.at(type.destination)};
    const auto is_whole = [&](int side) {
      return !graph.ends.at(side)->labels && graph.ends.at(side)->count == sets.at(side)->count;
    };
    if (is_whole(0) && is_whole(1)) {
      graph.ends = sets;
      return;
    }
    graph = on_host(graph);
    std::array<Array, 2> numbers;
    for (const int side : {0, 1})
      numbers.at(side) = numbers_in_set(*graph.ends.at(side), sets_.at(set_names(type).at(side)));
    if (std::ranges::all_of(numbers, [](const Array& own) {
          return std::ranges::is_sorted(own.as<std::int64_t>());
        })) {
      for (const int side : {0, 1}) {
        if (numbers.at(side).size() < sets.at(side)->count)
          spread(host_, graph, side, numbers.at(side), sets.at(side)->count);
      }
      graph.ends = sets;
      return;
    }
    // Another relation has shown that this one's integers are names, which ascend in another order.
    std::array<VertexSet, 2> renumbered;
    GivenSets counts{.are_one = graph.has_one_vertex_set(), .columns = graph.columns};
    for (const int side : {0, 1}) {
      renumbered.at(side) = {numbers.at(side).size(), 0, Labels{numbers.at(side), std::nullopt}};
      counts.ends.at(side).vertices = std::make_shared<VertexSet>(VertexSet{sets.at(side)->count});
    }
    graph.ends =
        vertex_sets(renumbered[0], counts.are_one ? std::nullopt : std::optional(renumbered[1]));
    graph =
        gather(workspace_,
               run_route(workspace_,
                         {.sources = {graph_source(graph)}, .times_stages = false, .sets = counts})
                   .graph,
               host_);
    graph.ends = sets;
  }

  void finish_relation(const EdgeType& type, OpenRelation& relation) {
    const auto add = [&](const EdgeType& own, const Relation& graph, bool goes_by_vertices) {
      graph_.add(own, goes_by_vertices
                          ? with_vertex_order(workspace_, on_host(graph), relation.vertex_order)
                          : graph);
    };
    Relation graph = std::exchange(relation.graph, {});
    move_into_sets(type, graph);
    if (!relation.reverse.empty()) {
      Relation reverse = std::exchange(relation.turned, {});
      move_into_sets(type, reverse);
      reverse.rows = graph.rows;
      std::swap(reverse.ends[0], reverse.ends[1]);
      reverse.options.erase(kReverse);
      add({type.destination, relation.reverse, type.source}, reverse,
          vertex_column_for(reverse, relation.vertex_order) != nullptr);
      graph.options[kReverse] = {escaped_bytes(relation.reverse)};
    }
    add(type, graph, !relation.vertex_order.empty());
  }

  TypedJobResult summed_up(const TypedRelations& graph) {
    for (const auto& [type, relation] : graph.relations) {
      ConvertSummary own =
          relations_.contains(type) ? relations_.at(type).summary : ConvertSummary{};
      std::tie(own.edge_type, own.graph, own.num_edges) =
          std::tuple(type.text(), relation.properties(), relation.num_edges());
      add_to_summary({.edges = own.edges_read,
                      .lines = own.lines,
                      .warnings = own.warnings,
                      .timings = own.timings,
                      .edges_skipped = own.edges_skipped},
                     summary_);
      summary_.self_loops_dropped += own.self_loops_dropped;
      summary_.duplicates_merged += own.duplicates_merged;
      summary_.edges_filtered += own.edges_filtered;
      summary_.num_edges += own.num_edges;
      summary_.relations.push_back(own);
    }
    for (const auto& [name, set] : graph.sets)
      summary_.graph.num_destinations = summary_.graph.num_sources += set->count;
    return {graph, summary_};
  }

  Workspace& workspace_;
  const Executor& host_;
  const TypedJob& job_;
  std::map<std::string, OpenSet> sets_;
  std::map<EdgeType, OpenRelation> relations_;
  TypedRelations graph_;
  ConvertSummary summary_;
};

}  // namespace

TypedJobResult run_typed_route(Workspace& workspace, const TypedJob& job) {
  return TypedBuilder(workspace, job).build();
}
// NOLINTEND(misc-no-recursion)

}  // namespace csrforge
