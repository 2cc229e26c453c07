// Usage: spmv FILE. Hands the graph's arrays to cuSPARSE as they are, and prints for each vertex
// the sum of the numbers of those that point to it.
#include <cusparse.h>

#include <csrforge/csrforge.hpp>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace csrforge;
  const Executor gpu({.device = Device::cuda()});
  const Graph graph =
      read_graph(gpu, {argv + 1, argv + argc}, {}, {.index_width = IndexWidth::bits32}).graph;
  std::vector<double> numbers(graph.num_columns());
  std::iota(numbers.begin(), numbers.end(), 0);
  const Array x = copy_to_device(gpu, numbers);
  const Array y = copy_to_device(gpu, std::vector<double>(graph.num_rows()));
  const Array ones = copy_to_device(gpu, std::vector<double>(graph.num_edges(), 1));

  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseSetStream(handle, static_cast<cudaStream_t>(gpu.stream())));
  check(cusparseCreateCsr(&matrix, graph.num_rows(), graph.num_columns(), graph.num_edges(),
                          graph.offsets.data(), graph.indices.data(), ones.data(),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                          CUDA_R_64F));
  check(cusparseCreateDnVec(&in, x.size(), x.data(), CUDA_R_64F));
  check(cusparseCreateDnVec(&out, y.size(), y.data(), CUDA_R_64F));
  const auto multiply = [&, one = 1.0, zero = 0.0](auto function, auto scratch) {
    check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                   CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, scratch));
  };
  std::size_t bytes = 0;
  multiply(cusparseSpMV_bufferSize, &bytes);
  const Array scratch(gpu, static_cast<std::int64_t>(bytes), ElementType::uint8);
  multiply(cusparseSpMV, scratch.data());

  const Array sums = copy_to_host(gpu, y);
  for (const double sum : sums.as<double>()) std::cout << sum << '\n';
  cusparseDestroyDnVec(out);
  cusparseDestroyDnVec(in);
  cusparseDestroySpMat(matrix);
  cusparseDestroy(handle);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
