// The second pass of the GPU's bincount. A block gathers one part's runs from all the tiles and
// counts them in shared memory. It can scan them there too, so that offsets are written only once.
// A part with more than its share of the ids is first counted in slices, by several blocks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "primitives/cuda/tile_groups.cuh"

namespace csrforge::cuda {

inline constexpr int kPartThreads = 1024;

template <class Count>
__device__ void add_to(Count* bin, unsigned amount) {
  using Atomic = std::conditional_t<sizeof(Count) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<Atomic*>(bin), static_cast<Atomic>(amount));
}

/// Every `count`th tile of a part, from tile `index` on.
struct Slice {
  int part = 0;
  int index = 0;
  int count = 1;
};

/// The part's own bins follow this in shared memory.
struct PartStorage {
  /// For each tile of a batch, this is the number of loads that the runs before its own take.
  int first_loads[kPartThreads];
  ushort2 runs[kPartThreads];

  __device__ unsigned* bins() { return reinterpret_cast<unsigned*>(this + 1); }

  [[nodiscard]] __device__ int run_with(int load) const {
    int run = 0;
#pragma unroll
    for (int step = kPartThreads / 2; step > 0; step /= 2)
      run += first_loads[run + step] <= load ? step : 0;
    return run;
  }
};

/// Counts the listed runs, whose tiles are `stride` lows apart. The loads are dealt out evenly, so
/// runs may have any length.
__device__ inline void count_runs(PartStorage& shared, const std::uint16_t* lows,
                                  std::int64_t stride, int loads, unsigned mask) {
  constexpr int kInFlight = 4;
  for (int first = thread_index(); first < loads; first += kInFlight * kPartThreads) {
    uint4 loaded[kInFlight] = {};
    unsigned in_run[kInFlight] = {};
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
      const int load = first + (turn * kPartThreads);
      if (load >= loads) break;
      const int run = shared.run_with(load);
      const int begin = shared.runs[run].x;
      const int end = shared.runs[run].y;
      const int place = ((begin / kLowsPerLoad) + load - shared.first_loads[run]) * kLowsPerLoad;
      loaded[turn] = __ldg(reinterpret_cast<const uint4*>(lows + (run * stride) + place));
      in_run[turn] = ((1U << min(end - place, kLowsPerLoad)) - 1) & (~0U << max(begin - place, 0));
    }
#pragma unroll
    for (int turn = 0; turn < kInFlight; ++turn) {
      if (in_run[turn] == 0) break;
      const unsigned pairs[] = {loaded[turn].x, loaded[turn].y, loaded[turn].z, loaded[turn].w};
#pragma unroll
      for (int at = 0; at < kLowsPerLoad; ++at) {
        if (((in_run[turn] >> at) & 1U) != 0)
          atomicAdd(shared.bins() + ((pairs[at / 2] >> (16 * (at % 2))) & mask), 1U);
      }
    }
  }
}

/// Leaves the slice's counts in shared memory. Ends on a barrier.
__device__ inline void count_slice(PartStorage& shared, const TileGroups& groups, Slice slice) {
  for (int bin = thread_index(); bin < 1 << groups.digit.shift; bin += kPartThreads)
    shared.bins()[bin] = 0;
  const TileRange tiles = groups.tiles_with(slice.part);
  std::int64_t batch = std::int64_t{~tiles.first_complement} + slice.index;
  do {
    const std::int64_t tile = batch + (std::int64_t{thread_index()} * slice.count);
    const ushort2 run = tile < tiles.end ? groups.run_of(tile, slice.part) : ushort2{};
    const int own_loads =
        run.x == run.y ? 0 : ((run.y - 1) / kLowsPerLoad) - (run.x / kLowsPerLoad) + 1;
    const Scanned<int> loads = block_scan<kPartThreads>(own_loads);
    shared.first_loads[thread_index()] = loads.before;
    shared.runs[thread_index()] = run;
    __syncthreads();
    count_runs(shared, groups.lows + (batch * kGroupTile), std::int64_t{slice.count} * kGroupTile,
               loads.total, (1U << groups.digit.shift) - 1);
    __syncthreads();
  } while ((batch += std::int64_t{kPartThreads} * slice.count) < tiles.end);
}

/// Scans the bins in place. Ends on a barrier.
__device__ inline void scan_bins(unsigned* bins, int count) {
  // The length is odd, so that threads reading their own runs meet in no bank.
  const int length = static_cast<int>(ceil_div(count, kPartThreads)) | 1;
  const int begin = thread_index() * length;
  const int end = min(begin + length, count);
  unsigned sum = 0;
  for (int bin = begin; bin < end; ++bin) sum += bins[bin];
  sum = block_scan<kPartThreads>(sum).before;
  for (int bin = begin; bin < end; ++bin) {
    const unsigned size = bins[bin];
    bins[bin] = sum;
    sum += size;
  }
  __syncthreads();
}

template <class Count>
struct PartCounts {
  TileGroups groups;
  Count* counts;
  std::int64_t bins;
  /// A part with more ids than this is counted in slices.
  std::int64_t slice_size;
  Slice* slices;
  int* slice_count;
  /// The ids before each part. If they are given, the counts become offsets.
  const std::int64_t* ids_before;

  [[nodiscard]] __device__ Count* counts_of(std::int64_t part) const {
    return counts + (part << groups.digit.shift);
  }
  [[nodiscard]] __device__ int bins_of(std::int64_t part) const {
    return static_cast<int>(
        min(bins - (part << groups.digit.shift), std::int64_t{1} << groups.digit.shift));
  }
};

/// A block for each part. It lists the slices of a large one, and clears the counts that they add
/// to.
template <class Count>
__global__ void list_slices(PartCounts<Count> job) {
  const auto part = static_cast<int>(block_index());
  const auto slices = static_cast<int>(ceil_div(job.groups.totals[part], job.slice_size));
  if (slices <= 1) return;
  for (int bin = thread_index(); bin < job.bins_of(part); bin += kPartThreads)
    job.counts_of(part)[bin] = 0;
  for (int index = thread_index(); index < slices; index += kPartThreads)
    job.slices[atomicAdd(job.slice_count, 1)] = {part, index, slices};
}

template <class Count>
__global__ void __launch_bounds__(kPartThreads, 1) add_slices(PartCounts<Count> job) {
  if (block_index() >= *job.slice_count) return;
  auto& shared = *shared_memory<PartStorage>();
  const Slice slice = job.slices[block_index()];
  count_slice(shared, job.groups, slice);
  for (int bin = thread_index(); bin < job.bins_of(slice.part); bin += kPartThreads) {
    if (shared.bins()[bin] != 0) add_to(job.counts_of(slice.part) + bin, shared.bins()[bin]);
  }
}

template <class Count>
__global__ void __launch_bounds__(kPartThreads, 1) finish_parts(PartCounts<Count> job) {
  auto& shared = *shared_memory<PartStorage>();
  const auto part = static_cast<int>(block_index());
  Count* const counts = job.counts_of(part);
  const int bins = job.bins_of(part);
  const bool scans = job.ids_before != nullptr;
  const std::int64_t before = scans ? job.ids_before[part] : 0;
  if (job.groups.totals[part] <= job.slice_size) {
    count_slice(shared, job.groups, {.part = part});
  } else {
    if (!scans) return;
#pragma unroll 8
    for (int bin = thread_index(); bin < bins; bin += kPartThreads)
      shared.bins()[bin] = counts[bin];
    __syncthreads();
  }
  if (scans) scan_bins(shared.bins(), bins);
  for (int bin = thread_index(); bin < bins; bin += kPartThreads)
    counts[bin] = static_cast<Count>(before + shared.bins()[bin]);
  if (scans && part == 0 && thread_index() == 0)
    job.counts[job.bins] = static_cast<Count>(job.groups.stretches.size);
}

}  // namespace csrforge::cuda
