// What the Python package needs for a graph whose arrays other libraries may have written to.
#pragma once

#include "csrforge/graph.hpp"

#pragma GCC visibility push(default)
namespace csrforge::detail {

/// Returns the graph without the guarantees that its arrays no longer keep, or throws DataError if
/// they are no graph at all. It is on the executor's device. Waits for the stream.
Graph recheck(const Executor& executor, const Graph& given);

}  // namespace csrforge::detail
#pragma GCC visibility pop
