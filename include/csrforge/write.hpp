#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/progress.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// Named for their extensions; docs/formats.md says who reads each. `automatic` goes by the
/// output's.
enum class OutputFormat : std::uint8_t {
  automatic,
  csr,
  npz,
  mtx,
  el,
  wel,
  sg,
  wsg,
  gr,
  graph,
  adj,
  csv,
  tsv,
  parquet,
  graphml,
  egr,
  gbbs,
  gunrock,
  arrays,
  txt,
  npy,
  bin
};

/// Writes the graph, whole or not at all, as that format's consumers define it, whichever way its
/// rows go. Labels, attributes and edge ids that the format has no place for go to files beside it,
/// which a manifest lists.
/// A graph that it cannot hold is a DataError. The path `-` is standard output, for a text format.
/// In CSV and TSV an apostrophe stands before a name that a spreadsheet would run as a formula,
/// unless `exact_labels` is set. Returns warnings. Waits for the stream.
std::vector<std::string> write_graph(const Executor& executor, const Graph& graph,
                                     const std::filesystem::path& path,
                                     OutputFormat format = OutputFormat::automatic,
                                     const ProgressCallback& progress = {},
                                     bool exact_labels = false);

}  // namespace csrforge
#pragma GCC visibility pop
