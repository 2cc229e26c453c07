// Telling the parser how to read the rows of a reading.
#include <algorithm>

#include "layout/column_names.hpp"
#include "layout/values.hpp"

namespace csrforge::text {

namespace {

/// Whether all the weights in the sample are written as integers, and so may be meant exactly.
bool are_integers(SampleRows body, int column) {
  return std::ranges::all_of(body, [&](const SampleRow& row) {
    return row[column].find_first_not_of("+-0123456789") == std::string_view::npos;
  });
}

/// Weights are float64, unless that would round an integer.
ElementType exact_type(SampleRows body, int column) {
  const auto is_rounded = [&](const SampleRow& row) {
    const Field cell{row[column].begin(), row[column].end()};
    std::uint64_t bits = 0;
    return parse_weight(cell.begin, cell.end, ElementType::float64, bits) &&
           is_rounded_integer(cell, bits);
  };
  return column >= 0 && are_integers(body, column) && std::ranges::any_of(body, is_rounded)
             ? ElementType::int64
             : ElementType::float64;
}

}  // namespace

Dialect dialect_of(const Reading& reading, const Values& values, const Request& request) {
  const ReadOptions& options = request.read;
  const SampleRows body = reading.body();
  const std::int64_t open_count =
      values.ids[0] == IdKind::vertex ? kMaxVertices : std::numeric_limits<std::int64_t>::max();
  const Shape counts = request.build.vertices.value_or(Shape{open_count, open_count});
  const ColumnType* const earlier = find_key(request.columns, kWeights);
  Dialect dialect{
      .separator = reading.sample->separator,
      .refuses_padding = !request.keeps_ids() && request.build.ids != Ids::compact,
      .takes_incomplete = request.takes_incomplete() && reading.form == Form::edge,
      .is_guarded = request.is_guarded,
      .is_undirected = values.is_undirected,
      .direction_column = values.direction,
      .source = {reading.ends.source, values.ids[0], counts.sources},
      .target = {reading.ends.target, values.ids[1], counts.destinations},
      .base = options.base.value_or(0),
      .weight_column = values.weight,
      .weight_type = options.weight_type.value_or(earlier != nullptr && is_real(earlier->type)
                                                      ? earlier->type
                                                      : exact_type(body, values.weight))};
  dialect.refuses_rounding = !options.weight_type && dialect.weight_type == ElementType::float64 &&
                             values.weight >= 0 && are_integers(body, values.weight);
  dialect.spaces_too = dialect.separator == '\t' && !options.delimiter && !dialect.has_names();
  if (std::ranges::any_of(body, &SampleRow::has_dictionary) && !reading.ends.has(2) &&
      values.attributes.empty()) {
    dialect.dictionaries = options.drop_weights ? Dictionaries::ignored : Dictionaries::weightless;
    if (values.weight == 2) dialect.dictionaries = Dictionaries::weighted;
  }
  for (EndRule* end : {&dialect.source, &dialect.target}) {
    if (!dialect.has_names() || request.is_export || end->column >= std::ssize(reading.names))
      continue;
    const std::string_view name = reading.name(end->column);
    end->header_size = std::ssize(name);
    end->header_hash = NameText(name.begin(), name.end(), false).digest().hash;
  }

  // Among names, a further field may be the rest of a name that holds the separator.
  const bool has_chosen_ends = options.source && options.target;
  if (reading.header && reading.names.size() < kMostFields) {
    dialect.widest = width_of(reading.names);
  } else if (!reading.header && !body.empty() &&
             (!is_blank(dialect.separator) || (dialect.has_names() && !has_chosen_ends))) {
    dialect.widest = body[0].width;
  }
  // A row of numbers that is longer or shorter than the others may be an adjacency list.
  const auto numeric = std::ranges::find_if(body, [](const SampleRow& row) {
    return row.width.filled > 1 && std::ranges::all_of(row.cells, [](std::string_view cell) {
             return cell.empty() || is_number(cell);
           });
  });
  if (numeric != body.end() && !has_chosen_ends && best_pair_of(reading.names) == 0)
    dialect.numbers = numeric->width;
  return dialect;
}

bool reads_sample(const Reading& reading, const Request& request) {
  const Values values = choose_values(reading, request);
  if (reading.form != Form::edge) return true;
  const Dialect dialect = dialect_of(reading, values, request);
  return std::ranges::none_of(reading.body(), [&](const SampleRow& row) {
    if (reading.sample->is_table)
      return kind_of(row[reading.ends.source]) == CellKind::fraction ||
             kind_of(row[reading.ends.target]) == CellKind::fraction;
    return parse_row(row.text.begin(), row.text.end(), dialect, row.text.begin()).kind ==
           RowKind::fault;
  });
}

}  // namespace csrforge::text
