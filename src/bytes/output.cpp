// An output's pieces are formatted and compressed on the ring's workers. Each then gets its place
// in order, and the next worker to take its slot stores it there.
#include "bytes/output.hpp"

#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "bytes/crc.hpp"
#include "core/host_device.hpp"
#include "core/parallel.hpp"
#include "core/ring.hpp"
#include "core/words.hpp"

namespace csrforge {
namespace {

std::string gzip_member(std::string_view plain) {
  std::string packed(plain.size() + (plain.size() / 8) + 1024, '\0');
  std::vector<std::uint8_t> scratch(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->gzip_flag = IGZIP_GZIP;
  stream->end_of_stream = 1;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(plain.begin()));
  stream->avail_in = plain.size();
  stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
  stream->avail_out = packed.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("gzip compression failed");
  packed.resize(stream->total_out);
  return packed;
}

std::string zstd_frame(std::string_view plain) {
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size());
  if (ZSTD_isError(size) != 0)
    throw Error(std::string("zstd compression failed: ") + ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

/// Each piece is a stream of its own; both formats read such streams, joined, as one.
void compress(Bytes& piece, Compression compression) {
  if (compression == Compression::gzip) piece = {gzip_member(piece.view())};
  if (compression == Compression::zstd) piece = {zstd_frame(piece.view())};
}

struct Slot {
  Bytes piece;
  std::uint32_t crc = 0;
  /// Where the piece is still to be stored.
  std::optional<std::int64_t> place;
};

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

Compression compression_of(const std::filesystem::path& path) {
  if (extension_of(path) == ".gz") return Compression::gzip;
  return extension_of(path) == ".zst" ? Compression::zstd : Compression::none;
}

Output::Output(const std::filesystem::path& path, Options options) : options_(std::move(options)) {
  report(0, 1);
  if (path == "-") {
    pipe_.emplace(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "<stdout>", "write");
  } else {
    file_.emplace(path, options_.space);
  }
}

void Output::report(std::int64_t done, std::int64_t total) const {
  if (options_.progress) options_.progress({Stage::write, done, total});
}

void Output::store(std::string_view bytes) {
  if (file_) file_->write_at(written_, std::as_bytes(std::span(bytes)));
  if (pipe_) pipe_->write(std::as_bytes(std::span(bytes)));
  written_ += std::ssize(bytes);
}

void Output::write(std::string_view bytes) {
  write_items(1, [&](std::int64_t, Bytes& piece) { piece.add(bytes); });
}

void Output::write_pieces(std::int64_t count, std::int64_t piece_items,
                          const std::function<void(std::int64_t, std::int64_t, Bytes&)>& format) {
  const std::int64_t total = ceil_div(count, piece_items);
  const int workers =
      total > 1 ? static_cast<int>(std::min<std::int64_t>(options_.threads, total)) : 0;
  std::vector<Slot> slots((2 * workers) + 1);
  const auto settle = [&](Slot& slot) {
    if (const std::optional<std::int64_t> place = std::exchange(slot.place, {}); place && file_)
      file_->write_at(*place, std::as_bytes(std::span(slot.piece.view())));
  };
  const auto fill = [&](int slot, std::int64_t index) {
    settle(slots[slot]);
    // Moved out, since the slots' lengths share cache lines.
    Bytes piece{std::move(slots[slot].piece.content)};
    piece.content.clear();
    format(index * piece_items, std::min(count, (index + 1) * piece_items), piece);
    compress(piece, options_.compression);
    const std::uint32_t crc = on_piece ? crc_of(0, piece.view()) : 0;
    slots[slot] = {std::move(piece), crc, std::nullopt};
  };
  const auto drain = [&](int slot, std::int64_t index) {
    const std::string_view bytes = slots[slot].piece.view();
    if (on_piece) on_piece(bytes, slots[slot].crc);
    if (file_ && workers > 1) {
      slots[slot].place = std::exchange(written_, written_ + std::ssize(bytes));
      file_->share_up_to(written_, workers);
    } else {
      store(bytes);
    }
    if (total > 1) report(index + 1, total);
  };
  run_ring({workers, static_cast<int>(slots.size())},
           {[&](int, std::int64_t index) { return index < total; }, fill, drain});
  parallel_tasks(std::max(workers, 1), std::ssize(slots),
                 [&](std::int64_t slot, int /*thread*/) { settle(slots[slot]); });
}

void Output::sync() {
  // An empty file is no gzip or zstd stream.
  if (written_ == 0) write("");
  if (file_) file_->sync();
  report(1, 1);
}

void Output::commit() {
  if (file_) file_->commit();
}

}  // namespace csrforge
