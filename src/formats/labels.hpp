// Files with one label a line, in which line k names vertex k.
#pragma once

#include <filesystem>
#include <functional>

#include "bytes/input.hpp"
#include "bytes/output.hpp"
#include "core/process.hpp"
#include "ids/name_table.hpp"
#include "ids/raw_edges.hpp"
#include "memory/workspace.hpp"

namespace csrforge {

struct LabelJob {
  const Workspace& workspace;
  const Declaration& declared;
  NameTable& names;
  /// The marks that the labels' signs are added to.
  unsigned& marks;
  /// A label is the first field of its line. By default it is the whole line.
  char separator = '\n';
  /// The end whose kind of id the labels have.
  int side = 0;
};

KnownIds read_labels(Input& input, const LabelJob& job);

/// The file may be a pipe that stalls, so this calls `while_waiting` now and then, which may throw.
KnownIds read_labels(const std::filesystem::path& path, const LabelJob& job,
                     const std::function<void()>& while_waiting = poll_cancel);

/// The labels are in host memory.
void write_labels(Output& output, const Labels& labels);

}  // namespace csrforge
