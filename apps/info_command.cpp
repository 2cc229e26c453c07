#include <fmt/format.h>

#include "arguments.hpp"
#include "commands.hpp"
#include "csrforge/csr_file.hpp"
#include "report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kUsage = R"(Usage: csrforge info FILE.csr [options]

Describes a graph file from its header, at once whatever its size.
)";

Flags info_flags() {
  Flags flags = flag_group("Options");
  auto add = flags.add_options();
  add("verify", "also check every array's checksum, and the graph's structure");
  add("json", "print the description as JSON");
  add("threads", takes("N"), "CPU threads for --verify (default: one for each core)");
  return flags;
}

Json as_json(const CsrInfo& info, bool verified) {
  Json json = size_as_json(info, info.num_edges);
  json.update({{"rows", name_of(info.rows)},
               {"order", name_of(info.order)},
               {"base", info.base},
               {"bipartite", info.bipartite},
               {"symmetric", info.symmetric},
               {"unique", info.unique},
               {"version", info.version},
               {"file_bytes", info.file_bytes},
               {"verified", verified}});
  for (const StoredArray& array : info.arrays) {
    json["arrays"][array.name] = {{"type", array.type},
                                  {"shape", array.shape},
                                  {"offset", array.offset},
                                  {"bytes", array.bytes}};
  }
  return json;
}

void print(const std::string& path, const CsrInfo& info, bool verified) {
  fmt::print("{}: {}\n  {}\n", printable(path), describe_size(info, info.num_edges),
             describe_rows(info));
  if (info.base != 0) fmt::print("  vertex 0 had the id {}\n", info.base);
  if (info.symmetric) fmt::print("  symmetric\n");
  if (info.unique) fmt::print("  no repeated edges\n");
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
  const std::optional<Arguments> arguments = Arguments::parse(words, kUsage, info_flags());
  if (!arguments) return;
  if (arguments->operands().size() != 1) throw UsageError("info takes one file");
  const std::string& path = arguments->operands().front();
  const Executor executor({.threads = arguments->threads()});
  const CsrInfo info = read_csr_info(path);
  const bool verify = arguments->has("verify");
  if (verify) load_csr(executor, path);
  if (arguments->has("json")) {
    print_json(as_json(info, verify));
  } else {
    print(path, info, verify);
  }
}

}  // namespace csrforge::cli
