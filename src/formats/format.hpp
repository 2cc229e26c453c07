// What a file format is. Each stands in a file of its own, and table.cpp lists them.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/output.hpp"
#include "csrforge/write.hpp"
#include "formats/reading.hpp"

namespace csrforge {

using Paths = std::vector<std::filesystem::path>;

/// Returns the transpose of a graph in host memory, within the job's limits.
using Transposer = std::function<Relation(const Relation&)>;

struct WriteJob {
  /// An executor on the CPU.
  const Executor& executor;
  /// The graph is valid, in host memory, and has a row for each source.
  const Relation& graph;
  Output& output;
  const Transposer& transpose;
  bool exact_labels = false;
  /// Each entry stands for its reverse too. Only a document gets such a graph.
  bool is_half = false;
};

/// How a format lays out its edges.
enum class Content : std::uint8_t {
  edge_rows,   ///< Text with a row for each edge, which the shared parser reads.
  other_text,  ///< Text that has a reader of its own.
  id_pairs,    ///< Binary ids that say nothing of their vertices.
  built_graph  ///< A binary graph whose rows are built already.
};

/// The options that describe an input. A format refuses those that it would ignore.
enum Takes : std::uint8_t {
  kTakesEnds = 1 << 0,    ///< `source` and `target`.
  kTakesValues = 1 << 1,  ///< `weight` and `attributes`.
  kTakesDelimiter = 1 << 2,
  kTakesSkipRows = 1 << 3,
  kTakesBase = 1 << 4,
  kTakesNames = 1 << 5,
  kTakesHeader = 1 << 6,
  kTakesRows = (1 << 7) - 1,  ///< All of the above.
  kTakesVertexValues = 1 << 7
};

struct Format {
  /// The value of the option that names the format as an input.
  std::string_view name{};
  /// In lower case, with the dot. The first names the format as an output.
  std::array<std::string_view, 2> extensions{};
  Content content = Content::edge_rows;

  InputFormat input = InputFormat::automatic;
  unsigned takes = 0;
  /// Knows an input by its name, or by the files beside it.
  bool (*recognize)(Input& input) = nullptr;
  /// Knows an input by its top. A text format sees that in lower case, from the first character
  /// that is not blank.
  bool (*detect)(std::string_view top) = nullptr;
  InputResult (*read)(Input& input, const InputJob& job) = nullptr;
  /// Other programs use the extension for other things, so it is no evidence.
  bool shares_extension = false;
  /// A file of the format is itself an archive, so the summary names no member.
  bool is_archive = false;
  /// Returns the file to open, if the folder is of this format.
  std::optional<std::filesystem::path> (*enter_folder)(const std::filesystem::path&) = nullptr;
  /// Knows a file that has no magic number, and so may look compressed by chance.
  bool (*is_bare)(const std::filesystem::path& path) = nullptr;
  /// Lists the further files that reading an input of this name may open.
  Paths (*companions)(const std::filesystem::path& input) = nullptr;
  /// What the format knows of an archive's members. A claim of `none` is no opinion.
  MemberRules members{};

  OutputFormat output = OutputFormat::automatic;
  /// Throws DataError for a graph that the format cannot hold.
  void (*write)(const WriteJob& job) = nullptr;
  /// Returns the type of the weights that reading the file alone would give. If null, it is their
  /// own.
  std::optional<ElementType> (*weights_read_as)(const Executor& host,
                                                const Relation& graph) = nullptr;
  /// The file does not say what that type is.
  bool omits_weight_type = false;
  bool omits_vertex_count = false;
  /// The format's programs need each row sorted, whatever order was asked for.
  bool sorts_rows = false;
  /// The id of the first vertex in the file.
  std::int64_t base = 0;
  /// The file itself holds the labels and the attributes.
  bool is_table = false;
  /// The file holds the attributes of the vertices too, and each undirected edge once.
  bool is_document = false;

  [[nodiscard]] bool is_text() const {
    return content == Content::edge_rows || content == Content::other_text;
  }
};

std::span<const Format* const> formats();

/// Returns the format `given`, or else the one that the content shows, or else the extension's.
/// Throws a DataError that says what the input is, if it is no graph that can be read.
const Format& detect_format(Input& input, InputFormat given);

/// Lists the files that any reader may open because of an input's name, whether or not they exist.
Paths files_read_beside(const std::filesystem::path& input);

/// Returns what all the formats know of an archive's members.
MemberRules member_rules();

/// Says whether a name ends as those of tables, plain text and logs do.
bool has_common_extension(const std::filesystem::path& member);

struct Target {
  const Format& format;
  Compression compression;
};

/// Says what is to be written under that name. Throws UsageError if that is unclear.
Target target_of(const std::filesystem::path& path, OutputFormat given);

/// The values that the two options take, each at the place of its enumerator.
std::vector<std::string_view> input_format_names();
std::vector<std::string_view> output_format_names();

extern const Format kAdjacencyList, kBareArrays, kCsr, kCsv, kDenseMatrix, kDimacs, kEcl, kEdgeList,
    kGalois, kGap, kGbbs, kGml, kGraphml, kGunrock, kInt32Pairs, kInt64Pairs, kKonect, kLigra,
    kMatrixMarket, kMetis, kNpy, kNpz, kOgb, kPajek, kParquet, kRawPairs, kSnapText, kTsv,
    kWebGraph, kWeightedEdgeList, kWeightedGap;

}  // namespace csrforge
