#pragma once

#include <memory>

#include "csrforge/executor.hpp"

namespace csrforge {

/// The most that this process could have resident, what it has now included.
std::size_t attainable_host_bytes();

/// Huge pages for large arrays. It refuses what the machine cannot back, since Linux would grant it
/// and kill the process later.
std::shared_ptr<MemoryResource> make_host_memory();

}  // namespace csrforge
