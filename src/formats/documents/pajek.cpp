// Pajek's .net: a section of vertices, and then sections of arcs, which are directed, and of edges.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/documents/document.hpp"
#include "formats/documents/references.hpp"
#include "formats/foreign.hpp"

namespace csrforge {
namespace documents {
namespace {

struct PajekWord {
  std::string text;
  bool is_quoted = false;

  [[nodiscard]] Kind kind() const { return is_quoted ? Kind::text : kind_of_word(text); }
};

using PajekWords = std::span<const PajekWord>;

class PajekReader {
 public:
  PajekReader(Input& input, const InputJob& job) : document_(input, job), lines_(input, passed_) {}

  InputResult read() {
    for (text::TopLines::Line line = lines_.peek(); line.size > 0; line = lines_.peek()) {
      const std::string_view text = trimmed(line.text);
      if (!text.empty() && text[0] != '%')
        text[0] == '*' ? open_section(split(text)) : read_row(split(text));
      lines_.pass(line, passed_.counts.edge);
    }
    close_section();
    if (!count_) lines_.refuse("this Pajek file has no line *Vertices; add one", 0);
    document_.label_by("label");
    return document_.finish("Pajek");
  }

 private:
  [[nodiscard]] std::int64_t line() const { return passed_.lines + 1; }

  [[nodiscard]] std::vector<PajekWord> split(std::string_view text) const {
    std::vector<PajekWord> words;
    for (; !text.empty(); text = trimmed(text)) {
      const bool is_quoted = text[0] == '"';
      const std::size_t end =
          is_quoted ? text.find('"', 1) : std::min(text.size(), text.find_first_of(" \t"));
      if (end == std::string_view::npos) lines_.refuse("a quote is never closed; correct it");
      if (text[0] == '[') document_.refuse_feature("the intervals of a temporal network", line());
      words.push_back(
          {without_references(text.substr(0, end).substr(is_quoted ? 1 : 0)), is_quoted});
      text.remove_prefix(end + (is_quoted ? 1 : 0));
    }
    return words;
  }

  void open_section(PajekWords words) {
    close_section();
    section_ = lower_case(words[0].text);
    matrix_row_ = 0;
    relation_ = words.size() > 1 && words[1].text.starts_with(':')
                    ? words.back().text.substr(words.size() == 2 ? 1 : 0)
                    : "";
    if (section_ == "*network") return;
    if (section_ == "*vertices") return open_vertices(words);
    if (std::ranges::count(split_words("*arcs *edges *arcslist *edgeslist *matrix", " "),
                           section_) == 0)
      document_.refuse_feature(fmt::format("a section {}", excerpt(words[0].text)), line());
    if (!count_) lines_.refuse("the line *Vertices must come first; add one");
    if (document_.num_edges() == 0) document_.direct_from(0, !section_.starts_with("*edges"));
  }

  void open_vertices(PajekWords words) {
    if (count_) document_.refuse_feature("several graphs", line());
    count_ = words.size() > 1 ? to_count(words[1].text) : std::nullopt;
    first_mode_ = words.size() > 2 ? to_count(words[2].text).value_or(-1) : 0;
    if (!count_ || !in_range(first_mode_, *count_ + 1))
      lines_.refuse(
          "*Vertices needs the number of vertices, and may have that of the first mode; correct "
          "it");
  }

  /// A vertex needs no line, and lines may come in any order.
  void close_section() {
    if (section_ == "*matrix" &&
        matrix_row_ != (first_mode_ > 0 ? first_mode_ : count_.value_or(0)))
      lines_.refuse("the matrix has too few rows; check that the file is complete");
    for (std::int64_t vertex = 1; section_ == "*vertices" && vertex <= count_.value_or(0);
         ++vertex) {
      document_.add_vertex(std::to_string(vertex), line());
      if (first_mode_ > 0)
        document_.set(Owner::vertices, "type", vertex > first_mode_ ? "1" : "0", Kind::integer,
                      line());
      if (const auto listed = vertex_rows_.extract(vertex))
        describe_vertex(listed.mapped().second, listed.mapped().first);
    }
  }

  void describe_vertex(PajekWords words, std::int64_t own_line) {
    const auto set = [&](const char* name, Kind kind) {
      document_.set(Owner::vertices, name, words[0].text, kind, own_line);
      words = words.subspan(1);
    };
    if (!words.empty()) set("label", Kind::text);
    for (const char* axis : {"x", "y", "z"}) {
      if (!words.empty() && words[0].kind() != Kind::text) set(axis, Kind::real);
    }
    if (words.size() % 2 == 1) set("shape", Kind::text);
    set_pairs(Owner::vertices, words, own_line);
  }

  void set_pairs(Owner owner, PajekWords words, std::int64_t own_line) {
    for (; !words.empty(); words = words.subspan(2)) {
      if (words.size() == 1 || words[0].kind() != Kind::text)
        lines_.refuse(fmt::format("{} is not a name with a value behind it; correct it",
                                  excerpt(words[0].text)),
                      own_line);
      document_.set(owner, words[0].text, words[1].text, words[1].kind(), own_line);
    }
  }

  [[nodiscard]] std::int64_t vertex_in(const PajekWord& word) const {
    const std::int64_t vertex = whole_number(word.text).value_or(0);
    if (!in_range(vertex - 1, count_.value_or(0)))
      lines_.refuse(fmt::format("{} is not one of the vertices 1 to {}; correct it or *Vertices",
                                excerpt(word.text), count_.value_or(0)));
    return vertex;
  }

  void add_edge(std::int64_t source, std::int64_t target, const std::string& relation) {
    document_.add_edge(std::to_string(source), std::to_string(target), line());
    // The cells of a matrix between two modes have no direction.
    document_.direct_from(
        document_.num_edges() - 1,
        section_.starts_with("*arcs") || (section_ == "*matrix" && first_mode_ == 0));
    if (!relation.empty()) document_.set(Owner::edges, "relation", relation, Kind::text, line());
  }

  void read_matrix_row(PajekWords words) {
    if (std::ssize(words) != count_.value_or(0) - first_mode_ || ++matrix_row_ > count_.value_or(0))
      lines_.refuse("this row does not fit the size of the matrix; correct it or *Vertices");
    for (std::int64_t column = first_mode_; const PajekWord& cell : words) {
      if (++column; text_as<double>(cell.text) == 0) continue;
      add_edge(matrix_row_, column, relation_);
      document_.set(Owner::edges, "weight", cell.text, Kind::real, line());
    }
  }

  void read_row(PajekWords words) {
    if (section_ == "*matrix") return read_matrix_row(words);
    if (section_ == "*vertices") {
      if (!vertex_rows_
               .try_emplace(vertex_in(words[0]), line(),
                            std::vector(words.begin() + 1, words.end()))
               .second)
        lines_.refuse(fmt::format("the vertex {} is declared twice; remove one", words[0].text));
      return;
    }
    std::string relation = relation_;
    if (words[0].text.ends_with(':')) {
      relation = words[0].text.substr(0, words[0].text.size() - 1);
      words = words.subspan(1);
    }
    const bool is_list = section_.ends_with("list");
    if (words.size() < (is_list ? 1 : 2)) lines_.refuse("an edge needs two vertices; correct it");
    const std::int64_t source = vertex_in(words[0]);
    for (const PajekWord& target : words.subspan(1, is_list ? std::dynamic_extent : 1))
      add_edge(source, vertex_in(target), relation);
    if (is_list) return;
    const bool has_weight = words.size() > 2 && words[2].kind() != Kind::text;
    if (has_weight) document_.set(Owner::edges, "weight", words[2].text, Kind::real, line());
    set_pairs(Owner::edges, words.subspan(has_weight ? 3 : 2), line());
  }

  Document document_;
  text::Preamble passed_;
  text::TopLines lines_;
  std::string section_;
  std::string relation_;
  std::optional<std::int64_t> count_;
  /// In a network of two modes, the number of vertices in the first.
  std::int64_t first_mode_ = 0;
  std::int64_t matrix_row_ = 0;
  /// Each vertex's line and its words, until the section ends.
  std::map<std::int64_t, std::pair<std::int64_t, std::vector<PajekWord>>> vertex_rows_;
};

InputResult read_pajek(Input& input, const InputJob& job) { return PajekReader(input, job).read(); }

}  // namespace
}  // namespace documents

// Many plain edge lists end in .net too.
constinit const Format kPajek{.name = "pajek",
                              .extensions = {".net", ".paj"},
                              .content = Content::other_text,
                              .input = InputFormat::pajek,
                              .takes = documents::kTaken,
                              .detect = is_pajek,
                              .read = documents::read_pajek,
                              .shares_extension = true,
                              .is_document = true};

}  // namespace csrforge
