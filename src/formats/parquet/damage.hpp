// What the parts of the reader throw for bytes that make no sense. Their callers say where.
#pragma once

#include <stdexcept>

namespace csrforge::parquet {

struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* fault) {
  if (!holds) throw Damage(fault);
}

}  // namespace csrforge::parquet
