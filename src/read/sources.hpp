// Every input is a source of typed batches: a file of any format, a table, arrays or a built graph.
#pragma once

#include "core/export.hpp"
#include "formats/format.hpp"
#include "formats/reading.hpp"
#include "read/tables.hpp"

namespace csrforge {

inline constexpr const char* kNoVertexTable =
    "`.vertex_attributes` names a column of `.vertex_table`, and none was given";

struct Source {
  /// Empty for edges in memory.
  std::filesystem::path path;
  /// Puts the edges in the job's store, on the caller's thread. A source without this is a file
  /// that the table of formats reads, beside its neighbours.
  std::function<InputResult(const InputJob&)> read{};
  /// A built graph that was opened before the reading, since it decides how the others are read.
  std::optional<Relation> graph{};
  /// The source has `read`, and is still a file that is read beside its neighbours.
  bool is_table_file = false;
  /// The path may be that of Parquet, for all that is known.
  bool may_be_table = true;

  [[nodiscard]] bool is_file() const { return !read || is_table_file; }
};

/// Returns null if no source has a graph.
inline const Source* first_graph(std::span<const Source> sources) {
  const auto found =
      std::ranges::find_if(sources, [](const Source& source) { return source.graph.has_value(); });
  return found != sources.end() ? &*found : nullptr;
}

/// Gives the Parquet files among the sources their readers. A folder of them gives a source for
/// each.
std::vector<Source> with_tables(const std::vector<Source>& inputs, const text::Request& request);

/// Reads some of a Parquet file's groups of rows.
Source parquet_source(const PlannedFile& file, std::int64_t first_group, std::int64_t end_group);

/// A table in memory, whose rows also take any weights and attributes of `given`, and edges in
/// memory. Their arrays last until the graph is built.
CSRFORGE_EXPORT Source table_source(const Table& table, const TablePlan& plan,
                                    const EdgeColumns& given = {},
                                    const ProgressCallback& progress = {});
CSRFORGE_EXPORT Source memory_source(const EdgeColumns& edges);

/// The batches of a format that a program reads itself.
Source batch_source(const BatchReader& next);

/// The path is empty for a graph in memory.
Source graph_source(const Relation& graph, const std::filesystem::path& path = {});

/// The file that stands for a folder of some format.
struct FolderEntry {
  std::filesystem::path file;
  InputFormat format;
};

std::optional<FolderEntry> enter_folder(const std::filesystem::path& folder);

/// Returns a graph that was opened from `path` as an input, held against the options.
InputResult read_opened(const Relation& graph, const std::filesystem::path& path,
                        const InputJob& job);

InputResult read_input(const std::filesystem::path& path, ReadState& state, const InputJob& job);

}  // namespace csrforge
