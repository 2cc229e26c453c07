#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <future>
#include <memory>
#include <vector>

#include "baselines.hpp"
#include "cuda_support.cuh"

namespace csrforge::bench {
namespace {

struct Pack {
  const int* rows;
  const int* columns;
  int bits;
  std::uint64_t* keys;
  int* values;
  /// Null gives positions as the values.
  const int* weights;

  __device__ void operator()(int index) const {
    keys[index] = (static_cast<std::uint64_t>(rows[index]) << bits) | columns[index];
    if (values != nullptr) values[index] = weights != nullptr ? weights[index] : index;
  }
};

/// Writes the offsets of the rows that start at a sorted key, and its column if it has one.
template <class Key>
struct Unpack {
  const Key* keys;
  int count;
  int bits;
  int num_rows;
  int* offsets;
  int* indices;

  __device__ void operator()(int index) const {
    const int row = index < count ? static_cast<int>(keys[index] >> bits) : num_rows;
    for (int started = index > 0 ? static_cast<int>(keys[index - 1] >> bits) + 1 : 0;
         started <= row; ++started) {
      offsets[started] = index;
    }
    if (indices != nullptr && index < count)
      indices[index] = static_cast<int>(keys[index] & ((Key{1} << bits) - 1));
  }
};

struct CountRow {
  const int* rows;
  int* counts;

  __device__ void operator()(int index) const { atomicAdd(counts + rows[index], 1); }
};

void sort_packed(const Executor& executor, const EdgeList& edges, int bits, bool edge_ids,
                 const std::optional<Array>& weights, Graph& graph) {
  const bool has_values = edge_ids || weights;
  const auto count = static_cast<int>(graph.num_edges());
  const std::array keys{Array(executor, count, ElementType::int64),
                        Array(executor, count, ElementType::int64)};
  const int value_count = has_values ? count : 0;
  const ElementType type = weights ? weights->type() : ElementType::int32;
  const std::array values{Array(executor, value_count, type), Array(executor, value_count, type)};
  cub::DoubleBuffer key_buffers(data_of<std::uint64_t>(keys[0]), data_of<std::uint64_t>(keys[1]));
  cub::DoubleBuffer value_buffers(data_of<int>(values[0]), data_of<int>(values[1]));
  each(executor, count,
       Pack{data_of<int>(edges.destinations), data_of<int>(edges.sources), bits,
            key_buffers.Current(), value_buffers.Current(),
            data_of<int>(weights.value_or(Array{}))});
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return has_values ? cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers,
                                                        count, 0, 2 * bits, stream)
                      : cub::DeviceRadixSort::SortKeys(scratch, bytes, key_buffers, count, 0,
                                                       2 * bits, stream);
  });
  each(executor, count + 1,
       Unpack<std::uint64_t>{key_buffers.Current(), count, bits, static_cast<int>(graph.num_rows()),
                             data_of<int>(graph.offsets), data_of<int>(graph.indices)});
  if (has_values) (weights ? graph.weights : graph.edge_ids) = values.at(value_buffers.selector);
}

void sort_by_row(const Executor& executor, const EdgeList& edges, int bits, const Graph& graph) {
  const auto count = static_cast<int>(graph.num_edges());
  const Array rows(executor, count, ElementType::int32);
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, data_of<unsigned>(edges.destinations),
                                           data_of<unsigned>(rows), data_of<int>(edges.sources),
                                           data_of<int>(graph.indices), count, 0, bits, stream);
  });
  each(executor, count + 1,
       Unpack<int>{data_of<int>(rows), count, 0, static_cast<int>(graph.num_rows()),
                   data_of<int>(graph.offsets), nullptr});
}

/// One thread's two pinned pieces, each with its stream and its place on the GPU.
class CopyLane {
 public:
  static constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

  CopyLane() {
    for (Slot& slot : slots_) {
      check(cudaMallocHost(&slot.host, kPieceBytes));
      check(cudaMalloc(&slot.device, kPieceBytes));
      check(cudaStreamCreateWithFlags(&slot.stream, cudaStreamNonBlocking));
    }
  }
  CopyLane(const CopyLane&) = delete;
  CopyLane& operator=(const CopyLane&) = delete;
  ~CopyLane() {
    for (const Slot& slot : slots_) {
      cudaFreeHost(slot.host);
      cudaFree(slot.device);
      cudaStreamDestroy(slot.stream);
    }
  }

  void copy(int file, std::atomic<off_t>& next) const {
    for (std::size_t turn = 0;; ++turn) {
      const Slot& slot = slots_.at(turn % 2);
      check(cudaStreamSynchronize(slot.stream));
      const ssize_t size = pread(file, slot.host, kPieceBytes, next.fetch_add(kPieceBytes));
      if (size < 0) throw DataError("the file to copy cannot be read");
      if (size == 0) break;
      check(cudaMemcpyAsync(slot.device, slot.host, size, cudaMemcpyHostToDevice, slot.stream));
    }
    for (const Slot& slot : slots_) check(cudaStreamSynchronize(slot.stream));
  }

 private:
  struct Slot {
    void* host = nullptr;
    void* device = nullptr;
    cudaStream_t stream = nullptr;
  };
  std::array<Slot, 2> slots_;
};

}  // namespace

Graph cub_build(const Executor& executor, const EdgeList& edges, const BuildOptions& options,
                const std::optional<Array>& weights) {
  Graph graph;
  graph.num_sources = graph.num_destinations = options.vertices.value_or(Shape{}).sources;
  graph.order = options.order;
  graph.offsets = {executor, graph.num_rows() + 1, ElementType::int32};
  graph.indices = {executor, edges.sources.size(), ElementType::int32};
  const auto bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(graph.num_rows() - 1)));
  if (options.order == Order::sorted) {
    sort_packed(executor, edges, bits, options.edge_ids, weights, graph);
  } else {
    sort_by_row(executor, edges, bits, graph);
  }
  executor.synchronize();
  return graph;
}

Array atomic_row_offsets(const Executor& executor, ArrayView rows, std::int64_t num_rows) {
  Array offsets(executor, num_rows + 1, ElementType::int32);
  check(cudaMemsetAsync(offsets.data(), 0, offsets.bytes(),
                        static_cast<cudaStream_t>(executor.stream())));
  each(executor, static_cast<int>(rows.size()),
       CountRow{rows.as<int>().data(), data_of<int>(offsets)});
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, data_of<int>(offsets),
                                         static_cast<int>(offsets.size()), stream);
  });
  executor.synchronize();
  return offsets;
}

std::function<void()> file_copier(const std::filesystem::path& path, int threads) {
  return [path, lanes = std::make_shared<std::vector<CopyLane>>(threads)] {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    std::atomic<off_t> next = 0;
    std::vector<std::future<void>> running;
    for (const CopyLane& lane : *lanes)
      running.push_back(std::async(std::launch::async, [&] { lane.copy(file, next); }));
    for (std::future<void>& lane : running) lane.get();
    close(file);
  };
}

}  // namespace csrforge::bench
