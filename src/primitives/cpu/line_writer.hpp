// Writing to thousands of places in turn, a whole cache line at a time. Item by item, every line
// would first be read from memory, and the hardware follows only a few dozen such streams.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace csrforge::cpu {

/// One thread's runs in an array that starts on a cache line.
template <class Item>
class LineWriter {
 public:
  /// Run r starts at `array[starts[r]]`.
  LineWriter(Item* array, std::vector<std::int64_t> starts)
      : array_(array),
        starts_(std::move(starts)),
        ends_(starts_.begin(), starts_.end()),
        lines_(starts_.size()) {}

  /// Gives a function of (run, item) that appends.
  auto appender() {
    return [this, ends = ends_.data(), lines = lines_.data()](std::size_t run, Item item) {
      const std::size_t place = ends[run]++;
      lines[run].items[place % kLineItems] = item;
      if ((place + 1) % kLineItems == 0) write_line(run, place + 1 - kLineItems);
    };
  }

  /// Writes the runs' last, partial lines.
  void finish() {
    for (std::size_t run = 0; run < ends_.size(); ++run)
      write_part(run, ends_[run] / kLineItems * kLineItems);
#ifdef __SSE2__
    _mm_sfence();
#endif
  }

 private:
  static constexpr std::size_t kLineBytes = 64;
  static constexpr std::size_t kLineItems = kLineBytes / sizeof(Item);
  struct alignas(kLineBytes) Line {
    Item items[kLineItems];
  };

  /// The rest of the line at `first` belongs to other runs.
  void write_part(std::size_t run, std::size_t first) {
    for (std::size_t at = std::max<std::size_t>(first, starts_[run]); at < ends_[run]; ++at)
      array_[at] = lines_[run].items[at - first];
  }

  void write_line(std::size_t run, std::size_t first) {
    if (std::cmp_less(first, starts_[run])) return write_part(run, first);
#ifdef __SSE2__
    const auto* const from = reinterpret_cast<const __m128i*>(&lines_[run]);
    for (std::size_t at = 0; at < kLineBytes / sizeof(__m128i); ++at)
      _mm_stream_si128(reinterpret_cast<__m128i*>(array_ + first) + at, _mm_load_si128(from + at));
#else
    std::memcpy(array_ + first, &lines_[run], kLineBytes);
#endif
  }

  Item* array_;
  std::vector<std::int64_t> starts_;
  std::vector<std::size_t> ends_;
  std::vector<Line> lines_;
};

}  // namespace csrforge::cpu
