// The ids in use are counted in a bitmap, and only until they are known to be enough.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "core/transfer.hpp"
#include "ids/numbering.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// In a smaller graph, vertices without an edge cost nothing and are often meant.
constexpr std::int64_t kFewVertices = 1000;

struct Usage {
  std::int64_t vertices = 0;
  std::int64_t used = 0;
};

/// The ids seen in one set of vertices. Spilled batches are marked on the host, and the others on
/// the executor's device.
class SeenIds {
 public:
  SeenIds(const Executor& executor, std::int64_t largest_id)
      : executor_(executor),
        host_(host_executor(executor)),
        on_device_(zeros(executor, (largest_id / 64) + 1, ElementType::int64)),
        on_host_(executor.device().is_cuda() ? zeros(host_, on_device_.size(), ElementType::int64)
                                             : on_device_) {}

  void mark(const Array& ids, bool is_spilled) const {
    for_each(is_spilled ? host_ : executor_, ids.size(),
             MarkIds{ids, words_of(is_spilled ? on_host_ : on_device_)});
  }

  /// The vertices are those up to the largest id seen.
  [[nodiscard]] Usage usage() const {
    const Array fetched = on_host(executor_, on_device_);
    Usage usage;
    for (std::int64_t index = 0; index < fetched.size(); ++index) {
      const std::uint64_t word = words_of(fetched)[index] | words_of(on_host_)[index];
      usage.used += std::popcount(word);
      if (word != 0) usage.vertices = (64 * index) + std::bit_width(word);
    }
    return usage;
  }

 private:
  static std::uint64_t* words_of(const Array& bits) {
    return static_cast<std::uint64_t*>(bits.data());
  }

  const Executor& executor_;
  Executor host_;
  Array on_device_;
  Array on_host_;
};

/// Returns the usage, or else one that shows at least half of the vertices in use.
Usage count_usage(const Executor& executor, const RawEdges& edges, bool bipartite) {
  const SeenIds sources(executor, edges.largest_id);
  const SeenIds destinations = bipartite ? SeenIds(executor, edges.largest_id) : sources;
  const auto usage = [&] {
    const Usage first = sources.usage();
    const Usage second = bipartite ? destinations.usage() : Usage{};
    return Usage{first.vertices + second.vertices, first.used + second.used};
  };
  const std::int64_t most_vertices = (bipartite ? 2 : 1) * (edges.largest_id + 1);
  std::int64_t marked = 0;
  std::int64_t next_check = most_vertices;
  for (std::size_t index = 0; index < edges.batches.size(); ++index) {
    const EdgeTable& batch = edges.batches[index];
    for (std::int64_t begin = 0; begin < batch.size();) {
      const EdgeTable part =
          slice(batch, begin, std::min(batch.size() - begin, next_check - marked));
      sources.mark(part.sources, index < edges.spilled);
      destinations.mark(part.destinations, index < edges.spilled);
      begin += part.size();
      marked += part.size();
      if (marked < next_check) continue;
      if (const Usage so_far = usage(); 2 * so_far.used >= most_vertices) return so_far;
      next_check *= 2;
    }
  }
  return usage();
}

void warn(std::int64_t size, const RawEdges& edges, const BuildOptions& options,
          std::vector<std::string>& warnings, const std::function<Usage()>& count) {
  const std::array integers{IdKind::integer, IdKind::integer};
  if (options.ids.value_or(Ids::automatic) != Ids::automatic || edges.declared.ids != integers ||
      edges.known_ids[0] || edges.known_ids[1] || !edges.lone_sources.empty() ||
      !is_dense(edges.largest_id, size))
    return;
  const std::int64_t vertices = edges.largest_id + 1;
  std::string cause;
  if (edges.announced_vertices && !options.bipartite) {
    if (vertices <= *edges.announced_vertices) return;
    cause = fmt::format("{} vertices where a comment announces {}", vertices,
                        *edges.announced_vertices);
  } else {
    if ((options.bipartite ? 2 : 1) * vertices <= kFewVertices) return;
    const Usage usage = count();
    if (usage.vertices <= kFewVertices || 2 * usage.used >= usage.vertices) return;
    cause = fmt::format("{} vertices of which over half have no edge", usage.vertices);
  }
  warnings.push_back(
      fmt::format("the ids were kept as vertex numbers, which gives {}; pass `.ids = Ids::compact` "
                  "to renumber them, or `.ids = Ids::keep` to confirm",
                  cause));
}

}  // namespace

void warn_of_unused_ids(const Executor& executor, const RawEdges& edges,
                        const BuildOptions& options, std::vector<std::string>& warnings) {
  warn(edges.size(), edges, options, warnings,
       [&] { return count_usage(executor, edges, options.bipartite); });
}

void warn_of_unused_ids(std::int64_t size, const RawEdges& edges, const BuildOptions& options,
                        std::vector<std::string>& warnings) {
  warn(size, edges, options, warnings, [&] { return Usage{edges.largest_id + 1, 2 * size}; });
}

}  // namespace csrforge
