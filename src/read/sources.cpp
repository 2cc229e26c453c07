// The kinds of source.
#include "read/sources.hpp"

#include <numeric>

#include "formats/dense_matrix.hpp"
#include "formats/parquet.hpp"
#include "ids/raw_columns.hpp"
#include "read/batch_sink.hpp"

namespace csrforge {
namespace {

/// `size` is that of edges in memory, and unset for others.
InputResult drain(const BatchReader& next, const InputJob& job,
                  std::optional<std::int64_t> size = {}) {
  BatchSink sink(job, size.has_value());
  while (const std::optional<EdgeColumns> batch = next())
    sink.add(*batch, batch->sources.size() == size);
  return sink.result();
}

InputResult read_table(const Table& table, const TablePlan& plan, const BatchReader& next,
                       const InputJob& job, std::optional<std::int64_t> size = {}) {
  InputResult result;
  if (plan.form == text::Form::matrix) {
    MatrixRows rows(job, plan.used);
    visit_matrix_rows(job.host(), table, plan, [&](auto cells) { rows.add(cells); });
    result = rows.finish();
  } else {
    InputJob own = job;
    if (plan.used.has_two_sets) own.request.build.bipartite = true;
    result = drain(next, own, size);
    result.declared.bipartite = plan.used.has_two_sets;
    if (plan.is_undirected) result.declared.symmetry = Symmetry::either;
    result.source_column = plan.columns[0].number;
    result.target_column = plan.columns[1].number;
  }
  result.unused_columns = plan.unused_columns;
  result.reading = plan.reading;
  result.used = plan.used;
  return result;
}

}  // namespace

Source table_source(const Table& table, const TablePlan& plan, const BatchReader& next) {
  return {{}, [=](const InputJob& job) {
            return read_table(table, plan, next, job,
                              std::reduce(plan.group_rows.begin(), plan.group_rows.end()));
          }};
}

Source memory_source(const EdgeColumns& edges) {
  return {{}, [=](const InputJob& job) {
            BatchSink sink(job, true);
            sink.add(edges, true);
            return sink.result();
          }};
}

Source batch_source(const BatchReader& next) {
  return {{}, [&next](const InputJob& job) { return drain(next, job); }};
}

Source graph_source(const Relation& graph, const std::filesystem::path& path) {
  const auto read = [=](const InputJob& job) {
    return path.empty() ? InputResult{.declared = declaration_of(graph),
                                      .edges = graph.num_edges(),
                                      .graph = graph}
                        : read_opened(graph, path, job);
  };
  return {path, read, graph};
}

Source parquet_source(const PlannedFile& file, std::int64_t first_group, std::int64_t end_group,
                      const std::function<void(std::int64_t)>& on_rows) {
  const auto read = [=](const InputJob& job) {
    const TablePlan& plan = file.plan;
    if (plan.columns.empty() || (plan.form == text::Form::matrix && first_group > 0))
      return InputResult{.is_empty = true};
    InputResult result;
    std::optional<std::array<std::string, 2>> first_edge;
    in_file(file.path, [&] {
      const Table table = parquet_library().open(file.path);
      const BatchReader next =
          table_batches(job.host(), table, plan, first_group, end_group, &first_edge);
      const auto reporting = [&] {
        std::optional<EdgeColumns> batch = next();
        if (batch && on_rows) on_rows(batch->sources.size());
        return batch;
      };
      result = read_table(table, plan, reporting, job);
    });
    result.first_edge = first_edge;
    return result;
  };
  return {file.path, read};
}

std::vector<Source> with_tables(const std::vector<Source>& inputs, const text::Request& request,
                                const ProgressCallback& progress) {
  Paths paths(inputs.size());
  std::ranges::transform(inputs, paths.begin(),
                         [](const Source& input) { return input.read ? "-" : input.path; });
  const std::vector<PlannedFile> files = plan_parquet(paths, request);
  const auto rows = std::make_shared<Progress>();
  const auto on_rows = [rows, progress](std::int64_t more) {
    rows->done += more;
    if (progress) progress(*rows);
  };
  std::vector<Source> sources;
  auto file = files.begin();
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (file == files.end() || file->input != input) sources.push_back(inputs[input]);
    for (; file != files.end() && file->input == input; ++file) {
      const std::vector<std::int64_t>& groups = file->plan.group_rows;
      rows->total += std::reduce(groups.begin(), groups.end());
      sources.push_back(parquet_source(*file, 0, std::ssize(groups), on_rows));
    }
  }
  return sources;
}

}  // namespace csrforge
