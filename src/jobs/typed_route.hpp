// The route to a typed graph: each relation takes the ordinary route, and the sets are then joined.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/export.hpp"
#include "graph/typed.hpp"
#include "jobs/route.hpp"

namespace csrforge {

/// Tables in memory, in place of a schema's files.
struct SchemaTables {
  std::map<std::string, Table> vertices{};
  std::map<EdgeType, Table> edges{};
};

struct TypedJob {
  /// It has been checked, and has no relation if nothing is added to a stored graph.
  GraphSchema schema{};
  SchemaTables tables{};
  /// The graph that grows, if there is one.
  std::optional<std::filesystem::path> stored{};
  /// It holds for the relations that do not say otherwise.
  BuildOptions layout{};
  /// The edges that some relations must turn out to have.
  std::map<EdgeType, std::int64_t> announced_edges{};
  /// If this is set, relations that have no bearing on it may be left out.
  std::optional<EdgeType> wanted{};
  ProgressCallback progress{};
};

struct TypedJobResult {
  /// It lies in the workspace's paged memory. Without limits, rows may be on its device instead.
  TypedRelations graph;
  ConvertSummary summary;
};

TypedJobResult run_typed_route(Workspace& workspace, const TypedJob& job);

// The rest is in typed_inputs.cpp.

/// Returns nothing unless the inputs are a schema, a typed set of OGB or a stored typed graph, or a
/// stored one and a schema.
std::optional<TypedJob> typed_job_of(const Paths& inputs);

/// Does the same if the options pick no relation, and refuses those that concern only one.
CSRFORGE_EXPORT std::optional<TypedJob> whole_typed_job(const Paths& inputs,
                                                        const ReadOptions& read,
                                                        const BuildOptions& build);

/// Lists the relations of a typed input without reading a table. Other inputs have none.
CSRFORGE_EXPORT std::vector<EdgeType> edge_types_of(const Paths& inputs);

/// Returns the relation that `edge_type` names, in host memory.
Relation one_relation(Workspace& workspace, TypedJob job, const std::filesystem::path& path,
                      const std::optional<std::string>& edge_type);

/// Runs `work` on the device that `resources` name, or that suits the job.
ConvertSummary run_typed_job(const TypedJob& job, const Resources& resources,
                             const std::function<ConvertSummary(Workspace&)>& work);
CSRFORGE_EXPORT TypedResult build_typed_to_host(const TypedJob& job, const Resources& resources);
/// Works with a caller's executor, where the graph then is.
CSRFORGE_EXPORT TypedResult build_typed_on(const Executor& executor, const TypedJob& job);

}  // namespace csrforge
