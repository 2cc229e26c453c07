// GraphML as a format, and its writer.
#include "formats/documents/graphml.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "formats/documents/document.hpp"
#include "formats/foreign.hpp"
#include "formats/label_text.hpp"
#include "formats/value_text.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace documents {
namespace {

/// The text is safe both between tags and inside double quotes.
void add_escaped(std::string_view text, Bytes& bytes) {
  for (const char& letter : text) {
    const bool is_special = std::string_view("&<>\"\t\n\r").find(letter) != std::string_view::npos;
    is_special ? bytes.add("&#").text(int{letter}, ';') : bytes.add({&letter, 1});
  }
}

void require_xml_names(const std::optional<Labels>& labels) {
  const auto is_control = [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  for (std::int64_t at = 0; labels && labels->name_offsets && at < labels->size(); ++at) {
    const std::string_view name = name_at(*labels, at);
    if (!is_utf8(name) || std::ranges::any_of(name, is_control) ||
        name.find("\xef\xbf\xbe") != std::string_view::npos ||
        name.find("\xef\xbf\xbf") != std::string_view::npos)
      throw DataError(
          fmt::format("XML holds only UTF-8 without control characters, and the name {} is not; "
                      "write .csr or .csv",
                      excerpt(name)));
  }
}

/// The attributes of the vertices or of the edges.
class DataWriter {
 public:
  DataWriter(const ColumnList& columns, std::string_view domain) : domain_(domain) {
    for (const TableColumn& column : columns) {
      require_xml_names(column.categories);
      if (column.key != kEdgeIds) columns_.emplace_back(column);
    }
  }

  void add_keys(Bytes& bytes) const {
    // The types stand in the order of AttributeType's enumerators.
    constexpr std::array kTypes{"int", "long", "float", "double", "string", "string"};
    for (int at = 0; const ValueText& values : columns_) {
      add_escaped(values.column().key.name,
                  bytes.add(fmt::format(R"(  <key id="{}{}" for="{}" attr.name=")", domain_[0],
                                        at++, domain_)));
      bytes.add(fmt::format("\" attr.type=\"{}\"/>\n",
                            kTypes.at(static_cast<std::size_t>(values.column().attribute_type()))));
    }
  }

  /// Ends an opening tag, and adds the values and the closing one.
  void add_data(std::int64_t place, Bytes& bytes) const {
    bytes.add(columns_.empty() ? "/>\n" : ">");
    for (int at = -1; const ValueText& values : columns_) {
      const TableColumn& column = values.column();
      if (++at; is_missing_at(column, place)) continue;
      bytes.add("<data key=\"").add(domain_.substr(0, 1)).text(at, '"').add(">");
      column.categories
          ? add_escaped(name_at(*column.categories, IntegerReader(column.values)[place]), bytes)
          : values.add_plain(place, bytes);
      bytes.add("</data>");
    }
    if (!columns_.empty()) bytes.add("</").add(domain_).add(">\n");
  }

  [[nodiscard]] std::int64_t longest() const {
    std::int64_t bytes = 64;
    for (const ValueText& values : columns_)
      bytes += 32 + longest_label(values.column().categories);
    return bytes;
  }

 private:
  std::string_view domain_;
  std::vector<ValueText> columns_;
};

void write_graphml(const WriteJob& job) {
  const Relation& graph = job.graph;
  require_square(graph, "GraphML", kMaxVertices);
  if (graph.weights() && !is_real(weights_of(graph).type()))
    throw DataError("GraphML holds no complex weights; write .mtx, or pass `.drop_weights = true`");
  const VertexSet& set = *graph.ends[0];
  require_xml_names(set.labels);
  const DataWriter vertices(set.columns, "node");
  const DataWriter edges(graph.columns, "edge");
  const auto add_id = [&](std::int64_t vertex, Bytes& bytes) -> Bytes& {
    if (!set.labels) return bytes.text(vertex + set.base, '"');
    add_label(*set.labels, vertex, '"', bytes,
              [&](std::string_view name) { add_escaped(name, bytes); });
    return bytes;
  };

  Bytes top{
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"};
  vertices.add_keys(top);
  edges.add_keys(top);
  job.output.write(
      top.add(fmt::format("  <graph edgedefault=\"{}directed\">\n", job.is_half ? "un" : ""))
          .content);
  const std::int64_t longest_id = longest_label(set.labels);
  const auto add_vertex = [&](std::int64_t vertex, Bytes& bytes) {
    vertices.add_data(vertex, add_id(vertex, bytes.add("    <node id=\"")));
  };
  job.output.write_items(set.count, add_vertex,
                         Output::lines_in_piece(longest_id + vertices.longest()));
  const Array rows = expand_rows(job.executor, graph);
  const auto add_edge = [&](std::int64_t entry, Bytes& bytes) {
    add_id(IntegerReader(rows)[entry], bytes.add("    <edge source=\""));
    edges.add_data(entry, add_id(IntegerReader(graph.indices)[entry], bytes.add(" target=\"")));
  };
  job.output.write_items(graph.num_edges(), add_edge,
                         Output::lines_in_piece((2 * longest_id) + edges.longest()));
  job.output.write("  </graph>\n</graphml>\n");
}

}  // namespace
}  // namespace documents

constinit const Format kGraphml{.name = "graphml",
                                .extensions = {".graphml"},
                                .content = Content::other_text,
                                .input = InputFormat::graphml,
                                .takes = documents::kTaken,
                                .detect = is_graphml,
                                .read = documents::read_graphml,
                                .output = OutputFormat::graphml,
                                .write = documents::write_graphml,
                                .weights_read_as = read_widened,
                                .is_table = true,
                                .is_document = true};

}  // namespace csrforge
