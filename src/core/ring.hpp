// Pieces of a long stream pass through a few slots: worker threads fill them in parallel while the
// calling thread drains them in order. Text, uploads and downloads all move this way.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace csrforge {

struct RingShape {
  /// With no workers, the calling thread does everything.
  int workers = 0;
  int slots = 1;
  /// One more thread makes all the claims. Where they are the slow step, it never waits for a turn
  /// and keeps its cache.
  bool has_claimer = false;
};

/// Piece `index` goes through the three steps in slot `index % slots`.
struct RingSteps {
  /// Claims a piece on a worker, one piece at a time and in order. Returns false if there is no
  /// such piece.
  std::function<bool(int slot, std::int64_t index)> claim;
  /// Fills a piece on a worker, beside other pieces.
  std::function<void(int slot, std::int64_t index)> fill;
  /// Takes each finished piece on the calling thread, in order.
  std::function<void(int slot, std::int64_t index)> drain;
};

/// An exception from any step is thrown here once all earlier pieces are drained.
void run_ring(RingShape shape, const RingSteps& steps);

/// A ring for a caller that asks for each piece in turn, and so needs no `drain` step.
class RingCursor {
 public:
  RingCursor(RingShape shape, RingSteps steps);
  RingCursor(const RingCursor&) = delete;
  RingCursor& operator=(const RingCursor&) = delete;
  /// Waits for the steps that are under way.
  ~RingCursor();

  /// Frees the slot of the last piece, and returns that of the next, or nothing if there is none.
  /// Throws what a step threw for that piece.
  std::optional<int> next();

 private:
  class Ring;
  std::unique_ptr<Ring> ring_;
};

}  // namespace csrforge
