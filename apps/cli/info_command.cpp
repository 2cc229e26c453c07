#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/run.hpp"
#include "csrforge/shards.hpp"
#include "csrforge/typed.hpp"
#include "jobs/job.hpp"
#include "shell/arguments.hpp"
#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kInfoUsage = R"(Usage: csrforge info FILE.csr|FOLDER [options]

Examples:
  csrforge info wiki.csr
  csrforge info wiki.csr --verify --json

Describes a graph file from its header, or a folder of shards from its manifest.
It then reads the graph once for its fingerprint.
)";

Flags info_flags() {
  Flags flags = flag_group("Options");
  auto add = flags.add_options();
  add("verify", "also check every array's checksum, and the graph's structure");
  add("json", "print the description as JSON");
  add("threads", takes("N"), "CPU threads for --verify (default: one for each core)");
  return flags;
}

template <class Info>
Json graph_as_json(const Info& info, bool verified) {
  Json json = size_as_json(info, info.num_edges);
  json.update({{"rows", name_of(info.rows)},
               {"order", name_of(info.order)},
               {"base", info.base},
               {"bipartite", info.bipartite},
               {"symmetric", info.symmetric},
               {"unique", info.unique},
               {"version", info.version},
               {"verified", verified}});
  if (!info.order_by.empty()) json["order_by"] = printable(info.order_by);
  for (const auto& [name, type] : info.attributes) json["attributes"][name] = name_of(type);
  json["options"] = info.options;
  return json;
}

Json as_json(const ShardsInfo& info, bool verified) {
  Json json = graph_as_json(info, verified);
  for (const ShardInfo& shard : info.shards) {
    json["shards"].push_back({{"file", printable(shard.file)},
                              {"first_row", shard.first_row},
                              {"num_rows", shard.num_rows},
                              {"num_edges", shard.num_edges}});
  }
  return json;
}

Json as_json(const CsrInfo& info, bool verified) {
  const auto relation_as_json = [&](const CsrInfo& relation) {
    Json json = graph_as_json(relation, verified);
    for (const auto& [name, type] : relation.vertex_attributes)
      json["vertex_attributes"][name] = name_of(type);
    for (const auto& [name, type] : relation.destination_attributes)
      json["destination_attributes"][name] = name_of(type);
    return json;
  };
  Json json = info.relations.empty() ? relation_as_json(info)
                                     : Json{{"num_edges", info.num_edges},
                                            {"version", info.version},
                                            {"verified", verified},
                                            {"vertex_types", info.vertex_types}};
  for (const CsrInfo& relation : info.relations) {
    Json& own = json["relations"][relation.edge_type] = relation_as_json(relation);
    own.erase("version");
    own.erase("verified");
  }
  json["file_bytes"] = info.file_bytes;
  for (const StoredArray& array : info.arrays) {
    json["arrays"][array.name] = {{"type", array.type},
                                  {"shape", array.shape},
                                  {"offset", array.offset},
                                  {"bytes", array.bytes}};
  }
  return json;
}

template <class Info>
void print_graph(const std::string& path, const Info& info) {
  fmt::print("{}: {}\n  {}\n", printable(path), describe_size(info, info.num_edges),
             describe_rows(info));
  if (info.base != 0) fmt::print("  vertex 0 had the id {}\n", info.base);
  if (info.symmetric) fmt::print("  symmetric\n");
  if (info.unique) fmt::print("  no repeated edges\n");
  for (const auto& [name, type] : info.attributes)
    fmt::print("  attribute {}: {}\n", printable(name), name_of(type));
  for (const auto& [name, texts] : info.options)
    fmt::print("  built with {}: {}\n", printable(name),
               printable(fmt::to_string(fmt::join(texts, "; "))));
}

void print(const std::string& path, const ShardsInfo& info, bool verified) {
  print_graph(path, info);
  for (const ShardInfo& shard : info.shards) {
    fmt::print("  {}: {} from row {}, {}\n", printable(shard.file),
               counted(shard.num_rows, "row", "rows"), grouped(shard.first_row),
               counted(shard.num_edges, "edge", "edges"));
  }
  if (!info.labels_file.empty()) fmt::print("  {}: the labels\n", printable(info.labels_file));
  fmt::print("  shards of version {}, {}\n", info.version,
             verified ? "checksums and structure verified" : "files not verified");
}

void print_relation(const std::string& name, const CsrInfo& info) {
  print_graph(name, info);
  for (const auto& [attribute, type] : info.vertex_attributes)
    fmt::print("  {} attribute {}: {}\n", info.bipartite ? "source" : "vertex",
               printable(attribute), name_of(type));
  for (const auto& [attribute, type] : info.destination_attributes) {
    if (info.bipartite)
      fmt::print("  destination attribute {}: {}\n", printable(attribute), name_of(type));
  }
}

void print(const std::string& path, const CsrInfo& info, bool verified) {
  if (info.relations.empty()) print_relation(path, info);
  for (const CsrInfo& relation : info.relations) print_relation(relation.edge_type, relation);
  if (!info.relations.empty())
    fmt::print("{}: {} in {}\n", printable(path), counted(info.num_edges, "edge", "edges"),
               counted(std::ssize(info.relations), "relation", "relations"));
  for (const auto& [name, count] : info.vertex_types)
    fmt::print("  {}: {}\n", name, counted(count, "vertex", "vertices"));
  for (const StoredArray& array : info.arrays) {
    fmt::print("  {}: {}[{}]\n", printable(array.name), printable(array.type),
               fmt::join(array.shape, ", "));
  }
  fmt::print("  format version {}, {}, {}\n", info.version,
             counted(info.file_bytes, "byte", "bytes"),
             verified ? "checksums and structure verified" : "arrays not verified");
}

/// Without --verify, a folder is described even if its shards are elsewhere.
std::map<std::string, std::string> fingerprints_if_readable(const std::string& path,
                                                            int threads) try {
  return stored_fingerprints(path, threads);
} catch (const DataError& error) {
  fmt::print(stderr, "csrforge: warning: there is no fingerprint: {}\n",
             spell_options(error.what(), FrontEnd::command));
  return {};
}

ShardsInfo checked_shards(const Executor& executor, const std::filesystem::path& folder,
                          bool verify) {
  ShardsInfo info = read_shards_info(folder);
  for (std::int64_t index = 0; verify && index < std::ssize(info.shards); ++index)
    load_shard(executor, folder, index);
  if (verify && !info.labels_file.empty()) load_csr(executor, folder / info.labels_file);
  return info;
}

}  // namespace

void run_info(const Words& words) {
  const std::optional<Arguments> arguments =
      Arguments::parse("csrforge info", words, kInfoUsage, info_flags());
  if (!arguments) return;
  if (arguments->operands().size() != 1) throw UsageError("info takes one file");
  const std::string& path = arguments->operands().front();
  const Executor executor(
      {.threads = arguments->options(Group::resources, Group::resources).resources.threads});
  const bool verify = arguments->has("verify");
  const auto show = [&](const auto& info) {
    Json json = as_json(info, verify);
    if (!arguments->has("json")) print(path, info, verify);
    (void)std::fflush(stdout);
    for (const auto& [type, digits] : fingerprints_if_readable(path, executor.threads())) {
      (type.empty() ? json : json["relations"][type])["fingerprint"] = digits;
      if (!arguments->has("json"))
        fmt::print("  fingerprint {}{}{}\n", digits, type.empty() ? "" : " of ", type);
    }
    if (arguments->has("json")) print_json(json);
  };
  if (std::error_code absent; !std::filesystem::is_directory(path, absent)) {
    const CsrInfo info = read_csr_info(path);
    if (verify)
      info.relations.empty() ? (void)load_csr(executor, path) : (void)load_typed(executor, path);
    return show(info);
  }
  const std::filesystem::path types = std::filesystem::path(path) / "types.csr";
  if (std::error_code absent; !std::filesystem::exists(types, absent))
    return show(checked_shards(executor, path, verify));
  CsrInfo info = read_csr_info(types);
  if (verify) load_typed(executor, types);
  info.arrays.clear();
  for (CsrInfo& relation : info.relations) {
    const ShardsInfo own =
        checked_shards(executor, types.parent_path() / relation.edge_type, verify);
    static_cast<GraphProperties&>(relation) = own;
    std::tie(relation.attributes, relation.options) = std::tie(own.attributes, own.options);
    info.num_edges += relation.num_edges = own.num_edges;
  }
  show(info);
}

}  // namespace csrforge::cli
