// The sets of the Open Graph Benchmark. Their folder `raw` has the edges as text or as an array,
// and beside them the counts of vertices and edges of each graph.
#include <fmt/format.h>

#include <bit>

#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/npy.hpp"

namespace csrforge {
namespace {
namespace ogb {

namespace fs = std::filesystem;

constexpr const char* kKind = "OGB set";
constexpr const char* kVertexCounts = "num-node-list.csv.gz";

bool is_text(const fs::path& path) {
  return path.filename() == "edge.csv.gz" && path.parent_path().filename() == "raw";
}

bool is_arrays(const fs::path& path) {
  return path.filename() == "data.npz" && path.parent_path().filename() == "raw";
}

std::int64_t only_count(const Input& input, const std::vector<std::int64_t>& counts) {
  if (counts.size() > 1) {
    throw DataError(
        input.name(),
        "this OGB set holds several graphs, whose ids each start from 0; load it with the "
        "ogb package, and build the graph that you want");
  }
  if (counts.empty() || !in_range(counts[0], kMaxVertices + 1))
    refuse_damaged_graph(input, kKind, "a count of its vertices or edges is missing or unreadable");
  return counts[0];
}

std::int64_t count_in_text(const Input& input, const std::unique_ptr<Input>& counts) {
  constexpr std::size_t kEnough = 4096;
  if (!counts) return only_count(input, {});
  return only_count(input, to_counts(split_words(counts->peek(kEnough), " \r\n")));
}

std::int64_t count_in_array(const Input& input, const Executor& host, Input& counts) {
  const Array values = read_npy_values(counts, host, read_npy_header(counts));
  std::vector<std::int64_t> first(
      is_integer(values.type()) ? std::min<std::int64_t>(values.size(), 2) : 0);
  for (std::size_t at = 0; at < first.size(); ++at)
    first[at] = IntegerReader(values)[static_cast<std::int64_t>(at)];
  return only_count(input, first);
}

/// Returns a job that reads plain pairs of vertex numbers, whatever is done with them afterwards.
InputJob job_for(InputJob job, std::int64_t vertices) {
  job.request.build.vertices = {vertices, vertices};
  job.request.build.ids.reset();
  job.request.read.labels.reset();
  job.request.read.header = false;
  job.request.read.source = 1;
  job.request.read.target = 2;
  job.request.ids.reset();
  return job;
}

/// Reads a file that has a number for each edge, if it is there.
std::optional<Array> numbers_beside(const Input& input, const InputJob& job, const char* name,
                                    ElementType type) {
  const std::unique_ptr<Input> file = input.open_sibling(name);
  if (!file) return std::nullopt;
  const Array bytes = BinaryReader(*file, job.host(), kKind).rest();
  const char* at = static_cast<const char*>(bytes.data());
  const char* const end = at + bytes.size();
  GrowingArray numbers(job.host(), type);
  while (at < end) {
    const char* const line_end = text::find_line_end(at, end);
    std::uint64_t bits = 0;
    if (!text::parse_weight(at, line_end, type, bits))
      refuse_damaged_graph(input, kKind,
                           fmt::format("line {} of its {} is no number", numbers.size() + 1, name));
    ValueArray(numbers.extend(1).data(), type).set(0, {bits});
    at = text::pass_line_end(line_end, end);
  }
  return numbers.finish();
}

InputResult read_text(Input& input, const InputJob& job) {
  const std::int64_t vertices = count_in_text(input, input.open_sibling(kVertexCounts));
  std::optional<std::int64_t> edges;
  if (const std::unique_ptr<Input> counts = input.open_sibling("num-edge-list.csv.gz"))
    edges = count_in_text(input, counts);
  const std::optional<Array> weights =
      job.request.read.drop_weights
          ? std::nullopt
          : numbers_beside(input, job, "edge_weight.csv.gz", ElementType::float64);
  // A knowledge graph with one set of vertices numbers its hundreds of relations.
  ColumnList attributes;
  if (const auto types = numbers_beside(input, job, "edge_reltype.csv.gz", ElementType::int32))
    attributes.push_back({{Role::attribute, "reltype"}, *types});
  InputResult result = with_weights(
      input, job_for(job, vertices), weights,
      [&](const InputJob& own) { return kEdgeList.read(input, own); }, attributes);
  if (edges.value_or(result.edges) != result.edges)
    refuse_damaged_graph(
        input, kKind,
        fmt::format("it announces {} edges but has {}", edges.value_or(0), result.edges));
  result.is_empty = false;
  return result;
}

InputResult read_arrays(Input& input, const InputJob& job) {
  const std::string counts_name = "num_nodes_list.npy";
  if (input.filename() != "data.npz") {
    const std::unique_ptr<Input> counts = input.open_sibling(counts_name);
    return kNpy.read(input, job_for(job, counts ? count_in_array(input, job.host(), *counts)
                                                : only_count(input, {})));
  }
  // The arrays are a zip inside the archive, which is read from its front for each of them.
  const std::int64_t vertices = [&] {
    const std::unique_ptr<Input> again = input.open_sibling(input.filename());
    Input counts(*again, counts_name);
    return count_in_array(input, job.host(), counts);
  }();
  Input edges(input, "edge_index.npy");
  return kNpy.read(edges, job_for(job, vertices));
}

std::optional<fs::path> ogb_edges_in(const fs::path& folder) {
  std::error_code absent;
  const fs::path raw = fs::is_directory(folder / "raw", absent) ? folder / "raw" : folder;
  for (const auto& [edges, sign] :
       {std::pair("edge.csv.gz", kVertexCounts), {"data.npz", "../raw/data.npz"}}) {
    if (fs::exists(raw / edges, absent) && fs::exists(raw / sign, absent)) return raw / edges;
  }
  if (fs::exists(raw / "relations", absent) || fs::exists(raw / "edge_index_dict.npz", absent)) {
    throw DataError(folder,
                    "this OGB set has several edge types; name the file of one, such as "
                    "raw/relations/TYPE/edge.csv.gz");
  }
  return std::nullopt;
}

bool is_ogb(Input& input) {
  const std::string member = input.member().value_or("");
  // Without its counts, such a file is an edge list like any other.
  return is_arrays(member) || (is_text(member) && !input.has_named_member() &&
                               input.file_size() > 0 && input.open_sibling(kVertexCounts));
}

Claim claim(const fs::path& member) {
  return is_text(member) || is_arrays(member) ? Claim::likely : Claim::none;
}

std::string explain_archive(std::vector<std::string> members) {
  if (std::ranges::any_of(members, [](const fs::path& member) {
        return member.filename() == "edge_index_dict.npz";
      }))
    return "this OGB set has several edge types; unpack its edge_index_dict.npz, and name one with "
           "`.member`";
  std::erase_if(members, [](const std::string& member) {
    return member.find("raw/relations/") == std::string::npos || !member.ends_with("/edge.csv.gz");
  });
  return members.empty()
             ? ""
             : "this OGB set has several edge types; read one with " + mention_members(members);
}

InputResult read_ogb(Input& input, const InputJob& job) {
  return input.extension() == ".csv" ? read_text(input, job) : read_arrays(input, job);
}

}  // namespace ogb
}  // namespace

constinit const Format kOgb{.name = "ogb",
                            .content = Content::built_graph,
                            .input = InputFormat::ogb,
                            .recognize = ogb::is_ogb,
                            .read = ogb::read_ogb,
                            .enter_folder = ogb::ogb_edges_in,
                            .members = {ogb::claim, ogb::is_arrays, ogb::explain_archive}};

}  // namespace csrforge
