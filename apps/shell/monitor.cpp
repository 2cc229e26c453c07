#include "shell/monitor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace csrforge::cli {
namespace {

constexpr std::chrono::milliseconds kDrawInterval{100};
constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr const char* kClearLine = "\r\033[K";

std::atomic<bool> deferring = false;
std::atomic<int> deferred_signal = 0;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  deferred_signal = signal;
  if (!deferring) die_of(signal);
}

}  // namespace

void Interrupted::end_process() const {
  die_of(signal);
  std::_Exit(128 + signal);
}

Monitor::Monitor(Options options)
    : shows_bar_(!options.quiet && isatty(STDERR_FILENO) != 0),
      writes_file_(options.writes_file),
      next_draw_(Clock::now() + kDrawInterval) {
  for (const int signal : kEndingSignals) {
    // One that `nohup` or the shell has silenced stays so.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

Monitor::~Monitor() {
  deferring = false;
  if (!drawn_verb_.empty()) std::fputs(kClearLine, stderr);
}

ProgressCallback Monitor::callback() {
  return [this](const Progress& progress) {
    deferring = writes_file_ && progress.stage == Stage::write;
    if (const int signal = deferred_signal; signal != 0) throw Interrupted{signal};
    constexpr std::array kVerbs{"reading", "building", "writing", "measuring"};
    show(kVerbs.at(static_cast<std::size_t>(progress.stage)), progress.done, progress.total);
  };
}

void Monitor::show(std::string_view verb, std::int64_t done, std::int64_t total) {
  const bool verb_changed = !drawn_verb_.empty() && drawn_verb_ != verb;
  if (!shows_bar_ || (!verb_changed && Clock::now() < next_draw_)) return;
  next_draw_ = Clock::now() + kDrawInterval;
  drawn_verb_ = verb;
  constexpr std::int64_t kWidth = 30;
  std::string line = fmt::format("{}{:<10}", kClearLine, verb);
  if (total > 0) {
    done = std::min(done, total);
    line += fmt::format("[{:<{}}] {:>3}%", std::string(kWidth * done / total, '#'), kWidth,
                        100 * done / total);
  } else if (done > 0) {
    line += fmt::format("{} MiB", done >> 20);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace csrforge::cli
