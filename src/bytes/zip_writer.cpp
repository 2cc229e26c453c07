// libarchive makes the headers. It would take each CRC on one thread, so it leaves them zero, and
// those that the output's threads took are put in their places.
#include "bytes/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <cstring>
#include <numeric>
#include <utility>

#include "bytes/crc.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

// Places in a member's data descriptor, and in its record in the directory.
constexpr std::size_t kDescriptorCrc = 4;
constexpr std::size_t kRecordCrc = 16;
constexpr std::size_t kRecordLengths = 28;
constexpr std::size_t kRecordBytes = 46;

void require_zipped(bool holds) {
  if (!holds) throw Error("the zip archive could not be written");
}

}  // namespace

ZipWriter::ZipWriter(Output& output)
    : output_(output), archive_(archive_write_new(), archive_write_free) {
  if (!archive_) throw std::bad_alloc();
  const auto collect = [](archive*, void* context, const void* bytes, std::size_t size) noexcept {
    auto& self = *static_cast<ZipWriter*>(context);
    if (!self.is_in_content_) self.headers_.append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  archive* const zip = archive_.get();
  require_zipped(archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                 archive_write_set_options(zip, "compression=store,fakecrc32") == ARCHIVE_OK &&
                 archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                 archive_write_open(zip, this, nullptr, collect, nullptr) == ARCHIVE_OK);
  output.on_piece = [this](std::string_view piece, std::uint32_t crc) {
    require_zipped(archive_write_data(archive_.get(), piece.begin(), piece.size()) >= 0);
    crcs_.back() = joined_crc(crcs_.back(), crc, piece.size());
  };
}

void ZipWriter::finish_member() {
  if (!std::exchange(is_in_content_, false)) return;
  require_zipped(archive_write_finish_entry(archive_.get()) == ARCHIVE_OK &&
                 headers_.starts_with("PK\x07\x08"));
  std::memcpy(&headers_.at(kDescriptorCrc), &crcs_.back(), sizeof crcs_.back());
  output_.store(std::exchange(headers_, {}));
}

void ZipWriter::add_member(const std::string& name, std::int64_t bytes) {
  finish_member();
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (!entry) throw std::bad_alloc();
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_size(entry.get(), bytes);
  require_zipped(archive_write_header(archive_.get(), entry.get()) == ARCHIVE_OK);
  output_.store(std::exchange(headers_, {}));
  crcs_.push_back(0);
  is_in_content_ = true;
}

void ZipWriter::close() {
  finish_member();
  require_zipped(archive_write_close(archive_.get()) == ARCHIVE_OK);
  for (std::size_t record = 0; const std::uint32_t crc : crcs_) {
    require_zipped(headers_.compare(record, 4, "PK\x01\x02") == 0);
    std::memcpy(&headers_.at(record + kRecordCrc), &crc, sizeof crc);
    // The name, the extra field and the comment follow the record.
    std::uint16_t lengths[3];
    std::memcpy(lengths, &headers_.at(record + kRecordLengths), sizeof lengths);
    record += std::accumulate(std::begin(lengths), std::end(lengths), kRecordBytes);
  }
  output_.store(headers_);
}

}  // namespace csrforge
