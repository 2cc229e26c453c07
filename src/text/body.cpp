// Sending an input's pieces round the ring, after whatever the device could inflate by itself.
#include "text/body.hpp"

#include <algorithm>

#include "text/piece_parser.hpp"

namespace csrforge::text {
namespace {

/// The device's advice, cut down to what this input can use.
PieceAdvice fit_pieces(const Executor& executor, Input& input, const BodyOptions& options) {
  // A stream that one thread decompresses keeps only a few parsers busy.
  constexpr int kStreamWorkers = 4;
  const std::optional<std::int64_t> size = input.seekable_size();
  const int threads =
      size || input.is_parallel() ? options.threads : std::min(options.threads, kStreamWorkers);
  PieceAdvice advice =
      on_backend(executor, [&](auto backend) { return advise_pieces(backend, threads); });
  advice.ring.has_claimer = !size && threads > 1;
  if (options.piece_bytes > 0)
    advice.piece_bytes = std::min(advice.piece_bytes, options.piece_bytes);
  if (size) {
    const std::int64_t pieces = ceil_div(*size, static_cast<std::int64_t>(advice.piece_bytes));
    advice.piece_bytes = std::clamp<std::size_t>(*size, 1, advice.piece_bytes);
    advice.ring.workers =
        pieces <= 1 ? 0 : static_cast<int>(std::min<std::int64_t>(advice.ring.workers, pieces));
    advice.ring.slots = static_cast<int>(std::clamp<std::int64_t>(pieces, 1, advice.ring.slots));
  }
  return advice;
}

void parse_from_host(Input& input, ContentReader& content, EdgeSink& sink, Stitcher& stitcher,
                     const BodyOptions& options) {
  const Executor& executor = options.prefers_host && !sink.interns() ? sink.scratch : sink.executor;
  const PieceAdvice advice = fit_pieces(executor, input, options);
  const std::unique_ptr<PieceParser> parser = on_backend(executor, [&](auto backend) {
    return make_piece_parser(backend, {sink.dialect, advice.piece_bytes, advice.ring.slots, sink});
  });
  const std::optional<std::int64_t> size = input.seekable_size();
  const auto piece_bytes = static_cast<std::int64_t>(advice.piece_bytes);
  std::vector<std::int64_t> sizes(advice.ring.slots);
  std::vector<Piece> pieces(advice.ring.slots);
  const bool starts_a_line = stitcher.is_at_top();

  // A stream is read while its piece is claimed, which is in order; a file afterwards, in parallel.
  const auto claim = [&](int slot, std::int64_t index) {
    input.end_if_abandoned();
    sizes[slot] = size ? std::min(piece_bytes, *size - (index * piece_bytes))
                       : static_cast<std::int64_t>(content.read(parser->buffer(slot)));
    return sizes[slot] > 0;
  };
  const auto fill = [&](int slot, std::int64_t index) {
    const std::span<char> bytes = parser->buffer(slot).first(sizes[slot]);
    if (size) input.read_at(index * piece_bytes, bytes);
    pieces[slot] = Piece({bytes.data(), bytes.size()}, index == 0 && starts_a_line);
    if (pieces[slot].has_line_end) parser->start(slot, pieces[slot].lines);
  };
  const auto drain = [&](int slot) {
    const Piece& piece = pieces[slot];
    if (piece.has_line_end) {
      stitcher.take_lines(piece.head);
      stitcher.take_lines({std::ssize(piece.lines), [&] { return parser->finish(slot); },
                           [&] {
                             parser->discard(slot);
                             return piece.lines;
                           }});
    }
    stitcher.take_tail(piece.tail);
  };
  RingCursor ring(advice.ring, {claim, fill});
  try {
    while (const std::optional<int> slot = ring.next()) drain(*slot);
  } catch (...) {
    // The ring ends only when its threads do, and one may be waiting for a pipe.
    input.note_failure();
    throw;
  }
}

}  // namespace

BodyResult read_body(Input& input, const Preamble& preamble, EdgeSink& sink,
                     const BodyOptions& options) {
  ContentReader content(sink.executor, input, options.inflate_bytes);
  Stitcher stitcher(input.name(), preamble, sink);
  try {
    parse_on_device(content, sink, stitcher, options.piece_bytes);
    if (!content.has_ended()) parse_from_host(input, content, sink, stitcher, options);
    return {stitcher.finish(), content.timings()};
  } catch (const DataError&) {
    if (const std::optional<std::int64_t> offset = stitcher.fault_offset())
      content.look_for_damage(*offset);
    throw;
  }
}

}  // namespace csrforge::text
