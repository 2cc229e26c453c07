// Where a partition's ranges wait: on the device that builds them, or spilled.
#pragma once

#include <functional>
#include <vector>

#include "graph/spill.hpp"
#include "partition/splitter.hpp"

namespace csrforge {

/// Fewer entries at a time would take days.
inline constexpr std::int64_t kLeastCapacity = 1024;

/// Calls `use` for consecutive chunks of `size` edges, of which the last may be shorter. With
/// `releases`, each batch is let go once it has been passed.
void for_chunks(std::vector<EdgeTable>& batches, std::int64_t size, bool releases,
                const std::function<void(const std::vector<EdgeTable>&)>& use);

class RangeStore {
 public:
  /// The ranges stay on the executor's device.
  explicit RangeStore(const Executor& executor) : executor_(executor) {}
  /// The ranges are spilled to host memory or temporary files.
  explicit RangeStore(const Workspace& workspace)
      : executor_(workspace.executor()), workspace_(&workspace) {}

  /// The executor that splits and builds the ranges.
  [[nodiscard]] const Executor& executor() const { return executor_; }
  /// The executor that reaches the ranges where they wait.
  [[nodiscard]] const Executor& keeper() const {
    return workspace_ != nullptr ? workspace_->host() : executor_;
  }
  /// The executor that builds a range that is too large and cannot be split.
  [[nodiscard]] const Executor& last_resort() const {
    return workspace_ != nullptr ? workspace_->paged() : executor_;
  }

  /// Returns each range's entries as they wait.
  [[nodiscard]] std::vector<EdgeTable> put(const Grouped& grouped) const;
  /// Replaces the arrays by copies that can wait.
  void put(const std::vector<Array*>& arrays) const;

  /// Returns waiting batches as one table on the device of `executor`.
  [[nodiscard]] EdgeTable get(const Executor& executor,
                              const std::vector<EdgeTable>& batches) const;
  /// Returns the ends of a sample of the waiting edges, of which there is at least one.
  [[nodiscard]] EdgeTable get_sample(const std::vector<EdgeTable>& batches,
                                     std::int64_t count) const;
  /// Hands all the waiting edges to `use` in order, at most `size` at a time, and lets them go.
  void drain(std::vector<EdgeTable> batches, std::int64_t size,
             const std::function<void(EdgeTable)>& use) const;

 private:
  Executor executor_;
  const Workspace* workspace_ = nullptr;
};

}  // namespace csrforge
