// Choosing and making ranges that fit, and building them.
#include "partition/partitioner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kMostRanges = 128;
// Ranges then differ from their planned size by about 6%, and are planned a fifth short of full.
constexpr std::int64_t kSamplesPerRange = 256;

EdgeTable as_they_are(EdgeTable entries, bool /*is_sample*/) { return entries; }

}  // namespace

Partitioner::Partitioner(RangeStore store, const Plan& plan, const RawEdges& numbered,
                         std::int64_t capacity)
    : store_(std::move(store)),
      plan_(plan.for_ranges()),
      declared_(numbered.declared),
      labels_(numbered.labels),
      categories_(numbered.categories),
      capacity_(capacity) {}

Build Partitioner::make_entries(EdgeTable edges, std::int64_t first_edge) const {
  Build build{.edges = {.declared = declared_, .labels = labels_, .categories = categories_},
              .first_edge = first_edge};
  build.edges.batches.push_back(concatenate(store_.executor(), {std::exchange(edges, {})}));
  run_plan(store_.executor(), plan_, build, Reach::edge);
  return build;
}

EdgeTable Partitioner::no_entries() const {
  return make_entries(allocate_edges(store_.executor(), 0, ElementType::int32, declared_.columns),
                      0)
      .edges.batches.front();
}

EdgeKey Partitioner::after(EdgeKey key) const {
  return plan_.divides_rows() ? EdgeKey{key.row, key.column + 1} : EdgeKey{key.row + 1, 0};
}

std::vector<EdgeKey> Partitioner::keys_of(const EdgeTable& entries) const {
  const Array rows = on_host(store_.executor(), entries.side(plan_.layout.row_side()));
  const Array columns = on_host(store_.executor(), entries.side(1 - plan_.layout.row_side()));
  const bool has_columns = plan_.divides_rows();
  std::vector<EdgeKey> keys(entries.size());
  for (std::int64_t at = 0; at < entries.size(); ++at)
    keys[at] = {IntegerReader(rows)[at], has_columns ? IntegerReader(columns)[at] : 0};
  return keys;
}

std::vector<EdgeKey> Partitioner::sample(const std::vector<EdgeTable>& batches,
                                         std::int64_t count) const {
  return size_of(batches) > 0 ? keys_of(store_.get_sample(batches, count)) : std::vector<EdgeKey>{};
}

std::vector<EdgeKey> Partitioner::plan_splitters(const Range& range, const Prepare& prepare,
                                                 int growth) const {
  const auto ranges_for = [&](std::int64_t items) {
    return std::min(kMostRanges, ceil_div(5 * items, 4 * capacity_));
  };
  std::set<EdgeKey> splitters;
  if (const std::int64_t entries = size_of(range.batches) * growth; entries > capacity_) {
    const std::int64_t ranges = ranges_for(entries);
    const std::int64_t count = std::min(ranges * kSamplesPerRange, capacity_ / growth);
    const std::vector<EdgeKey> keys =
        keys_of(prepare(store_.get_sample(range.batches, count), true));
    std::vector<EdgeKey> even = choose_splitters(keys, ranges);
    if (!keys.empty()) even.push_back(std::ranges::min(keys));
    for (const EdgeKey& key : even) {
      if (key != even.back()) splitters.insert(key);
      // A key too common to share a range gets its own, which also ensures that splitting ends.
      if (even.size() == 1 || std::ranges::count(keys, key) * ranges * 2 > std::ssize(keys))
        splitters.insert({key, after(key)});
    }
  }
  if (const std::int64_t rows = range.end_row() - range.first.row; rows > capacity_) {
    for (std::int64_t part = 1, parts = ranges_for(rows); part < parts; ++part)
      splitters.insert({range.first.row + (rows / parts * part), 0});
  }
  return {splitters.upper_bound(range.first), splitters.lower_bound(range.end)};
}

std::vector<Range> Partitioner::split(Range range, const std::vector<EdgeKey>& splitters) const {
  return split(std::move(range), splitters, as_they_are, 1);
}

std::vector<Range> Partitioner::split(Range range, const std::vector<EdgeKey>& splitters,
                                      const Prepare& prepare, int growth) const {
  const TraceRange trace("split into ranges");
  std::vector<Range> parts(splitters.size() + 1);
  for (std::size_t at = 0; at < parts.size(); ++at)
    parts[at] = {at > 0 ? splitters[at - 1] : range.first,
                 at < splitters.size() ? splitters[at] : range.end};
  store_.drain(std::move(range.batches), capacity_ / growth, [&](EdgeTable chunk) {
    const std::vector<EdgeTable> waiting = store_.put(group_by_range(
        store_.executor(), prepare(std::move(chunk), false), plan_.layout.row_side(), splitters));
    for (std::size_t at = 0; at < parts.size(); ++at) {
      if (waiting[at].size() > 0) parts[at].batches.push_back(waiting[at]);
    }
  });
  return parts;
}

Relation Partitioner::build(const Executor& executor, Range range) const {
  const int row_side = plan_.layout.row_side();
  Build build{.edges = {.declared = declared_}, .first_row = range.first.row};
  Shape& vertices = build.edges.declared.vertices.emplace(declared_.vertices.value_or(Shape{}));
  (row_side == 0 ? vertices.sources : vertices.destinations) = range.end_row() - range.first.row;
  const EdgeTable& entries = build.edges.batches.emplace_back(
      range.batches.empty() ? no_entries()
                            : store_.get(executor, std::exchange(range.batches, {})));
  if (const Array& rows = entries.side(row_side); range.first.row > 0)
    for_each(executor, rows.size(), CopyIds{rows, rows, -range.first.row});
  run_plan(executor, plan_, build, Reach::row);
  return std::move(build.rows);
}

void Partitioner::split_and_queue(Range range, const Prepare& prepare, int growth) {
  const std::vector<EdgeKey> splitters = plan_splitters(range, prepare, growth);
  std::vector<Range> parts = split(std::move(range), splitters, prepare, growth);
  std::erase_if(parts, [](const Range& part) { return part.batches.empty(); });
  waiting_.insert(waiting_.begin(), parts.begin(), parts.end());
}

void Partitioner::start(std::vector<EdgeTable> edges, const Numbering& numbering,
                        const ChunkVisitor& visit) {
  std::int64_t passed = 0;
  const auto prepare = [&](EdgeTable chunk, bool is_sample) {
    const std::int64_t size = chunk.size();
    numbering(chunk);
    Build made = make_entries(std::move(chunk), passed);
    if (!is_sample) {
      visit(made);
      passed += size;
    }
    return std::move(made.edges.batches.front());
  };
  const Shape vertices = declared_.vertices.value_or(Shape{});
  const std::int64_t rows = plan_.layout.row_side() == 0 ? vertices.sources : vertices.destinations;
  split_and_queue({{}, {rows, 0}, std::move(edges)}, prepare, plan_.entries_per_edge());
}

void Partitioner::run(const RangeVisitor& visit) {
  while (!waiting_.empty()) {
    Range range = std::move(waiting_.front());
    waiting_.pop_front();
    const std::int64_t first_row = range.first.row;
    const bool fits = std::max(size_of(range.batches), range.end_row() - first_row) <= capacity_;
    if (!fits && range.end != after(range.first)) {
      split_and_queue(std::move(range), as_they_are, 1);
    } else if (!fits && (plan_.drops_entries() || plan_.orders())) {
      // One edge's repeats must be merged in one go, and one row must be ordered so.
      visit(first_row, build(store_.last_resort(), std::move(range)));
    } else {
      // A range of one key may be longer than the capacity, and is then in order already.
      for_chunks(range.batches, capacity_, true, [&](const std::vector<EdgeTable>& chunk) {
        visit(first_row, build(store_.executor(), {range.first, range.end, chunk}));
      });
    }
  }
}

}  // namespace csrforge
