// Matrix Market's : a banner, a size line, and a row for each entry, or for each cell of an array.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/dense_matrix.hpp"
#include "formats/format.hpp"
#include "formats/writing.hpp"
#include "graph/validate.hpp"
#include "layout/declared_rows.hpp"

namespace csrforge {
namespace {
namespace matrix_market {

using namespace text;

constexpr std::string_view kNoBanner =
    "the %%MatrixMarket banner is missing; restore it, or pass `.input_format = "
    "InputFormat::edgelist` if the matrix is not symmetric";

/// Returns what a mirrored entry gets for its value, or nothing if entries are not mirrored.
std::optional<Reversal> read_symmetry(const TopLines& top, std::string_view word) {
  if (word == "general") return std::nullopt;
  if (word == "symmetric") return Reversal::copied;
  if (word == "skew-symmetric") return Reversal::negated;
  if (word == "hermitian") return Reversal::conjugated;
  top.refuse(fmt::format(
      "the banner says {}, not general, symmetric, skew-symmetric or hermitian; correct it",
      excerpt(word)));
}

RowShape read_field(const TopLines& top, std::string_view word) {
  if (word == "pattern") return {};
  if (word == "real" || word == "double") return {1};
  // SciPy writes the second word for unsigned types.
  if (word == "integer" || word == "unsigned-integer") return {1, ElementType::int64};
  if (word == "complex") return {2, ElementType::complex128};
  top.refuse(fmt::format("the banner says {}, not real, integer, complex or pattern; correct it",
                         excerpt(word)));
}

struct Top {
  Preamble preamble;
  RowShape shape;
  std::optional<Reversal> symmetry;
};

Top read_top(Input& input, const Request& request) {
  Preamble preamble;
  TopLines top(input, preamble);
  const std::string banner = first_line(top, preamble, request);
  const std::vector<std::string_view> words = split_words(banner, " \t%");
  if (words.empty() || words[0] != "matrixmarket") top.refuse(std::string(kNoBanner));
  const bool is_array = words.size() == 5 && words[2] == "array" && words[3] != "pattern";
  if (words.size() != 5 || words[1] != "matrix" || (words[2] != "coordinate" && !is_array)) {
    top.refuse(fmt::format(
        "the banner {} is not '%%MatrixMarket matrix coordinate FIELD SYMMETRY'; correct it",
        excerpt(top.peek().text)));
  }
  const RowShape shape = read_field(top, words[3]);
  std::optional<Reversal> symmetry = read_symmetry(top, words[4]);
  if (symmetry == Reversal::conjugated && shape.type != ElementType::complex128)
    symmetry = Reversal::copied;
  top.pass(top.peek(), preamble.counts.header);

  const TopLines::Line line = top.pass_comments();
  const std::vector<std::int64_t> sizes = to_counts(split_words(line.text, " \t"));
  if (sizes.size() != (is_array ? 2 : 3))
    top.refuse(fmt::format("{} is not the size line, 'rows columns{}'; correct or restore it",
                           excerpt(line.text), is_array ? "" : " entries"));
  if (symmetry && sizes[0] != sizes[1])
    top.refuse("the banner says symmetric, but the size is not square; correct either");
  top.pass(line, preamble.counts.header);
  preamble.declared.vertices = {sizes[0], sizes[1]};
  if (!is_array) preamble.claims.edges = sizes[2];
  if (is_array && (request.read.weight || !request.read.attributes.empty()))
    top.refuse("an array has no columns to choose from; leave out `.weight` and `.attributes`", 0);
  preamble.form = is_array ? Form::matrix : Form::edge;
  describe_rows(top, preamble, request, shape);
  if (!symmetry) return {preamble, shape, symmetry};
  preamble.declared.symmetry = is_array ? Symmetry::mirrored : Symmetry::either;
  // Without its weights, a skew or hermitian matrix is simply symmetric.
  if (preamble.declared.weight_type()) preamble.declared.columns.front().reversal = *symmetry;
  if (symmetry == Reversal::conjugated && request.read.weight)
    top.refuse("a hermitian matrix needs both parts of its weights; leave out `.weight`", 0);
  return {preamble, shape, symmetry};
}

/// An array lists its cells column by column. A symmetric one starts each at the diagonal, or below
/// it if it is skew.
InputResult read_array(Input& input, const InputJob& job, Top array) {
  Preamble& preamble = array.preamble;
  TopLines top(input, preamble);
  const auto [height, width] = preamble.declared.vertices.value_or(Shape{});
  const ElementType type = job.request.read.weight_type.value_or(array.shape.type);
  MatrixEntries entries(job, type);
  for (std::int64_t column = 0; column < width && height > 0; ++column) {
    const std::int64_t first = column + (array.symmetry == Reversal::negated ? 1 : 0);
    for (std::int64_t row = array.symmetry ? first : 0; row < height; ++row) {
      const TopLines::Line line = top.pass_comments();
      const std::vector<std::string_view> parts = split_words(line.text, " \t");
      if (line.size == 0)
        top.refuse(fmt::format("the {}x{} array ends early; check that the file is complete",
                               height, width));
      if (std::ssize(parts) != array.shape.values)
        top.refuse(fmt::format("{} is not one value of the array; correct it", excerpt(line.text)));
      if (const std::string fault = entries.add(row, column, parts); !fault.empty())
        top.refuse(fault);
      top.pass(line, preamble.counts.edge);
    }
  }
  if (top.pass_comments().size > 0)
    top.refuse(
        fmt::format("the {}x{} array has further values; correct the size line", height, width));
  job.on_declared({preamble.declared});
  return {.declared = preamble.declared,
          .edges = entries.store(preamble.declared.weight_type().has_value()),
          .lines = preamble.counts};
}

bool is_matrix_market(std::string_view top) { return opening_word(top) == "matrixmarket"; }

/// Without its banner, only entries on both sides of the diagonal show that a matrix is general.
InputResult read_without_banner(Input& input, InputJob job) {
  if (std::exchange(job.part, {}).value_or(InputPart{}).begin > 0) return {.is_empty = true};
  job.request.read.input_format = InputFormat::edgelist;
  InputResult result = kEdgeList.read(input, job);
  if ((result.marks & kAboveDiagonal) == 0 || (result.marks & kBelowDiagonal) == 0)
    throw DataError(input.name(), std::string(kNoBanner), 1);
  return result;
}

InputResult read_matrix_market(Input& input, const InputJob& job) {
  const ReadOptions& options = job.request.read;
  if (options.input_format == InputFormat::automatic && options.skip_rows == 0 &&
      lower_case(input.peek(4096)).find("matrixmarket") == std::string::npos)
    return read_without_banner(input, job);
  Top top = read_top(input, job.request);
  if (top.preamble.form == Form::edge) return read_rows(input, job, std::move(top.preamble));
  return job.part && job.part->begin > 0 ? InputResult{.is_empty = true}
                                         : read_array(input, job, std::move(top));
}

std::optional<ElementType> type_of_field(const Executor& /*host*/, const Relation& graph) {
  const ElementType type = weights_of(graph).type();
  if (!graph.weights()) return std::nullopt;
  if (is_integer(type)) return ElementType::int64;
  return is_real(type) ? ElementType::float64 : type;
}

void write_matrix_market(const WriteJob& job) {
  const Relation& graph = job.graph;
  std::string_view field = "pattern";
  if (graph.weights()) field = is_integer(weights_of(graph).type()) ? "integer" : "real";
  if (graph.weights() && weights_of(graph).type() == ElementType::complex128) field = "complex";
  // The arrays beside the file have a value for each of its lines, so all the entries need one.
  const bool has_arrays = std::ssize(graph.columns) > int{graph.weights().has_value()};
  const bool is_half = !has_arrays && graph.num_edges() > 0 && is_symmetric(job.executor, graph);
  std::int64_t lines = graph.num_edges();
  for (std::int64_t row = 0; is_half && row < graph.num_sources(); ++row) {
    const IntegerReader offsets(graph.offsets);
    const IntegerReader indices(graph.indices);
    for (std::int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      lines -= indices[entry] > row ? 1 : 0;
  }
  job.output.write(fmt::format("%%MatrixMarket matrix coordinate {} {}\n{} {} {}\n", field,
                               is_half ? "symmetric" : "general", graph.num_sources(),
                               graph.num_destinations(), lines));
  write_entries(job, 1, is_half);
}

/// SuiteSparse packs `NAME/NAME.mtx` beside other matrices.
Claim claim(const std::filesystem::path& member) {
  return member.filename() == member.parent_path().filename().string() + ".mtx" ? Claim::certain
                                                                                : Claim::none;
}

}  // namespace matrix_market
}  // namespace

constinit const Format kMatrixMarket{.name = "mtx",
                                     .extensions = {".mtx"},
                                     .input = InputFormat::mtx,
                                     .takes = kTakesValues | kTakesSkipRows,
                                     .detect = matrix_market::is_matrix_market,
                                     .read = matrix_market::read_matrix_market,
                                     .members = {matrix_market::claim},
                                     .output = OutputFormat::mtx,
                                     .write = matrix_market::write_matrix_market,
                                     .weights_read_as = matrix_market::type_of_field,
                                     .base = 1};

}  // namespace csrforge
