// Parquet as an output: a table of the edges, with the input's own ids or names. As an input it is
// a table, which read/ takes before any format is looked for.
#include <cmath>

#include "formats/parquet/writer.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace parquet {
namespace {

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

}  // namespace
}  // namespace parquet

constinit const Format kParquet{.extensions = {".parquet"},
                                .content = Content::id_pairs,
                                .output = OutputFormat::parquet,
                                .write = parquet::write_edges,
                                .weights_read_as = read_widened,
                                .omits_vertex_count = true,
                                .is_table = true};

}  // namespace csrforge
