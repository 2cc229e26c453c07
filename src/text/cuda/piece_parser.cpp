// The GPU's side of the ring: pieces of text cross the bus while earlier ones are parsed.
#include "text/piece_parser.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "core/transfer.hpp"
#include "text/cuda/parse_tiles.hpp"

namespace csrforge::text {
namespace {

using cuda::check;

// The end of each pinned slot receives its tiles' results straight from the kernel.
constexpr std::size_t kResultBytes = kPieceBytes / kTileBytes * sizeof(TileResult);
constexpr std::size_t kTextBytes = kPieceBytes - kResultBytes;

// Each pass settles at least one more tile, and nearly always all of them.
constexpr int kMostPasses = 6;

/// Finds the tiles that began inside a row's quotes without knowing it. Returns whether any did.
bool mark_stale_tiles(std::span<TileResult> results) {
  bool is_any_stale = false;
  for (int owed = 0; TileResult& result : results) {
    result.is_stale = result.lines_skipped != owed;
    result.lines_skipped = std::exchange(owed, result.lines_owed);
    is_any_stale |= result.is_stale;
  }
  return is_any_stale;
}

/// Parses lines that are in GPU memory, on the executor's stream, and stores their edges.
class TileParser {
 public:
  TileParser(Cuda backend, const PieceJob& job)
      : context_(backend.context),
        job_(job),
        schema_(
            with_attributes(weights_schema(job.dialect.stored_weight_type()), job.sink.attributes)),
        tile_edges_(
            static_cast<int>(ceil_div(kTileBytes, shortest_row_bytes(job.sink.attributes))) +
            (job.sink.attributes.empty() ? 0 : kRoundLines)),
        counts_(backend.executor, ceil_div(static_cast<std::int64_t>(job.piece_bytes), kTileBytes)),
        edges_(backend.executor, counts_.size() * tile_edges_),
        columns_(allocate_columns(backend.executor, schema_, edges_.size())) {
    const std::vector<AttributeSlot> slots = slots_for(job.sink.attributes, columns_);
    slots_ = copy_to_device(backend.executor,
                            {slots.data(), std::ssize(slots) * std::int64_t{sizeof(AttributeSlot)},
                             ElementType::uint8});
  }

  /// `pinned` has room for a TileResult for each tile. Queued work may still read the lines
  /// afterwards.
  std::optional<Tally> parse(ArrayView lines, char* pinned) const {
    const auto size = static_cast<int>(lines.size());
    const auto tiles = static_cast<int>(ceil_div(size, kTileBytes));
    const std::span results(reinterpret_cast<TileResult*>(pinned), tiles);
    const ParsedTiles parsed{edges_.data(),
                             column_values(columns_, kWeights),
                             counts_.data(),
                             tile_edges_,
                             static_cast<const AttributeSlot*>(slots_.data()),
                             static_cast<int>(job_.sink.attributes.size())};
    for (int pass = 0; pass == 0 || mark_stale_tiles(results); ++pass) {
      if (pass == kMostPasses) return std::nullopt;
      parse_tiles(context_, static_cast<const char*>(lines.data()), size, job_.dialect, parsed,
                  results.data(), pass == 0);
      check(cudaStreamSynchronize(context_.stream()), "parsing text");
    }
    Tally tally;
    for (const TileResult& result : results) {
      if (result.has_fault) return std::nullopt;
      tally.add(result.tally);
    }
    if (tally.edges == 0) return tally;
    EdgeSink& sink = job_.sink;
    if (sink.interns()) {
      const EdgeTable edges =
          allocate_edges(sink.executor, tally.edges, ElementType::int64, schema_);
      gather_tiles(context_, parsed, tiles, columns_, edges);
      sink.store.append(sink.reserve(lines, edges, tally.largest_id));
    } else {
      const EdgeStore::Room room = sink.store.reserve(tally.edges, tally.largest_id, schema_);
      gather_tiles(context_, parsed, tiles, columns_, room.arrays());
      sink.store.append(room);
    }
    return tally;
  }

 private:
  cuda::Context& context_;
  PieceJob job_;
  Schema schema_;
  int tile_edges_;
  Buffer<int> counts_;
  Buffer<ParsedEdge> edges_;
  ColumnList columns_;
  Array slots_;
};

/// The workers only read pieces and send them off, each on its slot's stream. The draining thread
/// parses them on the executor's stream while later ones cross the bus.
class CudaPieceParser final : public PieceParser {
 public:
  CudaPieceParser(Cuda backend, const PieceJob& job)
      : device_(backend.executor.device()),
        context_(backend.context),
        job_(job),
        tiles_(ceil_div(static_cast<std::int64_t>(job.piece_bytes), kTileBytes)),
        text_(backend.executor, job.slots * tiles_ * kTileBytes),
        parser_(backend, job),
        slots_(job.slots) {
    // The slots' streams may use the text buffer only once its allocation has run.
    backend.executor.synchronize();
  }

  std::span<char> buffer(int slot) override {
    cuda::SlotLease& pinned = slots_[slot].pinned;
    if (!pinned) pinned = context_.lease_slot();
    return {pinned->bytes.get(), job_.piece_bytes};
  }

  void start(int slot, std::string_view lines) override {
    const cuda::DeviceScope scope(device_);
    const cuda::PinnedSlot& pinned = *slots_[slot].pinned;
    // The text is sent from the start of the buffer, since aligned copies are the fast ones.
    slots_[slot].lines = lines;
    check(cudaMemcpyAsync(text_of(slot), pinned.bytes.get(), lead_of(slot) + lines.size(),
                          cudaMemcpyDefault, pinned.stream.get()),
          "copying text");
    check(cudaEventRecord(pinned.copied.get(), pinned.stream.get()), "copying text");
  }

  std::optional<Tally> finish(int slot) override {
    const cuda::DeviceScope scope(device_);
    const cuda::PinnedSlot& pinned = *slots_[slot].pinned;
    check(cudaStreamWaitEvent(context_.stream(), pinned.copied.get()), "copying text");
    const ArrayView lines(text_of(slot) + lead_of(slot), std::ssize(slots_[slot].lines),
                          ElementType::uint8, device_);
    const std::optional<Tally> tally = parser_.parse(lines, pinned.bytes.get() + kTextBytes);
    if (!job_.sink.interns()) return tally;
    // Interning reads the text, so the slot's next piece must wait for it.
    check(cudaEventRecord(pinned.copied.get(), context_.stream()), "parsing text");
    check(cudaStreamWaitEvent(pinned.stream.get(), pinned.copied.get()), "parsing text");
    return tally;
  }

  void discard(int slot) override {
    const cuda::DeviceScope scope(device_);
    check(cudaEventSynchronize(slots_[slot].pinned->copied.get()), "copying text");
  }

 private:
  struct Slot {
    cuda::SlotLease pinned;
    std::string_view lines;
  };

  [[nodiscard]] char* text_of(int slot) const {
    return text_.data() + (slot * tiles_ * kTileBytes);
  }
  [[nodiscard]] std::size_t lead_of(int slot) const {
    return slots_[slot].lines.data() - slots_[slot].pinned->bytes.get();
  }

  Device device_;
  cuda::Context& context_;
  PieceJob job_;
  std::int64_t tiles_;
  Buffer<char> text_;
  TileParser parser_;
  // The slots come last, so that copies still under way end before the text buffer is freed.
  std::vector<Slot> slots_;
};

}  // namespace

PieceAdvice advise_pieces(Cuda /*backend*/, int threads) {
  const int workers = std::min(threads, cuda::kMaxRingWorkers);
  return {kTextBytes, {workers, workers + std::min(workers, cuda::kSpareSlots)}};
}

std::unique_ptr<PieceParser> make_piece_parser(Cuda backend, const PieceJob& job) {
  return std::make_unique<CudaPieceParser>(backend, job);
}

LineParser make_line_parser(Cuda backend, const PieceJob& job) {
  const std::shared_ptr<cuda::PinnedSlot> pinned = backend.context.lease_slot();
  return [parser = TileParser(backend, job), pinned](ArrayView lines) {
    const cuda::DeviceScope scope(lines.device());
    return parser.parse(lines, pinned->bytes.get());
  };
}

}  // namespace csrforge::text
