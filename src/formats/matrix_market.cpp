// Matrix Market's coordinate form: a banner, a size line, and a row for each entry.
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/format.hpp"
#include "formats/writing.hpp"
#include "layout/declared_rows.hpp"
#include "layout/rules.hpp"

namespace csrforge {
namespace {
namespace matrix_market {

using namespace text;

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

/// The advice reads the rows as the banner of a general matrix would have them read.
[[noreturn]] void refuse_without_banner(TopLines& top, const Preamble& preamble) {
  const std::int64_t first_line = preamble.lines + 1;
  top.pass_comments();
  const Layout layout = find_layout(top.sample(), {.header = false});
  const SampleRows rows = layout.body();
  std::string advice = "`.input_format = InputFormat::edgelist` if the rows are plain edges";
  const auto is_count_of_rest = [&](std::int64_t count) {
    return layout.sample.is_whole ? count + 1 == std::ssize(rows) : count + 1 >= std::ssize(rows);
  };
  if (rows.size() > 1 && rows[0].width.filled == 3 &&
      (rows[1].width.filled == 2 ||
       std::ranges::any_of(possible_edge_counts(rows[0], rows.subspan(1)), is_count_of_rest))) {
    const bool starts_at_one = std::min(layout.column(0).smallest, layout.column(1).smallest) >= 1;
    const std::optional<std::int64_t> sources = to_count(rows[0].fields[0]);
    const std::optional<std::int64_t> destinations = to_count(rows[0].fields[1]);
    advice =
        fmt::format("`.input_format = InputFormat::edgelist` with `.skip_rows = {}`", rows[0].line);
    if (rows[1].width.filled == 3) advice += ", `.weight = 3`";
    if (starts_at_one && sources && destinations)
      advice +=
          fmt::format(", `.base = 1`, `.vertices = Shape{{{}, {}}}`", *sources, *destinations);
    advice += fmt::format(" if {} is the size line of a general matrix", excerpt(rows[0].text));
  }
  top.refuse("the %%MatrixMarket banner is missing; restore it, or pass " + advice, first_line);
}

Preamble read_top(Input& input, const Request& request) {
  Preamble preamble;
  TopLines top(input, preamble);
  const std::string banner = first_line(top, preamble, request);
  const std::vector<std::string_view> words = split_words(banner, " \t%");
  if (words.empty() || words[0] != "matrixmarket") refuse_without_banner(top, preamble);
  if (words.size() > 2 && words[2] == "array")
    top.refuse("this is a dense array, not a graph; save it in coordinate form");
  if (words.size() != 5 || words[1] != "matrix" || words[2] != "coordinate") {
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
  if (sizes.size() != 3)
    top.refuse(fmt::format("{} is not the size line, 'rows columns entries'; correct or restore it",
                           excerpt(line.text)));
  if (symmetry && sizes[0] != sizes[1])
    top.refuse("the banner says symmetric, but the size is not square; correct either");
  top.pass(line, preamble.counts.header);
  preamble.declared.vertices = {sizes[0], sizes[1]};
  preamble.announced_edges = sizes[2];
  preamble.is_triangular = symmetry.has_value();
  describe_rows(top, preamble, request, shape);
  if (!symmetry) return preamble;
  preamble.declared.symmetry = Symmetry::mirrored;
  // Without its weights, a skew or hermitian matrix is simply symmetric.
  if (preamble.declared.weight_type()) preamble.declared.columns.front().reversal = *symmetry;
  if (symmetry == Reversal::conjugated && request.read.weight)
    top.refuse("a hermitian matrix needs both parts of its weights; leave out `.weight`", 0);
  return preamble;
}

bool is_matrix_market(std::string_view top) { return opening_word(top) == "matrixmarket"; }

InputResult read_matrix_market(Input& input, const InputJob& job) {
  return read_rows(input, job, read_top(input, job.request));
}

void write_matrix_market(const WriteJob& job) {
  const Relation& graph = job.graph;
  std::string_view field = "pattern";
  if (graph.weights()) field = is_integer(weights_of(graph).type()) ? "integer" : "real";
  if (graph.weights() && weights_of(graph).type() == ElementType::complex128) field = "complex";
  job.output.write(fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n", field,
                               graph.num_sources(), graph.num_destinations(), graph.num_edges()));
  write_entries(job, 1);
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
                                     .write = matrix_market::write_matrix_market};

}  // namespace csrforge
