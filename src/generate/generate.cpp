#include "csrforge/generate.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <vector>

#include "build/structure.hpp"
#include "core/messages.hpp"
#include "core/ring.hpp"
#include "csrforge/build.hpp"
#include "generate/edge_rule.hpp"
#include "io/atomic_file.hpp"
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

/// Hands the workload's text to `write` in order. `edge_at` is called on several threads.
void format_edges(
    int threads, const Workload& workload, const std::function<Edge(std::int64_t)>& edge_at,
    const std::function<void(std::string_view text, std::int64_t edges_done)>& write) {
  constexpr std::int64_t kPieceEdges = 1 << 17;
  constexpr std::int64_t kLongestLine = 32;
  write(fmt::format("# Synthetic graph from csrforge generate, seed {}\n# Nodes: {} Edges: {}\n# "
                    "FromNodeId\tToNodeId\n",
                    workload.seed, workload.vertices, workload.edges),
        0);
  std::vector<std::string> pieces(2L * threads);
  const auto end_of = [&](std::int64_t index) {
    return std::min(workload.edges, (index + 1) * kPieceEdges);
  };
  const auto fill = [&](int slot, std::int64_t index) {
    std::string& text = pieces[slot];
    text.resize((end_of(index) - (index * kPieceEdges)) * kLongestLine);
    char* at = text.data();
    for (std::int64_t position = index * kPieceEdges; position < end_of(index); ++position) {
      const Edge edge = edge_at(position);
      at = std::to_chars(at, at + (kLongestLine / 2), edge.source).ptr;
      *at++ = '\t';
      at = std::to_chars(at, at + (kLongestLine / 2), edge.destination).ptr;
      *at++ = '\n';
    }
    text.resize(at - text.data());
  };
  run_ring({threads, 2 * threads},
           {.claim = [&](int, std::int64_t index) { return index * kPieceEdges < workload.edges; },
            .fill = fill,
            .drain = [&](int slot, std::int64_t index) { write(pieces[slot], end_of(index)); }});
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
  require_valid(workload);
  const ElementType type = integer_type_for(workload.vertices - 1);
  EdgeList edges{{executor, workload.edges, type}, {executor, workload.edges, type}};
  for_each(executor, workload.edges,
           MakeEdges{EdgeRule(workload), edges.sources, edges.destinations});
  if (workload.kind == WorkloadKind::kronecker_sorted) {
    const Graph graph = build_csr(executor, edges.sources, edges.destinations,
                                  {.vertices = Shape{workload.vertices, workload.vertices}});
    edges = {};
    edges = {graph.indices, expand_rows(executor, graph)};
  }
  executor.synchronize();
  return edges;
}

void generate_text(const Executor& executor, const Workload& workload,
                   const std::filesystem::path& path, const ProgressCallback& progress) {
  require_valid(workload);
  if (path != "-") require_writable(path);
  const auto edge_at = host_edges(executor, workload);
  const auto report = [&](std::int64_t done) {
    if (progress) progress({Stage::write, done, workload.edges});
  };
  report(0);
  if (path == "-") {
    const File output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "<stdout>", "write");
    format_edges(executor.threads(), workload, edge_at,
                 [&](std::string_view text, std::int64_t done) {
                   output.write(std::as_bytes(std::span(text)));
                   report(done);
                 });
    return;
  }
  AtomicFile output(path);
  std::int64_t written = 0;
  format_edges(executor.threads(), workload, edge_at,
               [&](std::string_view text, std::int64_t done) {
                 output.write_at(written, std::as_bytes(std::span(text)));
                 written += std::ssize(text);
                 report(done);
               });
  output.sync();
  report(workload.edges);
  output.commit();
}

}  // namespace csrforge
