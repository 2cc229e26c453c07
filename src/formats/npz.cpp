// SciPy's .npz, a zip of the .npy arrays of a sparse matrix. CSR is written, without compression.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bytes/zip_writer.hpp"
#include "core/messages.hpp"
#include "formats/binary.hpp"
#include "formats/npy.hpp"
#include "formats/writing.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {
namespace npz {

/// Starts a member; its elements are to follow.
void add_array(ZipWriter& zip, Output& output, const std::string& name, std::string_view type,
               const std::vector<std::int64_t>& shape, std::int64_t bytes) {
  const std::string header = npy_header(type, shape);
  zip.add_member(name + ".npy", std::ssize(header) + bytes);
  output.write(header);
}

constexpr const char* kKind = "SciPy matrix";

class MatrixReader {
 public:
  MatrixReader(Input& input, const InputJob& job) : input_(input), job_(job), host_(job.host()) {}

  InputResult read() {
    const std::string format = read_format();
    if (format != "csr" && format != "csc" && format != "coo") {
      throw DataError(input_.name(),
                      fmt::format("this SciPy matrix has the format {}; save it after tocsr()",
                                  excerpt(format)));
    }
    const Array axes = integers("shape");
    if (axes.size() != 2)
      throw DataError(
          input_.name(),
          fmt::format("this SciPy array has {} axes, and a graph needs two", axes.size()));
    const Shape shape{IntegerReader(axes)[0], IntegerReader(axes)[1]};
    if (!in_range(shape.sources, kMaxVertices + 1) ||
        !in_range(shape.destinations, kMaxVertices + 1))
      refuse_damaged_graph(input_, kKind, "its shape is negative or too large");
    std::optional<Array> weights;
    if (!job_.request.read.drop_weights) weights = array("data");
    return format == "coo" ? read_coordinates(shape, weights)
                           : read_compressed(shape, weights, format == "csc");
  }

 private:
  std::string read_format() {
    read_npy_header(input_);
    constexpr std::size_t kLongest = 64;
    std::string format(input_.peek(kLongest));
    // The letters may be stored as UTF-32.
    std::erase(format, '\0');
    return format;
  }

  [[nodiscard]] Array array(const std::string& name) const {
    const std::unique_ptr<Input> member = input_.open_sibling(name + ".npy");
    if (!member) refuse_damaged_graph(input_, kKind, "it has no array " + name);
    return read_npy_values(*member, host_, read_npy_header(*member));
  }

  [[nodiscard]] Array integers(const std::string& name) const {
    Array values = array(name);
    if (!is_integer(values.type()))
      refuse_damaged_graph(input_, kKind, name + " does not hold integers");
    return values;
  }

  [[nodiscard]] InputResult read_compressed(Shape shape, const std::optional<Array>& weights,
                                            bool by_column) const {
    if (by_column) std::swap(shape.sources, shape.destinations);
    Relation graph =
        checked_rows(host_, input_, kKind, shape, integers("indptr"), integers("indices"), weights);
    if (by_column) {
      std::swap(graph.ends[0], graph.ends[1]);
      graph.rows = Rows::destination;
    }
    return take_built_graph(graph, input_.name(), job_);
  }

  /// SciPy saves them as two arrays, or as the two rows of one.
  [[nodiscard]] EdgeTable coordinates() const {
    const std::unique_ptr<Input> member = input_.open_sibling("coords.npy");
    if (!member) return {integers("row"), integers("col")};
    NpyHeader header = read_npy_header(*member);
    if (header.shape.size() != 2 || header.shape[0] != 2 ||
        (header.is_by_column && header.shape[1] > 1))
      refuse_damaged_graph(input_, kKind, "its coords are not two rows");
    const std::int64_t size = header.shape[1];
    header.shape = {2 * size};
    const Array both = read_npy_values(*member, host_, header);
    if (!is_integer(both.type()))
      refuse_damaged_graph(input_, kKind, "coords does not hold integers");
    return {shared_slice(both, 0, size), shared_slice(both, size, size)};
  }

  /// The entries keep the file's order, for edge ids and for the first of repeats.
  [[nodiscard]] InputResult read_coordinates(Shape shape,
                                             const std::optional<Array>& weights) const {
    EdgeTable edges = coordinates();
    if (edges.destinations.size() != edges.size() || (weights && weights->size() != edges.size()))
      refuse_damaged_graph(input_, kKind, "its arrays differ in length");
    for (const int side : {0, 1}) {
      if (first_out_of_range(host_, edges.side(side),
                             side == 0 ? shape.sources : shape.destinations))
        refuse_damaged_graph(input_, kKind, "an entry lies outside its shape");
    }
    if (weights) {
      require_no_nan(host_, input_, *weights);
      edges.columns = {{kWeights, weights_as_asked(*weights, input_.name(), job_)}};
    }
    constexpr std::int64_t kBatch = std::int64_t{1} << 18;
    for (std::int64_t begin = 0; begin < edges.size(); begin += kBatch) {
      job_.store.append_from_host(slice(edges, begin, std::min(kBatch, edges.size() - begin)),
                                  std::max(shape.sources, shape.destinations) - 1);
    }
    return {.declared = {.vertices = shape, .columns = schema_of(edges.columns)},
            .edges = edges.size()};
  }

  Input& input_;
  const InputJob& job_;
  Executor host_;
};

bool is_npz(Input& input) { return input.member() && input.filename() == "format.npy"; }

Claim claim(const std::filesystem::path& member) {
  return member.filename() == "format.npy" ? Claim::likely : Claim::none;
}

InputResult read_npz(Input& input, const InputJob& job) {
  if (!is_npz(input))
    throw DataError(input.name(),
                    "this is not a sparse matrix from SciPy's save_npz; leave out `.input_format`");
  return MatrixReader(input, job).read();
}

/// Edges without weights are written as ones.
std::optional<ElementType> type_of_data(const Executor& /*host*/, const Relation& graph) {
  return graph.weights() ? weights_of(graph).type() : ElementType::float64;
}

void write_npz(const WriteJob& job) {
  const Relation& graph = job.graph;
  Output& output = job.output;
  ZipWriter zip(output);
  const auto add_numbers = [&](const std::string& name, ElementType type, std::int64_t size) {
    add_array(zip, output, name, npy_type(type), {size},
              size * static_cast<std::int64_t>(size_of(type)));
  };
  // SciPy copies both arrays unless they have one type.
  const ElementType type = wider_of(
      wider_of(graph.offsets.type(), graph.indices.type()),
      integer_type_for(job.executor, std::max(graph.num_sources(), graph.num_destinations())));
  for (const auto& [name, array] :
       {std::pair("indices", graph.indices), std::pair("indptr", graph.offsets)}) {
    add_numbers(name, type, array.size());
    write_as(output, array, type);
  }
  add_array(zip, output, "format", "|S3", {}, 3);
  output.write("csr");
  add_numbers("shape", ElementType::int64, 2);
  output.write(Bytes().binary(graph.num_sources()).binary(graph.num_destinations()).content);
  add_numbers("data", graph.weights() ? weights_of(graph).type() : ElementType::float64,
              graph.num_edges());
  if (graph.weights()) {
    write_elements(output, weights_of(graph));
  } else {
    output.write_pieces(graph.num_edges(), Output::kPieceItems,
                        [](std::int64_t begin, std::int64_t end, Bytes& bytes) {
                          std::ranges::fill(
                              bytes.as_array(end - begin, ElementType::float64).as<double>(), 1.0);
                        });
  }
  add_array(zip, output, "_is_array", "|b1", {}, 1);
  output.write("\x01");
  zip.close();
}

}  // namespace npz
}  // namespace

constinit const Format kNpz{.name = "npz",
                            .extensions = {".npz"},
                            .content = Content::built_graph,
                            .input = InputFormat::npz,
                            .recognize = npz::is_npz,
                            .read = npz::read_npz,
                            .is_archive = true,
                            .members = {npz::claim},
                            .output = OutputFormat::npz,
                            .write = npz::write_npz,
                            .weights_read_as = npz::type_of_data};

}  // namespace csrforge
