// A graph records the options that shaped it, and a job that starts from the graph follows them.
#pragma once

#include <filesystem>

#include "read/read_edges.hpp"

namespace csrforge {

/// Returns the record of a graph that these options build from nothing.
OptionRecord record_of(const ReadOptions& read, const BuildOptions& build);

/// Adds what only the edges tell. `size` counts all that were read.
void complete_record(OptionRecord& record, const BuildOptions& options, const Declaration& declared,
                     std::int64_t size);

/// Gives the job whichever of the graph's options it has not set, and returns the new graph's
/// record. Throws DataError if the graph `grows`, and that cannot give what building at once would.
OptionRecord inherit(const Executor& executor, const Relation& stored,
                     const std::filesystem::path& path, bool grows, Job& job);

}  // namespace csrforge
