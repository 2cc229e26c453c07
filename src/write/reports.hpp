// What `stats` writes: the table of vertices, and the plot of degrees.
#pragma once

#include <string>
#include <string_view>

#include "bytes/output.hpp"
#include "csrforge/stats.hpp"
#include "csrforge/write.hpp"
#include "table/columns.hpp"

namespace csrforge {

/// The figures of the sources or of the destinations, on the host.
struct VertexSide {
  VertexStatistics statistics;
  std::optional<Labels> labels;
  /// Where ids do not start at 0 and there are no labels, a vertex's id stands as its label.
  std::int64_t base = 0;
  ColumnList attributes{};
};

struct VertexTable {
  VertexSide in;
  VertexSide out;
  /// If there are two sets, the sources come first, then the destinations, each with only its own
  /// direction's cells.
  bool has_one_vertex_set = true;
  /// Leave a name that a spreadsheet would run as it is.
  bool exact_labels = false;
  /// If these are there, they are the components, the core numbers and the triangles.
  std::vector<Array> structure{};
};

/// Returns Parquet or TSV if the name says so, and else CSV. Throws UsageError for the extension of
/// a format that holds no table.
OutputFormat vertex_table_format(const std::filesystem::path& path);

void write_vertex_table(const Executor& host, Output& output, const VertexTable& table,
                        OutputFormat format);

/// An SVG of the in- and out-degree distributions, side by side on the same log-log axes. `name`
/// may be any bytes.
std::string degree_plot(const GraphStatistics& statistics, std::string_view name);

}  // namespace csrforge
