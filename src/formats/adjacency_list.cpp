// Adjacency lists, as NetworkX and many recommender sets write them: a vertex, then its
// destinations. A line longer than a piece is cut between words, and each later part starts with
// the vertex again.
#include <fmt/core.h>

#include <algorithm>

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
  if (word.front() != '#') return is_first && word.front() == '%';
  return is_first || layout.kind != IdKind::name || word.size() == 1;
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

/// A sign is the separator if it parts every line that has more than one word, or if only numbers
/// stand around it.
char tell_separator(const std::vector<std::string_view>& lines) {
  for (const char sign : {',', ';', '\t'}) {
    const auto has_sign = [sign](std::string_view line) {
      return line.find(sign) != std::string_view::npos;
    };
    const auto suits = [&](std::string_view line) {
      const std::vector<std::string_view> fields = words_of(line, {sign, IdKind::name});
      const auto holds_ids = [](std::string_view field) {
        const std::vector<std::string_view> words = words_of(field, {});
        return words.size() > 1 && std::ranges::all_of(words, is_id);
      };
      return std::ranges::none_of(fields, holds_ids);
    };
    const auto parted = std::ranges::count_if(lines, has_sign);
    const auto spaced = std::ranges::count_if(lines, [&](std::string_view line) {
      return !has_sign(line) && words_of(line, {}).size() > 1;
    });
    if (parted > spaced && std::ranges::all_of(lines, suits)) return sign;
  }
  return kBlanks;
}

Layout read_top(Input& input, const Request& request, Preamble& preamble) {
  TopLines(input, preamble).skip(request.read.skip_rows);
  constexpr std::size_t kSampleBytes = std::size_t{64} << 10;
  std::string_view sample = input.peek(kSampleBytes);
  if (sample.size() == kSampleBytes) sample = sample.substr(0, sample.find_last_of(" \t,;\r\n"));
  std::vector<std::string_view> lines = split_words(sample, "\r\n");
  std::erase_if(lines, [](std::string_view line) { return words_of(line, {}).empty(); });
  Layout layout{request.read.delimiter ? *request.read.delimiter : tell_separator(lines),
                request.keeps_ids() ? IdKind::vertex : IdKind::integer,
                request.read.base.value_or(0)};
  layout.limits = request.build.vertices.value_or(layout.limits);
  std::erase_if(lines, [&](std::string_view line) { return words_of(line, layout).empty(); });
  if (request.asks_for_names()) layout.kind = IdKind::name;
  if (layout.kind != IdKind::integer || request.ids || request.build.ids == Ids::compact)
    return layout;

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
  Preamble preamble;
  const Layout layout = read_top(input, job.request, preamble);
  InputResult result{
      .declared = {{layout.kind, layout.kind}, job.request.build.vertices, layout.base},
      .lines = preamble.counts};
  job.on_declared(result.declared);
  ContentReader content(job.executor, input, job.body.inflate_bytes);
  Cutter cutter(content, layout, ceil_div(host_piece_bytes(job), 2));
  const auto parse = [&](Piece& piece, HostBatch& batch) {
    PieceParser(layout, piece).parse(batch);
    if (layout.kind == IdKind::name) batch.intern(job.names, piece.text, piece.lone_sources);
  };
  std::int64_t lines = preamble.lines;
  GrowingArray lone_sources(job.host(), ElementType::int64);
  const auto tally = [&](const Piece& piece) {
    lines += piece.line_count();
    if (!piece.fault.empty()) throw DataError(input.name(), piece.fault, lines + 1);
    result.marks |= piece.marks;
    if (mixes_signs(result.marks))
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
  read_pieces<Piece>(input, job, job.store, std::nullopt,
                     {[&](Piece& piece) { return cutter.cut(piece); }, parse, tally});
  if (lone_sources.size() > 0) result.lone_sources = {lone_sources.finish()};
  result.is_empty = result.lines.edge == 0;
  result.timings = content.timings();
  check_rows(input.name(), result);
  return result;
}

}  // namespace adjacency_list
}  // namespace

constinit const Format kAdjacencyList{
    .name = "adjlist",
    .extensions = {".adjlist"},
    .content = Content::other_text,
    .input = InputFormat::adjlist,
    .takes = kTakesDelimiter | kTakesSkipRows | kTakesBase | kTakesNames,
    .read = adjacency_list::read_adjacency_list};

}  // namespace csrforge
