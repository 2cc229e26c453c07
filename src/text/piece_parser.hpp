// The part of reading that exists once for each device: parsing whole lines in a slot of the ring.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/backend.hpp"
#include "core/ring.hpp"
#include "text/edge_sink.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

class PieceParser {
 public:
  virtual ~PieceParser() = default;

  /// Where the slot's next piece is to be read. On a worker, as is `start`.
  virtual std::span<char> buffer(int slot) = 0;
  /// Begins on `lines`, which lie in the slot's buffer and are assumed to start outside quotes.
  virtual void start(int slot, std::string_view lines) = 0;

  /// Appends their edges to the store. If a row has a fault or is too unusual for the device, adds
  /// none and returns nothing. On the draining thread, as is `discard`.
  virtual std::optional<Tally> finish(int slot) = 0;
  /// Frees the slot when the host parses its lines after all, whether or not `finish` has run.
  virtual void discard(int slot) = 0;
};

/// What suits a device.
struct PieceAdvice {
  /// Also the most that its parser takes.
  std::size_t piece_bytes;
  RingShape ring;
};

PieceAdvice advise_pieces(Cpu backend, int threads);
PieceAdvice advise_pieces(Cuda backend, int threads);

struct PieceJob {
  Dialect dialect;
  std::size_t piece_bytes;
  int slots;
  EdgeSink& sink;
};

std::unique_ptr<PieceParser> make_piece_parser(Cpu backend, const PieceJob& job);
std::unique_ptr<PieceParser> make_piece_parser(Cuda backend, const PieceJob& job);

/// Does as `PieceParser::finish` does, for whole lines that are in the device's memory already.
using LineParser = std::function<std::optional<Tally>(ArrayView lines)>;

LineParser make_line_parser(Cpu backend, const PieceJob& job);
LineParser make_line_parser(Cuda backend, const PieceJob& job);

}  // namespace csrforge::text
