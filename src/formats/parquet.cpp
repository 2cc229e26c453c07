// Parquet as an output: a table of the edges, with the input's own ids or names. As an input it is
// a table, which read/ takes before any format is looked for.
#include <cmath>

#include "formats/parquet/writer.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace parquet {
namespace {

WrittenColumn value_column(const Executor& host, const TableColumn& column) {
  const Array& values = column.values;
  if (column.categories) {
    WrittenColumn category = label_column(host, column.key.name, column.categories, values, 0);
    category.field.is_category = true;
    category.fill = label_column(host, {}, std::nullopt, values, 0).fill;
    category.categories = column.categories;
    return category;
  }
  const auto fill = [=](std::int64_t begin, std::int64_t end, Cells& cells) {
    with_reals(values, [&]<class Number>(const Number* all) {
      const bool has_marker = column.lacks_lowest();
      for (const Number value : std::span(all + begin, all + end)) {
        const bool is_missing = std::is_floating_point_v<Number>
                                    ? std::isnan(value)
                                    : has_marker && value == std::numeric_limits<Number>::lowest();
        is_missing ? cells.add_missing() : cells.add(value);
      }
    });
  };
  return {{.name = column.key.name,
           .type = values.type(),
           .is_time = column.meaning == Meaning::time,
           .zone = column.zone},
          fill};
}

void write_edges(const WriteJob& job) {
  const Relation& graph = job.graph;
  require_tabular(graph);
  const std::int64_t base = graph.ends[0]->base;
  std::vector<WrittenColumn> columns{
      label_column(job.executor, "source", graph.ends[0]->labels, expand_rows(job.executor, graph),
                   base),
      label_column(job.executor, "target", graph.ends[1]->labels, graph.indices, base)};
  for (const TableColumn& column : graph.columns) {
    if (column.key != kEdgeIds) columns.push_back(value_column(job.executor, column));
  }
  write_table(job.output, graph.num_edges(), columns);
}

std::optional<ElementType> widened(const Executor& /*host*/, const Relation& graph) {
  if (!graph.weights()) return std::nullopt;
  return is_integer(weights_of(graph).type()) ? ElementType::int64 : ElementType::float64;
}

}  // namespace
}  // namespace parquet

constinit const Format kParquet{.extensions = {".parquet"},
                                .content = Content::id_pairs,
                                .output = OutputFormat::parquet,
                                .write = parquet::write_edges,
                                .weights_read_as = parquet::widened,
                                .omits_vertex_count = true,
                                .is_table = true};

}  // namespace csrforge
