// GML: lists in brackets, of keys and their values. A list inside a vertex or an edge gives values
// such as `graphics.x`.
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

constexpr int kDeepestList = 32;

struct GmlToken {
  std::string text;
  bool is_quoted = false;
  std::int64_t line = 0;

  [[nodiscard]] bool is(std::string_view word) const { return !is_quoted && text == word; }
};

class GmlReader {
 public:
  GmlReader(Input& input, const InputJob& job) : input_(input), document_(input, job) {}

  InputResult read() {
    if (input_.peek(3) == "\xef\xbb\xbf") input_.skip(3);
    bool has_graph = false;
    for (GmlToken key = next(); !key.is(""); key = next()) {
      const GmlToken value = next();
      if (lower_case(key.text) != "graph" || !value.is("[")) {
        read_value("", value, 0);
        continue;
      }
      if (std::exchange(has_graph, true)) document_.refuse_feature("several graphs", key.line);
      read_graph();
    }
    if (!has_graph) document_.refuse("this GML holds no graph", 0);
    document_.label_by("label");
    // Many published networks call their weights `value`.
    return document_.finish("GML", {"weight", "value"});
  }

 private:
  /// Returns 0 at the end of the input.
  char peek() {
    const std::string_view ahead = input_.peek(1);
    if (ahead.starts_with('\0')) document_.refuse("it has a zero byte, and so is not text", line_);
    return ahead.empty() ? '\0' : ahead[0];
  }

  char take() {
    const char letter = peek();
    input_.skip(letter != 0 ? 1 : 0);
    line_ += letter == '\n' || (letter == '\r' && peek() != '\n') ? 1 : 0;
    return letter;
  }

  /// The token is empty at the end of the input.
  GmlToken next() {
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(peek()) != std::string_view::npos;
    };
    for (bool is_comment = false; peek() != 0 && (is_comment || is_one_of(" \t\r\n#")); take())
      is_comment = (is_comment || peek() == '#') && !is_one_of("\r\n");
    GmlToken token{"", peek() == '"', line_};
    if (is_one_of("[]")) return {{take()}, false, line_};
    if (token.is_quoted) take();
    while (peek() != 0 && !is_one_of(token.is_quoted ? "\"" : " \t\r\n[]\"")) {
      token.text += take();
      if (token.text.size() > text::kMaxLineBytes)
        document_.refuse("a value is longer than the limit of 16 MiB", token.line);
    }
    if (token.is_quoted && take() == 0)
      document_.refuse("a quote is never closed; check that the file is complete", token.line);
    if (token.is_quoted) token.text = without_references(token.text);
    return token;
  }

  /// Calls `take_pair(key, value)` for each pair up to the closing bracket.
  template <class Take>
  void read_list(Take take_pair) {  // NOLINT(misc-no-recursion): the depth is limited
    for (GmlToken key = next(); !key.is("]"); key = next()) {
      const GmlToken value = next();
      if (key.is("") || value.is(""))
        document_.refuse("a bracket is never closed; check that the file is complete", line_);
      if (key.is_quoted || key.is("[") || value.is("]") || kind_of_word(key.text) == Kind::integer)
        document_.refuse(fmt::format("{} is not a key with a value; correct it", excerpt(key.text)),
                         key.line);
      take_pair(key, value);
    }
  }

  // NOLINTBEGIN(misc-no-recursion)
  void read_value(const std::string& name, const GmlToken& value, int depth) {
    if (!value.is("[")) return (void)values_.emplace_back(name, value);
    if (depth == kDeepestList)
      document_.refuse(fmt::format("its lists nest deeper than the limit of {}", kDeepestList),
                       value.line);
    read_list([&](const GmlToken& key, const GmlToken& inner) {
      if (inner.is("[") && (key.is("graph") || key.is("node") || key.is("edge")))
        document_.refuse_feature("nested graphs", key.line);
      read_value(name.empty() ? key.text : name + '.' + key.text, inner, depth + 1);
    });
  }
  // NOLINTEND(misc-no-recursion)

  /// Removes the value of that name from those of the open item, and returns its text.
  std::string take_value(std::string_view name) {
    const auto found =
        std::ranges::find_if(values_, [&](const auto& pair) { return pair.first == name; });
    if (found == values_.end()) return "";
    std::string text = found->second.text;
    values_.erase(found);
    return text;
  }

  void read_item(Owner owner, std::int64_t line) {
    if (owner == Owner::vertices) {
      if (take_value("isGroup") == "1") document_.refuse_feature("nested graphs", line);
      document_.add_vertex(take_value("id"), line);
    } else {
      const std::string source = take_value("source");
      document_.add_edge(source, take_value("target"), line);
    }
    for (const auto& [name, value] : values_)
      document_.set(owner, name, value.text,
                    value.is_quoted ? Kind::text : kind_of_word(value.text), value.line);
  }

  void read_graph() {
    bool is_directed = false;
    read_list([&](const GmlToken& key, const GmlToken& value) {
      values_.clear();
      read_value("", value, 0);
      if (key.is("directed")) is_directed = value.text != "0" && lower_case(value.text) != "false";
      if (key.is("hyperedge")) document_.refuse_feature("hyperedges", key.line);
      if (key.is("node") || key.is("edge"))
        read_item(key.is("node") ? Owner::vertices : Owner::edges, key.line);
    });
    document_.direct_from(0, is_directed);
  }

  Input& input_;
  Document document_;
  std::int64_t line_ = 1;
  /// The values of the vertex or edge that is being read.
  std::vector<std::pair<std::string, GmlToken>> values_;
};

InputResult read_gml(Input& input, const InputJob& job) { return GmlReader(input, job).read(); }

}  // namespace
}  // namespace documents

constinit const Format kGml{.name = "gml",
                            .extensions = {".gml"},
                            .content = Content::other_text,
                            .input = InputFormat::gml,
                            .takes = documents::kTaken,
                            .detect = is_gml,
                            .read = documents::read_gml,
                            .is_document = true};

}  // namespace csrforge
