// The magic numbers of containers, and libarchive's streaming readers.
#include "bytes/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <exception>
#include <utility>
#include <vector>

#include "csrforge/error.hpp"

namespace csrforge {
namespace {

using namespace std::string_view_literals;

struct Magic {
  Packing packing;
  std::size_t offset;
  std::string_view bytes;
};

constexpr auto kMagics = std::to_array<Magic>({
    {Packing::gzip, 0, "\x1f\x8b"},
    {Packing::zstd, 0, "\x28\xb5\x2f\xfd"},
    {Packing::zstd, 1, "\x2a\x4d\x18"},  // A skippable frame, as pzstd starts with.
    {Packing::bzip2, 4, "1AY&SY"},
    {Packing::bzip2, 4, "\x17\x72\x45\x38\x50\x90"},
    {Packing::xz, 0, "\xfd\x37zXZ"},
    {Packing::zip, 0, "PK\x03\x04"},
    {Packing::tar, 257, "ustar\0"sv},
    {Packing::tar, 257, "ustar  \0"sv},
});

/// libarchive spells names in the thread's locale, and loses those that the locale cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

class StreamedArchive final : public Archive {
 public:
  StreamedArchive(Packing packing, ByteStream& packed, std::string name)
      : packing_(packing),
        source_([&packed](std::span<char> bytes) { return packed.read(bytes); }),
        name_(std::move(name)),
        archive_(archive_read_new(), archive_read_free) {
    archive* const handle = archive_.get();
    if (handle == nullptr) throw std::bad_alloc();
    if (packing == Packing::tar) archive_read_support_format_tar(handle);
    if (packing == Packing::zip) archive_read_support_format_zip_streamable(handle);
    const auto feed = [](archive*, void* context, const void** bytes) -> la_ssize_t {
      auto& self = *static_cast<StreamedArchive*>(context);
      try {
        const std::span<char> fresh = self.fill_buffer();
        *bytes = fresh.data();
        return std::ssize(fresh);
      } catch (...) {
        self.failure_ = std::current_exception();
        return ARCHIVE_FATAL;
      }
    };
    if (archive_read_open(handle, this, nullptr, feed, nullptr) != ARCHIVE_OK) fail();
  }

  std::optional<Member> next_member() override {
    const Utf8Locale locale;
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      // A warning is about a name that is not valid in its encoding.
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
      ++entries_;
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      begin_ = used_bytes();
      size_ = archive_entry_size(entry);
      is_sparse_ = archive_entry_sparse_count(entry) > 0;
      is_encrypted_ = archive_entry_is_encrypted(entry) != 0;
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr) name = archive_entry_pathname_utf8(entry);
      return Member{name != nullptr ? name : "?", size_};
    }
  }

  std::size_t read(std::span<char> bytes) override {
    std::size_t done = 0;
    while (done < bytes.size()) {
      const la_ssize_t size =
          archive_read_data(archive_.get(), bytes.data() + done, bytes.size() - done);
      if (size < 0) fail();
      if (size == 0) break;
      done += size;
    }
    return done;
  }

  [[nodiscard]] std::optional<Deflated> deflated(
      const std::optional<Deflated>& archive) const override {
    std::int64_t end = 0;
    if (!archive || packing_ != Packing::tar || is_sparse_ ||
        __builtin_add_overflow(begin_, size_, &end))
      return std::nullopt;
    return Deflated{archive->file, archive->begin, archive->end, std::nullopt, begin_, end};
  }

  void pass_member(const ReadBytes& rest) override {
    source_ = rest;
    passed_ = begin_ + size_;
    // libarchive may hold the first of these bytes already.
    std::vector<char> repeated(std::max<std::int64_t>(fed_ - passed_, 0));
    if (!repeated.empty()) rest(repeated);
    // Going through the member, where skipping it would do, keeps the wording of errors the same.
    const void* block = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    int status = ARCHIVE_OK;
    while (status == ARCHIVE_OK)
      status = archive_read_data_block(archive_.get(), &block, &size, &offset);
    if (status != ARCHIVE_EOF) fail();
  }

  void finish() override {
    std::string_view held(buffer_.data(), buffer_.size());
    held.remove_prefix(held.size() - unused_bytes());
    ByteStream rest([&](std::span<char> bytes) {
      const std::size_t size = held.copy(bytes.data(), bytes.size());
      held.remove_prefix(size);
      return size + source_(bytes.subspan(size));
    });
    if (packing_ == Packing::zip) return check_zip_end(name_, rest, entries_);
    check_tar_end(name_, rest, used_bytes() - archive_read_header_position(archive_.get()));
  }

 private:
  [[nodiscard]] std::int64_t used_bytes() const { return archive_filter_bytes(archive_.get(), 0); }
  [[nodiscard]] std::int64_t unused_bytes() const {
    return std::clamp<std::int64_t>(fed_ - used_bytes(), 0, std::ssize(buffer_));
  }

  /// Returns the next bytes. Those before them that libarchive has not used yet stay for `finish`.
  std::span<char> fill_buffer() {
    constexpr std::int64_t kChunkBytes = std::int64_t{256} << 10;
    const std::int64_t kept = unused_bytes();
    if (kept < std::ssize(buffer_)) std::copy(buffer_.end() - kept, buffer_.end(), buffer_.begin());
    buffer_.resize(kept + kChunkBytes);
    // Nothing looks at the rest of a passed member, so any bytes can stand in for it.
    const std::int64_t size =
        fed_ < passed_ ? std::min(passed_ - fed_, kChunkBytes)
                       : static_cast<std::int64_t>(source_(std::span(buffer_).subspan(kept)));
    buffer_.resize(kept + size);
    fed_ += size;
    return std::span(buffer_).subspan(kept);
  }

  [[noreturn]] void fail() const {
    if (failure_) std::rethrow_exception(failure_);
    if (is_encrypted_)
      throw DataError(name_, "the zip archive is encrypted; unpack it with its password first");
    if (const char* const format = archive_format_name(archive_.get());
        format != nullptr && std::string_view(format).ends_with("(deflation-64-bit)")) {
      throw DataError(name_,
                      "the zip archive is compressed with Deflate64, which is not read; unpack it "
                      "first, with unzip or 7-Zip");
    }
    const char* const reason = archive_error_string(archive_.get());
    refuse_damaged(name_, packing_ == Packing::tar ? "tar archive" : "zip archive",
                   fmt::format("is damaged or truncated{}",
                               reason != nullptr ? fmt::format(" ({})", printable(reason)) : ""));
  }

  Packing packing_;
  ReadBytes source_;
  std::string name_;
  std::vector<char> buffer_;
  /// Offsets in the archive: of the next byte for libarchive, of the end of a member that
  /// was read elsewhere, and of the present member's content.
  std::int64_t fed_ = 0;
  std::int64_t passed_ = 0;
  std::int64_t begin_ = 0;
  std::int64_t size_ = 0;
  /// The number of entries passed, folders and links included.
  std::int64_t entries_ = 0;
  bool is_sparse_ = false;
  bool is_encrypted_ = false;
  /// An exception from the source waits here, since it must not unwind through C.
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace

Packing packing_of(ByteStream& stream) {
  const std::string_view top = stream.peek(512);
  for (const Magic& magic : kMagics) {
    if (top.size() > magic.offset && top.substr(magic.offset).starts_with(magic.bytes))
      return magic.packing;
  }
  return Packing::none;
}

std::unique_ptr<Decompressor> open_decompressor(Packing packing, CompressedStream stream) {
  if (packing == Packing::zstd) return open_zstd(std::move(stream));
  if (packing == Packing::bzip2) return open_bzip2(std::move(stream));
  if (packing == Packing::xz) return open_xz(std::move(stream));
  return open_gzip(std::move(stream));
}

std::unique_ptr<Archive> open_archive(Packing packing, ByteStream& packed, std::string name) {
  return std::make_unique<StreamedArchive>(packing, packed, std::move(name));
}

}  // namespace csrforge
