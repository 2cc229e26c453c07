// Workers decode and check the ids. They also read a file's pieces, while a stream is read in turn.
// A GPU gets a whole file's bytes as they are, and decodes them itself.
#include "formats/id_pairs.hpp"

#include <fmt/format.h>

#include <deque>

#include "bytes/content_reader.hpp"
#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "formats/host_pieces.hpp"
#include "formats/id_decoding.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

struct IdPiece {
  std::int64_t first = 0;
  std::int64_t edges = 0;
  /// The bytes, laid out as an array of only this piece's edges would be.
  Buffer<char> bytes;
  /// If the sources went by earlier in a stream, they are here and not among the bytes.
  std::optional<Array> sources;
  unsigned marks = 0;
};

class IdPairReader {
 public:
  IdPairReader(Input& input, const InputJob& job, const IdPairs& layout)
      : input_(input),
        job_(job),
        layout_(layout),
        content_(job.executor, input, job.body.inflate_bytes),
        edge_bytes_(std::int64_t{2} * layout.id_bytes),
        piece_edges_(ceil_div(host_piece_bytes(job), kWordBytes)),
        coding_{layout.id_bytes, layout.is_signed, layout.is_big_endian} {
    const text::Request& request = job.request;
    const bool renumbers = request.build.ids == Ids::compact || request.read.labels;
    const IdKind kind = renumbers ? IdKind::integer : IdKind::vertex;
    result_.declared = {{kind, kind}, request.build.vertices, request.read.base.value_or(0)};
    check_ = {static_cast<std::uint64_t>(result_.declared.base), !renumbers,
              request.build.vertices.value_or(Shape{kMaxVertices, kMaxVertices})};
  }

  InputResult read() {
    // A file of the wrong size is read as a stream, which finds its first fault.
    const std::optional<std::int64_t> size = input_.seekable_size();
    const bool is_whole = size && *size % edge_bytes_ == 0 &&
                          *size / edge_bytes_ == layout_.edges.value_or(*size / edge_bytes_);
    if (!is_whole) {
      read_stream();
    } else if (job_.executor.device().is_cuda()) {
      upload_file(*size / edge_bytes_);
    } else {
      read_file(*size / edge_bytes_);
    }
    result_.timings = content_.timings();
    if (result_.edges == 0)
      result_.warnings.push_back(located(input_.name(), 0, "the input holds no edges"));
    return std::move(result_);
  }

 private:
  using Step = std::function<void(IdPiece&)>;

  /// `claim` may make a piece shorter, and ends the reading by making it empty.
  void for_pieces(EdgeStore& store, std::int64_t edges, const Step& claim,
                  const std::function<void(IdPiece&, HostBatch&)>& parse) {
    std::int64_t claimed = 0;
    result_.edges = 0;
    read_pieces<IdPiece>(input_, job_, store, std::nullopt,
                         {.claim =
                              [&](IdPiece& piece) {
                                piece.first = claimed;
                                piece.edges = std::min(piece_edges_, edges - claimed);
                                if (piece.edges == 0) return false;
                                // The last id is loaded as a whole word too.
                                piece.bytes.make_room(host_executor(job_.executor),
                                                      (piece.edges * edge_bytes_) + kWordBytes);
                                claim(piece);
                                claimed += piece.edges;
                                return piece.edges > 0;
                              },
                          .parse = parse,
                          .tally =
                              [&](const IdPiece& piece) {
                                result_.edges += piece.edges;
                                result_.marks |= piece.marks;
                              }});
  }

  void read_file(std::int64_t edges) {
    const auto parse = [&](IdPiece& piece, HostBatch& batch) {
      const std::span bytes(piece.bytes.data(), piece.edges * edge_bytes_);
      if (layout_.is_interleaved) {
        input_.read_at(piece.first * edge_bytes_, bytes);
      } else {
        input_.read_at(piece.first * layout_.id_bytes, bytes.first(bytes.size() / 2));
        input_.read_at((edges + piece.first) * layout_.id_bytes, bytes.last(bytes.size() / 2));
      }
      check_edges(piece, batch);
    };
    for_pieces(job_.store, edges, [](IdPiece&) {}, parse);
  }

  void upload_file(std::int64_t edges) {
    // A batch takes up to 32 bytes an edge, and so no more than the parser's pieces would.
    constexpr std::int64_t kLongest = std::int64_t{1} << 24;
    const auto allowed = static_cast<std::int64_t>(job_.body.piece_bytes);
    const std::int64_t batch = allowed > 0 ? std::min(ceil_div(allowed, 2), kLongest) : kLongest;
    while (result_.edges < edges) {
      input_.end_if_abandoned();
      const std::int64_t size = std::min(batch, edges - result_.edges);
      const Array bytes(job_.executor, size * edge_bytes_, ElementType::uint8);
      job_.executor.synchronize();
      const int stretches = layout_.is_interleaved ? 1 : 2;
      for (int stretch = 0; stretch < stretches; ++stretch) {
        fill_pieces(job_.executor, slice(bytes, stretch * size * stride(), size * stride()),
                    [&](std::span<char> piece, std::size_t offset) {
                      input_.read_at((((stretch * edges) + result_.edges) * stride()) + offset,
                                     piece);
                    });
      }
      store_decoded(bytes, size);
      result_.edges += size;
    }
  }

  void store_decoded(const Array& bytes, std::int64_t size) {
    const Executor& executor = job_.executor;
    const EdgeTable edges = allocate_edges(executor, size, ElementType::int64, {});
    const Array outcome = zeros(executor, 2, ElementType::uint64);
    for_each(executor, size,
             DecodeEdges{coding_, check_, static_cast<const char*>(bytes.data()), stride(),
                         distance_apart(size), edges.sources.as<std::int64_t>().data(),
                         edges.destinations.as<std::int64_t>().data(),
                         outcome.as<std::uint64_t>().data()});
    if (const std::int64_t complement = id_at(executor, outcome, 0); complement != 0) {
      const std::int64_t edge = ~complement / 2;
      const auto side = static_cast<int>(~complement % 2);
      refuse_id(result_.edges + edge,
                static_cast<std::int64_t>(id_at(executor, edges.side(side), edge) + check_.base),
                side);
    }
    result_.marks |= marks_for(id_at(executor, outcome, 1) != 0);
    std::int64_t largest = 0;
    for (const int side : {0, 1}) {
      const auto [least, most] = id_range(executor, edges.side(side));
      largest = std::max(largest, least < 0 ? std::numeric_limits<std::int64_t>::max() : most);
    }
    job_.store.append(job_.store.reserve_copy(edges, largest));
  }

  void read_stream() {
    const std::int64_t edges = layout_.edges.value_or(std::numeric_limits<std::int64_t>::max());
    std::deque<Array> sources = layout_.is_interleaved ? std::deque<Array>{} : read_sources(edges);
    std::int64_t taken = 0;
    const auto claim = [&](IdPiece& piece) {
      if (layout_.is_interleaved) return take(piece, 0, edge_bytes_);
      piece.edges = std::min(piece.edges, sources.front().size() - taken);
      piece.sources = on_host(job_.executor, shared_slice(sources.front(), taken, piece.edges));
      taken = (taken + piece.edges) % sources.front().size();
      if (taken == 0) sources.pop_front();
      take(piece, piece.edges * layout_.id_bytes, layout_.id_bytes);
    };
    for_pieces(job_.store, edges, claim,
               [&](IdPiece& piece, HostBatch& batch) { check_edges(piece, batch); });
    if (char more = 0; layout_.edges && content_.read({&more, 1}) > 0)
      throw DataError(input_.name(), "there are bytes after the array; save it by itself");
  }

  /// The sources wait in a store of their own, which grows as they arrive and may be spilled.
  std::deque<Array> read_sources(std::int64_t edges) {
    EdgeStore waiting = job_.store.sibling();
    const auto parse = [&](const IdPiece& piece, HostBatch& batch) {
      batch.start(piece.edges);
      for (std::int64_t at = 0; at < piece.edges; ++at)
        batch.add(coding_.decode(piece.bytes.data() + (at * layout_.id_bytes)), 0);
    };
    for_pieces(waiting, edges, [&](IdPiece& piece) { take(piece, 0, layout_.id_bytes); }, parse);
    std::deque<Array> sources;
    for (const EdgeTable& batch : waiting.take({}).batches) sources.push_back(batch.sources);
    return sources;
  }

  /// Reads `stride` bytes of the stream for each of the piece's edges.
  void take(IdPiece& piece, std::int64_t offset, std::int64_t stride) {
    const auto size = static_cast<std::int64_t>(
        content_.read(std::span(piece.bytes.data() + offset, piece.edges * stride)));
    if (size == piece.edges * stride) return;
    if (size % layout_.id_bytes != 0) refuse_cut("an id");
    if (layout_.edges) {
      throw DataError(
          input_.name(),
          fmt::format("the header announces {} edges but the array is truncated; copy it again",
                      *layout_.edges));
    }
    if (size % stride != 0) refuse_cut("a pair");
    piece.edges = size / stride;
  }

  void check_edges(IdPiece& piece, HostBatch& batch) const {
    // The batch's stores cannot alias these copies, so they stay in registers.
    const IdCoding coding = coding_;
    const IdCheck check = check_;
    const std::int64_t edges = piece.edges;
    const std::int64_t step = stride();
    const std::int64_t apart = distance_apart(edges);
    const bool sources_waited = piece.sources.has_value();
    const IntegerReader waited(piece.sources.value_or(Array{}));
    const char* const bytes = piece.bytes.data();
    std::int64_t all_bits = 0;
    batch.start(edges);
    for (std::int64_t at = 0; at < edges; ++at) {
      const auto accept = [&](std::int64_t id, int side) {
        all_bits |= id;
        if (!check.accepts(id, side)) refuse_id(piece.first + at, id, side);
        return check.vertex_of(id);
      };
      const char* const ends = bytes + (at * step);
      const std::int64_t source = accept(sources_waited ? waited[at] : coding.decode(ends), 0);
      batch.add(source, accept(coding.decode(ends + apart), 1));
    }
    piece.marks = marks_for(all_bits < 0);
  }

  /// Returns the bytes from one edge's source to the next one's.
  [[nodiscard]] std::int64_t stride() const {
    return layout_.is_interleaved ? edge_bytes_ : layout_.id_bytes;
  }
  /// Returns the bytes from a source to its destination, in an array of this many edges.
  [[nodiscard]] std::int64_t distance_apart(std::int64_t edges) const {
    return layout_.id_bytes * (layout_.is_interleaved ? 1 : edges);
  }
  [[nodiscard]] unsigned marks_for(bool has_top_bit) const {
    if (!has_top_bit) return 0;
    return layout_.is_signed ? text::kNegativeId : text::kUnsignedId;
  }

  [[noreturn]] void refuse_cut(std::string_view item) const {
    throw DataError(
        input_.name(),
        fmt::format("the file is truncated inside {}; check its type, or copy it again", item));
  }

  [[noreturn]] void refuse_id(std::int64_t edge, std::int64_t id, int side) const {
    const std::int64_t base = result_.declared.base;
    throw DataError(
        input_.name(),
        fmt::format(
            "edge {} has the id {}, which is not one of {} to {}; check the type, "
            "or renumber with `.ids = Ids::compact`",
            edge,
            layout_.is_signed ? std::to_string(id) : std::to_string(static_cast<std::uint64_t>(id)),
            base, base + check_.count_of(side) - 1));
  }

  Input& input_;
  const InputJob& job_;
  IdPairs layout_;
  ContentReader content_;
  std::int64_t edge_bytes_;
  std::int64_t piece_edges_;
  IdCoding coding_;
  IdCheck check_;
  InputResult result_;
};

}  // namespace

InputResult read_id_pairs(Input& input, const InputJob& job, const IdPairs& layout) {
  return IdPairReader(input, job, layout).read();
}

}  // namespace csrforge
