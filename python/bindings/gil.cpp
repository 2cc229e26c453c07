// Once the interpreter is exiting, Python before 3.14 ends any other thread that asks for the GIL
// with pthread_exit. That unwinds the stack, which aborts the process at the first C++ frame that
// may not throw. Such a thread is put to sleep here instead, as later Pythons do themselves.
#include "gil.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace csrforge::python {
namespace {

namespace nb = nanobind;

std::atomic<std::thread::id> exiting_thread;
/// The calls that are inside the library, on all threads and on this one.
std::atomic<int> all_calls;
thread_local int own_calls = 0;

void count_calls(int change) {
  own_calls += change;
  all_calls += change;
}

struct SleepsIfAbandoned {
  ~SleepsIfAbandoned() {
    if (!is_abandoned()) return;
    count_calls(-own_calls);
    while (true) pause();
  }
};

/// Inlined into a function that may not throw, this could lose its destructor call.
[[gnu::noinline]] void run_or_sleep(const std::function<void()>& work) {
  const SleepsIfAbandoned guard;
  if (!is_abandoned()) work();
}

/// Gives cancelled calls a moment to end, before the CUDA runtime and static objects go.
void await_calls() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (all_calls > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(1ms);
}

}  // namespace

void watch_for_exit() {
  const auto note_thread = [] { exiting_thread = std::this_thread::get_id(); };
  // A handler that is registered by another exit handler never runs.
  note_thread();
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(note_thread));
  Py_AtExit(await_calls);
}

bool is_abandoned() {
  // Python clears this as it starts to end other threads. Its own test for that is not in the
  // stable ABI of 3.12.
  return Py_IsInitialized() == 0 && std::this_thread::get_id() != exiting_thread.load();
}

void with_gil(const std::function<void()>& work) {
  struct Holder {
    Holder() {
      run_or_sleep([this] { state = PyGILState_Ensure(); });
    }
    ~Holder() { PyGILState_Release(state); }
    PyGILState_STATE state{};
  };
  const Holder holder;
  // Python code gives up the GIL and asks for it again at any time.
  run_or_sleep(work);
}

void answer_signals() {
  if (is_abandoned()) throw std::runtime_error("the interpreter is exiting");
  with_gil([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
}

WithoutGil::WithoutGil() {
  count_calls(1);
  state_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
  count_calls(-1);
  run_or_sleep([this] { PyEval_RestoreThread(state_); });
}

}  // namespace csrforge::python
