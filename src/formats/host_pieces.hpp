// The way into the store for the formats that the host reads for either device. Their pieces go
// round a ring, and each worker turns a piece into a batch of edges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "core/ring.hpp"
#include "core/transfer.hpp"
#include "formats/reading.hpp"

namespace csrforge {

class HostBatch {
 public:
  HostBatch(const Executor& host, std::optional<ElementType> weight_type)
      : host_(host), weight_type_(weight_type) {}

  /// Empties the batch, and makes room for this many edges.
  void start(std::int64_t most_edges) {
    // Pieces of slightly different sizes share one buffer.
    const std::int64_t room = std::int64_t{1} << bits_for(most_edges);
    sources_.make_room(host_, room);
    destinations_.make_room(host_, room);
    if (weight_type_) weights_.make_room(host_, room);
    size_ = 0;
    largest_ = 0;
  }

  void add(std::int64_t source, std::int64_t destination, std::uint64_t weight_bits = 0) {
    sources_.data()[size_] = source;
    destinations_.data()[size_] = destination;
    if (weight_type_) ValueArray(weights_.data(), *weight_type_).set(size_, {weight_bits});
    largest_ = std::max(
        {largest_, static_cast<std::uint64_t>(source), static_cast<std::uint64_t>(destination)});
    ++size_;
  }

  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Replaces the ends, and the `further` names, by their ids. NameText has packed them all from
  /// `text`.
  void intern(NameTable& names, std::string_view text, std::span<std::int64_t> further) {
    const Executor& executor = names.executor();
    const Array bytes =
        on_device(executor, ArrayView(text.begin(), std::ssize(text), ElementType::uint8));
    largest_ = 0;
    for (const MutableArrayView packed :
         {MutableArrayView(sources_.data(), size_), MutableArrayView(destinations_.data(), size_),
          MutableArrayView(further.data(), std::ssize(further))}) {
      if (packed.size() == 0) continue;
      const Array ids = on_device(executor, packed);
      largest_ = std::max<std::uint64_t>(largest_, names.intern(bytes, ids));
      if (ids.data() != packed.data()) copy(executor, ids, packed);
    }
  }

  [[nodiscard]] EdgeStore::Room copy_into(EdgeStore& store) const {
    EdgeTable edges{{{sources_.data(), size_}, nullptr}, {{destinations_.data(), size_}, nullptr}};
    if (weight_type_)
      edges.columns = {{kWeights, {{weights_.data(), size_, *weight_type_}, nullptr}}};
    return store.reserve_copy(edges, static_cast<std::int64_t>(std::min<std::uint64_t>(
                                         largest_, std::numeric_limits<std::int64_t>::max())));
  }

 private:
  Executor host_;
  std::optional<ElementType> weight_type_;
  Buffer<std::int64_t> sources_;
  Buffer<std::int64_t> destinations_;
  Buffer<std::uint64_t> weights_;
  std::int64_t size_ = 0;
  std::uint64_t largest_ = 0;
};

/// A piece and its edges should stay in a core's own cache.
inline std::int64_t host_piece_bytes(const InputJob& job) {
  constexpr std::size_t kMost = std::size_t{512} << 10;
  return static_cast<std::int64_t>(job.body.piece_bytes > 0 ? std::min(job.body.piece_bytes, kMost)
                                                            : kMost);
}

template <class Piece>
struct PieceSteps {
  /// Claims one piece at a time, in order. Returns false if there are no more.
  std::function<bool(Piece&)> claim;
  /// Parses a piece, beside others.
  std::function<void(Piece&, HostBatch&)> parse;
  /// Takes each finished piece on the calling thread, in order.
  std::function<void(const Piece&)> tally = [](const Piece&) {};
};

/// Appends the pieces' edges to `store` in order, or throws the first piece's error.
template <class Piece>
void read_pieces(const Input& input, const InputJob& job, EdgeStore& store,
                 std::optional<ElementType> weight_type, const PieceSteps<Piece>& steps) {
  struct alignas(64) Slot {
    HostBatch batch;
    Piece piece{};
    EdgeStore::Room room{};
  };
  const std::optional<std::int64_t> size = input.seekable_size();
  const bool is_one_piece = size && *size <= host_piece_bytes(job);
  const int workers = job.body.threads > 1 && !is_one_piece ? job.body.threads : 0;
  std::vector<Slot> slots((2 * workers) + 1, {{host_executor(job.executor), weight_type}});
  const auto claim = [&](int slot, std::int64_t) {
    input.end_if_abandoned();
    return steps.claim(slots[slot].piece);
  };
  const auto fill = [&](int slot, std::int64_t) {
    steps.parse(slots[slot].piece, slots[slot].batch);
    slots[slot].room = slots[slot].batch.copy_into(store);
  };
  RingCursor ring({workers, static_cast<int>(slots.size())}, {claim, fill});
  try {
    while (const std::optional<int> slot = ring.next()) {
      store.append(std::exchange(slots[*slot].room, {}));
      steps.tally(slots[*slot].piece);
    }
  } catch (...) {
    // The ring ends only when its threads do, and one may be waiting for a pipe.
    input.note_failure();
    throw;
  }
}

}  // namespace csrforge
