// A seekable zip, read by its central directory. libzip lists the members, so choosing one reads
// none of them, and ISA-L inflates the one that is chosen.
#include <zip.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "bytes/archive.hpp"
#include "bytes/crc.hpp"
#include "core/parallel.hpp"

namespace csrforge {
namespace {

struct Entry {
  std::string name;
  bool is_deflated = false;
  std::uint32_t crc = 0;
  std::int64_t size = 0;
  /// The bounds of the member's stored bytes in the file.
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

// The sizes that a data descriptor can have, with and without its signature and Zip64.
constexpr std::size_t kDescriptorBytes[] = {0, 12, 16, 20, 24};
constexpr std::size_t kLocalHeaderBytes = 30;

std::string read_up_to(const File& file, std::int64_t file_size, std::int64_t offset,
                       std::size_t size) {
  std::string bytes(std::clamp<std::int64_t>(file_size - offset, 0, size), '\0');
  file.read_at(offset, bytes);
  return bytes;
}

struct LocalHeader {
  std::int64_t data = 0;
  std::string name;
};

/// Finds where a member's data starts, which libzip does not tell. Its local header must come
/// right after the member that ends at `offset`.
std::optional<LocalHeader> find_data(const File& file, std::int64_t file_size, std::int64_t offset,
                                     std::string_view name) {
  const std::string bytes =
      read_up_to(file, file_size, offset, kDescriptorBytes[4] + kLocalHeaderBytes + name.size());
  for (const std::size_t gap : kDescriptorBytes) {
    if (bytes.size() < gap + kLocalHeaderBytes) break;
    const std::string_view header = std::string_view(bytes).substr(gap);
    // The header ends with the lengths of the name and of the extra field, which follow it.
    std::uint16_t lengths[2];
    std::memcpy(lengths, &header[kLocalHeaderBytes - sizeof lengths], sizeof lengths);
    if (header.starts_with("PK\x03\x04") && lengths[0] == name.size())
      return LocalHeader{
          static_cast<std::int64_t>(offset + gap + kLocalHeaderBytes + lengths[0] + lengths[1]),
          std::string(header.substr(kLocalHeaderBytes, lengths[0]))};
  }
  return std::nullopt;
}

/// Returns nothing unless the directory accounts for the whole file, and all its members are stored
/// or deflated, and not encrypted.
std::optional<std::vector<Entry>> list_members(const std::filesystem::path& path,
                                               const File& file) {
  const std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr),
                                                     zip_discard);
  if (!zip) return std::nullopt;
  const std::int64_t file_size = file.size().value_or(0);
  std::vector<Entry> entries;
  std::int64_t end = 0;
  bool has_other_name = false;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip.get(), 0); ++index) {
    zip_stat_t member;
    if (zip_stat_index(zip.get(), index, ZIP_FL_ENC_RAW, &member) != 0 ||
        member.encryption_method != ZIP_EM_NONE ||
        (member.comp_method != ZIP_CM_STORE && member.comp_method != ZIP_CM_DEFLATE) ||
        std::cmp_greater(member.comp_size, file_size) || !std::in_range<std::int64_t>(member.size))
      return std::nullopt;
    std::string name = member.name;
    const std::optional<LocalHeader> local = find_data(file, file_size, end, name);
    if (!local) return std::nullopt;
    if (local->name != name && zip_name_locate(zip.get(), local->name.c_str(), ZIP_FL_ENC_RAW) >= 0)
      return std::nullopt;
    has_other_name |= local->name != name;
    end = local->data + static_cast<std::int64_t>(member.comp_size);
    // Some Windows programs part folders with backslashes.
    if (name.find('/') == std::string::npos) std::ranges::replace(name, '\\', '/');
    if (name.ends_with('/')) continue;
    entries.push_back({name, member.comp_method == ZIP_CM_DEFLATE && member.comp_size > 0,
                       member.crc, static_cast<std::int64_t>(member.size), local->data, end});
  }
  if (read_up_to(file, file_size, end, kDescriptorBytes[4] + 4).find("PK\x01\x02") ==
      std::string::npos)
    return std::nullopt;
  // No checksum covers a name, so only the directory shows that one is damaged.
  if (has_other_name)
    refuse_damaged(file.name(), "zip archive",
                   "is damaged: a member has another name than in its directory");
  ByteStream rest([&](std::span<char> bytes) {
    const std::size_t size =
        read_up_to(file, file_size, end, bytes.size()).copy(bytes.data(), bytes.size());
    end += static_cast<std::int64_t>(size);
    return size;
  });
  check_zip_end(file.name(), rest, zip_get_num_entries(zip.get(), 0));
  return entries;
}

class ZipDirectory final : public Archive {
 public:
  ZipDirectory(std::vector<Entry> entries, const File& file, ReadState& state, Allowance allowance)
      : entries_(std::move(entries)), file_(file), state_(state), allowance_(allowance) {}

  std::optional<Member> next_member() override {
    inflater_.reset();
    if (next_ == entries_.size()) return std::nullopt;
    entry_ = entries_[next_++];
    offset_ = entry_.begin;
    crc_ = 0;
    return Member{entry_.name, entry_.size};
  }

  std::size_t read(std::span<char> bytes) override {
    if (!entry_.is_deflated) return read_uncompressed(bytes);
    if (!inflater_) {
      inflater_ = open_deflate({[this](std::span<char> stored) { return read_stored(stored); },
                                file_.name(), allowance_, &state_.abandoned},
                               entry_.crc, entry_.size);
    }
    return inflater_->read(bytes);
  }

  [[nodiscard]] std::optional<Deflated> deflated(
      const std::optional<Deflated>& /*archive*/) const override {
    if (!entry_.is_deflated) return std::nullopt;
    return Deflated{file_, entry_.begin, entry_.end, entry_.crc, 0, entry_.size};
  }

  void pass_member(const ReadBytes& rest) override {
    if (char byte = 0; rest({&byte, 1}) > 0) fail();
  }

  void finish() override {}

 private:
  std::size_t read_stored(std::span<char> bytes) {
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), entry_.end - offset_));
    file_.read_at(offset_, bytes);
    offset_ += std::ssize(bytes);
    state_.bytes += std::ssize(bytes);
    return bytes.size();
  }

  std::size_t read_uncompressed(std::span<char> bytes) {
    const std::size_t size = std::min<std::size_t>(bytes.size(), entry_.end - offset_);
    // The blocks of a long read go side by side, and their checksums are then joined.
    constexpr int kBlockBits = 20;
    constexpr std::size_t kBlock = std::size_t{1} << kBlockBits;
    std::vector<std::uint32_t> crcs(size >= 16 * kBlock ? size / kBlock : 0);
    parallel_tasks(allowance_.threads, std::ssize(crcs), [&](std::int64_t block, int /*thread*/) {
      const std::span<char> part = bytes.subspan(block * kBlock, kBlock);
      file_.read_at(offset_ + (block << kBlockBits), part);
      crcs[block] = crc_of(0, part);
    });
    for (const std::uint32_t crc : crcs) crc_ = joined_crc(crc_, crc, kBlock);
    offset_ += std::ssize(crcs) << kBlockBits;
    state_.bytes += std::ssize(crcs) << kBlockBits;
    const std::span<char> rest = bytes.first(size).subspan(crcs.size() * kBlock);
    read_stored(rest);
    crc_ = crc_of(crc_, rest);
    if (offset_ == entry_.end && (crc_ != entry_.crc || entry_.end - entry_.begin != entry_.size))
      fail();
    return size;
  }

  [[noreturn]] void fail() const { refuse_damaged(file_.name(), "zip archive", kWrongZipMember); }

  std::vector<Entry> entries_;
  const File& file_;
  ReadState& state_;
  Allowance allowance_;
  std::size_t next_ = 0;
  Entry entry_;
  std::int64_t offset_ = 0;
  std::uint32_t crc_ = 0;
  // The inflater comes last, since it reads ahead until it goes.
  std::unique_ptr<Decompressor> inflater_;
};

}  // namespace

std::unique_ptr<Archive> open_zip_directory(const std::filesystem::path& path, const File& file,
                                            ReadState& state, Allowance allowance) {
  std::optional<std::vector<Entry>> entries = list_members(path, file);
  if (!entries) return nullptr;
  return std::make_unique<ZipDirectory>(std::move(*entries), file, state, allowance);
}

}  // namespace csrforge
