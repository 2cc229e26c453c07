// Time zones, whose rules come from cctz, and writing a time as text.
#include "core/times.hpp"

#include <cctz/time_zone.h>
#include <fmt/compile.h>

#include <iterator>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "csrforge/error.hpp"

namespace csrforge {

namespace {

std::int64_t seconds_in(std::int64_t microseconds) {
  return (microseconds / kMicrosecondsPerSecond) -
         (microseconds % kMicrosecondsPerSecond < 0 ? 1 : 0);
}

constexpr cctz::civil_second kEpoch(1970);

}  // namespace

std::string zone_with_offset(int seconds) {
  if (seconds == 0) return "UTC";
  const int size = std::abs(seconds);
  const std::string offset =
      fmt::format("{}{:02}:{:02}", seconds < 0 ? '-' : '+', size / 3600, size / 60 % 60);
  return size % 60 == 0 ? offset : fmt::format("{}:{:02}", offset, size % 60);
}

struct TimeZone::Rules {
  cctz::time_zone zone;
};

TimeZone::TimeZone(const std::string& name) {
  if (name.empty()) return;
  const std::string noon = "2000-01-01T12:00" + name;
  TimeReader reader(noon.data(), noon.data() + noon.size());
  Rules rules;
  // The library would take a path, or the machine's own zone, for a name too.
  const bool is_name = Pattern(R"(^[A-Z][\w+-]*(/[\w+-]+)*$)").is_in(name);
  if (std::int64_t unused = 0; reader.read(unused)) {
    rules.zone = cctz::fixed_time_zone(cctz::seconds(reader.offset()));
  } else if (!is_name || !cctz::load_time_zone(name, &rules.zone)) {
    throw DataError(
        fmt::format("the time zone {} is unknown here; install tzdata, or convert the times to UTC",
                    excerpt(name)));
  }
  rules_ = std::make_shared<const Rules>(rules);
}

std::int64_t TimeZone::to_utc(std::int64_t local) const {
  if (!rules_) return local;
  const std::int64_t seconds = seconds_in(local);
  const std::int64_t utc = cctz::convert(kEpoch + seconds, rules_->zone).time_since_epoch().count();
  return local + ((utc - seconds) * kMicrosecondsPerSecond);
}

void TimeZone::append(std::int64_t microseconds, std::string& text) const {
  const std::int64_t seconds = seconds_in(microseconds);
  const int offset =
      rules_ ? rules_->zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(seconds))).offset
             : 0;
  const cctz::civil_second time = kEpoch + (seconds + offset);
  const auto end = std::back_inserter(text);
  fmt::format_to(end, FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}"), time.year(), time.month(),
                 time.day(), time.hour(), time.minute(), time.second());
  if (const std::int64_t rest = microseconds % kMicrosecondsPerSecond; rest != 0)
    fmt::format_to(end, ".{:06}", rest < 0 ? rest + kMicrosecondsPerSecond : rest);
  if (rules_) text += offset == 0 ? "Z" : zone_with_offset(offset);
}

}  // namespace csrforge
