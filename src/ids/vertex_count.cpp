// The ids in use are counted in a bitmap, and only where the largest id does not decide.
#include "ids/vertex_count.hpp"

#include <bit>

#include "core/transfer.hpp"
#include "ids/numbering.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

std::uint64_t* bitmap_of(const Array& bits) { return static_cast<std::uint64_t*>(bits.data()); }

/// Spilled batches and lone ids are marked on the host, and the others on the executor's device.
void add_usage(const Executor& executor, const RawEdges& edges, const std::vector<int>& sides,
               IdUsage& usage) {
  const Executor host = host_executor(executor);
  const Array marked = zeros(executor, (edges.largest_id / 64) + 1, ElementType::int64);
  const auto mark = [&](const Executor& holder, const Array& bits, std::size_t begin,
                        std::size_t end) {
    for (const EdgeTable& batch : std::span(edges.batches).subspan(begin, end - begin)) {
      for (const int side : sides)
        for_each(holder, batch.size(), MarkIds{batch.side(side), bitmap_of(bits)});
    }
  };
  mark(executor, marked, edges.spilled, edges.batches.size());
  const Array bits = on_host(executor, marked);
  mark(host, bits, 0, edges.spilled);
  for (const Array& lone : edges.lone(sides[0]))
    for_each(host, lone.size(), MarkIds{lone, bitmap_of(bits)});

  std::int64_t distinct = 0;
  std::int64_t end = 0;
  for (std::int64_t index = 0; index < bits.size(); ++index) {
    const std::uint64_t word = bitmap_of(bits)[index];
    distinct += std::popcount(word);
    if (word != 0) end = (64 * index) + std::bit_width(word);
  }
  usage = {usage.distinct + distinct, usage.gaps + end - distinct,
           usage.has_zero || bitmap_of(bits)[0] % 2 != 0};
}

/// Whether nothing but the input itself says how its integers become vertices.
bool is_left_open(const RawEdges& edges, const BuildOptions& options) {
  return options.ids.value_or(Ids::automatic) == Ids::automatic && !edges.declared.vertices &&
         std::ranges::count(edges.declared.ids, IdKind::name) == 0 && !edges.known_ids[0] &&
         !edges.known_ids[1] && !edges.labels[0];
}

bool announces_one_set(const RawEdges& edges, const BuildOptions& options) {
  return edges.announced_vertices && !edges.declared.bipartite && is_left_open(edges, options);
}

}  // namespace

bool needs_id_usage(const RawEdges& edges, const BuildOptions& options) {
  // Sparser ids are renumbered in any case.
  return announces_one_set(edges, options) && edges.declared.ids[0] == IdKind::integer &&
         edges.largest_id >= edges.announced_vertices &&
         is_dense(edges.largest_id, edges.announced_vertices.value_or(0));
}

std::int64_t declare_vertices(RawEdges& edges, const BuildOptions& options, const IdUsage& usage) {
  if (!announces_one_set(edges, options)) return 0;
  const std::int64_t count = edges.announced_vertices.value_or(0);
  Declaration& declared = edges.declared;
  const bool counts_from_one =
      needs_id_usage(edges, options) && edges.largest_id == count && !usage.has_zero;
  if (edges.largest_id >= count && !counts_from_one) {
    declared.has_gaps = needs_id_usage(edges, options) && usage.distinct == count;
    return 0;
  }
  const std::int64_t base = counts_from_one ? 1 : 0;
  declared.ids.fill(IdKind::vertex);
  declared.vertices = {count, count};
  declared.base += base;
  edges.largest_id -= base;
  return base;
}

void subtract_base(const Executor& executor, const EdgeTable& edges, std::int64_t base) {
  for (const Array& ids : {edges.sources, edges.destinations}) {
    if (base != 0) for_each(executor, ids.size(), CopyIds{ids, ids, -base});
  }
}

void settle_vertices(const Executor& executor, RawEdges& edges, const BuildOptions& options,
                     bool only_used) {
  const auto count_usage = [&] {
    IdUsage usage;
    add_usage(executor, edges, edges.declared.bipartite ? std::vector{0} : std::vector{0, 1},
              usage);
    if (edges.declared.bipartite) add_usage(executor, edges, {1}, usage);
    return usage;
  };
  const std::int64_t base =
      declare_vertices(edges, options, needs_id_usage(edges, options) ? count_usage() : IdUsage{});
  for (std::size_t at = 0; base != 0 && at < edges.batches.size(); ++at)
    subtract_base(at < edges.spilled ? host_executor(executor) : executor, edges.batches[at], base);
  Declaration& declared = edges.declared;
  if (only_used && is_left_open(edges, options) && declared.ids[0] == IdKind::integer &&
      !declared.has_gaps && edges.largest_id >= 0 && is_dense(edges.largest_id, edges.size()))
    declared.has_gaps = count_usage().gaps > 0;
}

}  // namespace csrforge
