// The CPU's side of the ring, where each worker parses the piece that it read.
#include <mutex>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "text/host_parser.hpp"
#include "text/piece_parser.hpp"

namespace csrforge::text {
namespace {

/// The workers parse and store their own pieces; draining only links them in order.
class CpuPieceParser final : public PieceParser {
 public:
  explicit CpuPieceParser(const PieceJob& job) : job_(job), slots_(job.slots) {}

  std::span<char> buffer(int slot) override {
    Buffer<char>& text = slots_[slot].text;
    text.make_room(job_.sink.scratch, static_cast<std::int64_t>(job_.piece_bytes));
    return {text.data(), job_.piece_bytes};
  }

  void start(int slot, std::string_view lines) override {
    Slot& own = slots_[slot];
    own.tally.reset();
    HostParser parser = take_parser();
    const HostParser::Result result = parser.parse(lines);
    if (!result.stopped_by) {
      own.edges = job_.sink.reserve(bytes_of(lines), result.edges, result.tally.largest_id);
      own.tally = result.tally;
    }
    const std::scoped_lock lock(idle_mutex_);
    idle_.push_back(std::move(parser));
  }

  std::optional<Tally> finish(int slot) override {
    const Slot& own = slots_[slot];
    if (own.tally) job_.sink.store.append(own.edges);
    return own.tally;
  }

  void discard(int /*slot*/) override {}

 private:
  struct Slot {
    Buffer<char> text{};
    EdgeStore::Room edges{};
    std::optional<Tally> tally{};
  };

  /// The one given back last, which is most likely this worker's own and still in its cache.
  HostParser take_parser() {
    const std::scoped_lock lock(idle_mutex_);
    if (idle_.empty()) return {job_.sink.scratch, job_.dialect, job_.sink.attributes};
    HostParser parser = std::move(idle_.back());
    idle_.pop_back();
    return parser;
  }

  PieceJob job_;
  std::vector<Slot> slots_;
  std::mutex idle_mutex_;
  std::vector<HostParser> idle_;
};

}  // namespace

PieceAdvice advise_pieces(Cpu /*backend*/, int threads) {
  // A piece and its edges stay in a core's own cache. The spare slots keep the others busy while
  // one worker makes a page.
  return {std::size_t{512} << 10, threads > 1 ? RingShape{threads, 4 * threads} : RingShape{}};
}

std::unique_ptr<PieceParser> make_piece_parser(Cpu /*backend*/, const PieceJob& job) {
  return std::make_unique<CpuPieceParser>(job);
}

LineParser make_line_parser(Cpu /*backend*/, const PieceJob& job) {
  return [parser = std::make_shared<CpuPieceParser>(job)](ArrayView lines) {
    parser->start(0, {static_cast<const char*>(lines.data()), lines.bytes()});
    return parser->finish(0);
  };
}

}  // namespace csrforge::text
