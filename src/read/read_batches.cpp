// Checking a program's batches against the options and each other, and storing them.
#include "read/read_batches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builder/plan.hpp"
#include "core/transfer.hpp"
#include "formats/reading.hpp"
#include "ids/raw_columns.hpp"
#include "memory/workspace.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "read/given_vertices.hpp"

namespace csrforge {
namespace {

class BatchCollector {
 public:
  BatchCollector(const Executor& executor, const text::Request& request, Workspace* workspace)
      : executor_(executor),
        asked_(request),
        request_(request),
        given_(executor, workspace, request.read),
        store_(executor, {workspace}),
        names_(std::make_shared<NameTable>(executor,
                                           workspace != nullptr ? &workspace->budget() : nullptr)) {
    given_.prepare(request_);
    // Ids that count from another graph's base may still have to be renumbered.
    base_ = std::exchange(request_.read.base, asked_.read.base).value_or(0);
  }

  void add(const EdgeColumns& batch) {
    Declaration own = declaration_for(batch);
    const Array sources = ids_of(batch.sources);
    const Array destinations = ids_of(batch.destinations);
    EdgeTable edges = accept_edges(executor_, sources, destinations, batch.weights);
    accept_attributes(executor_, batch.attributes, Role::attribute, *names_, edges, own.columns);
    std::vector<Attribute> tested = batch.tested;
    std::erase_if(tested, [&](const Attribute& column) { return !is_tested(column.name, own); });
    accept_attributes(executor_, tested, Role::tested, *names_, edges, own.columns);
    if (!declared_) require_applicable(request_.build, own);
    if (declared_.value_or(own) != own) {
      throw DataError(
          "the types of its ids, weights or attributes differ from those before, so they are not "
          "one list");
    }
    declared_ = own;
    store_.append(store_.reserve_copy(edges, largest_in(edges)));
    executor_.synchronize();
  }

  [[nodiscard]] unsigned marks() const { return marks_; }

  RawEdges finish() {
    const Declaration declared = declared_ ? *declared_ : declaration_for({});
    const auto known_ids = given_.known_ids({executor_, declared, *names_, marks_}, asked_);
    store_.flush();
    RawEdges edges = store_.take(declared);
    edges.is_unsigned = (marks_ & text::kUnsignedId) != 0;
    edges.names = names_;
    edges.known_ids = known_ids;
    return edges;
  }

 private:
  [[nodiscard]] IdKind kind_of(const Labels& column) const {
    if (column.name_offsets && (request_.keeps_ids() || request_.build.ids == Ids::compact))
      throw DataError(
          "the ids are names, which only `.ids = Ids::names` or `Ids::automatic` can number");
    if (column.name_offsets) return IdKind::name;
    if (request_.build.ids == Ids::names && column.size() > 0)
      throw UsageError("arrays of integers cannot be read as names; use compact");
    return request_.keeps_ids() ? IdKind::vertex : IdKind::integer;
  }

  /// Whether `where` tests this name, and no column that is stored has it.
  [[nodiscard]] bool is_tested(const std::string& name, const Declaration& declared) const {
    return find_key(declared.columns, column_for(name)) == nullptr &&
           std::ranges::any_of(request_.build.where, [&](const std::string& text) {
             return parse_condition(text).column == name;
           });
  }

  /// The result has no attributes yet.
  [[nodiscard]] Declaration declaration_for(const EdgeColumns& batch) const {
    Declaration own{.ids = {kind_of(batch.sources), kind_of(batch.destinations)},
                    .vertices = request_.build.vertices,
                    .base = base_,
                    .columns = weights_schema(batch.weights ? std::optional(batch.weights->type())
                                                            : std::nullopt),
                    .bipartite = request_.build.bipartite};
    if (own.ids[0] != own.ids[1] && !request_.build.bipartite)
      throw DataError(
          "one end has names and the other integers; pass `.bipartite = true` or `.ids = "
          "Ids::names`");
    return own;
  }

  Array ids_of(const Labels& column) {
    if (column.name_offsets) return intern(column.values, *column.name_offsets);
    const bool is_unsigned = column.values.type() == ElementType::uint64;
    Array ids = as_signed(executor_, on_device(executor_, column.values));
    require_integers(ids, "ids");
    if (!request_.keeps_ids() && id_range(executor_, ids).min < 0)
      marks_ |= is_unsigned ? text::kUnsignedId : text::kNegativeId;
    if (text::mixes_signs(marks_))
      throw DataError(
          "the ids fit neither all in int64 nor all in uint64; pass `.ids = Ids::names`");
    if (base_ == 0) return ids;
    Array shifted(executor_, ids.size(), ElementType::int64);
    for_each(executor_, ids.size(), CopyIds{ids, shifted, -base_});
    return shifted;
  }

  Array intern(const Array& bytes, const Array& offsets) {
    require_valid_names({bytes, offsets});
    const IntegerReader starts(offsets);
    for (std::int64_t at = 0; at + 1 < offsets.size(); ++at) {
      if (!in_range(starts[at + 1] - starts[at] - 1, text::kMaxLineBytes))
        throw DataError(
            fmt::format("edge {} has a name that is empty or over 16 MiB", store_.size() + at));
    }
    return names_->intern({bytes, offsets});
  }

  [[nodiscard]] std::int64_t largest_in(const EdgeTable& edges) const {
    if (request_.keeps_ids())
      return check_ids(executor_, edges, request_.build.vertices, store_.size(), base_);
    return std::max(largest_id_of(executor_, edges.sources),
                    largest_id_of(executor_, edges.destinations));
  }

  const Executor& executor_;
  text::Request asked_;
  text::Request request_;
  GivenVertices given_;
  std::int64_t base_ = 0;
  EdgeStore store_;
  std::shared_ptr<NameTable> names_;
  std::optional<Declaration> declared_;
  unsigned marks_ = 0;
};

}  // namespace

RawEdges collect_batches(const Executor& executor, const BatchReader& next, const ReadOptions& read,
                         const BuildOptions& build, ReadSummary& summary, unsigned* marks,
                         Workspace* workspace) {
  BatchCollector collector(executor, {read, build}, workspace);
  while (const std::optional<EdgeColumns> batch = next()) collector.add(*batch);
  RawEdges edges = collector.finish();
  summary.edges_read = edges.size();
  if (marks != nullptr) *marks = collector.marks();
  return edges;
}

}  // namespace csrforge
