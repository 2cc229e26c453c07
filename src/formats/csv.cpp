// CSV and TSV as outputs: a table of the edges, with the input's own ids or names.

#include <fmt/format.h>

#include <cmath>

#include "core/messages.hpp"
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

bool is_missing_at(const TableColumn& column, std::int64_t entry) {
  const Array& values = column.values;
  if (!is_integer(values.type()))
    return with_reals(values, [&](const auto* all) { return std::isnan(all[entry]); });
  const std::int64_t value = IntegerReader(values)[entry];
  return column.categories ? value < 0 : column.lacks_lowest() && value == lowest_of(values.type());
}

/// A day is spared at each end, for the sake of the zone.
void require_usual_years(const TableColumn& times) {
  constexpr std::int64_t kFirst = -62'167'132'800 * kMicrosecondsPerSecond;
  const std::int64_t last =
      (times.zone.empty() || times.zone == "UTC" ? 253'402'300'800 : 253'402'214'400) *
      kMicrosecondsPerSecond;
  const auto is_misfit = [&](std::int64_t time) {
    return time != kMissingTime && (time < kFirst || time >= last);
  };
  if (std::ranges::any_of(times.values.as<std::int64_t>(), is_misfit))
    throw DataError(
        fmt::format("the attribute {} has a time outside the years 0 to 9999, which text cannot "
                    "hold; write .csr or .parquet",
                    excerpt(times.key.name)));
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
    for (const TableColumn& column : columns_) {
      zones_.emplace_back(column.zone);
      if (column.meaning == Meaning::time) require_usual_years(column);
    }
  }

  [[nodiscard]] std::int64_t longest_row() const {
    std::int64_t bytes =
        longest_label(graph_.ends[0]->labels) + longest_label(graph_.ends[1]->labels);
    for (const TableColumn& column : columns_) bytes += longest_label(column.categories);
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
    for (const TableColumn& column : columns_) add(column.key.name);
    bytes.content.back() = '\n';
    return bytes.content;
  }

  void add_row(std::int64_t entry, Bytes& bytes) const {
    add_vertex(graph_.ends[0]->labels, IntegerReader(rows_)[entry], bytes);
    add_vertex(graph_.ends[1]->labels, IntegerReader(graph_.indices)[entry], bytes);
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const auto& [key, values, meaning, categories, zone] = columns_[at];
      if (is_missing_at(columns_[at], entry)) {
        bytes.content += separator_;
      } else if (categories) {
        add_vertex(categories, IntegerReader(values)[entry], bytes);
      } else if (meaning == Meaning::time) {
        zones_[at].append(IntegerReader(values)[entry], bytes.content);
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
  std::vector<TimeZone> zones_;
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
