// The named workloads, and making their edges as arrays or files.
#include "csrforge/generate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <functional>
#include <vector>

#include "bytes/output.hpp"
#include "core/messages.hpp"
#include "core/trace.hpp"
#include "csrforge/build.hpp"
#include "formats/npy.hpp"
#include "graph/coo.hpp"
#include "jobs/generate/edge_rule.hpp"
#include "primitives/for_each.hpp"

namespace csrforge {
namespace {

struct NamedWorkload {
  std::string_view name;
  Workload workload;
};

constexpr auto kWorkloads = std::to_array<NamedWorkload>({
    {"skewed148", {WorkloadKind::kronecker, 9'805'926, 148'151'720}},
    {"kron24", {WorkloadKind::kronecker, 1 << 24, 1 << 28}},
    {"kron24-sorted", {WorkloadKind::kronecker_sorted, 1 << 24, 1 << 28}},
    {"uniform24", {WorkloadKind::uniform, 1 << 24, 1 << 28}},
    {"road", {WorkloadKind::road, 50'000'000, 120'000'000}},
    {"web", {WorkloadKind::web, 1 << 24, 1 << 28}},
    {"star", {WorkloadKind::star, 1 << 24, 1 << 27}},
});

void require_valid(const Workload& workload) {
  constexpr std::int64_t kMaxEdges = std::int64_t{1} << 50;
  if (!in_range(workload.vertices, kMaxVertices + 1) || !in_range(workload.edges, kMaxEdges + 1)) {
    throw UsageError(
        fmt::format("a workload has 0 to {} vertices and 0 to {} edges", kMaxVertices, kMaxEdges));
  }
  if (workload.edges > 0 && workload.vertices == 0)
    throw UsageError("edges need at least one vertex");
}

std::function<Edge(std::int64_t)> host_edges(const Executor& executor, const Workload& workload) {
  if (workload.kind != WorkloadKind::kronecker_sorted) {
    return [rule = EdgeRule(workload)](std::int64_t position) { return rule.edge(position); };
  }
  EdgeList edges = generate_edges(executor, workload);
  if (executor.device().is_cuda())
    edges = {copy_to_host(executor, edges.sources), copy_to_host(executor, edges.destinations)};
  return [edges](std::int64_t position) {
    return Edge{IntegerReader(edges.sources)[position],
                IntegerReader(edges.destinations)[position]};
  };
}

}  // namespace

Workload named_workload(std::string_view name) {
  std::vector<std::string_view> names;
  for (const NamedWorkload& known : kWorkloads) {
    if (known.name == name) return known.workload;
    names.push_back(known.name);
  }
  throw UsageError(
      fmt::format("{} is no workload; use one of {}", excerpt(name), fmt::join(names, ", ")));
}

EdgeList generate_edges(const Executor& executor, const Workload& workload) {
  const TraceRange trace;
  require_valid(workload);
  const ElementType type = integer_type_for(executor, workload.vertices - 1);
  EdgeList edges{{executor, workload.edges, type}, {executor, workload.edges, type}};
  for_each(executor, workload.edges,
           MakeEdges{EdgeRule(workload), edges.sources, edges.destinations});
  if (workload.kind == WorkloadKind::kronecker_sorted) {
    const Graph graph = build_csr(executor, edges.sources, edges.destinations,
                                  {.vertices = Shape{workload.vertices, workload.vertices}});
    edges = {};
    edges = {graph.indices, expand_rows(executor, to_relation(graph))};
  }
  executor.synchronize();
  return edges;
}

void generate_file(const Executor& executor, const Workload& workload,
                   const std::filesystem::path& path, EdgeFormat format,
                   const ProgressCallback& progress) {
  const TraceRange trace;
  require_valid(workload);
  if (path != "-") require_writable(path);
  const auto edge_at = host_edges(executor, workload);
  const ElementType type = integer_type_for(executor, workload.vertices - 1);
  Output output(path, {executor.threads(), compression_of(path), progress});
  // GAP's programs read .el, and find no edges behind a comment.
  if (format == EdgeFormat::text && extension_of(path) != ".el") {
    output.write(
        fmt::format("# Synthetic graph from csrforge generate, seed {}\n# Nodes: {} Edges: {}\n# "
                    "FromNodeId\tToNodeId\n",
                    workload.seed, workload.vertices, workload.edges));
  } else if (format == EdgeFormat::npy) {
    output.write(npy_header(npy_type(type), {workload.edges, 2}));
  }
  output.write_items(workload.edges, [&](std::int64_t position, Bytes& bytes) {
    const Edge edge = edge_at(position);
    if (format == EdgeFormat::text) {
      bytes.text(edge.source, '\t').text(edge.destination, '\n');
    } else {
      bytes.integer(edge.source, type).integer(edge.destination, type);
    }
  });
  output.sync();
  output.commit();
}

}  // namespace csrforge
