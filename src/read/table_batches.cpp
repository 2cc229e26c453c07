// Reading a planned table, a batch at a time.
#include <charconv>

#include "core/messages.hpp"
#include "core/parallel.hpp"
#include "core/words.hpp"
#include "primitives/ids.hpp"
#include "read/tables.hpp"
#include "table/columns.hpp"
#include "text/explain.hpp"

namespace csrforge {
namespace {

TypedColumn key_column(const Executor& host, const PlannedColumn& planned, std::int64_t rows) {
  const Array firsts = zeros(host, rows, ElementType::int32);
  const std::string text = planned.key.value_or("0");
  TextBuilder name;
  name.add(text);
  TypedColumn column{.kind = ValueKind::text, .values = name.finish(host), .codes = firsts};
  const auto parse = [&](auto number) {
    std::from_chars(text.data(), text.data() + text.size(), number);
    column = {.values = {gather(host, copy_to_device(host, {&number, 1}), firsts)}};
  };
  if (planned.key_type == ElementType::int64) parse(std::int64_t{});
  if (planned.key_type == ElementType::uint64) parse(std::uint64_t{});
  if (planned.key_type == ElementType::float64) parse(double{});
  if (!planned.key) column.presence = firsts;
  return column;
}

TypedColumn column_in(const Executor& host, const TypedBatch& batch, const PlannedColumn& planned,
                      std::int64_t first_row) {
  TypedColumn column;
  if (planned.key_type) {
    column = key_column(host, planned, batch.rows);
  } else if (planned.range) {
    const auto [start, step] = *planned.range;
    column.values = {{host, batch.rows, ElementType::int64}};
    for (std::int64_t row = first_row;
         std::int64_t& value : column.values.values.as<std::int64_t>())
      value = start + (step * row++);
  } else {
    const auto stored = std::ranges::find(batch.columns, planned.name, &TypedColumn::name);
    if (stored == batch.columns.end()) throw DataError("the table changed while it was being read");
    column = *stored;
  }
  column.name = "the column " + excerpt(planned.name);
  column.first_row = first_row;
  return column;
}

void require_one_direction(const TypedColumn& column, std::int64_t rows, bool is_undirected) {
  for (std::int64_t row = 0; row < rows; ++row) {
    if ((lower_case(text_at(column, row)) == "undirected") != is_undirected)
      throw DataError(text::explain_directions(column.name));
  }
}

}  // namespace

Scan scan_for(const TablePlan& plan, std::int64_t first_group, std::int64_t end_group) {
  Scan scan{{}, first_group, end_group};
  std::vector<PlannedColumn> columns = plan.columns;
  if (plan.direction) columns.push_back(*plan.direction);
  for (const PlannedColumn& column : columns) {
    if (!column.range && !column.key_type && std::ranges::count(scan.columns, column.name) == 0)
      scan.columns.push_back(column.name);
  }
  return scan;
}

void visit_matrix_rows(const Executor& host, const Table& table, const TablePlan& plan,
                       const std::function<void(std::span<const std::string_view>)>& visit) {
  Scan scan = scan_for(plan, 0, std::ssize(plan.group_rows));
  scan.rows = kGrain;
  const TypedBatches next = table.scan(scan);
  std::int64_t before = 0;
  while (const std::optional<PendingBatch> pending = next()) {
    const TypedBatch batch = pending->decode(host);
    std::vector<TypedColumn> columns;
    columns.reserve(plan.columns.size());
    for (const PlannedColumn& planned : plan.columns)
      columns.push_back(column_in(host, batch, planned, before));
    std::vector<std::string> cells(columns.size());
    for (std::int64_t row = 0; row < batch.rows; ++row) {
      std::ranges::transform(columns, cells.begin(),
                             [&](const TypedColumn& column) { return text_at(column, row); });
      visit(std::vector<std::string_view>(cells.begin(), cells.end()));
    }
    before += batch.rows;
  }
}

EdgeColumns edges_of_batch(const Executor& host, const TypedBatch& batch, const TablePlan& plan,
                           std::int64_t first_row) {
  std::vector<TypedColumn> columns;
  columns.reserve(plan.columns.size());
  for (const PlannedColumn& planned : plan.columns)
    columns.push_back(column_in(host, batch, planned, first_row));
  if (plan.direction)
    require_one_direction(column_in(host, batch, *plan.direction, first_row), batch.rows,
                          plan.is_undirected);
  const std::size_t first_attribute = plan.has_weights ? 3 : 2;
  EdgeColumns edges;
  if (plan.takes_incomplete)
    edges.presence = fill_gaps(host, std::span(columns).first(first_attribute), plan.first_id);
  edges.sources = ids_of(host, columns[0], plan.as_names[0]);
  edges.destinations = ids_of(host, columns[1], plan.as_names[1]);
  if (plan.has_weights) edges.weights = weights_of(host, columns[2], plan.weight_type);
  for (std::size_t at = first_attribute; at < columns.size(); ++at) {
    const PlannedColumn& planned = plan.columns[at];
    (planned.is_tested ? edges.tested : edges.attributes)
        .push_back(attribute_of(host, columns[at], planned));
  }
  return edges;
}

void in_file(const std::filesystem::path& path, const std::function<void()>& work) try {
  work();
} catch (const DataError& error) {
  if (!error.path().empty()) throw;
  throw DataError(path, error.what());
} catch (const UsageError& error) {
  throw DataError(path, error.what());
}

}  // namespace csrforge
