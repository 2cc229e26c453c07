// Giving up the GIL and taking it again, also on a daemon thread while the interpreter exits.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "core/process.hpp"

namespace csrforge::python {

/// Prepares for the interpreter's exit. It is called once, on import.
void watch_for_exit();

/// Whether the interpreter is exiting without this thread, which can then never have the GIL again.
bool is_abandoned();

/// Runs `work` with the GIL. An abandoned thread never returns from this.
void with_gil(const std::function<void()>& work);

/// Runs the handlers of pending signals, and throws what they raise, such as KeyboardInterrupt. On
/// an abandoned thread it throws too, which cancels the call.
void answer_signals();

/// While it lives, a long call runs without the GIL and still answers signals.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  CancelScope cancel_{answer_signals};
  PyThreadState* state_;
};

using Unlocked = nanobind::call_guard<WithoutGil>;

}  // namespace csrforge::python
