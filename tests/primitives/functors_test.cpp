#include <numeric>

#include "core/backend.hpp"
#include "support/functor_calls.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;

class Functors : public DeviceTest {
 protected:
  /// Every copy that can run on the device under test.
  [[nodiscard]] std::vector<FunctorCalls> copies() const {
    std::vector<FunctorCalls> calls;
    if (!on_gpu()) calls.push_back(calls_from_this_file());
    if constexpr (kHasCuda) calls.push_back(calls_from_nvcc());
    return calls;
  }
};
CSRFORGE_ON_BOTH_DEVICES(Functors);

TEST_P(Functors, TransformArraysOfAnySizeAndAlignment) {
  for (const FunctorCalls& calls : copies()) {
    for (const std::int64_t size : {0, 1, 1023, 1024, 1025, 70'001}) {
      std::vector<float> x(size);
      std::iota(x.begin(), x.end(), 0.5F);
      const Array results = calls.scale_and_add(executor(), copy_to_device(executor(), x),
                                                array_of(Values(size, 7), ElementType::int32));
      if (size > 0)
        calls.negate_in_place(executor(),
                              {results.as<double>().data() + 1, size - 1, results.device()});
      std::vector<double> expected(size);
      for (std::int64_t at = 0; at < size; ++at)
        expected[at] = (at == 0 ? 1 : -1) * ((2.0 * x[at]) + 7);
      EXPECT_EQ(elements_of<double>(results), expected);
    }
  }
}

TEST_P(Functors, SeeEachEntrysRowNeighborAndWeight) {
  std::mt19937_64 random(1);
  for (const WorkloadKind kind :
       {WorkloadKind::star, WorkloadKind::kronecker, WorkloadKind::road}) {
    const Workload workload{kind, 90'000, 400'000};
    const EdgeList edges = generate_edges(executor(), workload);
    const Values rows = values_of(edges.destinations);
    const Values neighbors = values_of(edges.sources);
    const Values weights = random_values(random, workload.edges, 100);
    Graph graph = build_csr(
        executor(), edges.sources, edges.destinations, array_of(weights, ElementType::int32),
        {.index_width = kind == WorkloadKind::road ? IndexWidth::bits64 : IndexWidth::bits32});
    Values sums(graph.num_rows());
    Values unweighted_maxima(graph.num_rows(), INT64_MIN);
    for (std::int64_t edge = 0; edge < workload.edges; ++edge) {
      const std::int64_t span = (3 * rows[edge]) - neighbors[edge];
      sums[rows[edge]] += span * weights[edge];
      unweighted_maxima[rows[edge]] = std::max(unweighted_maxima[rows[edge]], span);
    }
    for (const FunctorCalls& calls : copies())
      EXPECT_TRUE(
          same_values(values_of(calls.reduce_spans(executor(), graph, Reduction::sum)), sums));
    graph.weights.reset();
    for (const FunctorCalls& calls : copies())
      EXPECT_TRUE(same_values(values_of(calls.reduce_spans(executor(), graph, Reduction::max)),
                              unweighted_maxima));
  }
}

TEST_P(Functors, RefuseArraysThatDoNotSuitThem) {
  const FunctorCalls calls = copies().back();
  const Array two = array_of({1, 2}, ElementType::int32);
  const Array floats = copy_to_device(executor(), std::vector<float>(3));
  EXPECT_THAT(message_of<UsageError>([&] { calls.scale_and_add(executor(), floats, two); }),
              HasSubstr("must be 3 int32 elements, not 2"));
  const Graph graph = build_csr(executor(), two, two, Values{1, 2});
  EXPECT_THAT(
      message_of<UsageError>([&] { calls.reduce_spans(executor(), graph, Reduction::sum); }),
      HasSubstr("int64, not int32"));
  if (!on_gpu()) return;
  EXPECT_THAT(message_of<UsageError>([&] {
                calls_from_this_file().reduce_spans(executor(), build_csr(executor(), two, two),
                                                    Reduction::sum);
              }),
              HasSubstr("nvcc"));
  EXPECT_THAT(message_of<UsageError>([&] {
                calls.reduce_spans(executor(), build_csr(Executor(), Values{0}, Values{0}),
                                   Reduction::sum);
              }),
              HasSubstr("must be on cuda:0"));
}

}  // namespace
}  // namespace csrforge::test
