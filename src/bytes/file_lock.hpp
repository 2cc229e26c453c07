// Keeping two commands from changing one file at once.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "core/file.hpp"

namespace csrforge {

/// Holds a file from before it is read until it has been replaced. Readers need no lock.
class FileLock {
 public:
  /// Waits for any other holder, and calls `while_waiting` now and then, which may throw.
  FileLock(std::filesystem::path path, const std::function<void()>& while_waiting);

  /// Throws DataError if another file has taken the name. That catches a writer that took no lock,
  /// and a file system that has none.
  void require_unchanged() const;

 private:
  [[nodiscard]] bool has_its_name() const;

  std::filesystem::path path_;
  std::optional<File> file_;
};

}  // namespace csrforge
