// Host memory for large arrays.
#pragma once

#include <memory>

#include "csrforge/array.hpp"
#include "csrforge/executor.hpp"

namespace csrforge {

/// The most that this process could have resident, what it has now included.
std::size_t attainable_host_bytes();

/// A resource whose arrays may be mapped files, of which few pages should be resident at a time.
class FileBackedMemory : public MemoryResource {};

inline bool is_file_backed(const Executor& executor) {
  return dynamic_cast<FileBackedMemory*>(&executor.memory()) != nullptr;
}

/// Where threads must fill the same huge pages side by side, each would clear a page of its own
/// (see `parallel_tasks`). This makes the pages ahead that start in the bytes `begin` up to before
/// `end`, and changes no byte. It leaves the arrays of a GPU or of a FileBackedMemory alone.
void make_pages(const Executor& executor, MutableArrayView array, std::size_t begin,
                std::size_t end);

/// The default resource gives large arrays huge pages. It refuses what the machine cannot back,
/// since Linux would grant it and kill the process later.
std::shared_ptr<MemoryResource> make_host_memory();

/// Gives the system the pages of small arrays that were freed, which malloc would keep resident.
void release_freed_memory();

}  // namespace csrforge
