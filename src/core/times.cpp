// Writing a time as text.
#include "core/times.hpp"

#include <fmt/compile.h>

#include <ctime>
#include <iterator>

namespace csrforge {

void append_time(std::int64_t microseconds, std::string& text) {
  const std::int64_t rest = microseconds % kMicrosecondsPerSecond;
  const std::time_t seconds = (microseconds / kMicrosecondsPerSecond) - (rest < 0 ? 1 : 0);
  // gmtime_r takes a lock, so each thread asks it only when the day changes.
  thread_local std::time_t midnight = 1;
  thread_local std::string date;
  const std::time_t second = ((seconds % 86'400) + 86'400) % 86'400;
  if (seconds - second != midnight) {
    midnight = seconds - second;
    std::tm day{};
    gmtime_r(&midnight, &day);
    date = fmt::format("{:04}-{:02}-{:02}", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
  }
  const auto end = std::back_inserter(text);
  fmt::format_to(end, FMT_COMPILE("{}T{:02}:{:02}:{:02}"), date, second / 3600, second / 60 % 60,
                 second % 60);
  if (rest != 0) fmt::format_to(end, ".{:06}", rest < 0 ? rest + kMicrosecondsPerSecond : rest);
  text += 'Z';
}

}  // namespace csrforge
