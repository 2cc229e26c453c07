// The commonest row of all, two integers of up to eight digits, read with vector instructions.
#pragma once

#include <cstdint>

#include "text/dialect.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

/// Reads such rows into the arrays and the tally, and returns where they end. It stops before
/// anything else and some way before `end`; on a processor without AVX2, at once. The dialect's
/// plain rows are a source and a destination.
const char* read_short_pairs(const char* at, const char* end, const Dialect& dialect,
                             std::int64_t* sources, std::int64_t* destinations, Tally& tally);

}  // namespace csrforge::text
