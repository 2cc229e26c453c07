// The levels and rounds of peeling.
#include "prepare/cores.hpp"

#include <limits>
#include <optional>

#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

constexpr int kWarpBits = 5;
// The host peels about this many entries in the time that a GPU needs to start a round.
constexpr std::int64_t kEntriesForEachRound = 5000;

class Peeler {
 public:
  Peeler(const Executor& executor, const Adjacency& adjacency)
      : executor_(executor),
        rows_(adjacency.rows),
        degrees_(copy_to_device(executor, adjacency.degrees)),
        cores_(executor, degrees_.size(), degrees_.type()),
        staying_(sequence(executor, degrees_.size())),
        queue_(executor, degrees_.size() + (rows_.num_edges() / Peeling::kStretch),
               ElementType::int64),
        tail_(executor, 1, ElementType::int64) {
    for_each(executor, cores_.size(), Fill{cores_, Peeling::kStaying});
    if (executor.device().is_cuda()) {
      rounds_left_ =
          tuning_of(executor).least_gpu_peeling_rounds + (rows_.num_edges() / kEntriesForEachRound);
    }
  }

  /// Each of these two returns nothing if the rounds have run out.
  std::optional<Array> core(LeastDegrees least) {
    return peel(least, 0) ? std::optional(staying_) : std::nullopt;
  }

  std::optional<Array> core_numbers() {
    while (staying_.size() > 0) {
      const std::int64_t level = id_range(executor_, gather(executor_, degrees_, staying_)).min;
      if (!peel({{level + 1, level + 1}}, level)) return std::nullopt;
    }
    return cores_;
  }

 private:
  bool peel(LeastDegrees least, std::int64_t level) {
    const Peeling peeling{rows_.offsets, degrees_, least,
                          cores_,        level,    queue_.as<std::int64_t>().data()};
    const Array places(executor_, staying_.size() + 1, integer_type_for(executor_, queue_.size()));
    for_each(executor_, staying_.size(), CountFirstStretches{peeling, staying_, places});
    std::int64_t tail = scan_in_place(executor_, places);
    for_each(executor_, staying_.size(), QueueFirstStretches{peeling, staying_, places});
    for_each(executor_, 1, Fill{tail_, tail});
    const int lane_bits = executor_.device().is_cuda() ? kWarpBits : 0;
    for (std::int64_t head = 0; head < tail;
         head = std::exchange(tail, id_at(executor_, tail_, 0))) {
      if (rounds_left_-- == 0) return false;
      for_each(executor_, (tail - head) << lane_bits,
               PeelStretches{peeling, rows_.indices, head, tail_, lane_bits});
    }
    for_each(executor_, staying_.size(),
             FlagValue{gather(executor_, cores_, staying_), Peeling::kStaying, false, places});
    staying_ = keep_flagged(executor_, staying_, places, scan_in_place(executor_, places));
    return true;
  }

  const Executor& executor_;
  Relation rows_;
  Array degrees_;
  Array cores_;
  Array staying_;
  Array queue_;
  Array tail_;
  std::int64_t rounds_left_ = std::numeric_limits<std::int64_t>::max();
};

/// A long chain loses only its two ends in each round, which leaves a GPU nothing to do in
/// parallel. Once the rounds have taken as long as the host would, the host starts over.
template <class Peel>
Array peel_on_either(const Executor& executor, const Adjacency& adjacency, Peel peel) {
  if (const std::optional<Array> result = peel(Peeler(executor, adjacency))) return *result;
  const Executor host = with_tuning(host_executor(executor), tuning_of(executor));
  Adjacency copied;
  copied.degrees = on_host(executor, adjacency.degrees);
  copied.rows.offsets = on_host(executor, adjacency.rows.offsets);
  copied.rows.indices = on_host(executor, adjacency.rows.indices);
  return copy_to_device(executor, peel(Peeler(host, copied)).value_or(Array{}));
}

}  // namespace

Array find_core_numbers(const Executor& executor, const Adjacency& adjacency) {
  return peel_on_either(executor, adjacency, [](Peeler peeler) { return peeler.core_numbers(); });
}

Array find_core(const Executor& executor, const Adjacency& adjacency, LeastDegrees least) {
  return peel_on_either(executor, adjacency, [&](Peeler peeler) { return peeler.core(least); });
}

}  // namespace csrforge
