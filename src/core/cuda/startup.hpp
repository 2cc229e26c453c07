// What the executor needs of the GPU, with no CUDA header.
#pragma once

#include <memory>

#include "core/backend.hpp"
#include "csrforge/array.hpp"

namespace csrforge::cuda {

/// Throws ResourceError, in plain words, unless this build's kernels can run on `device`.
void require_usable(Device device);

std::shared_ptr<Context> make_context(Device device, Stream stream);
/// Its pool grows to `most_bytes` at most, or with 0 as it needs.
std::shared_ptr<MemoryResource> make_device_memory(Device device, std::size_t most_bytes = 0);
std::size_t free_bytes(Device device);
/// The GPU's side of `for_any_stream`.
Array lend(const Array& array);
/// Frees the lent arrays that have come back and are idle; with `waits`, all that have come back.
void free_returned(Device device, bool waits);

Stream stream_of(const Context& context);
void synchronize(const Context& context);

}  // namespace csrforge::cuda
