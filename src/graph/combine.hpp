// Combining the weights of each run of repeats. One thread takes a run, and two more steps keep a
// huge run from holding up the rest: where the order is free, its whole blocks are summarised
// beforehand, and where it is promised, a team feeds the one thread that adds.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/atomics.hpp"
#include "core/element_types.hpp"
#include "csrforge/build.hpp"
#include "primitives/teams.hpp"

namespace csrforge {

/// A block is this many entries, from a multiple of this on.
inline constexpr std::int64_t kRunBlock = 4096;

/// What the policies whose order is free need to know of some weights.
struct RunSummary {
  /// The sum of integers.
  int128 sum;
  /// The first entry with the least or the greatest weight.
  std::int64_t extreme;
  bool has_nan;
};

struct CombineOutcome {
  /// The complement of the first run that overflows or is NaN.
  std::uint64_t failed;
  std::uint64_t long_runs;
};

/// A complex weight is two `Parts` of type T.
template <class T, int Parts>
struct RunWeights {
  const T* values;
  Duplicates policy;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool picks() const {
    return policy == Duplicates::min || policy == Duplicates::max;
  }
  /// Floats are added in input order, in doubles, so that every device gives the same bits.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool adds_in_order() const {
    return !std::is_integral_v<T> && !picks();
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE T at(std::int64_t entry, int part) const {
    return values[(entry * Parts) + part];
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE RunSummary summary_of(std::int64_t entry) const {
    const T first = at(entry, 0);
    const T last = at(entry, Parts - 1);
    if constexpr (std::is_integral_v<T>) {
      return {first, entry, false};
    } else {
      return {0, entry, first != first || last != last};
    }
  }

  CSRFORGE_HOST_DEVICE void append(RunSummary& summary, const RunSummary& later) const {
    summary.sum += later.sum;
    summary.has_nan |= later.has_nan;
    if (picks() && (policy == Duplicates::min ? is_less(later.extreme, summary.extreme)
                                              : is_less(summary.extreme, later.extreme))) {
      summary.extreme = later.extreme;
    }
  }

 private:
  /// Complex numbers order by their real parts first.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_less(std::int64_t a, std::int64_t b) const {
    return at(a, 0) < at(b, 0) || (at(a, 0) == at(b, 0) && at(a, Parts - 1) < at(b, Parts - 1));
  }
};

/// Summarises each block that lies within one run.
template <class T, int Parts = 1>
struct SummariseBlocks {
  RunWeights<T, Parts> weights;
  /// The number of runs that start before each entry.
  IntegerReader places;
  RunSummary* blocks;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t block) const {
    const std::int64_t begin = block * kRunBlock;
    if (places[begin + 1] != places[begin + kRunBlock]) return;
    RunSummary summary = weights.summary_of(begin);
    for (std::int64_t entry = begin + 1; entry < begin + kRunBlock; ++entry)
      weights.append(summary, weights.summary_of(entry));
    blocks[block] = summary;
  }
};

/// Takes the sum, mean, min or max of each run, or lists the run for `AddLongRuns`.
template <class T, int Parts = 1>
struct CombineRuns {
  RunWeights<T, Parts> weights;
  IntegerReader starts;
  const RunSummary* blocks;
  /// The results are of type T, except that the mean of integers is a double.
  void* results;
  std::int64_t* long_runs;
  CombineOutcome* outcome;
  /// For `min` and `max`, the entry that wins each run.
  IntegerWriter winners;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t run) const {
    if (!weights.adds_in_order()) return store_summary(run, summarise(run));
    const std::int64_t begin = starts[run];
    const std::int64_t end = starts[run + 1];
    if (end - begin >= kRunBlock) {
      long_runs[fetch_add(&outcome->long_runs, 1)] = run;
      return;
    }
    for (int part = 0; part < Parts; ++part) {
      double sum = kNothingAdded;
      bool all_finite = true;
      for (std::int64_t entry = begin; entry < end; ++entry) {
        sum += static_cast<double>(weights.at(entry, part));
        all_finite &= is_finite(weights.at(entry, part));
      }
      store_sum(run, part, sum, all_finite);
    }
  }

  /// Adding this changes no double, not even the sign of a zero.
  static constexpr double kNothingAdded = -0.0;

  CSRFORGE_HOST_DEVICE static bool is_finite(T value) {
    return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
  }

  CSRFORGE_HOST_DEVICE void store_sum(std::int64_t run, int part, double sum,
                                      bool all_finite) const {
    const auto result =
        static_cast<T>(weights.policy == Duplicates::mean ? sum / size_of_run(run) : sum);
    static_cast<T*>(results)[(run * Parts) + part] = result;
    require(run, all_finite ? is_finite(result) : result == result);
  }

 private:
  [[nodiscard]] CSRFORGE_HOST_DEVICE double size_of_run(std::int64_t run) const {
    return static_cast<double>(starts[run + 1] - starts[run]);
  }

  CSRFORGE_HOST_DEVICE void require(std::int64_t run, bool sound) const {
    if (!sound) raise_to(&outcome->failed, ~static_cast<std::uint64_t>(run));
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE RunSummary summarise(std::int64_t run) const {
    const std::int64_t end = starts[run + 1];
    RunSummary summary = weights.summary_of(starts[run]);
    for (std::int64_t entry = starts[run] + 1; entry < end;) {
      const bool is_block = entry % kRunBlock == 0 && entry + kRunBlock <= end;
      weights.append(summary, is_block ? blocks[entry / kRunBlock] : weights.summary_of(entry));
      entry += is_block ? kRunBlock : 1;
    }
    return summary;
  }

  CSRFORGE_HOST_DEVICE void store_summary(std::int64_t run, const RunSummary& summary) const {
    T* const result = static_cast<T*>(results) + (run * Parts);
    if (weights.picks()) {
      for (int part = 0; part < Parts; ++part) result[part] = weights.at(summary.extreme, part);
      winners.set(run, summary.extreme);
      require(run, !summary.has_nan);
    } else if constexpr (std::is_integral_v<T>) {
      if (weights.policy == Duplicates::sum) {
        *result = static_cast<T>(summary.sum);
        require(run, *result == summary.sum);
      } else {
        static_cast<double*>(results)[run] = to_double(summary.sum) / size_of_run(run);
      }
    }
  }

  /// Uses only 64-bit conversions, which round alike on both devices.
  CSRFORGE_HOST_DEVICE static double to_double(int128 sum) {
    int halvings = 0;
    for (; sum != static_cast<std::int64_t>(sum); ++halvings) sum = (sum >> 1) | (sum & 1);
    return static_cast<double>(static_cast<std::int64_t>(sum)) *
           static_cast<double>(std::uint64_t{1} << halvings);
  }
};

/// One member adds a batch of a long run while others load the next, so it never waits for memory.
template <class T, int Parts = 1>
struct AddLongRuns {
  using Runs = CombineRuns<T, Parts>;
  static constexpr int kMembers = 128;
  /// The loaders are the upper half of the team, and so share no warp with the adder.
  static constexpr int kLoaders = kMembers / 2;
  static constexpr int kBatch = 1024;

  struct Shared {
    alignas(16) double batches[2][kBatch];
    double sum;
  };

  Runs runs;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index, Team<kMembers> team,
                                       Shared& shared) const {
    const std::int64_t run = runs.long_runs[index];
    const std::int64_t begin = runs.starts[run];
    const std::int64_t end = runs.starts[run + 1];
    for (int part = 0; part < Parts; ++part) {
      team.one([&] { shared.sum = Runs::kNothingAdded; });
      bool all_finite = true;
      int side = 0;
      for (std::int64_t first = begin; first < end + kBatch; first += kBatch, side ^= 1) {
        all_finite &= !team.any([&](int member) {
          if (member == 0 && first > begin) shared.sum = add(shared.sum, shared.batches[side ^ 1]);
          return member >= kLoaders &&
                 !load(member - kLoaders, first, end, part, shared.batches[side]);
        });
      }
      team.one([&] { runs.store_sum(run, part, shared.sum, all_finite); });
    }
  }

 private:
  /// Says whether the values are finite.
  CSRFORGE_HOST_DEVICE bool load(int loader, std::int64_t first, std::int64_t end, int part,
                                 double* batch) const {
    T values[kBatch / kLoaders];
    for (std::int64_t entry = first + loader; T& value : values) {
      value = entry < end ? runs.weights.at(entry, part) : static_cast<T>(Runs::kNothingAdded);
      entry += kLoaders;
    }
    bool all_finite = true;
    for (int at = loader; const T value : values) {
      batch[at] = value;
      all_finite &= Runs::is_finite(value);
      at += kLoaders;
    }
    return all_finite;
  }

  CSRFORGE_HOST_DEVICE static double add(double sum, const double* batch) {
#ifdef __CUDA_ARCH__
#pragma unroll 256
#endif
    for (int at = 0; at < kBatch; ++at) sum += batch[at];
    return sum;
  }
};

}  // namespace csrforge
