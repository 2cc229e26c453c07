// Reading a job's inputs into one list of edges.
#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include "csrforge/read.hpp"
#include "graph/stream.hpp"
#include "read/exports.hpp"
#include "read/given_vertices.hpp"
#include "read/sources.hpp"

namespace csrforge {

struct Job {
  std::vector<Source> sources;
  ReadOptions read{};
  BuildOptions build{};
  ProgressCallback progress{};
  /// Timing a stage waits for the GPU, which a small build would feel.
  bool times_stages = true;
  /// The table in which a source has interned names already, if one has.
  std::shared_ptr<NameTable> names{};
  /// Where the input says nothing of its vertices, an id that never occurs is none.
  bool counts_only_used_ids = false;
  /// Files, which take the place of `sources` once the route has opened them.
  Paths inputs{};
  /// The only input, if it is an export.
  std::optional<Export> exported{};
  /// Edges that join a stored graph weigh 1, since its weights are counts.
  bool counts_edges = false;
  /// Edges that join a stored graph are undirected, since its own were.
  bool mirrors_further = false;
  /// As in text::Request.
  bool is_vertex_table = false;
  /// For a relation of a typed graph, its two sets.
  std::optional<GivenSets> sets{};
  /// If this is set, it first gets the same edges with their rows by the other end.
  std::function<void(std::variant<Relation, GraphStream>)> take_turned{};

  [[nodiscard]] bool has_labels() const { return gives_labels(read) || sets; }
};

/// Returns the size of a regular file, and 0 for anything else.
std::int64_t stored_bytes(const std::filesystem::path& input);

/// Says whether the input is a regular file, as opposed to a pipe.
bool can_be_read_again(const std::filesystem::path& input);

void add_to_summary(const InputResult& result, ReadSummary& summary);
/// Takes `later` into `all`, or throws DataError if they cannot be one list.
void combine(InputResult& all, const InputResult& later, const std::filesystem::path& path);

/// Returns what the job asks of the inputs that are no built graphs, before any labels are opened.
CSRFORGE_EXPORT text::Request request_of(const Executor& host, const Job& job);

/// Makes the integers nullable if the marks show that one is missing.
void settle_missing(unsigned marks, Declaration& declared);

/// Completes the declaration of all the inputs together.
void settle_declaration(InputResult& all, const text::Request& request);

/// Returns the sources' edges in order. Several files are read side by side, and the
/// error thrown is that of the first one to have any, unless that is a pipe and has stalled.
RawEdges read_edges(Workspace& workspace, const Job& job, ReadSummary& summary);

}  // namespace csrforge
