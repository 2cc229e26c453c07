// CSV and TSV as outputs: a table of the edges, with the input's own ids or names.

#include "core/times.hpp"
#include "formats/label_text.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace {
namespace csv {

/// A whole number keeps a decimal point, so that its column is read back as one of floats.
template <class Number>
void add_value(Number value, char after, Bytes& bytes) {
  const std::size_t begin = bytes.content.size();
  bytes.text(value, after);
  if (std::is_floating_point_v<Number> &&
      bytes.content.find_first_not_of("-0123456789", begin) == bytes.content.size() - 1)
    bytes.content.insert(bytes.content.size() - 1, ".0");
}

class TableWriter {
 public:
  TableWriter(const WriteJob& job, char separator)
      : graph_(job.graph),
        is_exact_(job.exact_labels),
        separator_(separator),
        rows_(expand_rows(job.executor, job.graph)),
        columns_(graph_.columns) {
    std::erase_if(columns_, [](const TableColumn& column) { return column.key == kEdgeIds; });
  }

  [[nodiscard]] std::string header() const {
    Bytes bytes;
    const auto add = [&](std::string_view name) {
      add_cell(name, is_exact_, bytes);
      bytes.content += separator_;
    };
    add("source");
    add("target");
    for (const TableColumn& column : columns_) add(column.key.name);
    bytes.content.back() = '\n';
    return bytes.content;
  }

  void add_row(std::int64_t entry, Bytes& bytes) const {
    add_vertex(graph_.ends[0]->labels, IntegerReader(rows_)[entry], bytes);
    add_vertex(graph_.ends[1]->labels, IntegerReader(graph_.indices)[entry], bytes);
    for (const auto& [key, values, meaning, categories] : columns_) {
      if (categories) {
        add_vertex(categories, IntegerReader(values)[entry], bytes);
      } else if (meaning == Meaning::time) {
        append_time(IntegerReader(values)[entry], bytes.content);
        bytes.content += separator_;
      } else {
        add_number(values, entry, bytes);
      }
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

  void add_number(const Array& values, std::int64_t entry, Bytes& bytes) const {
    with_reals(values, [&](const auto* all) { add_value(all[entry], separator_, bytes); });
  }

  const Relation& graph_;
  bool is_exact_;
  char separator_;
  Array rows_;
  ColumnList columns_;
};

void write_table(const WriteJob& job, char separator) {
  require_tabular(job.graph);
  const TableWriter writer(job, separator);
  job.output.write(writer.header());
  job.output.write_items(
      job.graph.num_edges(),
      [&](std::int64_t entry, Bytes& bytes) { writer.add_row(entry, bytes); }, Output::kPieceLines);
}

void write_csv(const WriteJob& job) { write_table(job, ','); }
void write_tsv(const WriteJob& job) { write_table(job, '\t'); }

}  // namespace csv
}  // namespace

constinit const Format kCsv{
    .extensions = {".csv"}, .output = OutputFormat::csv, .write = csv::write_csv, .is_table = true};
constinit const Format kTsv{
    .extensions = {".tsv"}, .output = OutputFormat::tsv, .write = csv::write_tsv, .is_table = true};

}  // namespace csrforge
