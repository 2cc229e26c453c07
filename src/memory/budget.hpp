// The one owner of a job's memory limits. It says what share each part of the job gets, and whether
// a need that a step states can be met.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "csrforge/convert.hpp"
#include "memory/limited_memory.hpp"

namespace csrforge {

/// The most memory that renumbering takes for each distinct id, in bytes.
inline constexpr std::int64_t kRenumberingBytes = 96;

/// What a job keeps in memory however it is divided. A job is refused only for this, and no limit
/// changes it. So if one limit works, every larger one does.
struct VertexLoad {
  std::int64_t renumbered = 0;
  /// The bytes of their names' records.
  std::int64_t name_bytes = 0;
  /// The rows of the graph, if they keep their ids.
  std::int64_t kept_rows = 0;
};

class Budget {
 public:
  /// A test may wrap the memory of each device with this, to watch or fail allocations.
  using Wrapper = std::function<std::shared_ptr<MemoryResource>(std::shared_ptr<MemoryResource>)>;
  Budget(Device device, const Resources& resources, const Wrapper& wrap);

  /// Makes a budget with no limits, for memory that the caller manages.
  explicit Budget(int threads);

  /// The two are the same resource if the job runs on the CPU.
  [[nodiscard]] const std::shared_ptr<LimitedMemory>& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<LimitedMemory>& host() const { return host_; }

  /// Returns as many of the threads that were asked for as have room for their own buffers.
  [[nodiscard]] int threads() const;

  [[nodiscard]] bool holds(const VertexLoad& load) const;
  /// Unless the load fits, throws a ResourceError with the limits at which it does.
  void require(const VertexLoad& load) const;

  /// Says whether the device holds work that cannot be divided, and that takes this many bytes.
  [[nodiscard]] bool device_holds(std::int64_t bytes) const;
  /// Unless the host holds such work, throws a ResourceError with the limit at which it does.
  void require_on_host(std::int64_t bytes, std::string_view purpose) const;

  // The shares, in bytes, of what holds memory beside the steps of a build.
  [[nodiscard]] std::size_t for_parsers() const { return device_->limit() / 5; }
  [[nodiscard]] std::size_t for_decompressors() const { return host_->limit() / 4; }
  /// Returns what the window of one compressed input may fill. It never falls as the limit rises.
  [[nodiscard]] std::size_t for_window(std::size_t inputs) const;
  [[nodiscard]] std::size_t for_inflating() const { return device_->limit() / 4; }
  [[nodiscard]] std::size_t for_names_to_come() const { return device_->limit() / 16; }
  [[nodiscard]] std::size_t for_edges_to_spill() const {
    return std::min(device_->limit(), host_->limit()) / 8;
  }
  [[nodiscard]] std::size_t for_edges_off_the_gpu() const { return host_->limit() / 3; }
  [[nodiscard]] std::size_t for_paged_arrays() const { return host_->limit() / 2; }
  [[nodiscard]] std::size_t for_mapped_pages() const { return host_->limit() / 16; }
  [[nodiscard]] std::size_t for_host_arrays() const { return host_->limit() - for_mapped_pages(); }

  /// Returns the bytes that a build of the whole graph may still take on the device.
  [[nodiscard]] std::int64_t room_for_whole_graph() const;
  /// Returns the bytes that a step may still take on the device, and stage on the host.
  [[nodiscard]] std::int64_t room_for_step() const;
  /// Returns the same for a step that spills edges as it goes.
  [[nodiscard]] std::int64_t room_for_range() const;

  /// Counts the memory that building will take for more edges. Once the total is past the limit,
  /// this is true for good, and edges are to be spilled as they are read.
  bool overflows_with(std::int64_t bytes) {
    return (promised_ += bytes) > static_cast<std::int64_t>(device_->limit());
  }

 private:
  /// Returns the least limits for the host and the GPU. The second is 0 for a job on the CPU.
  [[nodiscard]] std::pair<std::size_t, std::size_t> least_limits(const VertexLoad& load) const;

  std::shared_ptr<LimitedMemory> host_;
  std::shared_ptr<LimitedMemory> device_;
  int asked_threads_;
  std::atomic<std::int64_t> promised_ = 0;
};

}  // namespace csrforge
