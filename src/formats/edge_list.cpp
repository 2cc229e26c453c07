// Plain edge lists, among them Graphalytics's .e and GAP's .el and .wel. Nothing in them is
// declared, so layout/ tells their layout from their first rows.
#include <fmt/format.h>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/labels.hpp"
#include "formats/writing.hpp"
#include "layout/edge_list_top.hpp"

namespace csrforge {
namespace {
namespace edge_list {

constexpr std::string_view kEdges = ".e";
constexpr std::string_view kProperties = ".properties";
constexpr std::string_view kVertices = ".v";

/// The direction and the isolated vertices of a Graphalytics graph are in files beside its edges.
void read_beside_graphalytics(const Input& input, const InputJob& job, char separator,
                              InputResult& result) {
  std::optional<bool> directed;
  if (const std::unique_ptr<Input> properties = input.open_beside(kProperties)) {
    const std::string content = lower_case(properties->peek(std::size_t{1} << 20));
    for (const std::string_view line : split_words(content, "\r\n")) {
      const std::vector<std::string_view> words = split_words(line, " \t=:");
      if (words.size() != 2 || words[0].starts_with('#')) continue;
      if (words[0].ends_with(".directed") && (words[1] == "true" || words[1] == "false"))
        directed = words[1] == "true";
      if (words[0].ends_with(".meta.edges") &&
          to_count(words[1]).value_or(result.edges) != result.edges) {
        throw DataError(input.name(), fmt::format("its .properties announce {} edges but {} were "
                                                  "read; check that the file is complete",
                                                  words[1], result.edges));
      }
    }
  }
  if (directed == false) result.declared.symmetry = Symmetry::mirrored;
  const ReadOptions& read = job.request.read;
  if (gives_labels(read) || job.request.keeps_ids() || job.request.build.bipartite == true) return;
  if (const std::unique_ptr<Input> vertices = input.open_beside(kVertices)) {
    // A vertex's properties follow its id. Only names can hold a space between tabs.
    if (separator == '\t' && result.declared.ids[0] != IdKind::name) separator = text::kBlanks;
    result.known_ids = read_labels(
        *vertices, {job.store.workspace(), result.declared, job.names, result.marks, separator});
  }
}

InputResult read_edge_list(Input& input, const InputJob& job) {
  text::Preamble preamble = text::read_edge_list_top(input, job.request);
  if (preamble.form != text::Form::edge) {
    // Only rows of edges can be shared out. The first part takes the others whole.
    if (job.part && job.part->begin > 0) return {.is_empty = true};
    return (preamble.form == text::Form::list ? read_lists : read_matrix)(input, job,
                                                                          std::move(preamble));
  }
  const char separator = preamble.dialect.separator;
  InputResult result = read_rows(input, job, std::move(preamble));
  if (input.extension() == kEdges) read_beside_graphalytics(input, job, separator, result);
  return result;
}

Paths companions(const std::filesystem::path& input) {
  if (extension_of(without_compression(input)) != kEdges) return {};
  Paths files = paths_beside(input, kProperties);
  std::ranges::copy(paths_beside(input, kVertices), std::back_inserter(files));
  return files;
}

void write_edge_list(const WriteJob& job) {
  require_weights(job.graph, ".el", false);
  write_entries(job, 0);
}

void write_weighted_edge_list(const WriteJob& job) {
  require_weights(job.graph, ".wel", true);
  if (!is_real(weights_of(job.graph).type()))
    throw DataError(".wel holds no complex weights; write .mtx");
  if (const std::optional<std::string> misfit =
          first_beyond_int32(job.executor, weights_of(job.graph))) {
    throw DataError(
        fmt::format("GAP's programs read only whole weights that fit int32, and would end a .wel "
                    "without a word at {}; scale the weights, or write .csv, .tsv or .mtx",
                    *misfit));
  }
  write_entries(job, 0);
}

void write_snap_text(const WriteJob& job) {
  const Relation& graph = job.graph;
  if (!is_real(weights_of(graph).type()))
    throw DataError(".txt holds no complex weights; write .mtx");
  if (graph.has_one_vertex_set())
    job.output.write(
        fmt::format("# Nodes: {} Edges: {}\n", graph.num_sources(), graph.num_edges()));
  job.output.write(graph.weights() ? "# source target weight\n" : "# source target\n");
  write_entries(job, 0);
}

Claim claim(const std::filesystem::path& member) {
  return member.string().ends_with(kEdges) ? Claim::certain : Claim::none;
}

}  // namespace edge_list
}  // namespace

constinit const Format kEdgeList{.name = "edgelist",
                                 .extensions = {".el", ".wel"},
                                 .input = InputFormat::edgelist,
                                 .takes = kTakesRows,
                                 .read = edge_list::read_edge_list,
                                 .companions = edge_list::companions,
                                 .members = {edge_list::claim},
                                 .output = OutputFormat::el,
                                 .write = edge_list::write_edge_list,
                                 .omits_vertex_count = true};
constinit const Format kSnapText{.extensions = {".txt"},
                                 .output = OutputFormat::txt,
                                 .write = edge_list::write_snap_text,
                                 .weights_read_as = read_widened,
                                 .omits_weight_type = true,
                                 .omits_vertex_count = true};
constinit const Format kDenseMatrix{
    .name = "matrix",
    .input = InputFormat::matrix,
    .takes = kTakesHeader | kTakesDelimiter | kTakesSkipRows | kTakesNames,
    .read = edge_list::read_edge_list};
constinit const Format kWeightedEdgeList{.extensions = {".wel"},
                                         .output = OutputFormat::wel,
                                         .write = edge_list::write_weighted_edge_list,
                                         .weights_read_as = read_as<ElementType::float64>,
                                         .omits_vertex_count = true};

}  // namespace csrforge
