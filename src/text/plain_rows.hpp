// The CPU's quick way through ordinary rows. The grammar has the last word on any other.
#pragma once

#include <cstdint>
#include <span>

#include "text/dialect.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

/// Edge `tally.edges` is the next to be written to these arrays.
struct RowArrays {
  std::int64_t* sources;
  std::int64_t* destinations;
  ValueArray weights;
  std::span<const AttributeSlot> attributes{};
};

/// Reads rows from `at` for as long as they are plain, and returns where it stopped. In a plain row
/// one separator stands between fields, no field is padded or holds a line break or an inner
/// quote, and integer ids are only digits. Names are packed from `origin`.
const char* read_plain_rows(const char* at, const char* end, const char* origin,
                            const Dialect& dialect, const RowArrays& arrays, Tally& tally);

/// Reads such rows into the arrays and the tally, and returns where they end. It stops before
/// anything else and some way before `end`; on a processor without AVX2, at once. The dialect's
/// plain rows are a source and a destination.
const char* read_short_pairs(const char* at, const char* end, const Dialect& dialect,
                             std::int64_t* sources, std::int64_t* destinations, Tally& tally);

}  // namespace csrforge::text
