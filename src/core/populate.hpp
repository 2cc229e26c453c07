// Asks Linux for the pages of a mapping before they are written.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace csrforge {

/// Returns false if the pages cannot be had, and always before Linux 5.14.
inline bool populate(void* pages, std::size_t bytes) {
  // MADV_POPULATE_WRITE, which the headers of the wheel's glibc lack.
  constexpr int kPopulateWrite = 23;
  return madvise(pages, bytes, kPopulateWrite) == 0;
}

}  // namespace csrforge
