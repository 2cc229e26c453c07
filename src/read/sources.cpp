// The kinds of source.
#include "read/sources.hpp"

#include "ids/raw_columns.hpp"
#include "read/table_reader.hpp"

namespace csrforge {

Source table_source(const Table& table, const TablePlan& plan, const EdgeColumns& given,
                    const ProgressCallback& progress) {
  const auto require_rows = [given](std::int64_t rows, bool are_all) {
    const auto is_misfit = [&](const Array& values) {
      return are_all ? values.size() != rows : values.size() < rows;
    };
    if ((given.weights && is_misfit(*given.weights)) ||
        std::ranges::any_of(given.attributes, is_misfit, &Attribute::values))
      throw UsageError("the weights and attributes need one value for each of the table's rows");
  };
  const auto amend = [=](EdgeColumns& batch, std::int64_t first_row) {
    require_rows(first_row + batch.sources.size(), false);
    const EdgeColumns more = slice(given, first_row, batch.sources.size());
    if (more.weights) batch.weights = more.weights;
    std::ranges::copy(more.attributes, std::back_inserter(batch.attributes));
  };
  const auto read = [=](const InputJob& job) {
    TableReader reader(job, table, plan, true);
    Progress rows;
    reader.amend = amend;
    reader.on_rows = [&](std::int64_t more) {
      rows.done += more;
      if (progress) progress(rows);
    };
    reader.read(0, std::ssize(plan.group_rows));
    InputResult result = reader.finish();
    require_rows(rows.done, true);
    return result;
  };
  return {{}, read};
}

Source memory_source(const EdgeColumns& edges) {
  return {{}, [=](const InputJob& job) {
            BatchSink sink(job, true);
            sink.add(edges, true);
            return sink.result();
          }};
}

Source batch_source(const BatchReader& next) {
  return {{}, [&next](const InputJob& job) {
            BatchSink sink(job, false);
            while (const std::optional<EdgeColumns> batch = next()) sink.add(*batch);
            return sink.result();
          }};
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

}  // namespace csrforge
