// What a file format is: a row of the table in table.cpp, whose functions stand in a file of the
// format's own.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/detail/tables.hpp"
#include "csrforge/write.hpp"
#include "io/bytes/output.hpp"
#include "io/read_input.hpp"

namespace csrforge {

/// Returns the transpose of a graph in host memory, within the job's limits if it has any.
using Transposer = std::function<Graph(const Graph&)>;

struct WriteJob {
  /// This executor runs on the CPU.
  const Executor& executor;
  /// The graph is valid, in host memory, and has a row for each source.
  const Graph& graph;
  Output& output;
  const Transposer& transpose;
  bool exact_labels = false;
  detail::TableWriter write_table{};
};

/// Says whether an input is of this format, where that takes its name or the files beside it.
using Recognizer = bool(Input& input);
/// Says whether the top of an input is of this format. A text format sees it in lower case, from
/// the first character that is not blank.
using Detector = bool(std::string_view top);
using Reader = InputResult(Input& input, const InputJob& job);
/// Throws DataError for a graph that the format cannot hold.
using Writer = void(const WriteJob& job);
/// Returns a warning for each way in which the format's own programs would misread the graph. The
/// writer has accepted it.
using Reviewer = std::vector<std::string>(const Executor& host, const Graph& graph);

/// How a format lays out its edges, which decides the options that apply to it.
enum class Content : std::uint8_t {
  edge_rows,   ///< Text with a row for each edge, which the shared parser reads.
  other_text,  ///< Text that has a reader of its own.
  id_pairs,    ///< Binary ids that say nothing of their vertices.
  built_graph  ///< A binary graph whose rows are built already.
};

struct Format {
  /// The value of the option that names it as an input. As an output, its extension names it.
  std::string_view name;
  /// The first is the usual one. They are in lower case, with the dot.
  std::array<std::string_view, 2> extensions;
  Content content;
  InputFormat input = InputFormat::automatic;
  Detector* detect = nullptr;
  Reader* read = nullptr;
  OutputFormat output = OutputFormat::automatic;
  Writer* write = nullptr;
  Reviewer* review = nullptr;
  Recognizer* recognize = nullptr;

  /// Whether the file itself holds the labels and the attributes.
  [[nodiscard]] bool is_table() const {
    return output == OutputFormat::csv || output == OutputFormat::tsv ||
           output == OutputFormat::parquet;
  }
  [[nodiscard]] bool is_text() const {
    return content == Content::edge_rows || content == Content::other_text;
  }
};

/// Returns the format `given`, or else the one that the content shows, or else the extension's.
/// Throws a DataError that says what the input is, if it is no graph that can be read.
const Format& detect_format(Input& input, InputFormat given);

/// Returns the file that holds the edges, if the folder is an Open Graph Benchmark set.
std::optional<std::filesystem::path> ogb_edges_in(const std::filesystem::path& folder);

/// Says whether a plain file is a WebGraph, by the properties beside it.
bool is_webgraph_file(const std::filesystem::path& path);

/// Lists the files that a reader may open because of an input's name, whether or not they exist.
std::vector<std::filesystem::path> files_read_beside(const std::filesystem::path& input);

struct Target {
  const Format& format;
  Compression compression;
  bool exact_labels = false;
  detail::TableWriter write_table{};
};

/// Says what is to be written under that name. Throws UsageError if that is unclear.
Target target_of(const std::filesystem::path& path, OutputFormat given, bool exact_labels = false,
                 const detail::TableWriter& write_table = {});

/// These list the values that the two options take, each at the place of its enumerator.
std::vector<std::string_view> input_format_names();
std::vector<std::string_view> output_format_names();

Detector is_csr, is_dimacs, is_konect, is_ligra, is_matrix_market, is_npy;
Recognizer is_galois, is_gap, is_npz, is_ogb, is_webgraph, is_weighted_gap;
Reader read_adjacency_list, read_csr, read_dimacs, read_edge_list, read_galois, read_gap,
    read_int32_pairs, read_int64_pairs, read_konect, read_ligra, read_matrix_market, read_metis,
    read_npy, read_npz, read_ogb, read_webgraph, read_weighted_gap;
Writer write_csv, write_tsv, write_edge_list, write_galois, write_gap, write_ligra,
    write_matrix_market, write_metis, write_npz, write_parquet, write_weighted_edge_list,
    write_weighted_gap;
Reviewer review_edge_list, review_galois, review_gap;

}  // namespace csrforge
