// Writing each vertex's figures as CSV that is safe to open in a spreadsheet.
#include <fmt/core.h>

#include "core/element_types.hpp"
#include "formats/label_text.hpp"
#include "write/reports.hpp"

namespace csrforge {
namespace {

void add_number(const Array& values, std::int64_t at, Bytes& bytes) {
  if (values.type() == ElementType::complex128) {
    const std::complex<double> value = values.as<std::complex<double>>()[at];
    bytes.add(fmt::format("({}{:+}j),", value.real(), value.imag()));
  } else if (values.type() == ElementType::float64) {
    bytes.text(static_cast<const double*>(values.data())[at], ',');
  } else {
    bytes.text(IntegerReader(values)[at], ',');
  }
}

/// Each cell ends in a comma.
void add_cells(const VertexSide* side, std::int64_t vertex, Bytes& bytes) {
  if (side == nullptr) {
    bytes.add(",,,,,,");
    return;
  }
  const auto& [degree, unique_neighbors, strength, neighbor_degree] = side->statistics;
  add_number(degree, vertex, bytes);
  add_number(unique_neighbors, vertex, bytes);
  if (strength) {
    add_number(*strength, vertex, bytes);
  } else {
    bytes.add(",");
  }
  if (!neighbor_degree || IntegerReader(degree)[vertex] == 0) {
    bytes.add(",,,");
    return;
  }
  for (const Array* column : {&neighbor_degree->mean, &neighbor_degree->min, &neighbor_degree->max})
    add_number(*column, vertex, bytes);
}

void write_rows(Output& output, const VertexSide* in, const VertexSide* out,
                const VertexTable& table) {
  const std::int64_t first_vertex = out != nullptr ? 0 : table.out.statistics.degree.size();
  const VertexSide& either = in != nullptr ? *in : *out;
  const auto format = [&](std::int64_t vertex, Bytes& bytes) {
    bytes.text(vertex, ',');
    if (either.labels) {
      add_label(*either.labels, vertex, ',', bytes,
                [&](std::string_view name) { add_cell(name, table.exact_labels, bytes); });
    } else if (either.base != 0) {
      bytes.text(vertex + either.base, ',');
    } else {
      bytes.add(",");
    }
    add_cells(in, vertex, bytes);
    add_cells(out, vertex, bytes);
    for (const Array& column : table.structure) add_number(column, first_vertex + vertex, bytes);
    bytes.content.back() = '\n';
  };
  output.write_items(either.statistics.degree.size(), format,
                     Output::lines_in_piece(longest_label(either.labels)));
}

}  // namespace

void write_vertex_table(Output& output, const VertexTable& table) {
  std::string header = "vertex,label";
  for (const char* direction : {"in", "out"}) {
    for (const char* column : {"degree", "unique_neighbors", "strength", "neighbor_degree_mean",
                               "neighbor_degree_min", "neighbor_degree_max"}) {
      header += fmt::format(",{}_{}", direction, column);
    }
  }
  output.write(header + (table.structure.empty() ? "\n" : ",component,core,triangles\n"));
  write_rows(output, table.has_one_vertex_set ? &table.in : nullptr, &table.out, table);
  if (!table.has_one_vertex_set) write_rows(output, &table.in, nullptr, table);
}

}  // namespace csrforge
