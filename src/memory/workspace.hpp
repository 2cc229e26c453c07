// What a job runs with: its budget, its executors, and temporary files for what fits no memory.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/tuning.hpp"
#include "memory/budget.hpp"
#include "memory/spill_files.hpp"

namespace csrforge {

class Workspace {
 public:
  Workspace(Device device, const Resources& resources, const Budget::Wrapper& wrap = {},
            const Tuning& tuning = {});

  /// Works with a caller's executor. Nothing is limited, and so nothing is spilled.
  explicit Workspace(const Executor& executor);

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  /// A result may keep a mapping, which is the caller's to change from then on.
  ~Workspace() { mappings_->stop_watching(); }

  [[nodiscard]] bool is_limited() const { return files_ != nullptr; }

  /// The executors of the job's device and of the host. Neither fails at its limit: a GPU's
  /// further arrays go to pinned host memory, and the host's to temporary files.
  [[nodiscard]] const Executor& executor() const { return executor_; }
  [[nodiscard]] const Executor& host() const { return host_; }
  /// An executor on the CPU, with temporary files behind whatever host memory cannot hold. Any
  /// algorithm runs on it within the limit, at the speed of the page cache.
  [[nodiscard]] const Executor& paged() const { return paged_; }
  /// An executor that shares the device's stream, and throws LimitReached at the limit.
  [[nodiscard]] Executor strict() const;

  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] Mappings& mappings() const { return *mappings_; }

  /// Moves host arrays to temporary files. A job on a GPU keeps them in memory while it has room.
  void spill(const std::vector<Array*>& arrays) const;

  /// The number of edges read so far, and the bytes of their weights and attributes.
  mutable std::atomic<std::int64_t> edges_stored = 0;
  mutable std::atomic<std::int64_t> value_bytes = 0;

 private:
  Budget budget_;
  std::shared_ptr<Mappings> mappings_;
  std::shared_ptr<SpillFiles> files_;
  Executor host_;
  Executor executor_;
  Executor paged_;
};

}  // namespace csrforge
