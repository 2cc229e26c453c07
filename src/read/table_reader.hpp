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

  /// Declares the edges by the columns' types alone, after which the sink takes raw ones too.
  void declare();
  /// Tells the job what has been declared.
  void announce() const;

  [[nodiscard]] BatchSink& sink() { return sink_; }
  InputResult finish();

 private:
  struct Placed {
    PendingBatch batch;
    std::int64_t first_row = 0;
  };

  EdgeColumns decode(const Placed& placed);
  void store(std::span<Placed> batches);
  [[nodiscard]] InputResult described(InputResult result) const;

  const InputJob& job_;
  const Table& table_;
  const TablePlan& plan_;
  Executor host_;
  BatchSink sink_;
};

}  // namespace csrforge
