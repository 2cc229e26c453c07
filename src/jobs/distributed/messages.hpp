// What the tasks tell each other.
#pragma once

#include <array>
#include <string>

#include "builder/plan.hpp"
#include "formats/reading.hpp"
#include "jobs/distributed/tasks.hpp"
#include "read/tables.hpp"

namespace csrforge::tasks {

struct PartFacts {
  InputResult result;
  /// Each side's largest id, as RawEdges defines it.
  std::array<std::int64_t, 2> largest_ids{-1, -1};
};

/// What the parts found out between them, and the plan that each task makes of that.
struct JobPlan {
  Plan plan;
  Declaration declared;
  unsigned marks = 0;
  NumberingPlan numbering;
  /// This much is still to be taken off each id.
  std::int64_t base = 0;
  /// The plan holds only once the facts have been joined again, with all the distinct ids.
  bool needs_ids = false;
  std::int64_t edges_read = 0;

  /// Returns no edges, declared as they are once they are numbered. `labels` may be cut short.
  [[nodiscard]] RawEdges numbered(const Names& labels = {}) const {
    RawEdges edges{.declared = declared};
    for (int side = 0; side < std::ssize(labels); ++side) {
      if (const std::optional<Labels>& own = labels[side]) edges.set_labels(side, *own);
    }
    finish_numbering(edges, numbering);
    return edges;
  }
};

std::string encode(const text::Precedent& first);
text::Precedent decode_precedent(const std::string& text);
std::string encode(const PartFacts& facts);
PartFacts decode_facts(const std::string& text);
std::string encode(const JobPlan& job, const ReadSummary& summary);
JobPlan decode_plan(const std::string& text, const ConvertOptions& options);

std::string encode(const TablePlan& plan);
TablePlan decode_table_plan(const std::string& text);

/// Tasks work on the executor's device, and exchange edges in host memory.
EdgeTable unpack(const Executor& executor, const Edges& edges);
Edges pack(const Executor& executor, EdgeTable edges);

}  // namespace csrforge::tasks
