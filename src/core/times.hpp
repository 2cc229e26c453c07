// Times as ISO 8601 writes them, and as microseconds since 1970 in UTC. The calendar is the
// Gregorian one, also before it was adopted.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/host_device.hpp"

namespace csrforge {

inline constexpr std::int64_t kMicrosecondsPerSecond = 1'000'000;
/// The length of `2023-01-31`.
inline constexpr int kDateBytes = 10;

/// Reads a date, which may have `T` or a blank, a time of day and a zone behind it. It runs on
/// either device.
class TimeReader {
 public:
  CSRFORGE_HOST_DEVICE TimeReader(const char* begin, const char* end) : at_(begin), end_(end) {}

  /// Returns false unless all the text is one valid time. Digits past the microseconds are dropped.
  CSRFORGE_HOST_DEVICE bool read(std::int64_t& microseconds) {
    std::int64_t seconds = std::int64_t{read_days()} * 86'400;
    int fraction = 0;
    if (take('T') || take(' ') || take('t')) {
      seconds += 3600 * two_digits(23);
      expect(':');
      seconds += 60 * two_digits(59);
      if (take(':')) {
        seconds += two_digits(60);
        if (take('.') || take(',')) fraction = read_fraction();
      }
      read_zone();
      seconds -= offset_;
    }
    microseconds = (seconds * kMicrosecondsPerSecond) + fraction;
    return is_valid_ && at_ == end_;
  }

  // The next three describe the time that was read.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool has_zone() const { return has_zone_; }
  /// Returns the seconds by which its zone is ahead of UTC.
  [[nodiscard]] int offset() const { return offset_; }
  /// Whether it had a digit other than 0 past the microseconds.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_rounded() const { return is_rounded_; }

 private:
  CSRFORGE_HOST_DEVICE bool take(char letter) {
    const bool is_next = at_ < end_ && *at_ == letter;
    at_ += is_next ? 1 : 0;
    return is_next;
  }

  CSRFORGE_HOST_DEVICE void expect(char letter) { is_valid_ &= take(letter); }

  CSRFORGE_HOST_DEVICE int two_digits(int most) {
    if (end_ - at_ < 2) {
      is_valid_ = false;
      return 0;
    }
    const int tens = at_[0] - '0';
    const int ones = at_[1] - '0';
    at_ += 2;
    is_valid_ &= in_range(tens, 10) && in_range(ones, 10) && (10 * tens) + ones <= most;
    return (10 * tens) + ones;
  }

  CSRFORGE_HOST_DEVICE int read_days() {
    const int century = two_digits(99);
    const int year = (100 * century) + two_digits(99);
    expect('-');
    const int month = two_digits(12);
    expect('-');
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int day = two_digits(month == 2 ? 28 + int{is_leap} : 30 + ((month + (month / 8)) % 2));
    is_valid_ &= month > 0 && day > 0;
    // Years are counted from March, so that a leap day comes last, and from 400 years earlier, so
    // that none is negative.
    const int years = year + 400 - (month <= 2 ? 1 : 0);
    const int months = month <= 2 ? month + 9 : month - 3;
    constexpr int kDaysTo1970 = 719'468 + 146'097;
    return (365 * years) + (years / 4) - (years / 100) + (years / 400) +
           (((153 * months) + 2) / 5) + day - 1 - kDaysTo1970;
  }

  CSRFORGE_HOST_DEVICE int read_fraction() {
    const char* const first = at_;
    int microseconds = 0;
    for (int unit = 100'000; at_ < end_ && in_range(*at_ - '0', 10); ++at_, unit /= 10) {
      microseconds += unit * (*at_ - '0');
      is_rounded_ |= unit == 0 && *at_ != '0';
    }
    is_valid_ &= at_ > first;
    return microseconds;
  }

  CSRFORGE_HOST_DEVICE void read_zone() {
    has_zone_ = at_ < end_;
    take(' ');
    if (!has_zone_ || take('Z') || take('z')) return;
    if (take('U') || take('G')) {
      const bool is_utc = at_[-1] == 'U';
      expect(is_utc ? 'T' : 'M');
      return expect(is_utc ? 'C' : 'T');
    }
    const bool is_behind = take('-');
    if (!is_behind) expect('+');
    offset_ = 3600 * two_digits(23);
    if (take(':') || at_ < end_) offset_ += 60 * two_digits(59);
    if (take(':')) offset_ += two_digits(59);
    if (is_behind) offset_ = -offset_;
  }

  const char* at_;
  const char* end_;
  bool is_valid_ = true;
  bool has_zone_ = false;
  bool is_rounded_ = false;
  int offset_ = 0;
};

/// Stands for a missing time, as it does in NumPy.
inline constexpr std::int64_t kMissingTime = INT64_MIN;

/// Returns `UTC`, or an offset such as `-08:00`.
std::string zone_with_offset(int seconds);

/// The zone of a column of times, as `Attribute::zone` names it.
class TimeZone {
 public:
  /// Throws DataError if the system's database of zones lacks the name.
  explicit TimeZone(const std::string& name = {});

  /// Returns the time at which the zone's clocks show `local`.
  [[nodiscard]] std::int64_t to_utc(std::int64_t local) const;

  /// Appends the time as in `2023-01-31T12:00:00Z` or `2023-01-31T13:00:00+01:00`, with six
  /// decimals if it has a fraction.
  void append(std::int64_t microseconds, std::string& text) const;

 private:
  struct Rules;
  /// Null for times that have no zone.
  std::shared_ptr<const Rules> rules_;
};

}  // namespace csrforge
