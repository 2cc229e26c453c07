// Every input is a source of typed batches: a file of any format, a table, arrays or a built graph.
#pragma once

#include "core/export.hpp"
#include "formats/format.hpp"
#include "formats/reading.hpp"
#include "read/tables.hpp"

namespace csrforge {

struct Source {
  /// Empty for edges in memory.
  std::filesystem::path path;
  /// Puts the edges in the job's store, on the caller's thread. A source without this is a file
  /// that the table of formats reads, beside its neighbours.
  std::function<InputResult(const InputJob&)> read{};
};

/// Opens a job's inputs. A folder of Parquet files gives a source for each. `progress` hears of a
/// table's rows.
std::vector<Source> file_sources(const Paths& inputs, const ReadOptions& read,
                                 const BuildOptions& build, const ProgressCallback& progress = {});

/// Reads some of a Parquet file's groups of rows. `on_rows` hears the size of each batch.
Source parquet_source(const PlannedFile& file, std::int64_t first_group, std::int64_t end_group,
                      const std::function<void(std::int64_t)>& on_rows = {});

/// A table in memory, whose edges `next` gives, and edges in memory. Their arrays last until the
/// graph is built.
CSRFORGE_EXPORT Source table_source(const Table& table, const TablePlan& plan,
                                    const BatchReader& next);
CSRFORGE_EXPORT Source memory_source(const EdgeColumns& edges);

/// The batches of a format that a program reads itself.
Source batch_source(const BatchReader& next);

Source graph_source(const Relation& graph);

/// The file that stands for a folder of some format.
struct FolderEntry {
  std::filesystem::path file;
  InputFormat format;
};

std::optional<FolderEntry> enter_folder(const std::filesystem::path& folder);

InputResult read_input(const std::filesystem::path& path, ReadState& state, const InputJob& job);

}  // namespace csrforge
