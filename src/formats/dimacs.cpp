// The DIMACS challenges' graphs: a problem line, and a tagged row for each arc or edge.
#include <fmt/format.h>

#include <unordered_set>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/format.hpp"
#include "layout/declared_rows.hpp"

namespace csrforge {
namespace {
namespace dimacs {

using namespace text;

/// The lines `n VERTEX WEIGHT`, which the parser of rows passes over.
class VertexWeights {
 public:
  explicit VertexWeights(std::int64_t count = 0) : count_(count) {}

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// Takes such lines, comments and blank lines. With `all`, it passes any other line too.
  void read(TopLines& top, Preamble& preamble, bool all) {
    for (TopLines::Line line = top.peek(); line.size > 0; line = top.peek()) {
      const RowKind kind = classify_line(line.text.begin(), line.text.end(), {.tag = 'p'});
      if (kind == RowKind::edge && !all) return;
      if (opens_with_vertex_tag(line.text.begin(), line.text.end())) take(top, line.text);
      top.pass(line, kind == RowKind::blank ? preamble.counts.blank : preamble.counts.comment);
    }
  }

  [[nodiscard]] VertexValues values(const Executor& host) const {
    if (vertices_.empty()) return {};
    const ColumnKey key{Role::attribute, "weight"};
    const TableColumn weights{key, copy_to_device(host, weights_)};
    const VertexSet set{
        std::ssize(vertices_), 0, Labels{copy_to_device(host, vertices_), std::nullopt}, {weights}};
    return {{{set}, {set}}};
  }

 private:
  void take(const TopLines& top, std::string_view line) {
    const std::vector<std::string_view> words = split_words(line, " \t");
    const std::int64_t vertex = words.size() == 3 ? whole_number(words[1]).value_or(0) : 0;
    if (!in_range(vertex - 1, count_) || !whole_number(words[2]))
      top.refuse(fmt::format(
          "{} is not 'n VERTEX WEIGHT', with a vertex from 1 to {} and a whole weight; correct it",
          excerpt(line), count_));
    if (!seen_.insert(vertex).second)
      top.refuse(fmt::format("vertex {} has a weight already; remove one", vertex));
    vertices_.push_back(vertex);
    weights_.push_back(whole_number(words[2]).value_or(0));
  }

  std::int64_t count_;
  std::vector<std::int64_t> vertices_;
  std::vector<std::int64_t> weights_;
  std::unordered_set<std::int64_t> seen_;
};

Preamble read_top(Input& input, const Request& request, VertexWeights& weights) {
  Preamble preamble;
  TopLines top(input, preamble);
  top.skip(request.read.skip_rows);
  const TopLines::Line line = top.pass_comments({.tag = 'p'});
  const std::string problem = lower_case(line.text);
  const std::vector<std::string_view> words = split_words(problem, " \t");
  const std::vector<std::int64_t> sizes =
      words.size() == 4 ? to_counts(std::span(words).subspan(2)) : std::vector<std::int64_t>{};
  // The PACE challenges list undirected edges with no tag.
  const bool is_pace = !sizes.empty() && (words[1] == "tw" || words[1] == "tdp" ||
                                          words[1] == "ds" || words[1] == "cep");
  if (sizes.empty() || words[0] != "p" ||
      (words[1] != "sp" && !words[1].starts_with("edge") && words[1] != "col" && !is_pace)) {
    top.refuse(fmt::format("{} is not the problem line 'p sp N M' or 'p edge N M'; correct it",
                           excerpt(line.text)));
  }
  top.pass(line, preamble.counts.header);
  const bool has_arcs = words[1] == "sp";
  if (!is_pace) preamble.dialect.tag = has_arcs ? 'a' : 'e';
  weights = VertexWeights(sizes[0]);
  weights.read(top, preamble, false);
  preamble.declared = {.vertices = Shape{sizes[0], sizes[0]},
                       .symmetry = has_arcs ? Symmetry::none : Symmetry::mirrored,
                       .repeats_are_noise = !has_arcs};
  preamble.claims.edges = sizes[1];
  describe_rows(top, preamble, request, {has_arcs ? 1 : 0, ElementType::int64, has_arcs});
  return preamble;
}

bool is_dimacs(std::string_view top) {
  while (!top.empty()) {
    const std::string_view line = top.substr(0, top.find_first_of("\r\n"));
    top.remove_prefix(std::min(top.size(), line.size() + 1));
    const std::vector<std::string_view> fields = split_words(line, " \t");
    if (fields.empty() || fields[0].starts_with('c')) continue;
    return fields[0] == "p" && fields.size() >= 4 && is_digit(fields[2].front());
  }
  return false;
}

InputResult read_dimacs(Input& input, const InputJob& job) {
  VertexWeights weights;
  InputResult result = read_rows(input, job, read_top(input, job.request, weights));
  if ((result.marks & kVertexWeight) != 0) {
    if (input.file_size() == 0 || job.part)
      throw DataError(
          input.name(),
          "it has weights of vertices among its edges, which takes a second reading; give it as a "
          "file to one machine, or put the lines that start with 'n' first");
    ReadState state;
    Input again(input.path(), state, member_rules(), job.decompression, nullptr, input.member());
    Preamble passed;
    TopLines lines(again, passed);
    lines.skip(job.request.read.skip_rows);
    weights = VertexWeights(weights.count());
    weights.read(lines, passed, true);
  }
  result.vertex_values = weights.values(job.host());
  return result;
}

}  // namespace dimacs
}  // namespace

constinit const Format kDimacs{.name = "dimacs",
                               .input = InputFormat::dimacs,
                               .takes = kTakesValues | kTakesSkipRows,
                               .detect = dimacs::is_dimacs,
                               .read = dimacs::read_dimacs};

}  // namespace csrforge
