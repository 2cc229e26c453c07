// Pageable memory crosses the bus at an eighth of its speed, so large arrays go through the ring.
#include "core/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/cuda/context.hpp"
#include "core/host_device.hpp"
#include "core/process.hpp"
#include "core/ring.hpp"

namespace csrforge {
namespace {

using cuda::check;
using cuda::PinnedSlot;

/// Such a thread keeps one slot busy, and the others keep the bus so.
bool is_one_of_several() { return allowed_threads(2) == 1; }

/// Calls `move(slot, offset, size)` for each piece of `bytes`, on worker threads.
template <class Move>
void through_ring(Cuda backend, std::size_t bytes, Move move,
                  const std::function<void(std::size_t)>& advance) {
  const std::int64_t pieces = ceil_div(static_cast<std::int64_t>(bytes), kPieceBytes);
  const auto workers = static_cast<int>(std::min<std::int64_t>(
      {allowed_threads(backend.executor.threads()), cuda::kMaxRingWorkers, pieces}));
  const RingShape shape = pieces == 1 || is_one_of_several()
                              ? RingShape{}
                              : RingShape{workers, workers + cuda::kSpareSlots};
  std::vector<cuda::SlotLease> slots(shape.slots);
  const auto end_of = [&](std::int64_t index) {
    return std::min(bytes, (index + 1) * kPieceBytes);
  };
  run_ring(shape, {.claim = [&](int, std::int64_t index) { return index < pieces; },
                   .fill =
                       [&](int slot, std::int64_t index) {
                         const cuda::DeviceScope scope(backend.executor.device());
                         if (!slots[slot]) slots[slot] = backend.context.lease_slot();
                         move(*slots[slot], index * kPieceBytes,
                              end_of(index) - (index * kPieceBytes));
                       },
                   .drain =
                       [&](int slot, std::int64_t index) {
                         check(cudaStreamSynchronize(slots[slot]->stream.get()), "copying");
                         advance(end_of(index));
                       }});
}

}  // namespace

void upload_pieces(Cuda backend, MutableArrayView into, const PieceSource& source) {
  const auto move = [&](const PinnedSlot& slot, std::size_t offset, std::size_t size) {
    source({slot.bytes.get(), size}, offset);
    check(cudaMemcpyAsync(static_cast<char*>(into.data()) + offset, slot.bytes.get(), size,
                          cudaMemcpyDefault, slot.stream.get()),
          "copying from the host");
  };
  through_ring(backend, into.bytes(), move, [](std::size_t) {});
}

void upload(Cuda backend, const std::vector<ArrayView>& parts, MutableArrayView into) {
  std::vector<std::size_t> ends;
  ends.reserve(parts.size());
  for (const ArrayView& part : parts)
    ends.push_back((ends.empty() ? 0 : ends.back()) + part.bytes());
  backend.executor.synchronize();
  upload_pieces(backend, into, [&](std::span<char> piece, std::size_t offset) {
    for (std::size_t at = offset; at < offset + piece.size();) {
      const std::size_t index = std::ranges::upper_bound(ends, at) - ends.begin();
      const std::size_t length = std::min(ends[index], offset + piece.size()) - at;
      std::memcpy(piece.data() + (at - offset),
                  static_cast<const char*>(parts[index].data()) +
                      (parts[index].bytes() - (ends[index] - at)),
                  length);
      at += length;
    }
  });
}

void download_pieces(Cuda backend, ArrayView array, const PieceVisitor& visitor) {
  const auto move = [&](const PinnedSlot& slot, std::size_t offset, std::size_t size) {
    check(cudaMemcpyAsync(slot.bytes.get(), static_cast<const char*>(array.data()) + offset, size,
                          cudaMemcpyDefault, slot.stream.get()),
          "copying to the host");
    check(cudaStreamSynchronize(slot.stream.get()), "copying to the host");
    visitor.visit(std::as_bytes(std::span(slot.bytes.get(), size)), offset);
  };
  through_ring(backend, array.bytes(), move, visitor.advance);
}

void copy_bytes(Cuda backend, ArrayView from, MutableArrayView into) {
  const bool within_gpu = from.device() == into.device();
  // The driver stages pageable copies one at a time, whatever thread makes them.
  const bool direct = within_gpu || from.bytes() <= kPieceBytes / (is_one_of_several() ? 64 : 1);
  if (direct && from.size() > 0) {
    check(cudaMemcpyAsync(into.data(), from.data(), from.bytes(), cudaMemcpyDefault,
                          backend.context.stream()),
          "copying");
  }
  if (!within_gpu) backend.executor.synchronize();
  if (direct) return;
  if (into.device().is_cuda()) {
    upload(backend, {from}, into);
  } else {
    download_pieces(
        backend, from, {.visit = [&](std::span<const std::byte> piece, std::size_t offset) {
          std::memcpy(static_cast<char*>(into.data()) + offset, piece.data(), piece.size());
        }});
  }
}

}  // namespace csrforge
