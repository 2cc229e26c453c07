// What .npy and raw pairs share: reading binary ids, checking them and storing them as edges.
#pragma once

#include <cstdint>
#include <optional>

#include "formats/format.hpp"

namespace csrforge {

struct IdPairs {
  int id_bytes = 4;
  bool is_signed = true;
  bool is_big_endian = false;
  /// Without this count, the edges run to the input's end.
  std::optional<std::int64_t> edges{};
  /// Whether an edge's ends stand side by side. Otherwise all the sources come first.
  bool is_interleaved = true;
};

InputResult read_id_pairs(Input& input, const InputJob& job, const IdPairs& layout);

}  // namespace csrforge
