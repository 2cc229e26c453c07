// A radix sort of whole keys from the lowest digit up, in one kernel. For few edges a launch takes
// as long as a pass does, so the blocks stay on the GPU and wait for each other between the steps.
#include <cooperative_groups.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/buffer.hpp"
#include "core/element_types.hpp"
#include "primitives/cuda/partition.cuh"
#include "primitives/cuda/sorts.cuh"

namespace csrforge::cuda {
namespace {

using Key = std::uint64_t;

// Each thread looks after one digit.
constexpr int kPassBits = 9;
constexpr int kPassDigits = 1 << kPassBits;
static_assert(kPassDigits == kPartitionThreads);
constexpr int kLeastStretch = 4 * kPartitionThreads;
// The counts are also summed for teams of this many blocks, so that no block reads those of all.
constexpr int kTeamBlocks = 16;
constexpr int kUnpackThreads = 256;

/// Keys, each with its position in the input if there are payloads.
struct Items {
  PackedKeys keys;
  int* origins;
};

struct Passes {
  int count;
  /// Each block takes this many neighbouring items.
  int stretch;
  int passes;
  Digit first_digit;
  /// The first pass writes the one, the second the other, and so on.
  Items even;
  Items odd;
  /// Each block has a count for each digit, and so has each team in each pass.
  int* block_counts;
  int* team_counts;
  int teams;
};

template <bool Small = kSmallTiles>
struct PassStorage {
  Key keys[PartitionShare<Key, Small>::kCapacity];
  std::uint16_t origins[PartitionShare<Key, Small>::kCapacity];
  WarpCounts<kPartitionThreads, kPassDigits> ranking;
  /// First each digit's count, and then what takes its run from the grouped tile to the output.
  int of_digit[kPassDigits];
};

/// Returns where the block's first item with this thread's digit goes.
__device__ __forceinline__ int first_place(const Passes& job, const int* team_counts) {
  const int own_team = static_cast<int>(block_index()) / kTeamBlocks;
  int before = 0;
  int total = 0;
#pragma unroll
  for (int block = 0; block < kTeamBlocks - 1; ++block) {
    if (const int other = (own_team * kTeamBlocks) + block; other < block_index())
      before += job.block_counts[(other * kPassDigits) + thread_index()];
  }
#pragma unroll 8
  for (int team = 0; team < job.teams; ++team) {
    const int count = team_counts[(team * kPassDigits) + thread_index()];
    total += count;
    before += team < own_team ? count : 0;
  }
  return block_scan<kPartitionThreads>(total).before + before;
}

/// Sends a tile's items to their places, in their order. Moves `place` on, and ends on a barrier.
__device__ __forceinline__ void scatter_tile(PassStorage<>& shared,
                                             const PartitionShare<Key>& share,
                                             const Key (&keys)[PartitionShare<Key>::kItems],
                                             Digit digit, PayloadWords<int> origins, int begin,
                                             const PackedKeys& output, int& place) {
  const auto digit_of = [&](int round) { return digit.of(keys[round]); };
  unsigned ranks[PartitionShare<Key>::kItems] = {};
  rank_by_votes<kPassBits>(share, shared.ranking.cleared(), digit_of, ranks);
  const Scanned<unsigned> run = shared.ranking.place(share, digit_of, ranks);
  shared.of_digit[thread_index()] = place - static_cast<int>(run.before);
  place += static_cast<int>(run.total);
  share.for_held([&](int round) {
    shared.keys[ranks[round]] = keys[round];
    if (origins.to != nullptr) shared.origins[ranks[round]] = share.place(round);
  });
  __syncthreads();
  output.store<Key>([&](auto store) {
#pragma unroll 4
    for (int at = thread_index(); at < share.count(); at += kPartitionThreads) {
      const Key key = shared.keys[at];
      const int to = shared.of_digit[digit.of(key)] + at;
      if (origins.to != nullptr) origins.store(to, origins.load(begin, shared.origins[at]));
      store(to, key);
    }
  });
  __syncthreads();
}

template <class Id>
__global__ void __launch_bounds__(kPartitionThreads, kPartitionBlocksPerSm)
    sort_in_passes(InputKeys<Id, true> source, Passes job) {
  using Share = PartitionShare<Key>;
  auto& shared = *shared_memory<PassStorage<>>();
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const auto block = static_cast<int>(block_index());
  const int first = block * job.stretch;
  const int size = min(job.stretch, job.count - first);
  for (int row = block; row < job.passes * job.teams; row += static_cast<int>(gridDim.x))
    job.team_counts[(row * kPassDigits) + thread_index()] = 0;
  grid.sync();

  Items from{};
  Digit digit = job.first_digit;
  for (int pass = 0; pass < job.passes; ++pass, digit.shift += digit.bits) {
    const auto for_tiles = [&](auto use) {
      for (int done = 0; done < size; done += Share::kCapacity) {
        const Share share(min(size - done, Share::kCapacity));
        Key keys[Share::kItems];
        pass == 0 ? source.load(share, first + done, keys)
                  : from.keys.load(share, first + done, keys);
        use(share, keys, first + done);
      }
    };
    if (pass > 0) grid.sync();
    shared.of_digit[thread_index()] = 0;
    __syncthreads();
    for_tiles([&](const Share& share, const auto& keys, int /*begin*/) {
      share.for_held([&](int round) { atomicAdd(&shared.of_digit[digit.of(keys[round])], 1); });
    });
    __syncthreads();
    int* const team_counts = job.team_counts + (std::ptrdiff_t{pass} * job.teams * kPassDigits);
    const int count = shared.of_digit[thread_index()];
    job.block_counts[(block * kPassDigits) + thread_index()] = count;
    if (count > 0)
      atomicAdd(&team_counts[(block / kTeamBlocks * kPassDigits) + thread_index()], count);
    grid.sync();

    const Items to = pass % 2 == 0 ? job.even : job.odd;
    int place = first_place(job, team_counts);
    for_tiles([&](const Share& share, const auto& keys, int begin) {
      scatter_tile(shared, share, keys, digit, {from.origins, to.origins}, begin, to.keys, place);
    });
    from = to;
  }
}

/// Thread i writes entry i and the offset of row i.
__global__ void unpack_keys(PackedKeys keys, const int* origins, int count, std::int64_t num_rows,
                            RowOutputs outputs, PayloadMoves payloads) {
  const std::int64_t at = (block_index() * kUnpackThreads) + thread_index();
  if (at < count) {
    outputs.indices.set(
        at, outputs.scale.key_at(keys.at<Key>(at) & low_mask<Key>(outputs.column_bits)));
    if (origins != nullptr) payloads.move(origins[at], at);
  }
  if (at <= num_rows) {
    const Key row_key = static_cast<Key>(at) << outputs.column_bits;
    outputs.offsets.set(
        at, count_before(count, [&](int index) { return keys.at<Key>(index) < row_key; }));
  }
}

template <class Id>
bool sort_with_ids(Cuda backend, EdgeBatch edges, const SortJob& job) {
  const Context& context = backend.context;
  const std::int64_t count = job.num_edges();
  Grid grid{.blocks = ceil_div(count, kLeastStretch),
            .threads = kPartitionThreads,
            .shared_bytes =
                context.has_small_tiles() ? sizeof(PassStorage<true>) : sizeof(PassStorage<false>),
            .is_cooperative = true};
  const std::int64_t stretch = ceil_div(count, resident_blocks(context, sort_in_passes<Id>, grid));
  grid.blocks = ceil_div(count, stretch);
  // A key's top bit is never in use, and gives a single row something to sort on.
  const int bits = std::max(job.key_bits() - job.first_sorted_bit(), 1);
  const auto passes = static_cast<int>(ceil_div(bits, kPassBits));
  const auto teams = static_cast<int>(ceil_div(grid.blocks, kTeamBlocks));

  // One allocation serves all, since each takes a noticeable part of the time.
  const bool has_origins = !job.payloads.empty();
  const std::int64_t cells = (grid.blocks + (std::int64_t{passes} * teams)) * kPassDigits;
  const int high_bytes = PackedKeys::high_bytes_for(job.key_bits());
  const std::int64_t side = (count * (has_origins ? 2 : 1)) + ceil_div(count * high_bytes, 4);
  const Buffer<int> memory(backend.executor, cells + (2 * side));
  const auto items_at = [&](int* words) {
    return Items{{reinterpret_cast<std::uint32_t*>(words), words + count, high_bytes},
                 has_origins ? words + side - count : nullptr};
  };
  const Passes plan{
      .count = static_cast<int>(count),
      .stretch = static_cast<int>(stretch),
      .passes = passes,
      .first_digit = {job.first_sorted_bit(), static_cast<int>(ceil_div(bits, passes))},
      .even = items_at(memory.data() + cells),
      .odd = items_at(memory.data() + cells + side),
      .block_counts = memory.data(),
      .team_counts = memory.data() + (grid.blocks * kPassDigits),
      .teams = teams};

  Mailbox<int> out_of_range(backend.context);
  launch(context, sort_in_passes<Id>, grid,
         InputKeys<Id, true>::of(edges, job, out_of_range.data()), plan);
  edges = {};
  const Items sorted = passes % 2 == 1 ? plan.even : plan.odd;
  launch(context, unpack_keys,
         {ceil_div(std::max(count, job.offsets.size()), kUnpackThreads), kUnpackThreads},
         sorted.keys, sorted.origins, plan.count, job.num_rows(), RowOutputs(job),
         PayloadMoves::of(job));
  return out_of_range.read() == 0;
}

}  // namespace

bool sort_whole_keys(Cuda backend, EdgeBatch edges, const SortJob& job) {
  return edges.rows.type() == ElementType::int32
             ? sort_with_ids<std::int32_t>(backend, std::move(edges), job)
             : sort_with_ids<std::int64_t>(backend, std::move(edges), job);
}

}  // namespace csrforge::cuda
