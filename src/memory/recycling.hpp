// Host memory for arrays that come and go by the thousand, as those of a table's batches do.
#pragma once

#include "csrforge/executor.hpp"

namespace csrforge {

/// Returns an executor like `host` that keeps up to `most_kept` bytes of freed arrays for the next
/// ones. The system would clear fresh pages for each, which takes longer than decoding into them.
Executor with_recycling(const Executor& host, std::size_t most_kept);

}  // namespace csrforge
