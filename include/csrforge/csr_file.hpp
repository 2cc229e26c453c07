#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/progress.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// Writes a `.csr` file whole or not at all: a failure leaves an older file of that name as it was.
/// The graph is on the host or on the executor's device. Waits for the stream.
void save_csr(const Executor& executor, const Graph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress = {});

struct LoadOptions {
  /// Check the arrays' checksums and structure. The header is always checked.
  bool verify = true;
};

/// On the CPU the arrays are the file itself, mapped copy-on-write. Waits for the stream.
Graph load_csr(const Executor& executor, const std::filesystem::path& path,
               const LoadOptions& options = {});

/// An array as a file's header describes it.
struct StoredArray {
  std::string name;
  /// As safetensors spells it, such as `I32`.
  std::string type;
  std::vector<std::int64_t> shape;
  /// Its place in the file, in bytes.
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

struct CsrInfo : GraphProperties {
  int version = 0;
  std::int64_t num_edges = 0;
  std::int64_t file_bytes = 0;
  /// In the file's order.
  std::vector<StoredArray> arrays;
  std::map<std::string, AttributeType> attributes{};
  OptionRecord options{};
  /// As in Graph.
  std::map<std::string, AttributeType> vertex_attributes{};
  std::map<std::string, AttributeType> destination_attributes{};
  /// A typed graph has these in place of its own properties: the size of each set, and each
  /// relation with its type.
  std::map<std::string, std::int64_t> vertex_types{};
  std::vector<CsrInfo> relations{};
  std::string edge_type{};
};

/// Reads and checks the header alone, however large the file is.
CsrInfo read_csr_info(const std::filesystem::path& path);

}  // namespace csrforge
#pragma GCC visibility pop
