// The reading loop and the errors that all decompressors share.
#include "bytes/decompressor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "csrforge/error.hpp"
#include "memory/workspace.hpp"

namespace csrforge {

Allowance allowance_of(const Workspace& workspace, int threads, int lanes, std::size_t inputs) {
  const Budget& budget = workspace.budget();
  return {threads, budget.for_decompressors() / lanes, budget.for_window(inputs)};
}

RingShape ring_within(Allowance allowance, std::size_t slot_bytes) {
  // The spare slots keep the workers busy while the reader waits for a slow piece.
  const auto wanted = static_cast<std::size_t>(allowance.threads + (allowance.threads / 2) + 1);
  const int slots =
      static_cast<int>(std::min(allowance.bytes / 4 * 3 / slot_bytes, wanted + 1)) - 1;
  if (allowance.threads < 2 || slots < 2) return {};
  return {std::min(allowance.threads, slots), slots};
}

Decompressor::Decompressor(CompressedStream stream, std::string_view kind)
    : stream_(std::move(stream)),
      kind_(kind),
      compressed_(stream_.read,
                  std::clamp<std::size_t>(stream_.allowance.bytes / 32, 64 << 10, 4 << 20)) {}

std::size_t Decompressor::read(std::span<char> bytes) {
  // The libraries count in 32 bits.
  constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;
  std::size_t done = 0;
  while (done < bytes.size() && !has_ended_) {
    end_if_abandoned();
    const std::size_t size =
        read_some(bytes.subspan(done, std::min(bytes.size() - done, kMostAtOnce)));
    has_ended_ = size == 0;
    done += size;
  }
  return done;
}

void Decompressor::end_if_abandoned() const {
  if (stream_.abandoned != nullptr && *stream_.abandoned) throw Error("reading was abandoned");
}

std::size_t Decompressor::window_limit() const {
  // The 8 MiB of `xz` and of `zstd -19` are always allowed, and so are a decoder's own tables.
  constexpr std::size_t kUsualWindow = std::size_t{8} << 20;
  constexpr std::size_t kTables = std::size_t{1} << 20;
  return std::clamp(stream_.allowance.window_bytes, kUsualWindow,
                    std::numeric_limits<std::size_t>::max() - kTables) +
         kTables;
}

void Decompressor::require_window(std::size_t bytes) const {
  if (bytes <= window_limit()) return;
  throw ResourceError(printable(located(
      stream_.name, 0,
      fmt::format("the {}'s window takes more than the {} that the memory limit leaves for it; "
                  "raise `.memory_limit`, or decompress the file first",
                  kind_, describe_bytes(window_limit())))));
}

void Decompressor::fail(std::string_view cause) const {
  refuse_damaged(stream_.name, kind_, cause);
}

void refuse_damaged(const std::string& name, std::string_view kind, std::string_view cause) {
  throw DataError(name, fmt::format("the {} {}; download or copy the file again", kind, cause));
}

}  // namespace csrforge
