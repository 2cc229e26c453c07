// Where edges collect while they are read or added.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/element_types.hpp"
#include "ids/raw_edges.hpp"
#include "memory/workspace.hpp"

namespace csrforge {

/// The incremental builder behind GraphBuilder and the file readers: checked edges, kept in a few
/// large blocks on the executor's device, as int32 wherever a batch allows. Adding has two steps,
/// so that threads can fill batches side by side and still join them in order. Does not wait for
/// the GPU.
class EdgeStore {
 public:
  /// Room for a batch.
  struct Room {
    std::shared_ptr<const EdgeTable> block;
    std::int64_t begin = 0;
    std::int64_t size = 0;
    std::int64_t largest_id = -1;

    [[nodiscard]] EdgeTable arrays() const;
  };

  /// Edges that are too many for the device are spilled. `lanes` stores are filled side by side.
  explicit EdgeStore(Workspace& workspace, int lanes = 1)
      : workspace_(workspace), executor_(workspace.executor()), lanes_(lanes) {}

  [[nodiscard]] Workspace& workspace() const { return workspace_; }
  /// Returns an empty store that may hold as much before it spills.
  [[nodiscard]] EdgeStore sibling() const { return EdgeStore(workspace_, lanes_); }
  /// Returns a sibling that fills the same blocks, so that thousands of small inputs take a few
  /// large ones.
  [[nodiscard]] EdgeStore sharing_blocks() const {
    EdgeStore other = sibling();
    other.unused_ = unused_;
    return other;
  }

  /// Reserving is safe on any thread.
  Room reserve(std::int64_t size, std::int64_t largest_id, const Schema& schema);
  /// Returns room that is filled with these edges, which are on the host or the executor's device.
  Room reserve_copy(const EdgeTable& edges, std::int64_t largest_id);

  void append(const Room& room);
  /// Copies and appends edges that are in host memory.
  void append_from_host(const EdgeTable& edges, std::int64_t largest_id);
  /// Moves all the edges of `later` behind these.
  void append_all(EdgeStore& later);

  /// Says that no more is coming soon. If the device has overflowed, what is still there is
  /// spilled, unless it is very little.
  void flush();

  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Returns all the edges with that declaration, and leaves the store empty.
  RawEdges take(const Declaration& declared);

 private:
  void link(const Room& room);
  [[nodiscard]] bool has_overflowed() const;
  void spill_batches();
  /// Returns the bytes that may wait on the device to be spilled.
  [[nodiscard]] std::int64_t allowance() const;
  void give_up_unused();
  void clear();

  Workspace& workspace_;
  const Executor& executor_;
  int lanes_;
  /// What is left of the newest block.
  struct Unused {
    std::mutex mutex;
    Room room;
  };
  std::shared_ptr<Unused> unused_ = std::make_shared<Unused>();
  std::vector<EdgeTable> spilled_;
  /// The batches that are still on the device, which come after the spilled ones.
  std::vector<Room> batches_;
  std::int64_t batch_bytes_ = 0;
  std::int64_t size_ = 0;
  std::int64_t largest_id_ = -1;
};

}  // namespace csrforge
