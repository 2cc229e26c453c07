// What the executor needs of the GPU, with no CUDA header.
#pragma once

#include <memory>

#include "core/backend.hpp"
#include "csrforge/array.hpp"

namespace csrforge::cuda {

/// Throws ResourceError, in plain words, unless this build's kernels can run on `device`. Returns
/// the compute capability that they were compiled for, such as 90.
int require_usable(Device device);
/// Says whether the machine has an NVIDIA GPU, usable or not.
bool has_gpu();
/// The GPU's side of `detail::device_holding`.
Device device_holding(const void* address);

std::shared_ptr<Context> make_context(Device device, Stream stream);
/// Its pool grows to `most_bytes` at most, or with 0 as it needs.
std::shared_ptr<MemoryResource> make_device_memory(Device device, std::size_t most_bytes = 0);
/// Returns pinned host memory that the GPU's kernels can use like its own, at the speed of the bus.
std::shared_ptr<MemoryResource> make_mapped_host_memory(Device device);
std::size_t free_bytes(Device device);
/// The GPU's side of `for_any_stream`.
Array lend(const Array& array);
/// Frees the lent arrays that have come back and are idle; with `waits`, all that have come back.
/// The arrays are freed on `stream`, since the streams that they were made on may be gone.
void free_returned(Device device, Stream stream, bool waits);
/// Returns `own`, unless this thread is inside `free_returned` for that device.
Stream stream_to_free_on(Device device, Stream own);

Stream stream_of(const Context& context);
void synchronize(const Context& context);

}  // namespace csrforge::cuda
