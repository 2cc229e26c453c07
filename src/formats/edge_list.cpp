// Plain edge lists, among them Graphalytics's .e and GAP's .el and .wel. Nothing in them is
// declared, so layout/ tells their layout from their first rows.
#include <fmt/core.h>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/labels.hpp"
#include "formats/writing.hpp"
#include "layout/edge_list_top.hpp"
#include "primitives/ids.hpp"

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
  if (read.labels || read.source_labels || job.request.keeps_ids() ||
      job.request.build.bipartite == true)
    return;
  if (const std::unique_ptr<Input> vertices = input.open_beside(kVertices)) {
    // A vertex's properties follow its id. Only names can hold a space between tabs.
    if (separator == '\t' && result.declared.ids[0] != IdKind::name) separator = text::kBlanks;
    result.known_ids = read_labels(
        *vertices, {job.store.workspace(), result.declared, job.names, result.marks, separator});
  }
}

/// An edge list has no vertex count, so its readers take the largest id.
bool loses_last_vertices(const Executor& host, const Relation& graph) {
  if (graph.num_sources() != graph.num_destinations() || graph.num_sources() == 0)
    return graph.num_sources() != graph.num_destinations();
  return IntegerReader(graph.offsets)[graph.num_sources() - 1] == graph.num_edges() &&
         id_range(host, graph.indices).max + 1 < graph.num_destinations();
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

std::vector<std::string> review_edge_list(const Executor& host, const Relation& graph) {
  std::vector<std::string> warnings;
  if (loses_last_vertices(host, graph)) {
    warnings.push_back(fmt::format(
        "an edge list has no vertex count; read it back with `.vertices = Shape{{{}, {}}}`",
        graph.num_sources(), graph.num_destinations()));
  }
  if (const auto misfit = first_beyond_int32(host, weights_of(graph))) {
    warnings.push_back(fmt::format(
        "GAP's programs read only whole weights that fit int32, and end the list without a word at "
        "{}; for them, scale the weights, or write .el with `.drop_weights = true`",
        *misfit));
  }
  return warnings;
}

void write_edge_list(const WriteJob& job) {
  require_weights(job.graph, ".el", false);
  write_entries(job, 0);
}

void write_weighted_edge_list(const WriteJob& job) {
  require_weights(job.graph, ".wel", true);
  if (job.graph.weights() && weights_of(job.graph).type() == ElementType::complex128)
    throw DataError(".wel holds no complex weights; write .mtx");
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
                                 .takes = kTakesAll,
                                 .read = edge_list::read_edge_list,
                                 .companions = edge_list::companions,
                                 .members = {edge_list::claim},
                                 .output = OutputFormat::el,
                                 .write = edge_list::write_edge_list,
                                 .review = edge_list::review_edge_list};
constinit const Format kDenseMatrix{
    .name = "matrix",
    .input = InputFormat::matrix,
    .takes = kTakesHeader | kTakesDelimiter | kTakesSkipRows | kTakesNames,
    .read = edge_list::read_edge_list};
constinit const Format kWeightedEdgeList{.extensions = {".wel"},
                                         .output = OutputFormat::wel,
                                         .write = edge_list::write_weighted_edge_list,
                                         .review = edge_list::review_edge_list};

}  // namespace csrforge
