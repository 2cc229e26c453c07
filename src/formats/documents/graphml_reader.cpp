// Reading GraphML with Expat. No entity is expanded and no other file is opened.
#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/documents/document.hpp"
#include "formats/documents/graphml.hpp"

namespace csrforge::documents {
namespace {

constexpr std::size_t kDeepestElement = 64;
constexpr std::string_view kGraphmlNamespace = "http://graphml.graphdrawing.org/xmlns";

using XmlAttributes = std::map<std::string_view, std::string_view>;

/// A declaration of an attribute.
struct DataKey {
  std::string name;
  std::string domain;
  std::string type;
  std::optional<std::string> fallback{};

  [[nodiscard]] Kind kind() const {
    if (type == "int" || type == "long" || type == "integer") return Kind::integer;
    return type == "float" || type == "double" ? Kind::real : Kind::text;
  }
};

class GraphmlReader {
 public:
  GraphmlReader(Input& input, const InputJob& job)
      : input_(input),
        document_(input, job),
        parser_(XML_ParserCreateNS(nullptr, ' '), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
  }

  InputResult read() {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, handler<&GraphmlReader::open, const char*, const char**>,
                          handler<&GraphmlReader::close, const char*>);
    XML_SetCharacterDataHandler(parser, handler<&GraphmlReader::take_text, const char*, int>);
    XML_SetSkippedEntityHandler(
        parser, handler<&GraphmlReader::refuse_entity<const char*, int>, const char*, int>);
    XML_SetEntityDeclHandler(
        parser, [](void* self, auto...) { handler<&GraphmlReader::refuse_entity<>>(self); });
    std::vector<char> bytes(std::size_t{256} << 10);
    for (bool is_last = false; !is_last;) {
      const std::size_t size = input_.read(bytes);
      is_last = size < bytes.size();
      const XML_Status status =
          XML_Parse(parser, bytes.data(), static_cast<int>(size), is_last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK)
        document_.refuse(
            fmt::format("this GraphML is damaged or truncated ({}); copy or save it again",
                        XML_ErrorString(XML_GetErrorCode(parser))),
            line());
      // Expat holds a whole tag, however long it grows.
      unhandled_bytes_ += size;
      if (unhandled_bytes_ > 2 * text::kMaxLineBytes)
        document_.refuse("a tag is longer than the limit of 16 MiB", line());
    }
    if (!has_graph_) document_.refuse("this GraphML holds no graph", 0);
    for (const auto& [id, key] : keys_) {
      if ((key.domain == "node" || key.domain == "edge") && !key.type.empty())
        document_.declare(key.domain == "node" ? Owner::vertices : Owner::edges, key.name,
                          key.kind());
    }
    return document_.finish("GraphML");
  }

 private:
  /// An exception waits in the reader, since it must not unwind through C.
  template <auto Member, class... Arguments>
  static void handler(void* context, Arguments... arguments) {
    auto& self = *static_cast<GraphmlReader*>(context);
    try {
      self.unhandled_bytes_ = 0;
      if (!self.failure_) (self.*Member)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] std::int64_t line() const {
    return static_cast<std::int64_t>(XML_GetCurrentLineNumber(parser_.get()));
  }

  template <class... Ignored>
  void refuse_entity(Ignored... /*arguments*/) const {
    document_.refuse(
        "it has an XML entity of its own, which is not expanded; write the text in its place",
        line());
  }

  /// Returns nothing for an element of another namespace.
  static std::string_view own_name(std::string_view name) {
    const std::size_t blank = name.rfind(' ');
    if (blank == std::string_view::npos) return name;
    return name.starts_with(kGraphmlNamespace) ? name.substr(blank + 1) : "";
  }

  void open(const char* qualified, const char** pairs) {
    const std::string parent = path_.empty() ? "" : path_.back();
    const std::string_view name = own_name(qualified);
    const bool is_inside_value =
        !path_.empty() && (parent.empty() || parent == "data" || parent == "default");
    path_.emplace_back(is_inside_value ? "" : name);
    if (path_.size() > kDeepestElement)
      document_.refuse(
          fmt::format("its elements nest deeper than the limit of {}", kDeepestElement), line());
    has_children_ = is_inside_value;
    if (is_inside_value) return;
    XmlAttributes attributes;
    for (; *pairs != nullptr; pairs += 2) attributes[pairs[0]] = pairs[1];
    if (name == "hyperedge") document_.refuse_feature("hyperedges", line());
    if (name == "port" || attributes.contains("sourceport") || attributes.contains("targetport"))
      document_.refuse_feature("ports", line());
    if (name == "locator") document_.refuse_feature("a locator of another file", line());
    if (name == "graph") open_graph(parent, attributes);
    if (name == "key") open_key(attributes);
    if (name == "node" || name == "edge") open_item(name, parent, attributes);
    if (name == "data") key_id_ = attributes["key"];
    text_.clear();
  }

  void open_graph(const std::string& parent, XmlAttributes& attributes) {
    if (parent != "graphml") document_.refuse_feature("nested graphs", line());
    if (std::exchange(has_graph_, true)) document_.refuse_feature("several graphs", line());
    // The standard has no default. NetworkX and Gephi take undirected, and igraph directed.
    const std::string direction = lower_case(attributes["edgedefault"]);
    if (direction != "directed" && direction != "undirected" && !direction.empty())
      document_.refuse(
          fmt::format("edgedefault is {}, and not directed or undirected", excerpt(direction)),
          line());
    if (!direction.empty()) is_directed_ = direction == "directed";
    document_.direct_from(0, is_directed_.value_or(true));
  }

  void open_key(XmlAttributes& attributes) {
    key_id_ = attributes["id"];
    const std::string_view name = attributes["attr.name"];
    keys_[key_id_] = {name.empty() ? key_id_ : std::string(name), std::string(attributes["for"]),
                      lower_case(attributes["attr.type"])};
  }

  void open_item(std::string_view name, const std::string& parent, XmlAttributes& attributes) {
    if (parent != "graph")
      document_.refuse(fmt::format("a {} stands outside the graph; move it there", name), line());
    given_.clear();
    if (name == "node") return document_.add_vertex(attributes["id"], line());
    document_.add_edge(attributes["source"], attributes["target"], line());
    const std::string own = lower_case(attributes["directed"]);
    if (own.empty() && !is_directed_)
      document_.refuse("nothing says whether this edge is directed; give the graph an edgedefault",
                       line());
    document_.direct_from(document_.num_edges() - 1,
                          own.empty() ? is_directed_.value_or(true) : own == "true" || own == "1");
  }

  void take_text(const char* text, int size) {
    if (path_.empty() || (path_.back() != "data" && path_.back() != "default")) return;
    if (text_.append(text, size).size() > text::kMaxLineBytes)
      document_.refuse("a value is longer than the limit of 16 MiB", line());
  }

  void set(const std::string& item, const DataKey& key, std::string text) {
    Kind kind = key.kind();
    // Some programs declare integers, and then write fractions.
    if (kind == Kind::integer && !trimmed(text, " \t\r\n").empty())
      kind = std::min(kind_of_word(trimmed(text, " \t\r\n")), Kind::real);
    if (key.type == "boolean") text = lower_case(trimmed(text, " \t\r\n"));
    if (key.type == "boolean" && (text == "0" || text == "1"))
      text = text == "1" ? "true" : "false";
    given_.insert(key.name);
    document_.set(item == "node" ? Owner::vertices : Owner::edges, key.name, text, kind, line());
  }

  void close(const char* /*qualified*/) {
    const std::string name = path_.back();
    path_.pop_back();
    const std::string parent = path_.empty() ? "" : path_.back();
    if (name == "default" && parent == "key" && !has_children_) keys_[key_id_].fallback = text_;
    if (name == "data" && (parent == "node" || parent == "edge")) {
      const auto key = keys_.find(key_id_);
      if (key == keys_.end())
        document_.refuse(
            fmt::format("no key has the id {}; declare it above the graph", excerpt(key_id_)),
            line());
      has_children_ ? document_.pass_over(key->second.name) : set(parent, key->second, text_);
    }
    if (name != "node" && name != "edge") return;
    for (const auto& [id, key] : keys_) {
      if (key.fallback && (key.domain == name || key.domain == "all" || key.domain.empty()) &&
          !given_.contains(key.name))
        set(name, key, *key.fallback);
    }
  }

  Input& input_;
  Document document_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::size_t unhandled_bytes_ = 0;
  /// The open elements. Those that are not GraphML's own have no name.
  std::vector<std::string> path_;
  std::map<std::string, DataKey> keys_;
  bool has_graph_ = false;
  std::optional<bool> is_directed_;
  /// The names of the values that the open vertex or edge has.
  std::set<std::string> given_;
  // The value that is being read.
  std::string key_id_;
  std::string text_;
  bool has_children_ = false;
};

}  // namespace

InputResult read_graphml(Input& input, const InputJob& job) {
  return GraphmlReader(input, job).read();
}

}  // namespace csrforge::documents
