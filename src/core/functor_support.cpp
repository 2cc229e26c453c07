// What the templates in the public headers call.
#include <fmt/format.h>

#include "core/backend.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "csrforge/detail/common.hpp"

namespace csrforge::detail {

void run_tasks(const Executor& executor, std::int64_t tasks,
               const std::function<void(std::int64_t)>& task) {
  const TraceRange trace;
  parallel_tasks(executor.threads(), tasks,
                 [&](std::int64_t index, int /*thread*/) { task(index); });
}

void run_on_gpu(const Executor& executor, const std::function<void()>& work) {
  const TraceRange trace;
  on_backend(executor, [&](auto /*backend*/) { work(); });
}

void require_array(const Executor& executor, ArrayView array, std::int64_t size, ElementType type,
                   const char* argument) {
  if (array.device() != executor.device()) {
    throw UsageError(fmt::format("{} must be on {}, where the executor runs, not on {}", argument,
                                 executor.device().name(), array.device().name()));
  }
  if (array.size() != size || array.type() != type) {
    throw UsageError(fmt::format("{} must be {} {} elements, not {} {}", argument, size,
                                 name_of(type), array.size(), name_of(array.type())));
  }
}

}  // namespace csrforge::detail
