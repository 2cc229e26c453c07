// What the tasks tell each other.
#pragma once

#include <array>
#include <string>

#include "builder/plan.hpp"
#include "csrforge/detail/tasks.hpp"
#include "formats/reading.hpp"

namespace csrforge::detail::tasks {

struct PartFacts {
  InputResult result;
  /// Each side's largest id, as RawEdges defines it.
  std::array<std::int64_t, 2> largest_ids{-1, -1};
};

/// The plan, with what the parts found out between them.
struct JobPlan {
  Plan plan;
  Declaration declared;
  unsigned marks = 0;
  NumberingPlan numbering;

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

std::string encode(const Declaration& declared);
Declaration decode_declaration(const std::string& text);
std::string encode(const PartFacts& facts);
PartFacts decode_facts(const std::string& text);
std::string encode(const JobPlan& job, const ReadSummary& summary);
JobPlan decode_plan(const std::string& text);

/// Tasks work on the executor's device, and exchange edges in host memory.
EdgeTable unpack(const Executor& executor, const Edges& edges);
Edges pack(const Executor& executor, EdgeTable edges);

}  // namespace csrforge::detail::tasks
