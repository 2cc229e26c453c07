// Keeping mapped files from filling the process's resident memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "csrforge/array.hpp"

namespace csrforge {

/// Mapped files whose pages may be dropped from the process at any time, since the file has the
/// same bytes. Dropping them keeps its resident size within a limit. Safe on any thread.
class Mappings : public std::enable_shared_from_this<Mappings> {
 public:
  static constexpr std::size_t kUnlimited = SIZE_MAX;
  explicit Mappings(std::size_t most_resident) : most_resident_(most_resident) {}

  /// Where a file that must be unpacked before it is mapped goes. Unset: the default folder.
  std::optional<std::filesystem::path> temp_folder;

  /// Returns `mapping`, listed here for as long as the result lives.
  std::shared_ptr<std::byte> track(std::shared_ptr<std::byte> mapping, std::size_t bytes);
  /// Drops the array's pages, if it lies in one of these mappings.
  void forget(ArrayView array);
  /// From now on a thread drops all the pages whenever too many are resident. That serves code that
  /// cannot say what it has finished with.
  void start_watching();
  /// No other thread may start the watching during this call.
  void stop_watching() { watcher_ = {}; }

 private:
  void watch(const std::stop_token& stop);

  std::size_t most_resident_;
  std::mutex mutex_;
  std::map<std::byte*, std::size_t, std::greater<>> sizes_;
  std::jthread watcher_;
};

}  // namespace csrforge
