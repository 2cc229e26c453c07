// Making an output's pages in shared memory while its input is still being read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <thread>

#include "core/file.hpp"

namespace csrforge {

/// Threads that make pages wait for each other, and threads that only fill them do not. The pages
/// are those of a file with no name, so they vanish however the process ends. Any failure only
/// leaves fewer of them.
class OutputSpace {
 public:
  /// Keeps up with `expected_bytes`, which may rise, as far as `most_bytes`. It does nothing unless
  /// `output` is to lie in shared memory.
  OutputSpace(const std::filesystem::path& output, std::function<std::int64_t()> expected_bytes,
              std::int64_t most_bytes);

  /// Ends the work, and gives the file that name if it can. The file is then full of zeros.
  bool name(const std::filesystem::path& path);

 private:
  void make_pages(const std::stop_token& stop, int descriptor) const;

  std::optional<File> file_;
  std::function<std::int64_t()> expected_bytes_;
  std::int64_t most_bytes_;
  // The thread comes last, so that it is joined before anything that it uses goes.
  std::jthread thread_;
};

}  // namespace csrforge
