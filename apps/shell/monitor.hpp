// What watches a long call: the progress bar, and Ctrl-C.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "csrforge/progress.hpp"

namespace csrforge::cli {

/// Thrown through the library when a signal arrives while a temporary file exists.
struct Interrupted {
  int signal = 0;

  /// Dies of that signal, so that the shell sees the usual status.
  [[noreturn]] void end_process() const;
};

/// Signals end the process at once until a file is being written; from then on they unwind, which
/// removes it.
class Monitor {
 public:
  struct Options {
    bool quiet = false;
    bool writes_file = true;
  };

  explicit Monitor(Options options);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  /// Clears the bar.
  ~Monitor();

  [[nodiscard]] ProgressCallback callback();
  /// Draws the bar for work outside the library. `verb` is a literal; `total` is 0 where it is
  /// unknown, and `done` then counts bytes.
  void show(std::string_view verb, std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  bool shows_bar_;
  bool writes_file_;
  Clock::time_point next_draw_;
  std::string_view drawn_verb_;
};

}  // namespace csrforge::cli
