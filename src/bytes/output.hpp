// A file that is written front to back, while threads format, compress and store its pieces side by
// side.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "bytes/atomic_file.hpp"
#include "csrforge/array.hpp"
#include "csrforge/progress.hpp"

namespace csrforge {

enum class Compression : std::uint8_t { none, gzip, zstd };

/// Returns the path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);
Compression compression_of(const std::filesystem::path& path);

/// A piece of a file in the making.
class Bytes {
 public:
  /// The shortest text that reads back as the same number, then `after`.
  template <class Number>
  Bytes& text(Number number, char after) {
    std::array<char, 32> digits;
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, number).ptr;
    *end = after;
    return add({digits.data(), end + 1});
  }

  template <class T>
  Bytes& binary(T value) {
    return add({reinterpret_cast<const char*>(&value), sizeof value});
  }

  Bytes& integer(std::int64_t value, ElementType type) {
    return type == ElementType::int32 ? binary(static_cast<std::int32_t>(value)) : binary(value);
  }

  /// Makes the whole piece an array, for the caller to fill.
  MutableArrayView as_array(std::int64_t size, ElementType type) {
    content.resize(size * size_of(type));
    return {content.data(), size, type};
  }

  Bytes& add(std::string_view bytes) {
    content += bytes;
    return *this;
  }

  /// Makes the whole piece these bytes, which stay where they are until the output has them.
  void borrow(std::string_view bytes) { borrowed = bytes; }
  [[nodiscard]] std::string_view view() const { return borrowed.empty() ? content : borrowed; }

  std::string content;
  std::string_view borrowed{};
};

class Output {
 public:
  struct Options {
    int threads = 1;
    Compression compression = Compression::none;
    ProgressCallback progress{};
    OutputSpace* space = nullptr;
  };

  /// A thread holds two pieces at a time. For items that are a few numbers, this many keep a
  /// piece to a megabyte or two.
  static constexpr std::int64_t kPieceItems = 1 << 17;
  /// Returns how many lines of up to this length do the same.
  static std::int64_t lines_in_piece(std::int64_t line_bytes) {
    return std::clamp<std::int64_t>((2 << 20) / line_bytes, 1, 1 << 13);
  }

  /// `-` is standard output. Any other file appears only with `commit`.
  Output(const std::filesystem::path& path, Options options);

  void write(std::string_view bytes);

  /// Writes what `format(begin, end, bytes)` adds for each stretch of 0..count-1, in order.
  void write_pieces(std::int64_t count, std::int64_t piece_items,
                    const std::function<void(std::int64_t, std::int64_t, Bytes&)>& format);

  /// Writes what `format(index, bytes)` adds for each of 0..count-1, in that order.
  template <class Format>
  void write_items(std::int64_t count, Format format, std::int64_t piece_items = kPieceItems) {
    write_pieces(count, piece_items, [&](std::int64_t begin, std::int64_t end, Bytes& bytes) {
      for (std::int64_t index = begin; index < end; ++index) format(index, bytes);
    });
  }

  /// While set, a container hears of each piece in turn, with its CRC-32.
  std::function<void(std::string_view piece, std::uint32_t crc)> on_piece;
  /// Writes the container's own bytes, of which it does not hear.
  void store(std::string_view bytes);

  /// Waits until the bytes are on the disk, and gives a last chance to cancel.
  void sync();
  void commit();
  /// The file as it has been written so far. The output is not standard output.
  [[nodiscard]] const File& file() const {
    return file_.value().file();  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  void report(std::int64_t done, std::int64_t total) const;

  Options options_;
  std::optional<AtomicFile> file_;
  std::optional<File> pipe_;
  std::int64_t written_ = 0;
};

/// All the files are complete before the first takes its name.
inline void commit_together(std::deque<Output>& outputs) {
  for (Output& output : outputs) output.sync();
  for (Output& output : outputs) output.commit();
}

}  // namespace csrforge
