// Checking batches against the options and each other, and storing them.
#include "read/batch_sink.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "builder/plan.hpp"
#include "core/transfer.hpp"
#include "graph/attributes.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

void require_equal_lengths(const EdgeColumns& batch) {
  const std::int64_t size = batch.sources.size();
  if (size != batch.destinations.size())
    throw UsageError(
        fmt::format("there are {} sources but {} destinations", size, batch.destinations.size()));
  if (const auto& weights = batch.weights;
      weights && (weights->size() != size || !is_weight_type(weights->type()))) {
    throw UsageError(
        fmt::format("{} edges need as many weights of int32, int64, float32, float64 or "
                    "complex128, not {} of {}",
                    size, weights->size(), name_of(weights->type())));
  }
  if (const auto& presence = batch.presence;
      presence && (presence->size() != size || presence->type() != ElementType::int32))
    throw UsageError("the presence needs one int32 for each edge");
  for (const auto* attributes : {&batch.attributes, &batch.tested}) {
    for (const Attribute& attribute : *attributes) {
      if (const auto fault = fault_in_arrays(to_column(attribute), size)) throw UsageError(*fault);
    }
  }
}

}  // namespace

EdgeColumns slice(EdgeColumns batch, std::int64_t begin, std::int64_t size) {
  for (Labels* ids : {&batch.sources, &batch.destinations}) {
    Array& by_row = ids->name_offsets ? *ids->name_offsets : ids->values;
    if (ids->size() > 0) by_row = shared_slice(by_row, begin, size + (ids->name_offsets ? 1 : 0));
  }
  for (std::optional<Array>* values : {&batch.weights, &batch.presence}) {
    if (*values) *values = shared_slice(**values, begin, size);
  }
  for (auto* attributes : {&batch.attributes, &batch.tested}) {
    for (Attribute& attribute : *attributes)
      attribute.values = shared_slice(attribute.values, begin, size);
  }
  return batch;
}

std::int64_t BatchSink::most_rows(std::int64_t columns) const {
  const Workspace& workspace = job_.store.workspace();
  if (!workspace.is_limited()) return std::numeric_limits<std::int64_t>::max();
  // Edges can be spilled only once they are in the store, so they enter it a few at a time.
  return std::max<std::int64_t>(1, workspace.budget().for_parsers() / 128 / (columns + 2));
}

void BatchSink::add(const EdgeColumns& batch, bool is_all) {
  require_equal_lengths(batch);
  if (!job_.store.workspace().is_limited()) return take(batch, is_all);
  const std::int64_t most = most_rows(std::ssize(batch.attributes) + std::ssize(batch.tested) + 2);
  const std::int64_t size = batch.sources.size();
  for (std::int64_t begin = 0; begin == 0 || begin < size; begin += most)
    take(slice(batch, begin, std::min(most, size - begin)), false);
}

InputResult BatchSink::result() const {
  InputResult result = result_;
  if (result.is_empty) result.declared = declaration_for({});
  return result;
}

/// The result has no attributes yet.
Declaration BatchSink::declaration_for(const EdgeColumns& batch) const {
  const ReadOptions& read = job_.request.read;
  const BuildOptions& build = job_.request.build;
  const std::optional<std::array<IdKind, 2>>& earlier = job_.request.ids;
  const bool has_names = batch.sources.name_offsets || batch.destinations.name_offsets;
  const bool has_labels = gives_labels(read);
  // Ids that count from another graph's base may still have to be renumbered.
  const bool keeps = earlier ? (*earlier)[0] == IdKind::vertex
                             : job_.request.keeps_ids() ||
                                   (from_memory_ && !build.ids && !has_labels && !has_names);
  const auto kind_of = [&](const Labels& column) {
    if (column.name_offsets && (keeps || build.ids == Ids::compact))
      throw DataError(
          "the ids are names, which only `.ids = Ids::names` or `Ids::automatic` can number");
    if (column.name_offsets) return IdKind::name;
    if (build.ids == Ids::names && column.size() > 0)
      throw UsageError("arrays of integers cannot be read as names; use compact");
    return keeps ? IdKind::vertex : IdKind::integer;
  };
  Declaration own{.ids = {kind_of(batch.sources), kind_of(batch.destinations)},
                  .vertices = build.vertices,
                  .base = read.base.value_or(0),
                  .columns = weights_schema(batch.weights ? std::optional(batch.weights->type())
                                                          : std::nullopt)};
  if (batch.sources.size() == 0 && build.bipartite != true) own.ids[1] = own.ids[0];
  if (batch.sources.size() == 0 && earlier) own.ids = *earlier;
  if (own.ids[0] != own.ids[1] && build.bipartite != true)
    throw DataError(
        "one end has names and the other integers; pass `.bipartite = true` or `.ids = "
        "Ids::names`");
  return own;
}

Array BatchSink::ids_in(const Labels& column, const Executor& holder,
                        std::int64_t first_edge) const {
  if (column.name_offsets) {
    require_valid_names(job_.host(), column);
    const IntegerReader starts(*column.name_offsets);
    for (std::int64_t at = 0, size = column.size(); at < size; ++at) {
      if (!in_range(starts[at + 1] - starts[at] - 1, text::kMaxLineBytes))
        throw DataError(
            fmt::format("edge {} has a name that is empty or over 16 MiB", first_edge + at));
    }
    return job_.names.intern(column, holder);
  }
  Array ids = as_signed(holder, copy_into(job_.executor, column.values, holder));
  require_integers(ids, "sources and destinations");
  return ids;
}

BatchSink::Raw BatchSink::raw_of(const EdgeColumns& batch, std::int64_t first_edge,
                                 const Executor& holder) const {
  const BuildOptions& build = job_.request.build;
  Declaration own = declaration_for(batch);
  EdgeTable edges{ids_in(batch.sources, holder, first_edge),
                  ids_in(batch.destinations, holder, first_edge)};
  if (batch.weights)
    edges.columns.push_back({kWeights, copy_into(job_.executor, *batch.weights, holder)});
  accept_attributes(holder, batch.attributes, Role::attribute, job_.names, edges, own.columns);
  std::vector<Attribute> tested = batch.tested;
  std::erase_if(tested, [&](const Attribute& column) {
    const auto names_it = [&](const std::string& text) {
      return parse_condition(text).column == column.name;
    };
    return find_key(own.columns, column_for(column.name)) != nullptr ||
           std::ranges::none_of(build.where, names_it);
  });
  accept_attributes(holder, tested, Role::tested, job_.names, edges, own.columns);
  if (batch.presence) {
    edges.columns.push_back({kPresence, copy_into(job_.executor, *batch.presence, holder)});
    own.columns.push_back({kPresence, ElementType::int32});
  }
  for (ColumnType& column : own.columns) {
    // Times with a zone are instants, and so go with those of any other zone.
    const ColumnType* const earlier =
        find_key(result_.is_empty ? job_.request.columns : result_.declared.columns, column.key);
    if (earlier != nullptr && !earlier->zone.empty() &&
        (!column.zone.empty() || (column.meaning == Meaning::time && earlier->zone == "UTC")))
      column.zone = earlier->zone;
  }
  if (result_.is_empty) require_applicable(build, own);
  if (!result_.is_empty && result_.declared != own) {
    throw MismatchedBatch(
        "the types of its ids, weights or attributes differ from those before, so they are not one "
        "list");
  }

  return {holder,
          std::move(edges),
          std::move(own),
          first_edge,
          {batch.sources.values.type() == ElementType::uint64,
           batch.destinations.values.type() == ElementType::uint64}};
}

BatchSink::Prepared BatchSink::checked(Raw raw, bool is_lent) const {
  auto& [holder, edges, own, first_edge, are_unsigned] = raw;
  const BuildOptions& build = job_.request.build;
  for (const int side : {0, 1}) {
    if (own.base == 0 || own.ids.at(side) == IdKind::name) continue;
    const Array ids = std::exchange(edges.side(side), {holder, edges.size(), ElementType::int64});
    for_each(holder, ids.size(), CopyIds{ids, edges.side(side), -own.base});
  }
  // With known counts the sort checks the ids as it reads them, unless some never reach it.
  const bool is_unchecked = is_lent && own.vertices && own.ids[0] == IdKind::vertex &&
                            !build.drop_self_loops && build.where.empty() && !build.order_by;
  std::int64_t largest = -1;
  unsigned marks = marks_of_integers(holder, edges.columns);
  if (own.ids[0] == IdKind::vertex && !is_unchecked)
    largest = check_ids(holder, edges, own.vertices, first_edge, own.base);
  for (const int side : {0, 1}) {
    if (own.ids.at(side) == IdKind::vertex) continue;
    const auto range = id_range(holder, edges.side(side));
    if (range.min < -own.base)
      marks |= are_unsigned.at(side) ? text::kUnsignedId : text::kNegativeId;
    largest =
        std::max(largest, range.min < 0 ? std::numeric_limits<std::int64_t>::max() : range.max);
  }
  return {std::move(own),
          is_lent ? EdgeStore::Room{std::make_shared<EdgeTable>(edges), 0, edges.size(), largest}
                  : job_.store.reserve_copy(edges, largest),
          marks, is_unchecked};
}

BatchSink::Prepared BatchSink::prepare(const EdgeColumns& batch, std::int64_t first_edge,
                                       const Executor& host) const {
  require_equal_lengths(batch);
  // Ids that are checked on the host can be narrowed before they cross the bus.
  const bool has_names = batch.sources.name_offsets || batch.destinations.name_offsets;
  return checked(raw_of(batch, first_edge,
                        has_names && job_.executor.device().is_cuda() ? job_.executor : host),
                 false);
}

void BatchSink::commit(Prepared batch) {
  if (text::mixes_signs(result_.marks | batch.marks))
    throw DataError("the ids fit neither all in int64 nor all in uint64; pass `.ids = Ids::names`");
  job_.store.append(batch.room);
  result_.declared = std::move(batch.declared);
  result_.is_empty = false;
  result_.is_unchecked = batch.is_unchecked;
  result_.edges += batch.room.size;
  result_.marks |= batch.marks;
}

void BatchSink::add_raw(const EdgeTable& edges) {
  commit(checked({job_.executor, edges, result_.declared, result_.edges}, false));
}

void BatchSink::take(const EdgeColumns& batch, bool is_lent) {
  // Missing ends are filled in later, so those cannot stay the program's own.
  is_lent &= !batch.presence;
  commit(checked(raw_of(batch, result_.edges, job_.executor), is_lent));
  if (!is_lent) job_.executor.synchronize();
}

}  // namespace csrforge
