#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/archive.hpp"
#include "io/byte_stream.hpp"
#include "io/file.hpp"

namespace csrforge {

/// The bytes of a file or pipe, with any compression taken off. Of an archive, those of its graph.
class Input {
 public:
  /// Adds to `progress` the stored bytes that it has passed.
  Input(const std::filesystem::path& path, std::atomic<std::int64_t>& progress,
        std::optional<std::string> member = {});

  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Of the content, in lower case: `.mtx` for `a.mtx.gz`, or for a tar that holds `a/a.mtx`.
  [[nodiscard]] std::string extension() const;

  /// These three are ByteStream's.
  std::string_view peek(std::size_t size) { return layers_.back().peek(size); }
  void skip(std::size_t size);
  std::size_t read(std::span<char> bytes) { return layers_.back().read(bytes); }

  /// How many bytes are left, where `read_at` can reach them.
  [[nodiscard]] std::optional<std::int64_t> seekable_size() const;
  /// Reads from `offset` bytes past the present position. Safe on any thread.
  void read_at(std::int64_t offset, std::span<char> bytes) const;

  /// Once all is read: the file or member whose name differs only in this extension, if there is
  /// one.
  [[nodiscard]] std::unique_ptr<Input> open_beside(std::string_view extension) const;

 private:
  /// Each reads from the one before, and so must go first.
  struct Layers : std::deque<ByteStream> {
    ~Layers() { close(); }
    void close() {
      while (!empty()) pop_back();
    }
  };

  bool unpack();
  bool enter_archive(Packing packing);
  void leave_archive(ArchiveReader& archive, ByteStream& packed, Claim chosen);
  [[noreturn]] void refuse_archive() const;

  std::filesystem::path path_;
  File file_;
  std::atomic<std::int64_t>& progress_;
  std::optional<std::int64_t> file_size_;
  std::int64_t position_ = 0;
  std::optional<std::string> member_;
  std::vector<std::string> members_seen_;
  // Last, since a layer may be reading ahead until it goes.
  Layers layers_;
};

}  // namespace csrforge
