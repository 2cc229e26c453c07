// Moving arrays between the host and the executor's device.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/backend.hpp"
#include "csrforge/graph.hpp"

namespace csrforge {

/// The size of a pinned slot, and so of all pieces but an array's last.
inline constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

/// Throws UsageError unless `array` is on the host or on the executor's device.
void require_reachable(const Executor& executor, ArrayView array);

/// `array` itself if it is on the executor's device, else a copy there. Not to be written.
Array on_device(const Executor& executor, ArrayView array);

/// `array` itself if it is on the host, else a copy there.
inline Array on_host(const Executor& executor, const Array& array) {
  return array.device().is_cuda() ? copy_to_host(executor, array) : array;
}

/// `array` itself if it is on the device of `target`, else a copy in the memory of `target`.
/// `executor` reaches both.
inline Array copy_into(const Executor& executor, const Array& array, const Executor& target) {
  if (array.device() == target.device()) return array;
  Array copied(target, array.size(), array.type());
  copy(executor, array, copied);
  return copied;
}

inline Labels copy_into(const Executor& executor, Labels labels, const Executor& target) {
  labels.values = copy_into(executor, labels.values, target);
  if (labels.name_offsets) labels.name_offsets = copy_into(executor, *labels.name_offsets, target);
  return labels;
}

/// Writes the bytes that start at `offset` of an array into `piece`, on any thread and beside
/// others.
using PieceSource = std::function<void(std::span<char> piece, std::size_t offset)>;

/// Fills an array on the executor's device, which no queued work may be using. It neither waits for
/// the executor's stream nor holds it up.
void fill_pieces(const Executor& executor, MutableArrayView into, const PieceSource& source);

struct PieceVisitor {
  /// Sees a piece in host memory, on any thread and beside other pieces.
  std::function<void(std::span<const std::byte> piece, std::size_t offset)> visit;
  /// Hears, on the calling thread, how many bytes have been visited.
  std::function<void(std::size_t bytes)> advance = [](std::size_t) {};
};

/// Shows all of `array` to the host without ever holding a whole copy. Waits for the stream.
void visit_pieces(const Executor& executor, ArrayView array, const PieceVisitor& visitor);

// The GPU's side of the functions above.
void copy_bytes(Cuda backend, ArrayView from, MutableArrayView into);
/// Joins host arrays, which together fill `into`. Waits for the stream.
void upload(Cuda backend, const std::vector<ArrayView>& parts, MutableArrayView into);
void upload_pieces(Cuda backend, MutableArrayView into, const PieceSource& source);
void download_pieces(Cuda backend, ArrayView array, const PieceVisitor& visitor);

}  // namespace csrforge
