// The caller's own streams. Built only with CUDA.
#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "core/cuda/runtime.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using Streams = GraphTest;
INSTANTIATE_TEST_SUITE_P(On, Streams, testing::Values("cuda"), [](const auto&) { return "cuda"; });

/// Keeps a stream busy until it is dropped, or for a minute.
class BusyStream {
 public:
  BusyStream() { EXPECT_EQ(cudaLaunchHostFunc(get(), wait, &released_), cudaSuccess); }
  BusyStream(const BusyStream&) = delete;
  BusyStream& operator=(const BusyStream&) = delete;
  ~BusyStream() {
    released_ = true;
    cudaStreamSynchronize(get());
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  static void wait(void* released) {
    for (int turn = 0; turn < 60'000 && !*static_cast<std::atomic<bool>*>(released); ++turn)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  cuda::OwnedStream stream_ = cuda::make_stream();
  std::atomic<bool> released_ = false;
};

TEST_P(Streams, ABuildFinishesWhileAnotherStreamIsBusy) {
  const cuda::OwnedStream stream = cuda::make_stream();
  const Executor own({.device = executor().device(), .stream = stream.get()});
  EXPECT_EQ(own.stream(), stream.get());
  std::mt19937_64 random(1);
  const Edges edges{random_values(random, 900'000, 9000), random_values(random, 900'000, 9000)};
  // The driver waits for all streams when it loads a kernel, which it does on first use.
  build_csr(own, edges.sources, edges.destinations);
  Graph graph;
  {
    const BusyStream other;
    graph = build_csr(own, edges.sources, edges.destinations);
    EXPECT_EQ(cudaStreamQuery(other.get()), cudaErrorNotReady);
  }
  expect_graph_of(graph, edges);
}

TEST_P(Streams, ALentArrayIsNotFreedOnAStreamThatIsGone) {
  struct Noting final : MemoryResource {
    std::shared_ptr<MemoryResource> upstream = make_memory_resource(Device::cuda());
    Stream freed_on = nullptr;
    void* allocate(std::size_t bytes, Stream stream) override {
      return upstream->allocate(bytes, stream);
    }
    void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
      upstream->deallocate(data, bytes, freed_on = stream);
    }
  };
  const auto memory = std::make_shared<Noting>();
  {
    const cuda::OwnedStream stream = cuda::make_stream();
    const Executor own({.device = executor().device(), .stream = stream.get(), .memory = memory});
    for_any_stream(Array(own, 1000, ElementType::int32));
  }
  EXPECT_EQ(memory->freed_on, nullptr);
  executor().release_memory();
  EXPECT_EQ(memory->freed_on, executor().stream());
}

TEST_P(Streams, AnOutOfMemoryErrorIsNotLeftForALaterCall) {
  EXPECT_THROW(Array(executor(), std::int64_t{1} << 42, ElementType::uint8), ResourceError);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  // Nor is the caller's own error taken for ours.
  EXPECT_NE(cudaSetDevice(999), cudaSuccess);
  expect_graph(build_csr(executor(), Values{1}, Values{0}), {{0, 1, 1}, {1}, {}});
  cudaGetLastError();
}

}  // namespace
}  // namespace csrforge::test
