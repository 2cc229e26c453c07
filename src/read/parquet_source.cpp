// A Parquet file as a source. A GPU decodes the groups of rows that it can, and the host the rest.
#include <numeric>

#include "formats/parquet/device_reader.hpp"
#include "formats/parquet/scan.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "read/sources.hpp"
#include "read/table_reader.hpp"

namespace csrforge {
namespace {

class ParquetReader {
 public:
  ParquetReader(const PlannedFile& planned, const InputJob& job)
      : job_(job),
        plan_(planned.plan),
        file_(std::make_shared<parquet::ParquetFile>(planned.path)),
        table_(parquet::table_of(file_)) {
    if (table_.group_rows != plan_.group_rows)
      throw DataError("the table changed while it was being read");
  }

  InputResult read(std::int64_t first_group, std::int64_t end_group) {
    if (job_.request.is_vertex_table) expect_keys();
    if (suits_device()) {
      TableReader reader = make_reader();
      reader.declare();
      const parquet::DeviceJob device = device_job(reader.sink().result().declared);
      if (std::ranges::all_of(device.columns, parquet::can_decode)) {
        reader.announce();
        parquet::decode_groups(
            *file_, device, first_group, end_group, [&](const parquet::DeviceGroups& some) {
              some.columns.empty() ? reader.read(some.first_group, some.end_group)
                                   : store(some.columns, reader.sink());
            });
        return reader.finish();
      }
    }
    TableReader reader = make_reader();
    reader.read(first_group, end_group);
    return reader.finish();
  }

 private:
  TableReader make_reader() {
    TableReader reader(job_, table_, plan_, false);
    reader.on_rows = [this](std::int64_t rows) { report(rows); };
    return reader;
  }

  /// Each row of a table of vertices brings a new name, and growing their table stops all threads.
  void expect_keys() const {
    const PlannedColumn& keys = plan_.columns[0];
    if (!is_stored(keys)) return;
    const parquet::Field& field = file_->field(keys.name);
    if (field.physical != parquet::Physical::bytes) return;
    // A damaged footer may claim anything, and the file's size bounds what is taken for it.
    std::int64_t bytes = 0;
    for (const parquet::RowGroup& group : file_->groups)
      bytes +=
          std::clamp<std::int64_t>(group.chunks[field.leaf].plain_bytes, 0, (8 * size_) - bytes);
    job_.names.expect(std::min(all_rows_, bytes / 4), bytes);
  }

  static bool is_stored(const PlannedColumn& column) { return !column.range && !column.key_type; }

  [[nodiscard]] bool suits_device() const {
    const Tuning& tuning = tuning_of(job_.executor);
    return (job_.executor.device().is_cuda() || tuning.cpu_works_as_gpu) &&
           file_->pages_end >= tuning.gpu_inflates_from && plan_.form == text::Form::edge &&
           !plan_.direction && std::ranges::all_of(plan_.columns, is_stored);
  }

  /// Asks for the columns as the sink has declared them.
  [[nodiscard]] parquet::DeviceJob device_job(const Declaration& declared) const {
    const std::size_t most =
        std::min(job_.body.inflate_bytes, tuning_of(job_.executor).most_inflate_bytes);
    parquet::DeviceJob device{job_.executor, job_.names, {}, static_cast<std::int64_t>(most)};
    for (const int side : {0, 1}) {
      const bool is_name = declared.ids.at(side) == IdKind::name;
      device.columns.push_back({&file_->field(plan_.columns[side].name), ElementType::int64,
                                is_name ? ValueKind::text : ValueKind::number, true});
    }
    for (const ColumnType& column : declared.columns) {
      if (column.key == kPresence) continue;
      const auto planned =
          column.key == kWeights
              ? plan_.columns.begin() + kFirstColumn
              : std::ranges::find(plan_.columns, column.key.name, &PlannedColumn::attribute);
      ValueKind kind = column.meaning == Meaning::time ? ValueKind::time : ValueKind::number;
      if (column.meaning == Meaning::category) kind = ValueKind::text;
      device.columns.push_back(
          {&file_->field(planned->name), column.type, kind, column.key == kWeights});
    }
    return device;
  }

  void store(const std::vector<Array>& columns, BatchSink& sink) {
    EdgeTable edges{columns[0], columns[1]};
    auto values = columns.begin() + kFirstColumn;
    const Declaration declared = sink.result().declared;
    for (const ColumnType& column : declared.columns)
      edges.columns.push_back({column.key,
                               column.key == kPresence ? all_whole(edges.size()) : *values++,
                               column.meaning});
    sink.add_raw(edges);
    report(edges.size());
  }

  [[nodiscard]] Array all_whole(std::int64_t rows) const {
    Array presence = zeros(job_.executor, rows, ElementType::int32);
    for_each(job_.executor, rows, CopyIds{presence, presence, kIsWhole});
    return presence;
  }

  /// Progress counts bytes, so each row stands for an equal share of the file.
  void report(std::int64_t rows) {
    if (job_.state == nullptr || rows == 0) return;
    const auto share = [&](std::int64_t done) {
      return static_cast<std::int64_t>(int128{done} * size_ / all_rows_);
    };
    job_.state->bytes += share(rows_ + rows) - share(rows_);
    rows_ += rows;
    if (job_.state->abandoned) throw DataError("the reading was abandoned");
  }

  const InputJob& job_;
  const TablePlan& plan_;
  std::shared_ptr<const parquet::ParquetFile> file_;
  Table table_;
  std::int64_t size_ = file_->file.size().value_or(0);
  std::int64_t all_rows_ = std::reduce(plan_.group_rows.begin(), plan_.group_rows.end());
  std::int64_t rows_ = 0;
};

}  // namespace

Source parquet_source(const PlannedFile& file, std::int64_t first_group, std::int64_t end_group) {
  const auto read = [=](const InputJob& job) {
    InputResult result{.is_empty = true};
    if (file.plan.columns.empty() || (file.plan.form == text::Form::matrix && first_group > 0))
      return result;
    const ThreadLimit limit(job.body.threads);
    in_file(file.path, [&] { result = ParquetReader(file, job).read(first_group, end_group); });
    return result;
  };
  return {.path = file.path, .read = read, .is_table_file = true};
}

std::vector<Source> with_tables(const std::vector<Source>& inputs, const text::Request& request) {
  Paths paths(inputs.size());
  std::ranges::transform(inputs, paths.begin(), [](const Source& input) {
    return input.read || !input.may_be_table ? "-" : input.path;
  });
  const std::vector<PlannedFile> files = plan_parquet(paths, request);
  std::vector<Source> sources;
  auto file = files.begin();
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (file == files.end() || file->input != input) sources.push_back(inputs[input]);
    for (; file != files.end() && file->input == input; ++file)
      sources.push_back(parquet_source(*file, 0, std::ssize(file->plan.group_rows)));
  }
  return sources;
}

}  // namespace csrforge
