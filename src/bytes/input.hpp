// One input of a job, as layers of streams: the file, its compression, and a member of its archive.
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

#include "bytes/archive.hpp"
#include "bytes/byte_stream.hpp"
#include "core/file.hpp"
#include "csrforge/error.hpp"

namespace csrforge {

/// How likely a member of an archive is to be its graph. A `doubtful` one is named like metadata
/// but could be a table, so it is taken only if there is no other. A `likely` one leads a format
/// that has several members, and yields only to a `certain` one.
enum class Claim : std::uint8_t { none, doubtful, possible, likely, certain };

/// What the formats know of an archive's members, by their names.
struct MemberRules {
  Claim (*claim)(const std::filesystem::path& member) = nullptr;
  /// Says whether the member is a zip that its format opens itself.
  bool (*stays_packed)(const std::filesystem::path& member) = nullptr;
  /// Returns why these members hold no single graph, or nothing if no format can tell.
  std::string (*explain)(std::vector<std::string> members) = nullptr;
};

/// Returns the options that would read each of the members, for a message.
std::string mention_members(std::span<const std::string> members);

/// Returns the path less a last `.gz`, `.zst`, `.bz2` or `.xz`.
std::filesystem::path without_compression(std::filesystem::path path);

/// A member with an ordinary name is an archive's graph only if no later member rivals it. A caller
/// that can start again passes one of these, and a large member is then taken before that is known.
struct MemberGuess {
  /// While this is set, an error or a result may be that of the wrong member.
  bool is_open = false;
};

/// Lists the names that differ from `path` only in this extension, plain and compressed as it is.
std::vector<std::filesystem::path> paths_beside(const std::filesystem::path& path,
                                                std::string_view extension);

/// Gives the bytes of a file or pipe, decompressed. Of an archive, it gives the graph's member.
class Input {
 public:
  /// A file that has no magic number of its own may look packed by chance. `is_bare` says that it
  /// is not.
  Input(const std::filesystem::path& path, ReadState& state, MemberRules rules,
        Allowance allowance = {}, MemberGuess* guess = nullptr,
        std::optional<std::string> member = {}, bool is_bare = false);
  /// Reads a member of the zip that is the content of `outer`. The members after it are not read.
  Input(Input& outer, std::string member);

  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::optional<std::string>& member() const { return member_; }
  /// Says whether the caller chose the member.
  [[nodiscard]] bool has_named_member() const { return has_named_member_; }
  /// Returns the size of the file as it is stored, or 0 for a pipe.
  [[nodiscard]] std::int64_t file_size() const { return file_size_.value_or(0); }
  /// Returns the content's extension in lower case: `.mtx` for `a.mtx.gz`, or for a tar that holds
  /// `a/a.mtx`.
  [[nodiscard]] std::string extension() const;

  /// `peek`, `skip` and `read` work as a ByteStream's do.
  std::string_view peek(std::size_t size) { return layers_.back().peek(size); }
  void skip(std::size_t size);
  std::size_t read(std::span<char> bytes);

  /// Says whether several threads may be decompressing it, so that it can outrun a few parsers.
  [[nodiscard]] bool is_parallel() const { return is_parallel_; }

  /// Says where the content lies, if this is a seekable gzip, tar.gz or deflated zip with nothing
  /// compressed again inside.
  [[nodiscard]] std::optional<Deflated> deflated() const;
  /// Call this in place of reading on, once that content has been inflated, checked and used to its
  /// end. `rest` gives the inflated bytes after `content_end`, and is read to its end. This throws
  /// what reaching the end by `read` would, such as the error for a second graph in the archive.
  /// If `rest` throws, that is passed on, and `read` can still go on from the present position.
  void finish_elsewhere(const ReadBytes& rest);

  /// The next two calls let whoever reads the file in the input's place do the input's duties.
  void report_progress(std::int64_t stored_bytes) const { state_.bytes += stored_bytes; }
  void end_if_abandoned() const {
    if (state_.abandoned) throw Error("reading was abandoned");
  }

  /// Says that the job will fail, so that no thread waits long for a pipe any more.
  void note_failure() const { state_.has_failed = true; }

  /// Returns how many bytes are left, if `read_at` can reach them.
  [[nodiscard]] std::optional<std::int64_t> seekable_size() const;
  /// Reads from `offset` bytes past the present position. Safe on any thread.
  void read_at(std::int64_t offset, std::span<char> bytes) const;

  /// Narrows a seekable input to the unread lines that start at a byte in [begin, end).
  void narrow_to_lines(std::int64_t begin, std::int64_t end);

  /// Opens the file or member whose name differs only in this extension, or returns null. Call it
  /// once all is read.
  [[nodiscard]] std::unique_ptr<Input> open_beside(std::string_view extension) const;

  /// Opens the file or member of this name in the same folder, at any time, or returns null.
  [[nodiscard]] std::unique_ptr<Input> open_sibling(const std::filesystem::path& name) const;
  /// Returns the name of the file or member, without its folder.
  [[nodiscard]] std::filesystem::path filename() const;

  /// Warns of members that were passed over but could be the graph. Call it once all is read.
  [[nodiscard]] std::optional<std::string> doubt_about_member() const;

 private:
  /// Each layer reads from the one before it, so they are destroyed from the last to the first.
  struct Layers : std::deque<ByteStream> {
    ~Layers() { close(); }
    void close() {
      is_closing = true;
      while (!empty()) pop_back();
      is_closing = false;
      has_decompressor = false;
    }

    /// Closing ends the wait of a layer that is reading ahead from a stalled pipe.
    std::atomic<bool> is_closing = false;
    bool has_decompressor = false;
  };

  bool unpack();
  void rewind();
  void decompress(Packing packing);
  bool enter_archive(Packing packing);
  void enter_member(const std::shared_ptr<Archive>& archive);
  void leave_archive();
  void reenter_member();
  [[nodiscard]] std::vector<std::string> members_from(Claim least) const;
  void require_file() const;
  [[noreturn]] void refuse_archive() const;

  std::filesystem::path path_;
  File file_;
  ReadState& state_;
  MemberRules rules_;
  Allowance allowance_;
  MemberGuess* guess_;
  std::optional<std::int64_t> file_size_;
  std::int64_t position_ = 0;
  std::optional<std::string> member_;
  bool has_named_member_ = member_.has_value();
  std::vector<std::string> members_seen_;
  /// The archive whose member is being read, until the member's end is reached.
  Archive* archive_ = nullptr;
  /// A later member with a claim as good as this is an error, unless this is `none`.
  Claim rivals_from_ = Claim::none;
  std::optional<Deflated> deflated_;
  bool is_parallel_ = false;
  bool is_bare_ = false;
  Input* outer_ = nullptr;
  // The layers come last, since one may be reading ahead until it goes.
  Layers layers_;
};

}  // namespace csrforge
