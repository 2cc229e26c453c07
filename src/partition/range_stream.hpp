// Joining what the partitioner builds on one machine into a stream.
#pragma once

#include "csrforge/progress.hpp"
#include "graph/stream.hpp"
#include "partition/partitioner.hpp"

namespace csrforge {

struct StreamedBuild {
  GraphStream stream;
  BuildCounts counts;
};

/// The edges wait in the store. `head` has the graph's properties and labels, and room for its
/// offsets in the same place. Unless repeats are merged, the stream does the building as it runs.
StreamedBuild stream_ranges(const RangeStore& store, const Plan& plan, RawEdges edges,
                            std::int64_t capacity, const Relation& head,
                            Partitioner::Numbering numbering, const ProgressCallback& progress);

}  // namespace csrforge
