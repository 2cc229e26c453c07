// Adjacency lists, as NetworkX and many recommender sets write them: a vertex, then its
// destinations. A line longer than a piece is cut between words, and each later part starts with
// the vertex again.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bytes/content_reader.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/host_pieces.hpp"

namespace csrforge {
namespace {
namespace adjacency_list {

using namespace text;

struct Layout {
  char separator = kBlanks;
  IdKind kind = IdKind::integer;
  std::int64_t base = 0;
  /// Kept ids lie below these.
  Shape limits{kMaxVertices, kMaxVertices};
  bool refuses_padding = false;
};

/// Returns the next word and steps over it. The word is empty at the end of a line.
std::string_view next_word(const char*& at, const char* end, char separator) {
  while (at < end && (is_blank(*at) || *at == separator)) ++at;
  const char* const begin = at;
  while ((at = pass_ordinary(at, end, separator)) < end && *at != separator && !is_line_end(*at) &&
         (separator != kBlanks || *at != '\t'))
    ++at;
  const char* last = at;
  while (last > begin && is_blank(last[-1])) --last;
  return {begin, last};
}

bool starts_comment(std::string_view word, bool is_first, const Layout& layout) {
  // Among names, a comment needs a blank after its sign.
  return (word.front() == '#' || (is_first && word.front() == '%')) &&
         (layout.kind != IdKind::name || word.size() == 1 || is_blank(word[1]));
}

std::vector<std::string_view> words_of(std::string_view line, const Layout& layout) {
  std::vector<std::string_view> words;
  for (const char* at = skip_byte_order_mark(line.begin(), line.end());;) {
    const std::string_view word = next_word(at, line.end(), layout.separator);
    if (word.empty() || starts_comment(word, words.empty(), layout)) return words;
    words.push_back(word);
  }
}

bool is_id(std::string_view word) {
  return parse_number(word.begin(), word.end()).kind != NumberKind::text;
}

/// How well a separator fits. With the right one, the neighbours are ids or open lines of their
/// own.
struct Fit {
  std::int64_t known = 0;
  std::int64_t unknown = 0;
  bool has_only_ids = true;

  [[nodiscard]] double score() const {
    const auto all = static_cast<double>(known + unknown);
    return all == 0 ? 0 : (has_only_ids ? 2 : 0) + (static_cast<double>(known) / all) + 0.01;
  }
};

Fit fit_of(const std::vector<std::string_view>& lines, char separator) {
  std::set<std::string_view> heads;
  std::vector<std::string_view> neighbours;
  Fit fit;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> words = words_of(line, {separator, IdKind::name});
    if (words.empty()) continue;
    heads.insert(words[0]);
    neighbours.insert(neighbours.end(), words.begin() + 1, words.end());
    fit.has_only_ids &= std::ranges::all_of(words, is_id);
  }
  for (const std::string_view word : neighbours) ++(heads.contains(word) ? fit.known : fit.unknown);
  return fit;
}

/// A rare sign is taken only on good evidence, and blanks only if no common sign does as well.
char tell_separator(const std::vector<std::string_view>& lines) {
  constexpr std::string_view kSigns = "\t,; |:/~^=&@!*>$?\\_";
  std::pair<char, double> best{kBlanks, 0};
  for (const char sign : kSigns) {
    const auto parted = std::ranges::count_if(
        lines, [&](std::string_view line) {  // The tip of an arrow is no separator by itself.
          const std::size_t at = line.find(sign);
          return at != std::string_view::npos &&
                 (sign != '>' || at == 0 ||
                  std::ispunct(static_cast<unsigned char>(line[at - 1])) == 0);
        });
    const double score = parted > 0 ? fit_of(lines, sign).score() : 0;
    if (score > best.second && (kSigns.find(sign) <= kSigns.find('|') || score > 0.5))
      best = {sign, score};
  }
  return best.first;
}

/// NetworkX opens a line for every vertex, so a list of its own has no unknown neighbour.
void require_plain_names(const Input& input, const std::vector<std::string_view>& lines,
                         const Layout& layout, bool is_whole_from_networkx) {
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> words = words_of(line, layout);
    if (words.size() > 1 && words[1].starts_with('{')) {
      throw DataError(input.name(),
                      fmt::format("{} has a dictionary, as in NetworkX's multiline lists; write "
                                  "the graph with write_adjlist or write_edgelist",
                                  excerpt(line)));
    }
  }
  const Fit fit = fit_of(lines, layout.separator);
  const auto ends_with_other = [&](std::string_view line) {
    const std::size_t sign = line.find_last_of("-+.%'\"<>()[]{}");
    return sign != std::string_view::npos && std::ranges::count(lines, line.substr(sign + 1)) > 0;
  };
  const bool is_unsplit =
      fit.known + fit.unknown == 0 && std::ranges::any_of(lines, ends_with_other);
  if (is_unsplit || (is_whole_from_networkx && fit.unknown > 0)) {
    throw DataError(input.name(),
                    "its names hold its separator, or that is no single sign; write the list with "
                    "a tab between its names");
  }
}

Layout read_top(Input& input, const Request& request, Preamble& preamble) {
  TopLines top(input, preamble);
  bool is_from_networkx = false;
  if (!preamble.is_edge_list) top.skip(request.read.skip_rows);
  for (TopLines::Line line = top.peek(); line.text.starts_with('#'); line = top.peek()) {
    is_from_networkx |= line.text.starts_with("# GMT ");
    top.pass(line, preamble.counts.comment);
  }
  constexpr std::size_t kSampleBytes = std::size_t{64} << 10;
  std::string_view sample = input.peek(kSampleBytes);
  const bool is_whole = sample.size() < kSampleBytes;
  if (!is_whole) sample = sample.substr(0, sample.find_last_of(" \t,;\r\n"));
  std::vector<std::string_view> lines = split_words(sample, "\r\n");
  std::erase_if(
      lines, [](std::string_view line) { return words_of(line, {kBlanks, IdKind::name}).empty(); });
  const std::optional<char> separator =
      preamble.is_edge_list ? preamble.dialect.separator : request.read.delimiter;
  Layout layout{separator ? *separator : tell_separator(lines),
                request.keeps_ids() ? IdKind::vertex : IdKind::integer,
                request.read.base.value_or(0)};
  layout.limits = request.build.vertices.value_or(layout.limits);
  layout.refuses_padding = !request.keeps_ids() && request.build.ids != Ids::compact;
  if (!request.read.delimiter)
    require_plain_names(input, lines, layout, is_whole && is_from_networkx);
  const auto has_padding = [&](std::string_view line) {
    return std::ranges::any_of(words_of(line, layout), [](std::string_view word) {
      return is_id(word) && is_padded({word.begin(), word.end()});
    });
  };
  if (request.asks_for_names() ||
      (!request.ids && layout.refuses_padding && std::ranges::any_of(lines, has_padding)))
    layout.kind = IdKind::name;
  if (layout.kind != IdKind::integer || request.ids || request.build.ids == Ids::compact)
    return layout;
  // Among integers, a line that opens with a sign of comments is one.
  std::erase_if(lines, [&](std::string_view line) { return words_of(line, layout).empty(); });

  const auto has_only_ids = [&](std::string_view line) {
    return std::ranges::all_of(words_of(line, layout), is_id);
  };
  if (lines.empty() || has_only_ids(lines[0])) return layout;
  const auto refuse = [&](std::string_view cause) {
    throw DataError(input.name(),
                    fmt::format("{} {}, or pass `.ids = Ids::names`", excerpt(lines[0]), cause));
  };
  if (std::ranges::count_if(lines, has_only_ids) * 2 >= std::ssize(lines))
    refuse(
        "is text above rows of integers; if it is a header or a title, pass over it with "
        "`.skip_rows`");
  if (std::ranges::none_of(lines[0], [](unsigned char letter) {
        return std::isalpha(letter) != 0 || letter >= 0x80;
      }))
    refuse("has signs among its ids; part them by blanks alone, or by one `.delimiter`");
  if (lines[0].find_first_of(":[{") != std::string_view::npos &&
      words_of(lines[0], layout)[0].ends_with(':'))
    refuse("has a colon after its vertex; remove the colons");
  layout.kind = IdKind::name;
  return layout;
}

struct Piece {
  std::string text;
  /// If this is false, the text ends inside a line.
  bool ends_line = true;
  LineCounts lines{};
  std::int64_t edges = 0;
  unsigned marks = 0;
  std::vector<std::int64_t> lone_sources{};
  /// Only the thread that takes the pieces in order knows the number of the faulty line.
  std::string fault{};

  [[nodiscard]] std::int64_t line_count() const { return lines.edge + lines.comment + lines.blank; }
};

class Cutter {
 public:
  Cutter(ContentReader& content, const Layout& layout, std::size_t read_bytes)
      : content_(content), layout_(layout), read_bytes_(read_bytes) {}

  /// Returns false if there are no more pieces.
  bool cut(Piece& piece) {
    if (has_ended_) return false;
    std::string& text = piece.text;
    // A long word is read in ever larger steps.
    const std::size_t wanted = std::max(read_bytes_, carried_.size());
    text.resize(carried_.size() + wanted);
    const std::size_t held = carried_.copy(text.data(), carried_.size());
    text.resize(held + content_.read({text.data() + held, wanted}));
    has_ended_ = text.size() < held + wanted || held > kMaxLineBytes;
    piece.ends_line = true;
    if (has_ended_) return !text.empty();

    // Whether a CR at the very end is a whole line end depends on the next piece.
    const std::string_view certain =
        std::string_view(text).substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
    std::size_t size = certain.find_last_of("\r\n") + 1;
    piece.ends_line = size > 0;
    carried_.clear();
    if (!piece.ends_line) size = pass_words(certain);
    carried_.append(text, size);
    text.resize(size);
    return true;
  }

 private:
  /// Returns the length of the whole words, and carries over what their line needs to go on.
  std::size_t pass_words(std::string_view line) {
    std::string_view vertex;
    const char* passed = line.begin();
    for (const char* at = skip_byte_order_mark(passed, line.end());;) {
      const std::string_view word = next_word(at, line.end(), layout_.separator);
      if (at == line.end() && (word.size() < 2 || !starts_comment(word, vertex.empty(), layout_))) {
        if (word.empty()) passed = at;
        if (!vertex.empty()) carried_.append(vertex) += layout_.separator;
        return passed - line.begin();
      }
      if (starts_comment(word, vertex.empty(), layout_)) {
        if (!vertex.empty()) carried_.append(vertex) += layout_.separator;
        carried_.append("#") += layout_.separator;
        return line.size();
      }
      if (vertex.empty()) vertex = word;
      passed = at;
    }
  }

  ContentReader& content_;
  Layout layout_;
  std::size_t read_bytes_;
  std::string carried_;
  bool has_ended_ = false;
};

class PieceParser {
 public:
  PieceParser(const Layout& layout, Piece& piece) : layout_(layout), piece_(piece) {}

  void parse(HostBatch& batch) {
    piece_ = {std::move(piece_.text), piece_.ends_line};
    const char* at = piece_.text.data();
    const char* const end = at + piece_.text.size();
    batch.start(ceil_div(end - at, 2));
    for (const int whole = piece_.ends_line ? 1 : 0; at < end;
         at = pass_line_end(find_line_end(at, end), end)) {
      at = skip_byte_order_mark(at, end);
      const std::string_view first = next_word(at, end, layout_.separator);
      if (first.empty() || starts_comment(first, true, layout_)) {
        (first.empty() ? piece_.lines.blank : piece_.lines.comment) += whole;
        continue;
      }
      const std::int64_t source = id_of(first, layout_.limits.sources);
      const std::int64_t before = batch.size();
      for (std::string_view word; !(word = next_word(at, end, layout_.separator)).empty() &&
                                  !starts_comment(word, false, layout_);)
        batch.add(source, id_of(word, layout_.limits.destinations));
      if (!piece_.fault.empty()) return batch.start(0);
      if (batch.size() == before) piece_.lone_sources.push_back(source);
      piece_.lines.edge += whole;
    }
    piece_.edges = batch.size();
  }

 private:
  std::int64_t id_of(std::string_view word, std::int64_t limit) {
    if (layout_.kind == IdKind::name) return name_of(word);
    Number id{NumberKind::integer};
    if (!parse_digits(word.begin(), word.end(), id.magnitude))
      id = parse_number(word.begin(), word.end());
    piece_.marks |= sign_mark(id);
    const auto vertex =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(id.bits()) - layout_.base);
    if (id.kind != NumberKind::integer || mixes_signs(piece_.marks)) {
      fail(word, "is not an integer id like the others; correct it, or pass `.ids = Ids::names`");
    } else if (layout_.refuses_padding && is_padded({word.begin(), word.end()})) {
      fail(word, "is padded, unlike the ids above it; pass `.ids = Ids::names` or `Ids::compact`");
    } else if (layout_.kind == IdKind::vertex && !in_range(vertex, limit)) {
      fail(word, fmt::format("is not one of {} to {}; correct it, or pass `.ids = Ids::compact`",
                             layout_.base, layout_.base + limit - 1));
    }
    return vertex;
  }

  std::int64_t name_of(std::string_view word) {
    if (word.front() == '#' || word.front() == '"')
      fail(word,
           "starts with a sign that a name in an adjacency list cannot; write the edges as CSV");
    if (word.size() > kMaxLineBytes || word.find('\0') != std::string_view::npos)
      fail(word, "is over 16 MiB or is not text; correct it");
    if (layout_.separator == kBlanks && word.find("\xc2\xa0") != std::string_view::npos)
      fail(word, "holds a no-break space, which could be meant to part two names; replace it");
    return NameText(word.begin(), word.end(), false).pack(piece_.text.data());
  }

  void fail(std::string_view word, std::string_view cause) {
    if (piece_.fault.empty()) piece_.fault = fmt::format("{} {}", excerpt(word), cause);
  }

  Layout layout_;
  Piece& piece_;
};

InputResult read_adjacency_list(Input& input, const InputJob& job) {
  return read_lists(input, job, {});
}

}  // namespace adjacency_list
}  // namespace

InputResult read_lists(Input& input, const InputJob& job, text::Preamble preamble) {
  const adjacency_list::Layout layout = adjacency_list::read_top(input, job.request, preamble);
  InputResult result{
      .declared = {{layout.kind, layout.kind}, job.request.build.vertices, layout.base},
      .lines = preamble.counts,
      .claims = {.vertices = preamble.claims.vertices},
      .reading = preamble.reading};
  result.declared.symmetry = preamble.declared.symmetry;
  result.declared.bipartite = preamble.declared.bipartite;
  job.on_declared({result.declared});
  ContentReader content(job.executor, input, job.body.inflate_bytes);
  adjacency_list::Cutter cutter(content, layout, ceil_div(host_piece_bytes(job), 2));
  const auto parse = [&](adjacency_list::Piece& piece, HostBatch& batch) {
    adjacency_list::PieceParser(layout, piece).parse(batch);
    if (layout.kind == IdKind::name) batch.intern(job.names, piece.text, piece.lone_sources);
  };
  std::int64_t lines = preamble.lines;
  GrowingArray lone_sources(job.host(), ElementType::int64);
  const auto tally = [&](const adjacency_list::Piece& piece) {
    lines += piece.line_count();
    if (!piece.fault.empty()) throw DataError(input.name(), piece.fault, lines + 1);
    result.marks |= piece.marks;
    if (text::mixes_signs(result.marks))
      throw DataError(
          input.name(),
          "the ids fit neither all in int64 nor all in uint64; pass `.ids = Ids::names`");
    result.lines.edge += piece.lines.edge;
    result.lines.comment += piece.lines.comment;
    result.lines.blank += piece.lines.blank;
    result.edges += piece.edges;
    std::ranges::copy(
        piece.lone_sources,
        lone_sources.extend(std::ssize(piece.lone_sources)).as<std::int64_t>().begin());
  };
  read_pieces<adjacency_list::Piece>(
      input, job, job.store, std::nullopt,
      {[&](adjacency_list::Piece& piece) { return cutter.cut(piece); }, parse, tally});
  if (lone_sources.size() > 0) result.lone_ids[0] = {lone_sources.finish()};
  result.is_empty = result.lines.edge == 0;
  result.timings = content.timings();
  check_rows(input.name(), result);
  return result;
}

constinit const Format kAdjacencyList{
    .name = "adjlist",
    .extensions = {".adjlist"},
    .content = Content::other_text,
    .input = InputFormat::adjlist,
    .takes = kTakesDelimiter | kTakesSkipRows | kTakesBase | kTakesNames,
    .read = adjacency_list::read_adjacency_list};

}  // namespace csrforge
