// Copying arrays, whichever devices they are on.
#include "core/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
#include "core/ring.hpp"
#include "core/trace.hpp"

namespace csrforge {
namespace {

void copy_on_host(const Executor& executor, ArrayView from, MutableArrayView into) {
  parallel_ranges(executor.threads(), static_cast<std::int64_t>(from.bytes()), kPieceBytes,
                  [&](std::int64_t begin, std::int64_t end) {
                    std::memcpy(static_cast<std::byte*>(into.data()) + begin,
                                static_cast<const std::byte*>(from.data()) + begin, end - begin);
                  });
}

void visit_host_pieces(const Executor& executor, ArrayView array, const PieceVisitor& visitor) {
  const std::span bytes(static_cast<const std::byte*>(array.data()), array.bytes());
  const std::int64_t pieces = ceil_div(std::ssize(bytes), kPieceBytes);
  const auto end_of = [&](std::int64_t index) {
    return std::min(bytes.size(), (index + 1) * kPieceBytes);
  };
  const int workers =
      pieces > 1 ? static_cast<int>(std::min<std::int64_t>(executor.threads(), pieces)) : 0;
  run_ring({workers, (2 * workers) + 1},
           {.claim = [&](int, std::int64_t index) { return index < pieces; },
            .fill =
                [&](int, std::int64_t index) {
                  const std::size_t offset = index * kPieceBytes;
                  visitor.visit(bytes.subspan(offset, end_of(index) - offset), offset);
                },
            .drain = [&](int, std::int64_t index) { visitor.advance(end_of(index)); }});
}

}  // namespace

void require_reachable(const Executor& executor, ArrayView array) {
  if (array.device().is_cuda() && array.device() != executor.device()) {
    throw UsageError(fmt::format("an array is on {} but the executor runs on {}",
                                 array.device().name(), executor.device().name()));
  }
}

void copy(const Executor& executor, ArrayView from, MutableArrayView into) {
  const TraceRange trace;
  require_reachable(executor, from);
  require_reachable(executor, into);
  if (from.type() != into.type() || from.size() != into.size()) {
    throw UsageError(fmt::format("cannot copy {} {} elements into {} {} elements", from.size(),
                                 name_of(from.type()), into.size(), name_of(into.type())));
  }
  if (!from.device().is_cuda() && !into.device().is_cuda()) {
    executor.synchronize();
    copy_on_host(executor, from, into);
  } else if constexpr (kHasCuda) {
    const cuda::DeviceScope scope(executor.device());
    copy_bytes(Cuda{executor, ExecutorAccess::context(executor)}, from, into);
  }
}

Array copy_to_device(const Executor& executor, ArrayView from) {
  Array result(executor, from.size(), from.type());
  copy(executor, from, result);
  return result;
}

Array copy_to_host(const Executor& executor, ArrayView from) {
  Array result(host_executor(executor), from.size(), from.type());
  copy(executor, from, result);
  return result;
}

Array on_device(const Executor& executor, ArrayView array) {
  if (array.device() != executor.device()) return copy_to_device(executor, array);
  return {{const_cast<void*>(array.data()), array.size(), array.type(), array.device()}, nullptr};
}

void fill_pieces(const Executor& executor, MutableArrayView into, const PieceSource& source) {
  if (!executor.device().is_cuda()) {
    source({static_cast<char*>(into.data()), into.bytes()}, 0);
  } else if constexpr (kHasCuda) {
    const cuda::DeviceScope scope(executor.device());
    upload_pieces(Cuda{executor, ExecutorAccess::context(executor)}, into, source);
  }
}

void visit_pieces(const Executor& executor, ArrayView array, const PieceVisitor& visitor) {
  require_reachable(executor, array);
  executor.synchronize();
  if (!array.device().is_cuda()) {
    visit_host_pieces(executor, array, visitor);
  } else if constexpr (kHasCuda) {
    const cuda::DeviceScope scope(executor.device());
    download_pieces(Cuda{executor, ExecutorAccess::context(executor)}, array, visitor);
  }
}

}  // namespace csrforge
