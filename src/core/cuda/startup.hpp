// What the executor needs of the GPU, with no CUDA header.
#pragma once

#include <memory>

#include "core/backend.hpp"
#include "csrforge/executor.hpp"

namespace csrforge::cuda {

/// Throws ResourceError, in plain words, unless this build's kernels can run on `device`.
void require_usable(Device device);

std::shared_ptr<Context> make_context(Device device, Stream stream);
std::shared_ptr<MemoryResource> make_device_memory(Device device);
Stream stream_of(const Context& context);
void synchronize(const Context& context);

}  // namespace csrforge::cuda
