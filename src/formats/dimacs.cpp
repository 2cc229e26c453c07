// The DIMACS challenges' graphs: a problem line, and a tagged row for each arc or edge.
#include <fmt/core.h>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/format.hpp"
#include "layout/declared_rows.hpp"

namespace csrforge {
namespace {
namespace dimacs {

using namespace text;

Preamble read_top(Input& input, const Request& request) {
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
  if (is_pace) top.pass_comments({.tag = 'p'});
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
  return read_rows(input, job, read_top(input, job.request));
}

}  // namespace dimacs
}  // namespace

constinit const Format kDimacs{.name = "dimacs",
                               .input = InputFormat::dimacs,
                               .takes = kTakesValues | kTakesSkipRows,
                               .detect = dimacs::is_dimacs,
                               .read = dimacs::read_dimacs};

}  // namespace csrforge
