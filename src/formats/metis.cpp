// METIS: a line for each vertex, which lists its neighbours.
#include <fmt/format.h>

#include <cstring>
#include <ranges>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/host_pieces.hpp"
#include "formats/metis_pieces.hpp"
#include "formats/writing.hpp"
#include "layout/reading.hpp"
#include "primitives/reduce.hpp"
#include "text/explain.hpp"

namespace csrforge {
namespace metis {
namespace {

struct Header {
  std::int64_t vertices = 0;
  std::int64_t edges = 0;
  LineLayout layout;
  /// The type to read the weights as, unless they are dropped.
  std::optional<ElementType> weight_type;
  bool has_sizes = false;
};

Header read_header(Input& input, const ReadOptions& options, text::Preamble& preamble) {
  text::TopLines top(input, preamble);
  const text::TopLines::Line line = top.pass_comments();
  std::vector<std::int64_t> numbers = to_counts(split_words(line.text, " \t"));
  const std::size_t given = numbers.size();
  numbers.resize(4);
  const std::int64_t format = numbers[2];
  const bool has_vertex_weights = format / 10 % 10 == 1;
  if (given < 2 || given > 4 || format > 111 || format % 10 > 1 || format / 10 % 10 > 1 ||
      (numbers[3] > 0 && !has_vertex_weights)) {
    const std::string message =
        excerpt(line.text) + " is not the METIS header 'n m [fmt [ncon]]'; correct it";
    const char* const remedy = ", or pass `.input_format = InputFormat::edgelist`";
    top.refuse(message + (text::remedy_helps(top.sample(), {options}, remedy) ? remedy : ""));
  }
  Header header{numbers[0], numbers[1]};
  header.layout.leading_numbers =
      (format / 100) +
      (has_vertex_weights ? std::clamp<std::int64_t>(numbers[3], 1, kMaxVertices) : 0);
  header.layout.has_weights = format % 10 == 1;
  if (header.layout.has_weights && !options.drop_weights)
    header.weight_type = options.weight_type.value_or(ElementType::int64);
  if (header.layout.leading_numbers > kMaxAttributes)
    top.refuse(fmt::format("its vertices have more than the limit of {} weights", kMaxAttributes));
  header.has_sizes = format >= 100;
  top.pass(line, preamble.counts.header);
  return header;
}

struct Findings {
  LineCounts lines;
  std::int64_t neighbours = 0;
  /// A sum of hashes that is zero if every edge has its reverse, and almost surely not otherwise.
  std::uint64_t imbalance = 0;
  /// The vertices' sizes and weights, as they were listed.
  std::vector<std::int64_t> leading_numbers{};
};

struct ParsedPiece : Piece {
  Findings found;
};

class PieceParser {
 public:
  PieceParser(const std::string& name, const Header& header, const Piece& piece)
      : name_(name),
        header_(header),
        at_(piece.text.data()),
        end_(at_ + piece.text.size()),
        place_(piece.start),
        ends_lines_(piece.ends_lines) {}

  Findings parse(HostBatch& batch) {
    // A neighbour takes at least a digit and a blank, and only the last may lack the blank.
    batch.start(ceil_div(end_ - at_, 2));
    const int whole = ends_lines_ ? 1 : 0;
    for (; at_ < end_; place_.pass_line()) {
      const std::string_view first = place_.in_comment ? "" : next_word();
      if (place_.words == 0 && first.starts_with('%')) place_.in_comment = true;
      if (place_.in_comment) {
        found_.lines.comment += whole;
      } else if (place_.vertex < header_.vertices) {
        read_vertex(first, batch);
        found_.lines.edge += whole;
      } else if (first.empty()) {
        found_.lines.blank += whole;
      } else {
        refuse(fmt::format(
            "the header announces {} vertices, and this line would be one more; correct either",
            header_.vertices));
      }
      at_ = text::pass_line_end(text::find_line_end(at_, end_), end_);
    }
    found_.neighbours = batch.size();
    return found_;
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw DataError(name_, message, place_.line);
  }

  std::string_view next_word() {
    const std::string_view word = metis::next_word(at_, end_);
    if (word.size() >= kLongestWord && word.front() != '%')
      refuse(fmt::format("{} is too long to be a number; correct it", excerpt(word)));
    return word;
  }

  void read_vertex(std::string_view word, HostBatch& batch) {
    for (std::int64_t left = header_.layout.leading_numbers - place_.words;
         left > 0 && (ends_lines_ || !word.empty()); --left, word = next_word()) {
      if (!to_count(word))
        refuse(fmt::format("{} is not the vertex size or weight that fmt announces; correct either",
                           excerpt(word)));
      found_.leading_numbers.push_back(to_count(word).value_or(0));
    }
    const std::int64_t vertex = place_.vertex;
    for (; !word.empty(); word = next_word()) {
      const std::int64_t neighbour = read_neighbour(word);
      const std::uint64_t weight = header_.layout.has_weights ? read_weight(next_word()) : 0;
      batch.add(vertex, neighbour, weight);
      found_.imbalance += mix_bits(mix_bits(mix_bits(weight) + vertex) + neighbour) -
                          mix_bits(mix_bits(mix_bits(weight) + neighbour) + vertex);
    }
  }

  [[nodiscard]] std::int64_t read_neighbour(std::string_view word) const {
    std::uint64_t number = 0;
    if (!text::parse_digits(word.begin(), word.end(), number)) number = to_count(word).value_or(0);
    const auto neighbour = static_cast<std::int64_t>(number - 1);
    if (!in_range(neighbour, header_.vertices))
      refuse(fmt::format("the neighbour {} is not one of 1 to {}; correct it or the header",
                         excerpt(word), header_.vertices));
    return neighbour;
  }

  [[nodiscard]] std::uint64_t read_weight(std::string_view word) const {
    if (word.empty())
      refuse("the last neighbour has no weight, though fmt announces one; correct either");
    std::uint64_t bits = 0;
    const std::optional<ElementType> type = header_.weight_type;
    if (type && !text::parse_weight(word.begin(), word.end(), *type, bits))
      refuse(text::explain_weight(word, *type));
    return bits;
  }

  const std::string& name_;
  Header header_;
  const char* at_;
  const char* end_;
  Place place_;
  bool ends_lines_;
  Findings found_;
};

void check_against_header(const std::string& name, const Header& header, const Findings& found) {
  if (found.lines.edge < header.vertices) {
    throw DataError(
        name,
        fmt::format(
            "the header announces {} vertices but {} lines follow; check that the file is complete",
            header.vertices, found.lines.edge));
  }
  if (found.neighbours % 2 != 0 || found.neighbours / 2 != header.edges) {
    throw DataError(name,
                    fmt::format("the header announces {} edges, each listed twice, but there are "
                                "{} neighbours; check its counts and its fmt",
                                header.edges, found.neighbours));
  }
  if (found.imbalance != 0) {
    throw DataError(name,
                    "an edge is not listed at both its ends with one weight, as METIS requires; "
                    "correct the file");
  }
}

/// A vertex's size comes first. Its weights are `weight`, `weight_2` and so on.
VertexSet vertices_with(const Executor& host, const Header& header, const Array& numbers) {
  VertexSet set{header.vertices, 1};
  const std::int64_t width = header.layout.leading_numbers;
  for (std::int64_t at = 0; at < width; ++at) {
    const std::int64_t nth = at + (header.has_sizes ? 0 : 1);
    ColumnKey key{Role::attribute, nth == 0 ? "size" : "weight"};
    if (nth > 1) key.name += fmt::format("_{}", nth);
    const Array values(host, set.count, ElementType::int64);
    set.columns.push_back({key, values});
    for (std::int64_t vertex = 0; vertex < set.count; ++vertex)
      values.as<std::int64_t>()[vertex] = numbers.as<std::int64_t>()[(vertex * width) + at];
  }
  return set;
}

/// Returns the weights that `vertices_with` would have named, as far as METIS can take them.
std::vector<Array> vertex_weights(const Executor& host, const VertexSet& set) {
  std::vector<Array> weights;
  while (const TableColumn* const column = find_key(
             set.columns,
             {Role::attribute,
              weights.empty() ? "weight" : fmt::format("weight_{}", weights.size() + 1)})) {
    if (column->categories || !is_integer(column->values.type()) ||
        first_beyond_int32(host, column->values, 0))
      break;
    weights.push_back(column->values);
  }
  return weights;
}

bool have_same_bytes(ArrayView a, ArrayView b) {
  return a.bytes() == b.bytes() &&
         (a.size() == 0 || std::memcmp(a.data(), b.data(), a.bytes()) == 0);
}

void require_simple_undirected(const WriteJob& job) {
  const Executor& executor = job.executor;
  const Relation& graph = job.graph;
  const Relation incoming = job.transpose(graph);
  const Relation outgoing = job.transpose(incoming);
  if (!have_same_bytes(incoming.offsets, outgoing.offsets) ||
      !have_same_bytes(incoming.indices, outgoing.indices) ||
      !have_same_bytes(incoming.weights().value_or(Array{}),
                       outgoing.weights().value_or(Array{}))) {
    throw DataError(
        "METIS needs every edge in both directions with one weight; pass `.symmetrize = true`");
  }
  const IntegerReader offsets(outgoing.offsets);
  const IntegerReader column(outgoing.indices);
  const auto has = [&](auto holds) {
    const auto in_row = [&](std::int64_t row) {
      for (std::int64_t at = offsets[row]; at < offsets[row + 1]; ++at)
        if (holds(row, at)) return true;
      return false;
    };
    return reduce_items(Cpu{executor}, graph.num_sources(), FirstWhere<decltype(in_row)>{in_row}) !=
           kNowhere;
  };
  if (has([&](std::int64_t row, std::int64_t at) { return column[at] == row; }))
    throw DataError("METIS allows no loops; pass `.drop_self_loops = true`");
  if (has([&](std::int64_t row, std::int64_t at) {
        return at > offsets[row] && column[at] == column[at - 1];
      })) {
    throw DataError("METIS allows no repeated edges; merge them with `.duplicates`");
  }
}

InputResult read_metis(Input& input, const InputJob& job) {
  text::Preamble preamble;
  const Header header = read_header(input, job.request.read, preamble);
  ContentReader content(job.executor, input, job.body.inflate_bytes);
  Cutter cutter(content, header.layout, preamble.lines + 1, ceil_div(host_piece_bytes(job), 2));
  Findings all{preamble.counts};
  GrowingArray leading(job.host(), ElementType::int64);
  const auto parse = [&](ParsedPiece& piece, HostBatch& batch) {
    piece.found = PieceParser(input.name(), header, piece).parse(batch);
  };
  const auto tally = [&](const ParsedPiece& piece) {
    all.lines.edge += piece.found.lines.edge;
    all.lines.comment += piece.found.lines.comment;
    all.lines.blank += piece.found.lines.blank;
    all.neighbours += piece.found.neighbours;
    all.imbalance += piece.found.imbalance;
    const std::vector<std::int64_t>& own = piece.found.leading_numbers;
    std::ranges::copy(own, leading.extend(std::ssize(own)).as<std::int64_t>().begin());
  };
  read_pieces<ParsedPiece>(input, job, job.store, header.weight_type,
                           {[&](ParsedPiece& piece) { return cutter.cut(piece); }, parse, tally});
  check_against_header(input.name(), header, all);
  InputResult result;
  result.declared = {
      .vertices = Shape{header.vertices, header.vertices}, .base = 1, .symmetry = Symmetry::listed};
  result.declared.columns = weights_schema(header.weight_type);
  result.edges = all.neighbours;
  result.lines = all.lines;
  if (leading.size() > 0)
    result.vertex_values.fill({vertices_with(job.host(), header, leading.finish())});
  result.timings = content.timings();
  return result;
}

void write_metis(const WriteJob& job) {
  require_square(job.graph, "METIS", kMaxVertices);
  if (job.graph.num_edges() == 0)
    throw DataError("METIS needs at least one edge; write another format");
  const Relation& graph = job.graph;
  require_simple_undirected(job);
  const Array weights = int32_weights(job, "METIS", 1);
  const std::vector<Array> leading = vertex_weights(job.executor, *graph.ends[0]);
  std::string layout =
      leading.empty() && !graph.weights()
          ? ""
          : fmt::format(" 0{:d}{:d}", !leading.empty(), graph.weights().has_value());
  if (leading.size() > 1) layout += fmt::format(" {}", leading.size());
  job.output.write(fmt::format("{} {}{}\n", graph.num_sources(), graph.num_edges() / 2, layout));
  // An item is an entry or the end of a row, so that no hub makes a piece large.
  const IntegerReader offsets(graph.offsets);
  const IntegerReader indices(graph.indices);
  const auto format = [&](std::int64_t begin, std::int64_t end, Bytes& bytes) {
    std::int64_t row = *std::ranges::partition_point(
        std::views::iota(std::int64_t{0}, graph.num_sources()),
        [&](std::int64_t earlier) { return offsets[earlier + 1] + earlier < begin; });
    for (std::int64_t item = begin; item < end; ++item) {
      const std::int64_t entry = item - row;
      for (std::size_t at = 0; entry == offsets[row] && at < leading.size(); ++at)
        bytes.text(IntegerReader(leading[at])[row], ' ');
      if (entry == offsets[row + 1]) {
        if (offsets[row++] == entry) bytes.add("\n");
        continue;
      }
      const char after = entry + 1 == offsets[row + 1] ? '\n' : ' ';
      bytes.text(indices[entry] + 1, graph.weights() ? ' ' : after);
      if (graph.weights()) bytes.text(weights.as<std::int32_t>()[entry], after);
    }
  };
  job.output.write_pieces(graph.num_edges() + graph.num_sources(), Output::kPieceItems, format);
}

}  // namespace
}  // namespace metis

constinit const Format kMetis{.name = "metis",
                              .extensions = {".graph", ".mgraph"},
                              .content = Content::other_text,
                              .input = InputFormat::metis,
                              .read = metis::read_metis,
                              .output = OutputFormat::graph,
                              .write = metis::write_metis,
                              .weights_read_as = read_as<ElementType::int64>,
                              .base = 1};

}  // namespace csrforge
