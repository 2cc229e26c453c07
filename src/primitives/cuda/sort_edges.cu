// The levels of the GPU's sort, a radix sort from the leading digit down (Stehle and Jacobsen,
// 2017). Keys pass back and forth between a scratch array and the result's own, and shrink as they
// go, since an edge's place implies the bits that it was partitioned on.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/element_types.hpp"
#include "primitives/cuda/plan.cuh"
#include "primitives/cuda/sorts.cuh"
#include "primitives/sort_edges.hpp"

namespace csrforge {
namespace cuda {
namespace {

// The mean bucket that the first levels aim for, leaving room for uneven ones.
constexpr double kLargestMeanBucket = 4600;
constexpr double kLargestSmallMeanBucket = 3000;

/// How many key bits a bucket would span if the edges were spread evenly.
int even_bucket_bits(const Context& context, const SortJob& job) {
  const double bucket = context.has_small_tiles() ? kLargestSmallMeanBucket : kLargestMeanBucket;
  const double row_bits = std::log2(bucket * static_cast<double>(job.num_rows()) /
                                    static_cast<double>(job.num_edges()));
  return std::clamp(
      job.column_bits() + std::min(static_cast<int>(std::floor(row_bits)), kBucketRowBits),
      job.first_sorted_bit(), job.key_bits());
}

template <class Key, Ties Mode>
class Sorter {
 public:
  Sorter(Cuda backend, const SortJob& job, bool has_hubs)
      : backend_(backend),
        job_(job),
        has_hubs_(has_hubs),
        even_bits_(even_bucket_bits(backend.context, job)),
        bits_left_(job.key_bits()),
        counts_(backend.executor, 1),
        work_{tiling_of<Key>(backend.context, job.num_edges())},
        payloads_(PayloadMoves::of(job)) {
    clear(backend.context, counts_.data(), sizeof(PlanCounts));
    lows_[0] = {backend.executor, job.num_edges()};
    if (payloads_.are_paired()) {
      scratch_payloads_[0] = {backend.executor, job.num_edges(), ElementType::int64};
      return;
    }
    for (std::size_t index = 0; index < job.payloads.size(); ++index) {
      scratch_payloads_[index] = {backend.executor, job.num_edges(),
                                  job.payloads[index].output.type()};
    }
  }

  bool sort(EdgeBatch edges) {
    with_integers(edges.rows, [&]<class Id>(const Id* /*rows*/) {
      int* const out_of_range = &counts_.data()->out_of_range;
      if (has_plain_columns(edges, job_)) {
        run_level(InputKeys<Id>::of(edges, job_, out_of_range));
      } else if constexpr (Mode == Ties::with_payloads) {
        run_level(InputKeys<Id, true>::of(edges, job_, out_of_range));
      }
    });
    edges = {};
    while (work_.segment_count > 0) run_level(PackedKeys(keys_));
    return read_back(backend_.context, counts_.data()).out_of_range == 0;
  }

 private:
  /// Even steps down to `even_bits_`. What is still too large there holds a hub, and takes whole
  /// digits.
  [[nodiscard]] Digit next_digit() const {
    const int planned = bits_left_ - even_bits_;
    int bits = level_ == 0 ? 0 : kDigitBits;
    if (planned > 0) bits = static_cast<int>(ceil_div(planned, ceil_div(planned, kDigitBits)));
    const int row_bits = bits_left_ - job_.column_bits();
    // One more bit now may spare the hubs a whole level for the last bit of their rows.
    if (has_hubs_ && planned > 0 && bits < kDigitBits && row_bits - bits == kDigitBits + 1) ++bits;
    bits = std::min(bits, row_bits > 0 ? row_bits : bits_left_);
    return {bits_left_ - bits, bits};
  }

  /// Below `even_bits_` keys keep the digit too, so that the many small parts can be joined.
  PackedKeys make_room(Digit digit, int side) {
    const int high_bytes =
        PackedKeys::high_bytes_for(digit.shift >= even_bits_ ? digit.shift : bits_left_);
    highs_[side].make_room(backend_.executor, job_.num_edges() * high_bytes);
    if (side == 1 && job_.indices.type() == ElementType::int32) {
      return {static_cast<std::uint32_t*>(job_.indices.data()), highs_[side].data(), high_bytes};
    }
    lows_[side].make_room(backend_.executor, job_.num_edges());
    return {lows_[side].data(), highs_[side].data(), high_bytes};
  }

  void aim_payloads(int side) {
    payloads_.go_joined = side == 0 && payloads_.are_paired();
    for (std::size_t index = 0; index < job_.payloads.size(); ++index) {
      const MutableArrayView target =
          side == 0 ? scratch_payloads_[index] : job_.payloads[index].output;
      payloads_.moves[index].to = target.data();
    }
  }

  template <class Source>
  void run_level(const Source& source) {
    const Digit digit = next_digit();
    const int side = level_ % 2;
    keys_ = make_room(digit, side);
    const Buffer<std::int64_t> places = place_digits<Key>(backend_, source, work_.tiling, digit);
    const LevelPlan plan(backend_, job_, work_, digit, keys_, places, counts_.data());
    aim_payloads(side);
    scatter<Key, Mode>(backend_, source, work_.tiling, digit, places, keys_, payloads_);
    payloads_.advance();
    aim_payloads(1);
    const PlanCounts found = read_back(backend_.context, counts_.data());
    finish_buckets(backend_, plan.buckets(), static_cast<std::int64_t>(found.buckets), keys_,
                   payloads_, job_, &counts_.data()->estimate_misses);
    work_ = plan.next_level(backend_, found);
    bits_left_ = digit.shift;
    ++level_;
  }

  Cuda backend_;
  const SortJob& job_;
  bool has_hubs_;
  int even_bits_;
  int bits_left_;
  int level_ = 0;
  Buffer<PlanCounts> counts_;
  LevelWork work_;
  /// Side 0 is scratch; side 1 is the result's arrays, as far as they suit.
  std::array<Buffer<std::uint32_t>, 2> lows_;
  std::array<Buffer<std::byte>, 2> highs_;
  std::array<Array, kMaxPayloads> scratch_payloads_;
  PackedKeys keys_;
  PayloadMoves payloads_;
};

template <class Key>
bool sort_as(Cuda backend, EdgeBatch edges, const SortJob& job, bool has_hubs) {
  // Scaled columns come with payloads in practice, so only those kernels are compiled for them.
  if (!job.payloads.empty() || !has_plain_columns(edges, job))
    return Sorter<Key, Ties::with_payloads>(backend, job, has_hubs).sort(std::move(edges));
  if (job.order != Order::sorted)
    return Sorter<Key, Ties::in_order>(backend, job, has_hubs).sort(std::move(edges));
  // Without payloads, equal keys cannot be told apart, so their order is free.
  return Sorter<Key, Ties::in_any_order>(backend, job, has_hubs).sort(std::move(edges));
}

}  // namespace
}  // namespace cuda

bool sort_edges(Cuda backend, std::vector<EdgeBatch> batches, const SortJob& job) {
  EdgeBatch edges = std::move(batches.front());
  const cuda::Survey survey = job.num_edges() >= cuda::kSurveyFrom
                                  ? cuda::survey_rows(backend, edges.rows, job.num_rows())
                                  : cuda::Survey{};
  if (survey.rows_ascend && cuda::place_grouped_edges(backend, edges, job)) return true;
  // Even rows need no levels for hubs, and so pay for the partition sooner.
  const std::int64_t partitions_from =
      tuning_of(backend.executor).gpu_partitions_from / (survey.rows_are_even ? 4 : 1);
  if (job.num_edges() < partitions_from && job.key_bits() < 64)
    return cuda::sort_whole_keys(backend, std::move(edges), job);
  const bool has_hubs = !survey.rows_are_even;
  // One bit short of the type, so that no shift moves a whole key out.
  return job.key_bits() < 64
             ? cuda::sort_as<std::uint64_t>(backend, std::move(edges), job, has_hubs)
             : cuda::sort_as<uint128>(backend, std::move(edges), job, has_hubs);
}

}  // namespace csrforge
