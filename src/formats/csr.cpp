// csrforge's own .csr files and folders of shards, as inputs. csr/ and shards/ have their
// bytes.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "formats/csr/compressed.hpp"
#include "formats/csr/contents.hpp"
#include "formats/csr/file.hpp"
#include "formats/format.hpp"
#include "formats/shards/folder.hpp"
#include "ids/raw_columns.hpp"
#include "memory/workspace.hpp"

namespace csrforge {
namespace {

/// As in text, an integer must be exact, and a real number is rounded but may not overflow.
template <class To>
bool holds(double weight) {
  if constexpr (std::is_floating_point_v<To>) {
    return !std::isfinite(weight) || std::abs(weight) <= std::numeric_limits<To>::max();
  } else {
    constexpr auto kLeast = static_cast<double>(std::numeric_limits<To>::min());
    return weight == std::trunc(weight) && weight >= kLeast && weight < -kLeast;
  }
}

/// Returns nothing unless the type holds all the weights.
std::optional<Array> with_weight_type(const Executor& host, const Array& weights,
                                      ElementType type) {
  if (!is_real(weights.type())) return std::nullopt;
  const Array converted(host, weights.size(), type);
  const bool fit = with_reals(weights, [&](const auto* from) {
    return with_reals(converted, [&]<class To>(To* to) {
      for (std::int64_t at = 0; at < weights.size(); ++at) {
        if (!holds<To>(static_cast<double>(from[at]))) return false;
        to[at] = static_cast<To>(from[at]);
      }
      return true;
    });
  });
  return fit ? std::optional(converted) : std::nullopt;
}

bool is_csr(std::string_view top) {
  using namespace std::string_view_literals;
  return top.size() > 9 && top.substr(4, 6) == "\0\0\0\0{\""sv;
}

InputResult read_csr(Input& input, const InputJob& job) {
  if (!input.seekable_size())
    throw DataError(input.name(),
                    "a .csr file is mapped, so it must be a file, and if it is compressed have a "
                    "name such as NAME.csr.zst; unpack or save it first");
  return take_built_graph(load_stored(job.store.workspace(), input.path()), input.path(), job);
}

}  // namespace

bool is_stored_graph(const std::filesystem::path& path) {
  if (shards::is_shard_folder(path)) return true;
  if (std::error_code absent; path == "-" || !std::filesystem::is_regular_file(path, absent))
    return false;
  if (csr::is_compressed(path)) return true;
  const File file = File::open_to_read(path);
  std::string top(std::min<std::int64_t>(file.size().value_or(0), 16), '\0');
  file.read_at(0, top);
  return is_csr(top);
}

Relation load_stored(const Workspace& workspace, const std::filesystem::path& path) {
  const Executor& host = workspace.paged();
  Mappings* const mappings = &workspace.mappings();
  mappings->start_watching();
  if (std::error_code absent; !std::filesystem::is_directory(path, absent))
    return map_csr(host, path, {}, mappings);
  return collect(host, shards::stream_folder(host, path, mappings), host);
}

bool is_stored_typed(const std::filesystem::path& path) {
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    return std::filesystem::exists(path / shards::kTypesFile, absent);
  if (!is_stored_graph(path)) return false;
  return csr::is_compressed(path) ? csr::is_compressed_typed(path)
                                  : csr::is_typed(csr::read_header(File::open_to_read(path)));
}

TypedRelations load_stored_typed(const Workspace& workspace, const std::filesystem::path& path) {
  workspace.mappings().start_watching();
  const bool is_folder = std::filesystem::is_directory(path);
  TypedRelations graph = map_typed(workspace.paged(), is_folder ? path / shards::kTypesFile : path,
                                   {}, &workspace.mappings());
  for (const EdgeType& type : is_folder ? graph.types() : std::vector<EdgeType>{}) {
    const Relation& listed = graph.relations.at(type);
    Relation joined = load_stored(workspace, path / type.text());
    if (joined.shape() != listed.shape())
      throw DataError(
          path / type.text(),
          "these are not the shards of the graph around them; copy the whole folder again");
    joined.options.insert(listed.options.begin(), listed.options.end());
    graph.add(type, joined);
  }
  return graph;
}

Array weights_as_asked(const Array& weights, const std::filesystem::path& path,
                       const InputJob& job) {
  const ElementType wanted = job.request.read.weight_type.value_or(weights.type());
  if (wanted == weights.type()) return weights;
  if (const std::optional<Array> converted = with_weight_type(job.host(), weights, wanted))
    return *converted;
  throw DataError(path,
                  fmt::format("its weights are {}, and not all fit {}; leave out `.weight_type`",
                              name_of(weights.type()), name_of(wanted)));
}

InputResult take_built_graph(Relation graph, const std::filesystem::path& path,
                             const InputJob& job) {
  if (TableColumn* const weights = find_key(graph.columns, kWeights)) {
    weights->values = weights_as_asked(weights->values, path, job);
    if (job.request.read.drop_weights) graph.columns.erase(graph.columns.begin());
  }
  const bool has_labels = graph.ends[0]->labels || graph.ends[1]->labels;
  if (has_labels && (job.request.build.ids == Ids::compact || job.request.build.vertices)) {
    throw DataError(path, "its vertices have labels already; leave out `.ids` and `.vertices`");
  }
  return {.declared = declaration_of(graph), .edges = graph.num_edges(), .graph = graph};
}

// `save_csr` writes from any device, so the format has no writer for the host.
constinit const Format kCsr{.name = "csr",
                            .extensions = {".csr"},
                            .content = Content::built_graph,
                            .input = InputFormat::csr,
                            .detect = is_csr,
                            .read = read_csr,
                            .output = OutputFormat::csr};

}  // namespace csrforge
