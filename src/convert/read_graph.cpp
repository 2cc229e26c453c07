#include <fmt/core.h>

#include "core/stage_clock.hpp"
#include "csrforge/read.hpp"
#include "io/read_edges.hpp"

namespace csrforge {
namespace {

/// Ids far sparser than the edges are most likely keys, and keeping them would make mostly empty
/// rows.
void require_dense_ids(const EdgeStore& store) {
  if (store.largest_id() < (std::int64_t{1} << 20) + (16 * store.size())) return;
  throw DataError(
      fmt::format("the ids are sparse, reaching {} in {} edges; pass --ids keep to have a vertex "
                  "for every number up to "
                  "that (renumbering needs --ids compact, which this version lacks)",
                  store.largest_id(), store.size()));
}

}  // namespace

ReadResult read_graph(const Executor& executor, const std::vector<std::filesystem::path>& inputs,
                      const ReadOptions& read, const BuildOptions& build,
                      const ProgressCallback& progress) {
  require_valid(inputs, read);
  require_valid(build);
  ReadResult result;
  std::vector<Timing> timings;
  EdgeStore store(executor);
  time_stage(executor, "read", timings, [&] {
    result.summary = read_edges(executor, {inputs, read, build.vertices, progress}, store);
  });
  if (read.ids == Ids::automatic && !read.base && !build.vertices) require_dense_ids(store);
  if (progress) progress({Stage::build});
  time_stage(executor, "build", timings, [&] { result.graph = store.finish(build); });
  result.graph.base = read.base.value_or(0);
  result.summary.timings = timings;
  return result;
}

}  // namespace csrforge
