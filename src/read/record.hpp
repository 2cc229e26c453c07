// What a graph's record of options holds besides the command's flags.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/words.hpp"
#include "csrforge/graph.hpp"

namespace csrforge {

/// The weights count the repeats of edges that had none.
inline constexpr const char* kCounts = "counts";
/// The id that the next edge would get.
inline constexpr const char* kNextEdgeId = "next-edge-id";

inline std::vector<std::string> recorded_texts(const OptionRecord& record,
                                               const std::string& name) {
  std::vector<std::string> texts;
  if (const auto found = record.find(name); found != record.end()) {
    for (const std::string& text : found->second) texts.push_back(unescaped(text));
  }
  return texts;
}

}  // namespace csrforge
