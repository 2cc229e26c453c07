// Writing each vertex's figures as Parquet, or as text that is safe to open in a spreadsheet.
#include <fmt/format.h>

#include "core/element_types.hpp"
#include "formats/format.hpp"
#include "formats/label_text.hpp"
#include "formats/parquet/writer.hpp"
#include "formats/value_text.hpp"
#include "table/columns.hpp"
#include "write/reports.hpp"

namespace csrforge {
namespace {

/// A column of figures, which has values in one stretch of the table's rows.
struct FigureColumn {
  std::string name;
  Array values{};
  std::int64_t first_row = 0;
  /// If it is set, a vertex has the figure only where this is above 0.
  std::optional<Array> degree{};

  /// Returns the place of the row's value, if it has one.
  [[nodiscard]] std::optional<std::int64_t> place_of(std::int64_t row) const {
    const std::int64_t at = row - first_row;
    const bool has_value =
        in_range(at, values.size()) && (!degree || IntegerReader(*degree)[at] > 0);
    return has_value ? std::optional(at) : std::nullopt;
  }
};

/// An attribute, which has values from one of the table's rows on.
struct AttributeRows {
  ValueText values;
  std::int64_t first_row = 0;
};

class VertexRows {
 public:
  explicit VertexRows(const VertexTable& table)
      : table_(table),
        first_destination_(table.has_one_vertex_set ? 0 : table.out.statistics.degree.size()),
        rows_(first_destination_ + table.in.statistics.degree.size()) {
    add_figures("in_", table.in.statistics, first_destination_);
    add_figures("out_", table.out.statistics, 0);
    constexpr std::array kNames{"component", "core", "triangles"};
    for (std::size_t at = 0; at < table.structure.size(); ++at)
      figures_.push_back({kNames.at(at), table.structure[at]});
    if (!table.has_one_vertex_set) add_attributes("source.", table.out.attributes, 0);
    add_attributes(table.has_one_vertex_set ? "" : "target.", table.in.attributes,
                   first_destination_);
  }

  void write_text(Output& output, char separator) const {
    std::string header = std::string("vertex") + separator + "label";
    for (const FigureColumn& column : figures_) header += separator + column.name;
    Bytes names{header};
    for (const AttributeRows& rows : attributes_)
      add_cell(rows.values.column().key.name, table_.exact_labels, names.add({&separator, 1}));
    output.write(names.content + '\n');
    std::int64_t longest_line = longest();
    for (const AttributeRows& rows : attributes_)
      longest_line += longest_label(rows.values.column().categories);
    const auto format = [&](std::int64_t row, Bytes& bytes) {
      const auto [side, vertex] = vertex_in(row);
      bytes.text(vertex, separator);
      if (side->labels) {
        add_label(*side->labels, vertex, separator, bytes,
                  [&](std::string_view name) { add_cell(name, table_.exact_labels, bytes); });
      } else {
        side->base != 0 ? bytes.text(vertex + side->base, separator) : bytes.add({&separator, 1});
      }
      for (const FigureColumn& column : figures_) {
        if (const std::optional<std::int64_t> at = column.place_of(row))
          add_figure(column.values, *at, bytes);
        bytes.content += separator;
      }
      for (const auto& [values, first_row] : attributes_) {
        if (in_range(row - first_row, values.column().values.size()))
          values.add_cell(row - first_row, table_.exact_labels, bytes);
        bytes.content += separator;
      }
      bytes.content.back() = '\n';
    };
    output.write_items(rows_, format, Output::lines_in_piece(longest_line));
  }

  void write_parquet(const Executor& host, Output& output) const {
    std::vector<parquet::WrittenColumn> columns{
        {{"vertex"}, by_row([this](std::int64_t row, parquet::Cells& cells) {
           cells.add(vertex_in(row).second);
         })},
        parquet_labels(host)};
    for (const FigureColumn& column : figures_) {
      const Array& values = column.values;
      if (!is_real(values.type()))
        throw DataError(
            "Parquet holds no complex strengths; write .csv, or pass `.drop_weights = true`");
      const auto add = [&](std::int64_t row, parquet::Cells& cells) {
        const std::optional<std::int64_t> at = column.place_of(row);
        if (!at) return cells.add_missing();
        is_integer(values.type()) ? cells.add(IntegerReader(values)[*at])
                                  : cells.add(values.as<double>()[*at]);
      };
      columns.push_back({{column.name, wider_of(values.type(), ElementType::int64)}, by_row(add)});
    }
    for (const AttributeRows& rows : attributes_) columns.push_back(parquet_attribute(host, rows));
    parquet::write_table(output, rows_, columns);
  }

 private:
  void add_attributes(const std::string& prefix, const ColumnList& columns,
                      std::int64_t first_row) {
    for (TableColumn column : columns) {
      std::string& name = column.key.name.insert(0, prefix);
      if (name == "vertex" || name == "label" ||
          std::ranges::count(figures_, name, &FigureColumn::name) > 0)
        name.insert(0, "vertex.");
      attributes_.push_back({ValueText(column), first_row});
    }
  }

  static parquet::WrittenColumn parquet_attribute(const Executor& host, const AttributeRows& rows) {
    parquet::WrittenColumn column = parquet::value_column(host, rows.values.column());
    const auto within = [first = rows.first_row,
                         size = rows.values.column().values.size()](std::int64_t row) {
      return std::clamp<std::int64_t>(row - first, 0, size);
    };
    column.length = {};
    column.fill = [within, first = rows.first_row, own = column.fill](
                      std::int64_t begin, std::int64_t end, parquet::Cells& cells) {
      for (std::int64_t row = begin; row < std::min(end, first); ++row) cells.add_missing();
      own(within(begin), within(end), cells);
      for (std::int64_t row = std::max(begin, first + within(end)); row < end; ++row)
        cells.add_missing();
    };
    return column;
  }

  void add_figures(const std::string& prefix, const VertexStatistics& statistics,
                   std::int64_t first_row) {
    const auto& [degree, unique_neighbors, strength, neighbor_degree] = statistics;
    const NeighborDegrees neighbors = neighbor_degree.value_or(NeighborDegrees{});
    figures_.insert(figures_.end(),
                    {{prefix + "degree", degree, first_row},
                     {prefix + "unique_neighbors", unique_neighbors, first_row},
                     {prefix + "strength", strength.value_or(Array{}), first_row},
                     {prefix + "neighbor_degree_mean", neighbors.mean, first_row, degree},
                     {prefix + "neighbor_degree_min", neighbors.min, first_row, degree},
                     {prefix + "neighbor_degree_max", neighbors.max, first_row, degree}});
  }

  [[nodiscard]] std::pair<const VertexSide*, std::int64_t> vertex_in(std::int64_t row) const {
    if (row < first_destination_) return {&table_.out, row};
    return {&table_.in, row - first_destination_};
  }

  [[nodiscard]] std::int64_t longest() const {
    return std::max(longest_label(table_.in.labels), longest_label(table_.out.labels));
  }

  static void add_figure(const Array& values, std::int64_t at, Bytes& bytes) {
    if (values.type() == ElementType::complex128) {
      const std::complex<double> value = values.as<std::complex<double>>()[at];
      bytes.add(fmt::format("({}{:+}j)", value.real(), value.imag()));
    } else {
      with_reals(values, [&](const auto* all) { bytes.text(all[at], ' ').content.pop_back(); });
    }
  }

  template <class Add>
  static decltype(parquet::WrittenColumn::fill) by_row(Add add) {
    return [add](std::int64_t begin, std::int64_t end, parquet::Cells& cells) {
      for (std::int64_t row = begin; row < end; ++row) add(row, cells);
    };
  }

  /// Where the two sets have labels of different types, all are written as text.
  [[nodiscard]] parquet::WrittenColumn parquet_labels(const Executor& host) const {
    const auto field_of = [&](const VertexSide& side) {
      return parquet::label_column(host, "label", side.labels, {}, 0).field;
    };
    parquet::WrittenField field = field_of(table_.in);
    const parquet::WrittenField other = first_destination_ > 0 ? field_of(table_.out) : field;
    if (other.type != field.type) field.type = ElementType::uint8;
    field.is_utf8 &= other.is_utf8;
    const auto add = [this, is_text = field.type == ElementType::uint8](std::int64_t row,
                                                                        parquet::Cells& cells) {
      const auto [side, vertex] = vertex_in(row);
      const std::optional<Labels>& labels = side->labels;
      if (!labels && side->base == 0) return cells.add_missing();
      if (labels && labels->name_offsets) return cells.add_text(name_at(*labels, vertex));
      const std::int64_t id = labels ? IntegerReader(labels->values)[vertex] : vertex + side->base;
      if (!is_text) return cells.add(id);
      const bool is_unsigned = labels && labels->values.type() == ElementType::uint64;
      cells.add_text(is_unsigned ? std::to_string(static_cast<std::uint64_t>(id))
                                 : std::to_string(id));
    };
    const auto length = [this](std::int64_t row) {
      const auto [side, vertex] = vertex_in(row);
      return side->labels ? name_at(*side->labels, vertex).size() : 0;
    };
    return {field, by_row(add), std::nullopt, length, longest()};
  }

  const VertexTable& table_;
  std::int64_t first_destination_;
  std::int64_t rows_;
  std::vector<FigureColumn> figures_;
  std::vector<AttributeRows> attributes_;
};

}  // namespace

OutputFormat vertex_table_format(const std::filesystem::path& path) {
  const std::string extension = extension_of(without_compression(path));
  const auto is_named = [&](const Format* format) {
    return format->output != OutputFormat::automatic && format->extensions[0] == extension;
  };
  if (std::ranges::none_of(formats(), is_named)) return OutputFormat::csv;
  const Format& format = target_of(path, OutputFormat::automatic).format;
  if (!format.is_table || format.is_document)
    throw UsageError(
        "`.per_vertex` writes a table, so its file must end in .csv, .tsv or .parquet");
  return format.output;
}

void write_vertex_table(const Executor& host, Output& output, const VertexTable& table,
                        OutputFormat format) {
  const VertexRows rows(table);
  format == OutputFormat::parquet
      ? rows.write_parquet(host, output)
      : rows.write_text(output, format == OutputFormat::tsv ? '\t' : ',');
}

}  // namespace csrforge
