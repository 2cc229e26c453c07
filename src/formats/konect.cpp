// KONECT's networks: a comment that gives their kind, perhaps one with their counts, and the edges.
#include <algorithm>

#include "core/words.hpp"
#include "formats/format.hpp"
#include "layout/declared_rows.hpp"
#include "layout/sample.hpp"

namespace csrforge {
namespace {
namespace konect {

using namespace text;

bool is_kind(std::string_view word) { return word == "sym" || word == "asym" || word == "bip"; }

Preamble read_top(Input& input, const Request& request) {
  Preamble preamble;
  TopLines top(input, preamble);
  Declaration& declared = preamble.declared;
  const std::string opening = first_line(top, preamble, request);
  const std::vector<std::string_view> words = split_words(opening, " \t%,");
  if (words.empty() || !is_kind(words[0])) {
    top.refuse(
        "the opening '% sym', '% asym' or '% bip' is missing; restore it, or pass `.input_format = "
        "InputFormat::edgelist`");
  }
  const std::string_view weighting = words.size() > 1 ? words[1] : "unweighted";
  if (weighting == "dynamic" && !request.read.weight && !request.read.drop_weights) {
    top.refuse(
        "the network is dynamic: its rows add and remove edges; pass `.weight = 3` to keep all "
        "rows, "
        "with +1 and -1 as weights");
  }
  declared.symmetry = words[0] == "sym" ? Symmetry::mirrored : Symmetry::none;
  declared.bipartite = words[0] == "bip";
  top.pass(top.peek(), preamble.counts.header);

  if (const TopLines::Line line = top.peek(); line.kind() == RowKind::comment) {
    const std::vector<std::int64_t> sizes = to_counts(split_words(line.text, " \t%,"));
    if (!sizes.empty() && sizes.size() <= 3) {
      preamble.claims.edges = sizes[0];
      const std::int64_t larger = sizes.size() > 1 ? std::max(sizes[1], sizes.back()) : 0;
      if (sizes.size() > 1 && !declared.bipartite) declared.vertices = {larger, larger};
      if (sizes.size() == 3 && declared.bipartite) declared.vertices = {sizes[1], sizes[2]};
      top.pass(line, preamble.counts.header);
    }
  }
  top.pass_comments();
  const Sample sample = top.sample();
  const char separator = request.read.delimiter.value_or(likely_separators(sample)[0].separator);
  const std::vector<SampleRow> rows = split_sample(sample, separator, 1).rows;
  preamble.dialect.separator = separator;
  preamble.dialect.spaces_too = separator == '\t';
  // In these two kinds a third column, if there is one, counts repeats.
  const bool may_lack_column = weighting == "positive" || weighting == "multiunweighted";
  const bool has_column = rows.empty() || rows.front().width.filled > 2;
  const bool weighted = weighting != "unweighted" && (has_column || !may_lack_column);
  describe_rows(top, preamble, request,
                {.values = weighted ? 1 : 0, .exact = may_lack_column && !has_column});
  return preamble;
}

bool is_konect(std::string_view top) { return is_kind(opening_word(top)); }

InputResult read_konect(Input& input, const InputJob& job) {
  return read_rows(input, job, read_top(input, job.request));
}

/// KONECT puts a network's name after `out.`, where any other program's output has an extension.
Claim claim(const std::filesystem::path& member) {
  const bool is_network =
      member.filename().string().starts_with("out.") && !has_common_extension(member);
  return is_network ? Claim::certain : Claim::none;
}

}  // namespace konect
}  // namespace

constinit const Format kKonect{.name = "konect",
                               .input = InputFormat::konect,
                               .takes = kTakesValues | kTakesSkipRows | kTakesDelimiter,
                               .detect = konect::is_konect,
                               .read = konect::read_konect,
                               .members = {konect::claim}};

}  // namespace csrforge
