// The kernel that samples the rows. It bincounts their leading bits, and the sum of the squared
// counts tells even rows from skewed ones, as in Pearson's chi-squared test.
#include <algorithm>
#include <cstdint>

#include "core/cuda/context.hpp"
#include "core/cuda/launch.cuh"
#include "core/element_types.hpp"
#include "primitives/cuda/block.cuh"
#include "primitives/cuda/sorts.cuh"

namespace csrforge::cuda {
namespace {

constexpr int kSurveyThreads = 1024;
// A thread samples neighbouring edges, since they come in one load.
constexpr int kSamplesEach = 8;
constexpr int kSamples = kSurveyThreads * kSamplesEach;
constexpr int kParts = 256;

template <class Id>
__global__ void survey_kernel(const Id* rows, std::int64_t stride, int part_shift, int parts,
                              Survey* survey) {
  __shared__ int counts[kParts];
  const Id* const own = rows + (thread_index() * stride);
  Id earlier = thread_index() > 0 ? own[-stride] : 0;
  Id samples[kSamplesEach];
#pragma unroll
  for (int at = 0; at < kSamplesEach; ++at) samples[at] = own[at];
  if (thread_index() < kParts) counts[thread_index()] = 0;
  __syncthreads();
  bool ascends = true;
  for (const Id row : samples) {
    ascends &= earlier <= row;
    earlier = row;
    // The ids have not been checked yet.
    atomicAdd(&counts[(row >> part_shift) & (kParts - 1)], 1);
  }
  const bool all_ascend = __syncthreads_and(ascends) != 0;
  const int count = thread_index() < kParts ? counts[thread_index()] : 0;
  const int squares = block_scan<kSurveyThreads>(count * count).total;
  // For even rows the excess is the sample's own noise, which is kSamples give or take a tenth.
  const bool are_even = squares - (kSamples * kSamples / parts) <= 5 * kSamples / 2;
  if (thread_index() == 0) *survey = {all_ascend, are_even};
}

}  // namespace

Survey survey_rows(Cuda backend, const Array& rows, std::int64_t num_rows) {
  const int part_shift = std::max(0, bits_for(num_rows) - bits_for(kParts));
  const auto parts = static_cast<int>(ceil_div(num_rows, std::int64_t{1} << part_shift));
  const std::int64_t stride = rows.size() / kSamples * kSamplesEach;
  Mailbox<Survey> survey(backend.context);
  with_integers(rows, [&]<class Id>(const Id* ids) {
    // Few rows are all hubs, so they are judged as if there were more.
    launch(backend.context, survey_kernel<Id>, {1, kSurveyThreads}, ids, stride, part_shift,
           std::max(parts, kParts / 2), survey.data());
  });
  return survey.read();
}

}  // namespace csrforge::cuda
