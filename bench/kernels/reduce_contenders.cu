// This file holds the contenders of the reduction benchmarks: csrforge's reductions and functors,
// and the same work done by CUB, Thrust and cuSPARSE.
#include <cusparse.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <memory>

#include "csrforge/functors.hpp"
#include "cuda_support.cuh"
#include "reduce_contenders.hpp"

namespace csrforge::bench {
namespace {

template <class T>
struct Draw {
  T* values;
  double scale;

  __device__ void operator()(int index) const {
    values[index] = static_cast<T>(scale * ((index * 0x9e3779b9U) >> 8) * 0x1p-24);
  }
};

struct FindRow {
  const int* offsets;
  int num_rows;
  int* rows;

  __device__ void operator()(int entry) const {
    int low = 0;
    for (int high = num_rows; high - low > 1;) {
      const int middle = low + ((high - low) / 2);
      (offsets[middle] <= entry ? low : high) = middle;
    }
    rows[entry] = low;
  }
};

struct One {
  CSRFORGE_HOST_DEVICE float operator()(float /*any*/) const { return 1; }
};

/// The rate along an edge of length x is A * exp(-(E - F * x) / (kB * T)), with energies in
/// electronvolts and the temperature in kelvins.
struct EdgeRate {
  float attempts = 2;
  float barrier = 0.1F;
  float field = 0.08F;
  float temperature = 300;

  CSRFORGE_HOST_DEVICE float operator()(float length) const {
    constexpr float kBoltzmann = 8.617333e-5F;
    return attempts * expf(-(barrier - (field * length)) / (kBoltzmann * temperature));
  }
  CSRFORGE_HOST_DEVICE float operator()(std::int64_t /*row*/, std::int64_t /*neighbor*/,
                                        float length) const {
    return (*this)(length);
  }
};

Array floats(const Executor& executor, std::int64_t size) {
  return {executor, size, ElementType::float32};
}
Array weights_of(const Graph& graph) { return graph.weights.value_or(Array{}); }

/// Makes a function that sums values by row with CUB's ReduceByKey. The keys, which are each
/// entry's row, are computed beforehand and so are not timed.
auto by_key(const Executor& executor, const Graph& graph) {
  const auto count = static_cast<int>(graph.num_edges());
  const Array rows(executor, count, ElementType::int32);
  each(
      executor, count,
      FindRow{data_of<int>(graph.offsets), static_cast<int>(graph.num_rows()), data_of<int>(rows)});
  const Array keys(executor, graph.num_rows() + 1, ElementType::int32);
  return [=](const Array& values) {
    Array sums = floats(executor, graph.num_rows());
    with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceReduce::ReduceByKey(
          scratch, bytes, data_of<int>(rows), data_of<int>(keys) + 1, data_of<float>(values),
          data_of<float>(sums), data_of<int>(keys), ::cuda::std::plus{}, count, stream);
    });
    executor.synchronize();
    return sums;
  };
}

Array by_segment(const Executor& executor, const Graph& graph) {
  Array sums = floats(executor, graph.num_rows());
  const int* const offsets = data_of<int>(graph.offsets);
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, data_of<float>(weights_of(graph)),
                                           data_of<float>(sums), graph.num_rows(), offsets,
                                           offsets + 1, stream);
  });
  executor.synchronize();
  return sums;
}

/// This class sums each row with cuSPARSE, by multiplying the matrix by a vector of ones.
class Spmv {
 public:
  Spmv(const Executor& executor, const Graph& graph)
      : executor_(executor),
        ones_(transform<float>(executor, One{}, floats(executor, graph.num_columns()))),
        sums_(floats(executor, graph.num_rows())) {
    check(cusparseCreate(&handle_));
    check(cusparseSetStream(handle_, stream_of(executor)));
    check(cusparseCreateCsr(&matrix_, graph.num_rows(), graph.num_columns(), graph.num_edges(),
                            graph.offsets.data(), graph.indices.data(), weights_of(graph).data(),
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            CUDA_R_32F));
    check(cusparseCreateDnVec(&x_, ones_.size(), ones_.data(), CUDA_R_32F));
    check(cusparseCreateDnVec(&y_, sums_.size(), sums_.data(), CUDA_R_32F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch_ = floats(executor, static_cast<std::int64_t>(bytes / 4) + 1);
    call(cusparseSpMV_preprocess, scratch_.data());
  }
  Spmv(const Spmv&) = delete;
  Spmv& operator=(const Spmv&) = delete;
  ~Spmv() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }

  [[nodiscard]] Array run() const {
    call(cusparseSpMV, scratch_.data());
    executor_.synchronize();
    return sums_;
  }

 private:
  template <class Function, class Scratch>
  void call(Function function, Scratch scratch) const {
    const float one = 1;
    const float zero = 0;
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, x_, &zero, y_,
                   CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, scratch));
  }

  Executor executor_;
  Array ones_;
  Array sums_;
  Array scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t matrix_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
};

/// Queues the computation of each edge's rate, and returns without waiting for the stream.
Array thrust_rates(const Executor& executor, const Array& lengths) {
  Array rates = floats(executor, lengths.size());
  thrust::transform(thrust::cuda::par_nosync.on(stream_of(executor)), data_of<float>(lengths),
                    data_of<float>(lengths) + lengths.size(), data_of<float>(rates), EdgeRate{});
  return rates;
}

}  // namespace

Array random_numbers(const Executor& executor, std::int64_t size, ElementType type) {
  Array values(executor, size, type);
  const bool has_floats = type == ElementType::float32 || type == ElementType::complex64;
  const auto parts = static_cast<int>(values.bytes() / (has_floats ? 4 : 8));
  if (has_floats) {
    each(executor, parts, Draw<float>{data_of<float>(values), 1});
  } else if (type == ElementType::int64) {
    each(executor, parts, Draw<std::int64_t>{data_of<std::int64_t>(values), 1000});
  } else {
    each(executor, parts, Draw<double>{data_of<double>(values), 1});
  }
  return values;
}

std::vector<Contender> row_sums(const Executor& executor, const Graph& graph) {
  return {
      {"csrforge",
       [=] {
         return segmented_reduce(executor, weights_of(graph), graph.offsets, Reduction::sum);
       }},
      {"cub-by-key", [=, sum = by_key(executor, graph)] { return sum(weights_of(graph)); }, true},
      {"cub-segmented", [=] { return by_segment(executor, graph); }},
      {"cusparse",
       [graph, spmv = std::make_shared<Spmv>(executor, graph)] { return spmv->run(); }}};
}

std::vector<Contender> edge_rates(const Executor& executor, const Graph& graph) {
  const auto finished = [executor](Array rates) {
    executor.synchronize();
    return rates;
  };
  return {{"csrforge",
           [=] { return finished(transform<float>(executor, EdgeRate{}, weights_of(graph))); }},
          {"thrust", [=] { return finished(thrust_rates(executor, weights_of(graph))); }}};
}

std::vector<Contender> edge_rates_by_row(const Executor& executor, const Graph& graph) {
  return {{"csrforge", [=] { return reduce_neighbors<float>(executor, graph, EdgeRate{}); }},
          {"thrust-cub",
           [=, sum = by_key(executor, graph)] {
             return sum(thrust_rates(executor, weights_of(graph)));
           },
           true}};
}

}  // namespace csrforge::bench
