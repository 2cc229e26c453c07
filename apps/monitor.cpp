#include "monitor.hpp"

#include <fmt/core.h>
#include <unistd.h>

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
  if (drawn_stage_) std::fputs(kClearLine, stderr);
}

ProgressCallback Monitor::callback() {
  return [this](const Progress& progress) {
    deferring = writes_file_ && progress.stage == Stage::write;
    if (const int signal = deferred_signal; signal != 0) throw Interrupted{signal};
    if (shows_bar_) draw(progress);
  };
}

void Monitor::draw(const Progress& progress) {
  const bool stage_changed = drawn_stage_ && drawn_stage_ != progress.stage;
  if (!stage_changed && Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + kDrawInterval;
  drawn_stage_ = progress.stage;
  constexpr std::array kVerbs{"reading", "building", "writing", "measuring"};
  constexpr std::int64_t kWidth = 30;
  std::string line =
      fmt::format("{}{:<10}", kClearLine, kVerbs.at(static_cast<std::size_t>(progress.stage)));
  if (progress.total > 0) {
    line +=
        fmt::format("[{:<{}}] {:>3}%", std::string(kWidth * progress.done / progress.total, '#'),
                    kWidth, 100 * progress.done / progress.total);
  } else if (progress.done > 0) {
    line += fmt::format("{} MiB", progress.done >> 20);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace csrforge::cli
