// The GPU's parser. A block takes the lines that start in its tile of text and a thread takes a
// line. Edges wait in a place of their tile's own until the host knows how many there are, and how
// wide.
#pragma once

#include <cstdint>

#include "core/cuda/context.hpp"
#include "graph/edge_table.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

inline constexpr int kTileBytes = 8192;
/// A tile's threads take this many of its lines at a time.
inline constexpr int kRoundLines = 256;

struct alignas(16) TileResult {
  Tally tally;
  /// The tile has passed over this many first lines, as lying inside an earlier row's quotes.
  int lines_skipped;
  /// Its last row's quotes go on for this many lines after the tile.
  int lines_owed;
  bool has_fault;
  /// The host sets this, with `lines_skipped`, for a tile that must be parsed again.
  bool is_stale;
};

struct alignas(16) ParsedEdge {
  std::int64_t source;
  std::int64_t destination;
};

/// GPU memory with one count for each tile, and `tile_edges` places for it in each other array.
struct ParsedTiles {
  ParsedEdge* edges;
  ValueArray weights;
  int* counts;
  /// The most edges that a tile can hold, and kRoundLines more if it has attributes.
  int tile_edges;
  const AttributeSlot* attributes;
  int num_attributes;
};

/// `text` is whole lines in GPU memory; `results` may be pinned host memory. Neither call waits.
/// The first pass skips no lines, and a later one parses only the stale tiles.
void parse_tiles(const cuda::Context& context, const char* text, int size, const Dialect& dialect,
                 ParsedTiles parsed, TileResult* results, bool is_first_pass);
/// `columns` are the weights and attributes that `parsed` points to, in the order of `edges`.
void gather_tiles(const cuda::Context& context, ParsedTiles parsed, int tiles,
                  const ColumnList& columns, const EdgeTable& edges);

}  // namespace csrforge::text
