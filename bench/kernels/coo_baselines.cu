// These baselines build a graph by sorting a copy of the edge list in place, with Thrust or with
// cuSPARSE.
#include <cusparse.h>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>

#include "baselines.hpp"
#include "cuda_support.cuh"

namespace csrforge::bench {
namespace {

/// This allocator gives Thrust its scratch memory from the executor's pool.
struct PoolAllocator {
  using value_type = char;
  const Executor* executor;

  [[nodiscard]] char* allocate(std::size_t bytes) const {
    return static_cast<char*>(executor->memory().allocate(bytes, executor->stream()));
  }
  void deallocate(char* data, std::size_t bytes) const {
    executor->memory().deallocate(data, bytes, executor->stream());
  }
};

}  // namespace

std::map<std::string, std::string> describe_gpu() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  const auto version = [](int major, int minor) {
    return std::to_string(major) + "." + std::to_string(minor);
  };
  return {{"gpu", properties.name},
          {"CUDA", version(CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)},
          {"CUB and Thrust", version(THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION)},
          {"cuSPARSE", version(CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR)}};
}

Graph thrust_build(const Executor& executor, const BuildInput& input) {
  Graph graph = allocate_graph(executor, input);
  const Array row_copy = copy_to_device(executor, input.destinations);
  copy(executor, input.sources, graph.indices);
  int* const rows = data_of<int>(row_copy);
  const auto pairs = thrust::make_zip_iterator(rows, data_of<int>(graph.indices));
  PoolAllocator allocator{&executor};
  const auto policy = thrust::cuda::par_nosync(allocator).on(stream_of(executor));
  thrust::sort(policy, pairs, pairs + graph.num_edges());
  const thrust::counting_iterator<int> first_row(0);
  thrust::lower_bound(policy, rows, rows + graph.num_edges(), first_row,
                      first_row + graph.offsets.size(), data_of<int>(graph.offsets));
  executor.synchronize();
  return graph;
}

Graph cusparse_build(const Executor& executor, const BuildInput& input) {
  static auto* const handle = [] {
    cusparseHandle_t made = nullptr;
    check(cusparseCreate(&made));
    return made;
  }();
  check(cusparseSetStream(handle, stream_of(executor)));
  Graph graph = allocate_graph(executor, input);
  const Array row_copy = copy_to_device(executor, input.destinations);
  copy(executor, input.sources, graph.indices);
  int* const rows = data_of<int>(row_copy);
  int* const columns = data_of<int>(graph.indices);
  const auto count = static_cast<int>(graph.num_edges());
  const auto num_rows = static_cast<int>(graph.num_rows());
  const auto num_columns = static_cast<int>(graph.num_columns());
  // cuSPARSE demands a permutation array. It stays uninitialised, since nothing reads the result.
  const Array permutation(executor, count, ElementType::int32);
  std::size_t bytes = 0;
  check(
      cusparseXcoosort_bufferSizeExt(handle, num_rows, num_columns, count, rows, columns, &bytes));
  const Array scratch(executor, static_cast<std::int64_t>(bytes), ElementType::uint8);
  check(cusparseXcoosortByRow(handle, num_rows, num_columns, count, rows, columns,
                              data_of<int>(permutation), scratch.data()));
  check(cusparseXcoo2csr(handle, rows, count, num_rows, data_of<int>(graph.offsets),
                         CUSPARSE_INDEX_BASE_ZERO));
  executor.synchronize();
  return graph;
}

}  // namespace csrforge::bench
