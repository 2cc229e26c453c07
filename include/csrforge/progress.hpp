#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "csrforge/detail/language.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

enum class Stage : std::uint8_t { read, build, write, measure };

struct Progress {
  Stage stage = Stage::read;
  /// In a unit of the stage's own; `total` is 0 where it is unknown.
  std::int64_t done = 0;
  std::int64_t total = 0;
};

/// Called on the caller's thread, when a stage starts and as it advances. To cancel, throw from it:
/// the exception reaches the caller and no output is left. `Stage::write` is first reported before
/// any file is made, and last just before the file takes its name.
using ProgressCallback = std::function<void(const Progress&)>;

/// The time that a stage took, with the GPU work that it queued.
struct Timing {
  std::string stage;
  double seconds = 0;
};

}  // namespace csrforge
#pragma GCC visibility pop
