// Reading the rest of an input. Deflate data is inflated on the GPU for as long as that accepts it,
// and the host's reader takes over from the same byte if it declines.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "bytes/input.hpp"
#include "csrforge/array.hpp"
#include "csrforge/progress.hpp"

namespace csrforge {

namespace inflate {
class Inflater;
}

class ContentReader {
 public:
  /// Inflating may take `memory` bytes on the executor's device. Until the content's end, the input
  /// is to be read only through this.
  ContentReader(const Executor& executor, Input& input, std::size_t memory);
  ContentReader(const ContentReader&) = delete;
  ContentReader& operator=(const ContentReader&) = delete;
  ~ContentReader();

  /// Returns the next bytes in the device's memory, which stay valid until the next call. Once they
  /// are empty, `read` gives whatever is left.
  ArrayView next_on_device();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// Fills `bytes` in host memory unless the content ends first, and returns how many it filled.
  std::size_t read(std::span<char> bytes);

  /// Damage to deflate data shows as wrong text long before a checksum fails. So after a fault in
  /// the content's first `offset` bytes, this reads a fixed way further, and throws if it meets
  /// damage.
  void look_for_damage(std::int64_t offset);

  /// Says how long each device has spent inflating, if it inflated anything.
  [[nodiscard]] std::vector<Timing> timings() const;

 private:
  void inflate_ahead();
  std::optional<ArrayView> next_batch();
  std::size_t download(ArrayView& from, std::span<char> into) const;
  std::size_t read_on_host(std::span<char> bytes);
  bool read_past_content(bool has_more);
  void leave_device();

  Executor executor_;
  Input& input_;
  std::optional<Deflated> deflated_;
  /// The bytes of content that have been handed out.
  std::int64_t offset_ = 0;
  /// The end of the batches so far, in the inflated bytes.
  std::int64_t inflated_ = 0;
  std::int64_t reported_ = 0;
  /// The last batch's bytes that have not been handed out.
  ArrayView unread_;
  /// `read` has taken these from `next_on_device`, and not yet passed them on.
  ArrayView to_download_;
  bool has_ended_ = false;
  std::exception_ptr failure_;
  double busy_seconds_ = 0;
  std::optional<double> device_seconds_;
  std::optional<double> host_seconds_;
  std::unique_ptr<inflate::Inflater> inflater_;
  // The future comes last, so that the work ahead ends before the inflater goes.
  std::future<std::optional<ArrayView>> ahead_;
};

}  // namespace csrforge
