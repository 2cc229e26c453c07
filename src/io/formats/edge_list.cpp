// Plain edge lists, among them Graphalytics's .e and GAP's .el and .wel. Nothing in them is
// declared, so io/text tells their layout from their first rows.
#include <fmt/core.h>

#include "core/messages.hpp"
#include "io/formats/writing.hpp"
#include "io/labels.hpp"
#include "io/text/words.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

constexpr std::string_view kEdges = ".e";
constexpr std::string_view kProperties = ".properties";
constexpr std::string_view kVertices = ".v";

/// The direction and the isolated vertices of a Graphalytics graph are in files beside its edges.
void read_beside_graphalytics(const Input& input, const InputJob& job, char separator,
                              InputResult& result) {
  std::optional<bool> directed;
  if (const std::unique_ptr<Input> properties = input.open_beside(kProperties)) {
    const std::string content = text::lower_case(properties->peek(std::size_t{1} << 20));
    for (const std::string_view line : text::split_words(content, "\r\n")) {
      const std::vector<std::string_view> words = text::split_words(line, " \t=:");
      if (words.size() != 2 || words[0].starts_with('#')) continue;
      if (words[0].ends_with(".directed") && (words[1] == "true" || words[1] == "false"))
        directed = words[1] == "true";
      if (words[0].ends_with(".meta.edges") &&
          text::to_count(words[1]).value_or(result.edges) != result.edges) {
        throw DataError(input.name(), fmt::format("its .properties announce {} edges but {} were "
                                                  "read; check that the file is complete",
                                                  words[1], result.edges));
      }
    }
  }
  if (directed == false) result.declared.symmetry = Symmetry::mirrored;
  if (!directed && !job.request.build.symmetrize) {
    result.warnings.push_back(located(input.name(), 0,
                                      "no .properties beside it says whether the graph is "
                                      "directed; pass `.symmetrize = true` if it is not"));
  }
  const ReadOptions& read = job.request.read;
  if (read.labels || read.source_labels || job.request.keeps_ids() || job.request.build.bipartite)
    return;
  if (const std::unique_ptr<Input> vertices = input.open_beside(kVertices)) {
    // A vertex's properties follow its id. Only names can hold a space between tabs.
    if (separator == '\t' && result.declared.ids[0] != IdKind::name) separator = text::kBlanks;
    result.known_ids =
        read_labels(*vertices, {job.executor, result.declared, job.names, result.marks,
                                job.store.overflow().workspace, separator});
  }
}

/// An edge list has no vertex count, so its readers take the largest id.
bool loses_last_vertices(const Executor& host, const Graph& graph) {
  if (graph.num_sources != graph.num_destinations || graph.num_sources == 0)
    return graph.num_sources != graph.num_destinations;
  return IntegerReader(graph.offsets)[graph.num_sources - 1] == graph.num_edges() &&
         id_range(host, graph.indices).max + 1 < graph.num_destinations;
}

}  // namespace

InputResult read_edge_list(Input& input, const InputJob& job) {
  text::Preamble preamble = text::read_edge_list_top(input, job.request);
  const char separator = preamble.dialect.separator;
  InputResult result = read_rows(input, job, std::move(preamble));
  if (input.extension() == kEdges) read_beside_graphalytics(input, job, separator, result);
  return result;
}

std::vector<std::filesystem::path> files_read_beside(const std::filesystem::path& input) {
  const std::string extension = extension_of(without_compression(input));
  if (extension == ".graph")
    return {paths_beside(input, kProperties)[0], paths_beside(input, ".offsets")[0]};
  if (extension != kEdges) return {};
  std::vector<std::filesystem::path> files = paths_beside(input, kProperties);
  std::ranges::copy(paths_beside(input, kVertices), std::back_inserter(files));
  return files;
}

std::vector<std::string> review_edge_list(const Executor& host, const Graph& graph) {
  std::vector<std::string> warnings;
  if (loses_last_vertices(host, graph)) {
    warnings.push_back(fmt::format(
        "an edge list has no vertex count; read it back with `.vertices = Shape{{{}, {}}}`",
        graph.num_sources, graph.num_destinations));
  }
  if (const auto misfit = first_beyond_int32(host, graph.weights.value_or(Array{}))) {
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
  if (job.graph.weights && job.graph.weights->type() == ElementType::complex128)
    throw DataError(".wel holds no complex weights; write .mtx");
  write_entries(job, 0);
}

}  // namespace csrforge
