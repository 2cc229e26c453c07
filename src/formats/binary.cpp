// A plain file is read on all threads, and any other input as it comes.
#include "formats/binary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/transfer.hpp"
#include "graph/validate.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kBlockBytes = std::int64_t{2} << 20;

std::span<char> bytes_in(MutableArrayView array) {
  return {static_cast<char*>(array.data()), array.bytes()};
}

}  // namespace

MutableArrayView GrowingArray::extend(std::int64_t count) {
  if (size_ + count > values_.size()) {
    const Array larger(host_, std::max(size_ + count, 2 * size_), values_.type());
    copy(host_, slice(values_, 0, size_), slice(larger, 0, size_));
    values_ = larger;
  }
  return slice(values_, std::exchange(size_, size_ + count), count);
}

BinaryReader::BinaryReader(Input& input, const Executor& host, std::string kind)
    : input_(input), host_(host), kind_(std::move(kind)) {}

std::int64_t BinaryReader::read(std::span<char> bytes) {
  input_.end_if_abandoned();
  const std::optional<std::int64_t> file_bytes = input_.seekable_size();
  if (!file_bytes) return static_cast<std::int64_t>(input_.read(bytes));
  const std::int64_t size = std::min(std::ssize(bytes), *file_bytes - offset_);
  parallel_ranges(host_.threads(), size, kBlockBytes, [&](std::int64_t begin, std::int64_t end) {
    input_.end_if_abandoned();
    input_.read_at(offset_ + begin, bytes.subspan(begin, end - begin));
  });
  offset_ += size;
  return size;
}

void BinaryReader::fill(std::span<char> bytes) {
  if (read(bytes) < std::ssize(bytes)) refuse("it ends before all that its header announces");
}

Array BinaryReader::array(std::int64_t count, ElementType type) {
  const auto width = static_cast<std::int64_t>(size_of(type));
  const std::optional<std::int64_t> file_bytes = input_.seekable_size();
  if (count < 0 || (file_bytes && count > (*file_bytes - offset_) / width))
    refuse("it ends before all that its header announces");
  const bool is_plausible = count <= input_.file_size() / width;
  GrowingArray values(host_, type, is_plausible ? count : 0);
  while (values.size() < count) {
    const std::int64_t left = count - values.size();
    fill(bytes_in(values.extend(is_plausible ? left : std::min(left, kBlockBytes))));
  }
  return values.finish();
}

Array BinaryReader::rest() {
  if (const std::optional<std::int64_t> file_bytes = input_.seekable_size())
    return array(*file_bytes - offset_, ElementType::uint8);
  GrowingArray bytes(host_, ElementType::uint8);
  for (std::int64_t size = 0;;) {
    size += read(bytes_in(bytes.extend(std::clamp<std::int64_t>(size, 4096, kBlockBytes))));
    if (size < bytes.size()) return shared_slice(bytes.finish(), 0, size);
  }
}

bool BinaryReader::is_at_end() const {
  const std::optional<std::int64_t> file_bytes = input_.seekable_size();
  return file_bytes ? offset_ == *file_bytes : input_.peek(1).empty();
}

void BinaryReader::require_end() const {
  if (!is_at_end()) refuse("it is longer than its header announces");
}

void BinaryReader::refuse(std::string_view finding) const {
  refuse_damaged_graph(input_, kind_, finding);
}

void refuse_damaged_graph(const Input& input, std::string_view kind, std::string_view finding) {
  throw DataError(
      input.name(),
      fmt::format("the {} is damaged or truncated: {}; copy or write it again", kind, finding));
}

Relation checked_rows(const Executor& host, const Input& input, std::string_view kind,
                      Shape vertices, const Array& offsets, const Array& indices,
                      const std::optional<Array>& weights) {
  Relation graph(
      GraphProperties{vertices.sources, vertices.destinations, Rows::source, Order::input});
  graph.offsets = offsets;
  graph.indices = indices;
  if (weights) graph.columns = {{kWeights, *weights}};
  if (const auto fault = range_fault(host, graph)) refuse_damaged_graph(input, kind, *fault);
  if (weights) require_no_nan(host, input, *weights);
  return graph;
}

InputResult with_weights(const Input& input, const InputJob& job,
                         const std::optional<Array>& weights,
                         const std::function<InputResult(const InputJob&)>& read,
                         ColumnList attributes) {
  ColumnList columns = std::move(attributes);
  if (weights) {
    require_no_nan(job.host(), input, *weights);
    columns.insert(columns.begin(), {kWeights, weights_as_asked(*weights, input.name(), job)});
  }
  if (columns.empty()) return read(job);
  EdgeStore bare = job.store.sibling();
  text::Request request = job.request;
  request.read.weight_type.reset();
  request.build.where.clear();
  request.build.order_by.reset();
  InputResult result = read({job.executor, request, job.body, bare, job.names,
                             [](const text::Precedent&) {}, job.part, job.decompression});
  for (const auto& [key, values, meaning, categories, zone] : columns) {
    if (result.edges == values.size()) continue;
    throw DataError(
        input.name(),
        key == kWeights
            ? fmt::format(
                  "it has {} weights for {} edges; correct that, or pass `.drop_weights = true`",
                  values.size(), result.edges)
            : fmt::format("it has {} values of {} for {} edges; correct that", values.size(),
                          key.name, result.edges));
  }
  RawEdges edges = bare.take(result.declared);
  std::int64_t done = 0;
  for (EdgeTable& batch : edges.batches) {
    const ColumnList own = map_columns(columns, [&](const Array& values) {
      const Array some = shared_slice(values, done, batch.size());
      return batch.sources.device().is_cuda() ? copy_into(job.executor, some, job.executor) : some;
    });
    done += batch.size();
    batch.columns.insert(batch.columns.begin(), own.begin(), own.end());
    job.store.append(job.store.reserve_copy(std::exchange(batch, {}), edges.largest_id));
  }
  const Schema added = schema_of(columns);
  result.declared.columns.insert(result.declared.columns.begin(), added.begin(), added.end());
  return result;
}

void require_no_nan(const Executor& host, const Input& input, const Array& weights) {
  if (is_integer(weights.type())) return;
  const int parts = is_real(weights.type()) ? 1 : 2;
  const ArrayView reals(weights.data(), parts * weights.size(),
                        parts == 1 ? weights.type() : ElementType::float64);
  const std::int64_t first = with_reals(reals, [&](const auto* values) {
    const auto is_nan = [values](std::int64_t at) { return std::isnan(values[at]); };
    return reduce_items(Cpu{host}, reals.size(), FirstWhere<decltype(is_nan)>{is_nan});
  });
  if (first == kNowhere) return;
  throw DataError(input.name(), fmt::format("the weight of entry {} is NaN; correct it, or pass "
                                            "`.drop_weights = true`",
                                            first / parts));
}

}  // namespace csrforge
