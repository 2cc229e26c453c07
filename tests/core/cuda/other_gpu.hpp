// Makes the GPU at hand act like one that the tests do not have. The linker sends the library's
// calls into the CUDA runtime through other_gpu.cpp, which lets them pass unless this says
// otherwise.
#pragma once

#include <atomic>
#include <optional>

namespace csrforge::test {

/// The runtime and the library remember what they learn of a GPU, so set this only at the start of
/// a new process.
struct OtherGpu {
  /// The driver refuses to look up functions of a later CUDA version than this.
  std::optional<int> driver_version;
  /// The driver is too old for the runtime to list any GPU.
  bool is_unusable = false;
  bool has_pools = true;
  bool has_clusters = true;
  std::optional<int> shared_bytes;
  /// The GPU is listed twice, and work is expected on the second only.
  bool is_second = false;

  /// This names the latest function that was called on the first GPU.
  std::atomic<const char*> call_on_first = "";
  std::atomic<int> calls_on_second = 0;
};

inline OtherGpu other_gpu;

}  // namespace csrforge::test
