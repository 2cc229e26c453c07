// Reading one input of any format into a store.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "build/edge_store.hpp"
#include "build/name_table.hpp"
#include "io/input.hpp"
#include "io/text/body.hpp"

namespace csrforge {

struct InputJob {
  const Executor& executor;
  text::Request request;
  text::BodyOptions body;
  EdgeStore& store;
  NameTable& names;
  /// Hears the kinds of id as soon as the top of the input has settled them.
  std::function<void(std::array<IdKind, 2>)> on_settled;
};

struct InputResult {
  Declaration declared;
  /// It has no rows and declares nothing, so it goes with any other input.
  bool is_empty = false;
  std::int64_t edges = 0;
  LineCounts lines;
  std::vector<int> unused_columns;
  unsigned marks = 0;
  std::vector<std::string> warnings;
  /// From a Graphalytics vertex file.
  std::optional<Array> known_ids;
  /// A .csr input, whose edges are not put in the store.
  std::optional<Graph> graph;
};

InputResult read_input(Input& input, const InputJob& job);

// The formats that the line parser does not read.
InputResult read_metis(Input& input, const InputJob& job);
InputResult read_npy(Input& input, const InputJob& job);
InputResult read_pairs(Input& input, const InputJob& job, int id_bytes);

/// The ids of a file with one label a line, on the executor's device. Adds their signs to `marks`.
Array read_labels(Input& input, const Executor& executor, const Declaration& declared,
                  NameTable& names, unsigned& marks);

}  // namespace csrforge
