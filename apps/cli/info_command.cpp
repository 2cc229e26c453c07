#include <fmt/format.h>

#include "cli/run.hpp"
#include "csrforge/shards.hpp"
#include "shell/arguments.hpp"
#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kInfoUsage = R"(Usage: csrforge info FILE.csr|FOLDER [options]

Examples:
  csrforge info wiki.csr
  csrforge info wiki.csr --verify --json

Describes a graph file from its header, or a folder of shards from its manifest,
at once whatever its size.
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
  Json json = graph_as_json(info, verified);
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

void print(const std::string& path, const CsrInfo& info, bool verified) {
  print_graph(path, info);
  for (const StoredArray& array : info.arrays) {
    fmt::print("  {}: {}[{}]\n", printable(array.name), printable(array.type),
               fmt::join(array.shape, ", "));
  }
  fmt::print("  format version {}, {}, {}\n", info.version,
             counted(info.file_bytes, "byte", "bytes"),
             verified ? "checksums and structure verified" : "arrays not verified");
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
    arguments->has("json") ? print_json(as_json(info, verify)) : print(path, info, verify);
  };
  if (std::error_code absent; !std::filesystem::is_directory(path, absent)) {
    if (verify) load_csr(executor, path);
    return show(read_csr_info(path));
  }
  const ShardsInfo info = read_shards_info(path);
  for (std::int64_t index = 0; verify && index < std::ssize(info.shards); ++index)
    load_shard(executor, path, index);
  if (verify && !info.labels_file.empty())
    load_csr(executor, std::filesystem::path(path) / info.labels_file);
  show(info);
}

}  // namespace csrforge::cli
