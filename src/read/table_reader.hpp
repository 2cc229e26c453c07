// Storing the edges of a planned table, with a batch on each thread.
#pragma once

#include "read/batch_sink.hpp"
#include "read/tables.hpp"

namespace csrforge {

class TableReader {
 public:
  /// The job, the table and the plan outlive the reader.
  TableReader(const InputJob& job, const Table& table, const TablePlan& plan, bool from_memory);

  /// Sees each batch as it is decoded, on any thread, with the place of its first row.
  std::function<void(EdgeColumns&, std::int64_t first_row)> amend = [](EdgeColumns&, std::int64_t) {
  };
  /// Hears of the rows that have been stored, on the caller's thread.
  std::function<void(std::int64_t)> on_rows = [](std::int64_t) {};

  /// Reads the groups of rows from `first_group` up to before `end_group`.
  void read(std::int64_t first_group, std::int64_t end_group);

  /// Looks at the first row of those groups, which has the sink take edges from elsewhere too.
  void declare_by_top(std::int64_t first_group, std::int64_t end_group);

  [[nodiscard]] BatchSink& sink() { return sink_; }
  InputResult finish();

 private:
  struct Placed {
    PendingBatch batch;
    std::int64_t first_row = 0;
  };

  EdgeColumns decode(const Placed& placed);
  void store(std::span<Placed> batches);
  void announce() const;
  [[nodiscard]] InputResult described(InputResult result) const;

  const InputJob& job_;
  const Table& table_;
  const TablePlan& plan_;
  Executor host_;
  BatchSink sink_;
  std::optional<std::array<std::string, 2>> first_edge_;
};

}  // namespace csrforge
