// CSV and TSV as outputs: a table of the edges, with the input's own ids or names.

#include <fmt/format.h>

#include "formats/label_text.hpp"
#include "formats/value_text.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace {
namespace csv {

class TableWriter {
 public:
  TableWriter(const WriteJob& job, char separator)
      : graph_(job.graph),
        is_exact_(job.exact_labels),
        separator_(separator),
        rows_(expand_rows(job.executor, job.graph)) {
    for (const TableColumn& column : graph_.columns) {
      if (column.key != kEdgeIds) columns_.emplace_back(column);
    }
  }

  [[nodiscard]] std::int64_t longest_row() const {
    std::int64_t bytes =
        longest_label(graph_.ends[0]->labels) + longest_label(graph_.ends[1]->labels);
    for (const ValueText& values : columns_) bytes += longest_label(values.column().categories);
    return bytes;
  }

  [[nodiscard]] std::string header() const {
    Bytes bytes;
    const auto add = [&](std::string_view name) {
      add_cell(name, is_exact_, bytes);
      bytes.content += separator_;
    };
    add("source");
    add("target");
    for (const ValueText& values : columns_) add(values.column().key.name);
    bytes.content.back() = '\n';
    return bytes.content;
  }

  void add_row(std::int64_t entry, Bytes& bytes) const {
    add_vertex(graph_.ends[0]->labels, IntegerReader(rows_)[entry], bytes);
    add_vertex(graph_.ends[1]->labels, IntegerReader(graph_.indices)[entry], bytes);
    for (const ValueText& column : columns_) {
      column.add_cell(entry, is_exact_, bytes);
      bytes.content += separator_;
    }
    bytes.content.back() = '\n';
  }

 private:
  void add_vertex(const std::optional<Labels>& labels, std::int64_t vertex, Bytes& bytes) const {
    if (!labels) {
      bytes.text(vertex + graph_.ends[0]->base, separator_);
      return;
    }
    add_label(*labels, vertex, separator_, bytes,
              [&](std::string_view name) { add_cell(name, is_exact_, bytes); });
  }

  const Relation& graph_;
  bool is_exact_;
  char separator_;
  Array rows_;
  std::vector<ValueText> columns_;
};

void write_table(const WriteJob& job, char separator) {
  require_tabular(job.graph);
  const TableWriter writer(job, separator);
  job.output.write(writer.header());
  job.output.write_items(
      job.graph.num_edges(),
      [&](std::int64_t entry, Bytes& bytes) { writer.add_row(entry, bytes); },
      Output::lines_in_piece(writer.longest_row()));
}

void write_csv(const WriteJob& job) { write_table(job, ','); }
void write_tsv(const WriteJob& job) { write_table(job, '\t'); }

}  // namespace csv
}  // namespace

constinit const Format kCsv{.extensions = {".csv"},
                            .output = OutputFormat::csv,
                            .write = csv::write_csv,
                            .weights_read_as = read_as<ElementType::float64>,
                            .omits_vertex_count = true,
                            .is_table = true};
constinit const Format kTsv{.extensions = {".tsv"},
                            .output = OutputFormat::tsv,
                            .write = csv::write_tsv,
                            .weights_read_as = read_as<ElementType::float64>,
                            .omits_vertex_count = true,
                            .is_table = true};

}  // namespace csrforge
