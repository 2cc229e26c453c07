#include <array>
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "baselines.hpp"
#include "cuda_support.cuh"

namespace csrforge::bench {
namespace {

int bits_for(std::int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

/// Calls `use(T{})` with the integer type as wide as the array's elements.
template <class Use>
void with_word(const Array& array, Use use) {
  size_of(array.type()) == 8 ? use(std::int64_t{}) : use(std::int32_t{});
}

template <class Id, class Value>
struct Pack {
  const Id* rows;
  const Id* columns;
  int bits;
  std::uint64_t* keys;
  Value* values;
  /// Null gives positions as the values.
  const Value* weights;

  __device__ void operator()(int index) const {
    keys[index] = (static_cast<std::uint64_t>(rows[index]) << bits) | columns[index];
    if (values != nullptr) values[index] = weights != nullptr ? weights[index] : index;
  }
};

/// Writes the offsets of the rows that start at a sorted key, and its column if it has one.
template <class Key, class Index>
struct Unpack {
  const Key* keys;
  int count;
  int bits;
  int num_rows;
  Index* offsets;
  Index* indices;

  __device__ void operator()(int index) const {
    const int row = index < count ? static_cast<int>(keys[index] >> bits) : num_rows;
    for (int started = index > 0 ? static_cast<int>(keys[index - 1] >> bits) + 1 : 0;
         started <= row; ++started) {
      offsets[started] = index;
    }
    if (indices != nullptr && index < count)
      indices[index] = static_cast<Index>(keys[index] & ((Key{1} << bits) - 1));
  }
};

template <class Value>
void sort_packed(const Executor& executor, const BuildInput& input, Graph& graph) {
  const bool has_values = input.options.edge_ids || input.weights;
  const auto count = static_cast<int>(graph.num_edges());
  const int column_bits = bits_for(graph.num_columns());
  const int key_bits = bits_for(graph.num_rows()) + column_bits;
  const std::array keys{Array(executor, count, ElementType::int64),
                        Array(executor, count, ElementType::int64)};
  const int value_count = has_values ? count : 0;
  const ElementType type = input.weights ? input.weights->type() : ElementType::int32;
  const std::array values{Array(executor, value_count, type), Array(executor, value_count, type)};
  cub::DoubleBuffer key_buffers(data_of<std::uint64_t>(keys[0]), data_of<std::uint64_t>(keys[1]));
  cub::DoubleBuffer value_buffers(data_of<Value>(values[0]), data_of<Value>(values[1]));
  with_word(input.sources, [&]<class Id>(Id) {
    each(executor, count,
         Pack<Id, Value>{data_of<Id>(input.destinations), data_of<Id>(input.sources), column_bits,
                         key_buffers.Current(), value_buffers.Current(),
                         data_of<Value>(input.weights.value_or(Array{}))});
  });
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return has_values ? cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers,
                                                        count, 0, key_bits, stream)
                      : cub::DeviceRadixSort::SortKeys(scratch, bytes, key_buffers, count, 0,
                                                       key_bits, stream);
  });
  with_word(graph.indices, [&]<class Index>(Index) {
    each(executor, count + 1,
         Unpack<std::uint64_t, Index>{
             key_buffers.Current(), count, column_bits, static_cast<int>(graph.num_rows()),
             data_of<Index>(graph.offsets), data_of<Index>(graph.indices)});
  });
  if (has_values)
    (input.weights ? graph.weights : graph.edge_ids) = values.at(value_buffers.selector);
}

void sort_by_row(const Executor& executor, const EdgeList& edges, const Graph& graph) {
  const auto count = static_cast<int>(graph.num_edges());
  const Array rows(executor, count, ElementType::int32);
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, data_of<unsigned>(edges.destinations),
                                           data_of<unsigned>(rows), data_of<int>(edges.sources),
                                           data_of<int>(graph.indices), count, 0,
                                           bits_for(graph.num_rows()), stream);
  });
  each(executor, count + 1,
       Unpack<int, int>{data_of<int>(rows), count, 0, static_cast<int>(graph.num_rows()),
                        data_of<int>(graph.offsets), nullptr});
}

struct PackTimes {
  const int* rows;
  const std::int64_t* times;
  int bits;
  std::uint64_t* keys;
  int* positions;

  __device__ void operator()(int index) const {
    keys[index] = (static_cast<std::uint64_t>(rows[index]) << bits) | times[index];
    positions[index] = index;
  }
};

struct GatherRatings {
  const std::uint64_t* keys;
  const int* positions;
  int bits;
  const int* items;
  const float* ratings;
  int* sorted_items;
  float* sorted_ratings;
  std::int64_t* sorted_times;

  __device__ void operator()(int index) const {
    sorted_items[index] = items[positions[index]];
    sorted_ratings[index] = ratings[positions[index]];
    sorted_times[index] = static_cast<std::int64_t>(keys[index] & ((1ULL << bits) - 1));
  }
};

struct CountRow {
  const int* rows;
  int* counts;

  __device__ void operator()(int index) const { atomicAdd(counts + rows[index], 1); }
};

struct ScatterEdge {
  const int* rows;
  const int* columns;
  int* cursors;
  int* grouped;

  __device__ void operator()(int index) const {
    grouped[atomicAdd(cursors + rows[index], 1)] = columns[index];
  }
};

void count_and_scan(const Executor& executor, ArrayView rows, const Array& offsets) {
  check(cudaMemsetAsync(offsets.data(), 0, offsets.bytes(), stream_of(executor)));
  each(executor, static_cast<int>(rows.size()),
       CountRow{rows.as<int>().data(), data_of<int>(offsets)});
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, data_of<int>(offsets),
                                         static_cast<int>(offsets.size()), stream);
  });
}

}  // namespace

Graph cub_build(const Executor& executor, const BuildInput& input) {
  Graph graph = allocate_graph(executor, input);
  if (input.options.order == Order::input) {
    sort_by_row(executor, input, graph);
  } else {
    with_word(input.weights.value_or(Array{}),
              [&]<class Value>(Value) { sort_packed<Value>(executor, input, graph); });
  }
  executor.synchronize();
  return graph;
}

Graph cub_ordered_build(const Executor& executor, const BuildInput& input, const Array& times,
                        int time_bits) {
  const auto count = static_cast<int>(times.size());
  const auto rows = static_cast<int>(input.options.vertices.value_or(Shape{}).sources);
  const auto make = [&](ElementType type) { return Array(executor, count, type); };
  const std::array keys{make(ElementType::int64), make(ElementType::int64)};
  const std::array positions{make(ElementType::int32), make(ElementType::int32)};
  cub::DoubleBuffer key_buffers(data_of<std::uint64_t>(keys[0]), data_of<std::uint64_t>(keys[1]));
  cub::DoubleBuffer position_buffers(data_of<int>(positions[0]), data_of<int>(positions[1]));
  each(executor, count,
       PackTimes{data_of<int>(input.sources), data_of<std::int64_t>(times), time_bits,
                 key_buffers.Current(), position_buffers.Current()});
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, position_buffers, count, 0,
                                           bits_for(rows) + time_bits, stream);
  });
  Graph graph;
  graph.offsets = {executor, rows + 1, ElementType::int32};
  graph.indices = make(ElementType::int32);
  graph.attributes = {{"time", make(ElementType::int64)}};
  each(executor, count + 1,
       Unpack<std::uint64_t, int>{key_buffers.Current(), count, time_bits, rows,
                                  data_of<int>(graph.offsets), nullptr});
  each(executor, count,
       GatherRatings{key_buffers.Current(), position_buffers.Current(), time_bits,
                     data_of<int>(input.destinations),
                     data_of<float>(input.weights.value_or(Array{})), data_of<int>(graph.indices),
                     data_of<float>(graph.weights.emplace(make(ElementType::float32))),
                     data_of<std::int64_t>(graph.attributes[0].values)});
  executor.synchronize();
  return graph;
}

Graph atomic_build(const Executor& executor, const BuildInput& input) {
  Graph graph = allocate_graph(executor, input);
  const auto count = static_cast<int>(graph.num_edges());
  count_and_scan(executor, input.destinations, graph.offsets);
  const Array cursors = copy_to_device(executor, graph.offsets);
  const Array grouped(executor, count, ElementType::int32);
  each(executor, count,
       ScatterEdge{data_of<int>(input.destinations), data_of<int>(input.sources),
                   data_of<int>(cursors), data_of<int>(grouped)});
  cub::DoubleBuffer columns(data_of<int>(grouped), data_of<int>(graph.indices));
  const int* const offsets = data_of<int>(graph.offsets);
  with_scratch(executor, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, columns, count, graph.num_rows(),
                                              offsets, offsets + 1, stream);
  });
  if (columns.selector == 0) graph.indices = grouped;
  executor.synchronize();
  return graph;
}

Array atomic_row_offsets(const Executor& executor, ArrayView rows, std::int64_t num_rows) {
  Array offsets(executor, num_rows + 1, ElementType::int32);
  count_and_scan(executor, rows, offsets);
  executor.synchronize();
  return offsets;
}

}  // namespace csrforge::bench
