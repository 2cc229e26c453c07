// A search goes level by level. Each new vertex belongs to its earliest parent, and a parent's
// children ascend by degree and then by number, so threads find the order that a queue would. The
// host leads the search for either device, since roads and meshes have thousands of small levels.
#include "prepare/cuthill_mckee.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include "core/parallel.hpp"
#include "core/transfer.hpp"
#include "core/tuning.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Finds a level with passes over all the vertices, as suits a GPU where the level is large.
struct LevelFinder {
  const Executor& executor;
  const Relation& rows;
  /// All the vertices, by degree and then by number.
  Array ranked;

  /// `seen` is in host memory, and ends with the `width` vertices of the last level.
  [[nodiscard]] Array next_level(ArrayView seen, std::int64_t width) const {
    const Array old = on_device(executor, seen);
    const Array parents(executor, ranked.size(), ranked.type());
    for_each(executor, parents.size(), Fill{parents, width});
    for_each(executor, old.size(),
             ScatterIds{zeros(executor, old.size(), old.type()), old, parents});
    const RowList list(executor, rows, shared_slice(old, old.size() - width, width));
    visit_segments(executor, list.segments(), ClaimChildren{list.shifts, rows.indices, parents});
    // The vertices that were seen now look like those that have no parent.
    const Array none(executor, old.size(), old.type());
    for_each(executor, none.size(), Fill{none, width});
    for_each(executor, old.size(), ScatterIds{none, old, parents});
    const Array children = gather(
        executor, ranked, places_of(executor, gather(executor, parents, ranked), width, true));
    return gather(executor, children,
                  ascending_order(executor, gather(executor, parents, children)));
  }
};

template <class Offset, class Index>
class CuthillMcKee {
 public:
  CuthillMcKee(const Executor& host, const Offset* offsets, const Index* indices,
               const Array& degrees, const Array& order, const LevelFinder* finder)
      : threads_(host.threads()),
        finder_(finder),
        least_large_entries_(tuning_of(host).gpu_searches_from),
        offsets_(offsets),
        indices_(indices),
        degrees_(degrees),
        order_(order.as<Index>().data()),
        memory_(host, order.size(), order.type()),
        parents_(memory_.as<Index>().data()) {
    parallel_ranges(threads_, order.size(), kGrain, [&](std::int64_t begin, std::int64_t end) {
      std::fill(parents_ + begin, parents_ + end, kUnseen);
    });
  }

  /// Appends the vertex's component, unless it is there. As George and Liu do, it starts again from
  /// the far end for as long as that gives more levels. The last start stays, unless the one before
  /// had clearly narrower levels.
  void add_component(Index root) {
    if (parents_[root] != kUnseen) return;
    const std::int64_t first = size_;
    const auto search_again = [&](Index start) {
      parallel_ranges(threads_, size_ - first, kGrain, [&](std::int64_t begin, std::int64_t end) {
        for (const Index vertex : std::span(order_ + first + begin, end - begin))
          parents_[vertex] = kUnseen;
      });
      size_ = first;
      return search(start);
    };
    for (Levels levels = search(root); size_ - first > 2;) {
      const Index farthest = *std::min_element(order_ + levels.last, order_ + size_, is_lighter());
      const Levels before = std::exchange(levels, search_again(farthest));
      if (levels.count == before.count) {
        if (levels.widest > before.widest + (before.widest / 32)) search_again(root);
        return;
      }
      root = farthest;
    }
  }

 private:
  static constexpr Index kUnseen = std::numeric_limits<Index>::max();
  static constexpr std::int64_t kParentsInTask = 256;

  struct Levels {
    std::int64_t count = 0;
    std::int64_t widest = 0;
    /// The place in the order at which the last one starts.
    std::int64_t last = 0;
  };

  [[nodiscard]] auto is_lighter() const {
    return [degrees = degrees_](Index a, Index b) {
      return std::pair(degrees[a], a) < std::pair(degrees[b], b);
    };
  }

  /// Each step of a search depends on the one before, so the loads are asked for in stages.
  [[nodiscard]] std::span<const Index> neighbours_at(std::int64_t place, std::int64_t end) const {
    if (place + 12 < end) __builtin_prefetch(offsets_ + order_[place + 12]);
    if (place + 8 < end) __builtin_prefetch(indices_ + offsets_[order_[place + 8]]);
    if (place + 4 < end) {
      const Index ahead = order_[place + 4];
      for (Offset at = offsets_[ahead]; at < offsets_[ahead + 1] && at - offsets_[ahead] < 8;
           ++at) {
        __builtin_prefetch(parents_ + indices_[at]);
        degrees_.prefetch(indices_[at]);
      }
    }
    return {indices_ + offsets_[order_[place]], indices_ + offsets_[order_[place] + 1]};
  }

  Levels search(Index root) {
    Levels levels;
    parents_[root] = 0;
    order_[size_] = root;
    for (std::int64_t begin = size_++; begin < size_; ++levels.count) {
      const std::int64_t end = size_;
      if (finder_ != nullptr && is_large(begin, end)) {
        add_level_on_device(*finder_, begin, end);
      } else if (threads_ > 1 && end - begin >= 8 * kParentsInTask) {
        add_level_on_threads(begin, end);
      } else {
        add_level(begin, end);
      }
      levels.widest = std::max(levels.widest, end - begin);
      levels.last = std::exchange(begin, end);
    }
    return levels;
  }

  /// Only a few levels can have this many entries, so the whole search stays linear.
  [[nodiscard]] bool is_large(std::int64_t begin, std::int64_t end) const {
    const std::int64_t enough = std::max(memory_.size() / 4, least_large_entries_);
    if (end - begin < least_large_entries_ / 1024) return false;
    std::int64_t entries = 0;
    for (std::int64_t place = begin; place < end && entries < enough; ++place)
      entries += degrees_[order_[place]];
    return entries >= enough;
  }

  void add_level_on_device(const LevelFinder& finder, std::int64_t begin, std::int64_t end) {
    const Array level =
        with_type(finder.executor, finder.next_level({order_, end}, end - begin), memory_.type());
    copy(finder.executor, level, {order_ + end, level.size()});
    size_ += level.size();
    parallel_ranges(threads_, level.size(), kGrain, [&](std::int64_t from, std::int64_t to) {
      for (const Index vertex : std::span(order_ + end + from, to - from)) parents_[vertex] = 0;
    });
  }

  void add_level(std::int64_t begin, std::int64_t end) {
    for (std::int64_t place = begin; place < end; ++place) {
      const std::int64_t first = size_;
      for (const Index vertex : neighbours_at(place, size_)) {
        if (parents_[vertex] != kUnseen) continue;
        parents_[vertex] = static_cast<Index>(place);
        order_[size_++] = vertex;
      }
      if (size_ - first > 1) std::sort(order_ + first, order_ + size_, is_lighter());
    }
  }

  /// A vertex, and the place of a parent that was its earliest for a while.
  using Claim = std::pair<Index, Index>;

  void claim_children(std::int64_t begin, std::int64_t end, std::vector<Claim>& claims) const {
    for (auto place = static_cast<Index>(begin); place < end; ++place) {
      for (const Index vertex : neighbours_at(place, end)) {
        const std::atomic_ref parent(parents_[vertex]);
        Index seen = parent.load(std::memory_order_relaxed);
        while (place < seen &&
               !parent.compare_exchange_weak(seen, place, std::memory_order_relaxed)) {
        }
        if (place < seen) claims.emplace_back(vertex, place);
      }
    }
  }

  void keep_children(std::vector<Claim>& claims) const {
    std::erase_if(claims,
                  [&](const Claim& claim) { return parents_[claim.first] != claim.second; });
    for (auto first = claims.begin(), last = first; first != claims.end(); first = last) {
      last = std::find_if(first, claims.end(),
                          [&](const Claim& claim) { return claim.second != first->second; });
      if (last - first > 1) std::ranges::sort(first, last, is_lighter(), &Claim::first);
    }
  }

  void add_level_on_threads(std::int64_t begin, std::int64_t end) {
    const std::int64_t tasks = ceil_div(end - begin, kParentsInTask);
    if (std::ssize(claims_) < tasks) claims_.resize(tasks);
    parallel_ranges(threads_, end - begin, kParentsInTask, [&](std::int64_t from, std::int64_t to) {
      // Vectors that lie side by side would share a cache line while they grow.
      std::vector<Claim> own = std::move(claims_[from / kParentsInTask]);
      claim_children(begin + from, begin + to, own);
      claims_[from / kParentsInTask] = std::move(own);
    });
    parallel_tasks(threads_, tasks,
                   [&](std::int64_t task, int /*thread*/) { keep_children(claims_[task]); });
    for (std::vector<Claim>& claims : std::span(claims_).first(tasks)) {
      for (const Claim& claim : claims) order_[size_++] = claim.first;
      claims.clear();
      if (claims.capacity() > 8 * kParentsInTask) claims.shrink_to_fit();
    }
  }

  int threads_;
  /// Null if the host finds every level.
  const LevelFinder* finder_;
  std::int64_t least_large_entries_;
  const Offset* offsets_;
  const Index* indices_;
  IntegerReader degrees_;
  Index* order_;
  std::int64_t size_ = 0;
  Array memory_;
  /// For each vertex, the place in the order of its parent.
  Index* parents_;
  std::vector<std::vector<Claim>> claims_;
};

}  // namespace

Array reverse_cuthill_mckee(const Executor& executor, const Adjacency& adjacency) {
  const Executor host = host_executor(executor);
  const LevelFinder finder{executor, adjacency.rows, ascending_order(executor, adjacency.degrees)};
  const bool has_finder = executor.device().is_cuda() || tuning_of(executor).cpu_works_as_gpu;
  const Array roots = on_host(executor, finder.ranked);
  const Array degrees = on_host(executor, adjacency.degrees);
  Array order(host, roots.size(), adjacency.rows.indices.type());
  const Array local_offsets = on_host(executor, adjacency.rows.offsets);
  const Array local_indices = on_host(executor, adjacency.rows.indices);
  with_integers(local_offsets, [&]<class Offset>(const Offset* offsets) {
    with_integers(local_indices, [&]<class Index>(const Index* indices) {
      CuthillMcKee<Offset, Index> ordering(host, offsets, indices, degrees, order,
                                           has_finder ? &finder : nullptr);
      for (std::int64_t at = 0; at < roots.size(); ++at)
        ordering.add_component(static_cast<Index>(IntegerReader(roots)[at]));
      std::ranges::reverse(order.as<Index>());
    });
  });
  return order;
}

}  // namespace csrforge
