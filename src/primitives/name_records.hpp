// Names as they are kept while a graph is read. A record is a word with the length, then the bytes,
// eight to a word from the top down and padded with zeros, so that words compare in byte order.
// A name's id is the place of its record.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace csrforge {

class NameRecord {
 public:
  CSRFORGE_HOST_DEVICE explicit NameRecord(const std::uint64_t* words) : words_(words) {}

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t size() const {
    return static_cast<std::int64_t>(words_[0]);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t words() const { return ceil_div(size(), 8); }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint64_t word(std::int64_t index) const {
    return index < words() ? words_[1 + index] : 0;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint8_t byte(std::int64_t index) const {
    return static_cast<std::uint8_t>(words_[1 + (index / 8)] >> (56 - (8 * (index % 8))));
  }

  CSRFORGE_HOST_DEVICE bool operator<(const NameRecord& other) const {
    for (std::int64_t index = 0; index < words(); ++index) {
      if (word(index) != other.word(index)) return word(index) < other.word(index);
    }
    return size() < other.size();
  }

 private:
  const std::uint64_t* words_;
};

}  // namespace csrforge
