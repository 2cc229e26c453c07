// The calling thread gathers pending batches, since a stream may belong to it. Workers then decode,
// check and copy them, and it joins them in order.
#include "read/table_reader.hpp"

#include <numeric>

#include "core/parallel.hpp"
#include "formats/dense_matrix.hpp"
#include "memory/recycling.hpp"

namespace csrforge {
namespace {

// A CPU's batch stays in its cache. A GPU's is larger, since each takes several calls of the
// driver.
constexpr std::int64_t kRowsForCpu = std::int64_t{1} << 17;
constexpr std::int64_t kRowsForGpu = std::int64_t{1} << 19;
// Threads wait for each other after so many, and progress is reported.
constexpr std::int64_t kBatchesForThread = 32;
constexpr std::size_t kMostGathered = std::size_t{1} << 30;

InputJob with_sets_of(const TablePlan& plan, InputJob job) {
  if (plan.used.has_two_sets) job.request.build.bipartite = true;
  return job;
}

std::size_t bytes_for_batches(const InputJob& job) {
  const Budget& budget = job.store.workspace().budget();
  const std::size_t all =
      std::min({budget.for_parsers(), budget.for_decompressors(), kMostGathered});
  return all / job.executor.threads() * std::min(job.body.threads, job.executor.threads());
}

}  // namespace

TableReader::TableReader(const InputJob& job, const Table& table, const TablePlan& plan,
                         bool from_memory)
    : job_(job),
      table_(table),
      plan_(plan),
      host_(with_recycling(job.host(), bytes_for_batches(job) / 2)),
      sink_(with_sets_of(plan, job), from_memory) {}

EdgeColumns TableReader::decode(const Placed& placed) {
  EdgeColumns edges = edges_of_batch(host_, placed.batch.decode(host_), plan_, placed.first_row);
  amend(edges, placed.first_row);
  return edges;
}

void TableReader::store(std::span<Placed> batches) {
  if (batches.size() == 1) {
    sink_.add(decode(batches[0]));
    announce();
    return on_rows(batches[0].batch.rows);
  }
  std::vector<BatchSink::Prepared> prepared(batches.size());
  std::size_t largest = 1;
  for (const Placed& placed : batches)
    largest = std::max<std::size_t>(largest, placed.batch.decoding_bytes);
  const auto threads = static_cast<int>(
      std::clamp<std::size_t>(bytes_for_batches(job_) / largest, 1, job_.body.threads));
  parallel_tasks_failing_in_order(threads, std::ssize(batches), [&](std::int64_t at) {
    const ThreadLimit alone(1);
    // What a batch holds is let go at once, so that the next one can use its memory.
    const Placed placed = std::move(batches[at]);
    prepared[at] = sink_.prepare(decode(placed), placed.first_row, host_);
  });
  for (BatchSink::Prepared& batch : prepared) {
    const std::int64_t rows = batch.room.size;
    sink_.commit(std::move(batch));
    on_rows(rows);
  }
}

void TableReader::read(std::int64_t first_group, std::int64_t end_group) {
  if (plan_.form == text::Form::matrix) return;
  Scan scan = scan_for(plan_, first_group, end_group);
  const std::int64_t most_rows = sink_.most_rows(std::ssize(plan_.columns));
  scan.threads = job_.body.threads;
  scan.rows = std::clamp<std::int64_t>(
      most_rows / scan.threads, 1, job_.executor.device().is_cuda() ? kRowsForGpu : kRowsForCpu);
  const TypedBatches next = table_.scan(scan);
  std::int64_t row = std::reduce(plan_.group_rows.begin(), plan_.group_rows.begin() + first_group);
  for (std::optional<PendingBatch> batch = next(); batch;) {
    std::vector<Placed> gathered;
    std::int64_t bytes = 0;
    const std::int64_t first_row = row;
    do {
      bytes += batch->waiting_bytes;
      row += gathered.emplace_back(Placed{std::move(*batch), row}).batch.rows;
      poll_cancel();
      batch = next();
    } while (batch && sink_.is_declared() && row + batch->rows - first_row <= most_rows &&
             std::ssize(gathered) < kBatchesForThread * scan.threads &&
             std::cmp_less_equal(bytes + batch->waiting_bytes, bytes_for_batches(job_)));
    if (!batch && !sink_.is_declared() && sink_.is_from_memory()) {
      sink_.add(decode(gathered[0]), true);
      return on_rows(row);
    }
    store(gathered);
  }
}

void TableReader::declare() {
  sink_.add(decode({{0, 0, 0, [&](const Executor&) { return TypedBatch{0, table_.fields}; }}}));
}

void TableReader::announce() const {
  job_.on_declared({described(sink_.result()).declared, plan_.used});
}

InputResult TableReader::described(InputResult result) const {
  if (plan_.form != text::Form::matrix) {
    result.declared.bipartite = plan_.used.has_two_sets;
    if (plan_.is_undirected) result.declared.symmetry = Symmetry::either;
    result.source_column = plan_.columns[0].number;
    result.target_column = plan_.columns[1].number;
  }
  if (!sink_.is_from_memory() && result.edges > 0) result.first_edge = plan_.first_edge;
  result.unused_columns = plan_.unused_columns;
  result.reading = plan_.reading;
  result.used = plan_.used;
  return result;
}

InputResult TableReader::finish() {
  if (plan_.form == text::Form::matrix) {
    MatrixRows rows(job_, plan_.used);
    visit_matrix_rows(host_, table_, plan_, [&](auto cells) { rows.add(cells); });
    return described(rows.finish());
  }
  // A table with no rows still says what its columns hold.
  if (!sink_.is_declared()) declare();
  return described(sink_.result());
}

}  // namespace csrforge
