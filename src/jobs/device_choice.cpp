// A GPU takes a while to start, so it is chosen only for inputs that would take the CPU longer.
#include <algorithm>
#include <cstdint>

#include "bytes/archive.hpp"
#include "core/cuda/startup.hpp"
#include "core/file.hpp"
#include "core/tuning.hpp"
#include "core/words.hpp"
#include "formats/parquet/folders.hpp"
#include "formats/parquet/footer.hpp"
#include "jobs/job.hpp"
#include "read/read_edges.hpp"

namespace csrforge {
namespace {

// The figures were measured on an H100 and its host; docs/performance.md has the method. Those of
// the CPU are for one core, and include the build.
constexpr double kGpuStartSeconds = 0.32;
constexpr double kTextBytesPerSecond = 300e6;
constexpr double kBinaryBytesPerSecond = 160e6;
constexpr double kDeflatedBytesPerSecond = 175e6;
constexpr double kSecondsForTableRow = 55e-9;
constexpr double kSecondsForNamedRow = 400e-9;
// A smaller file is taken for plain text without being opened, which changes the estimate little.
constexpr std::int64_t kOpenedFrom = std::int64_t{16} << 10;
// Of many small parts, so many are taken to be like the first of them.
constexpr std::int64_t kPartsAlike = 64;

struct CpuWork {
  /// Of one core, where any number can share the work.
  double shared_seconds = 0;
  /// Of the longest work that only one can do.
  double stream_seconds = 0;
};

double seconds_for_table(const std::filesystem::path& input, bool has_names) {
  const parquet::ParquetFile file(input);
  for (std::size_t at = 0; at < std::min<std::size_t>(file.fields.size(), 2); ++at)
    has_names |= file.fields[at].physical == parquet::Physical::bytes;
  double rows = 0;
  for (const parquet::RowGroup& group : file.groups) rows += static_cast<double>(group.rows);
  return rows * (has_names ? kSecondsForNamedRow : kSecondsForTableRow);
}

/// Judges the file by a piece from its middle.
double seconds_for_each_byte(const File& file, std::int64_t bytes, bool has_names) {
  std::string piece(4096, '\0');
  file.read_at(bytes / 2, piece);
  if (piece.find('\0') != std::string::npos) return 1 / kBinaryBytesPerSecond;
  const std::vector<std::string_view> lines = split_words(piece, "\r\n");
  const auto opens_with_name = [](std::string_view line) {
    return line.substr(0, line.find_first_of("\t ,;|")).find_first_not_of("0123456789\"+-.") !=
           std::string_view::npos;
  };
  has_names |= 2 * std::ranges::count_if(lines, opens_with_name) > std::ssize(lines);
  const double rows = static_cast<double>(lines.size()) / static_cast<double>(piece.size());
  return (1 / kTextBytesPerSecond) + (has_names ? rows * kSecondsForNamedRow : 0);
}

CpuWork work_for(const std::filesystem::path& input, std::int64_t size, bool has_names) try {
  const auto bytes = static_cast<double>(size);
  if (size < kOpenedFrom) return {bytes / kTextBytesPerSecond};
  if (is_parquet(input)) return {seconds_for_table(input, has_names)};
  const File file = File::open_to_read(input);
  ByteStream top([&](std::span<char> piece) { return file.read(piece); });
  const Packing packing = packing_of(top);
  if (packing == Packing::none) return {bytes * seconds_for_each_byte(file, size, has_names)};
  // The CPU undoes bzip2, xz and zstd for either device, and parses meanwhile. That leaves the
  // GPU only the build to win, for which the stored bytes are a fair measure.
  if (packing != Packing::gzip && packing != Packing::zip) return {bytes / kTextBytesPerSecond};
  // The GPU inflates too, where the CPU can put only one core on each stream.
  const double inflating = bytes / kDeflatedBytesPerSecond;
  return {inflating + (bytes / kTextBytesPerSecond), inflating};
} catch (const DataError&) {
  // The reading will name the fault.
  return {};
}

}  // namespace

bool has_gpu() {
  if constexpr (kHasCuda) return cuda::has_gpu();
  return false;
}

bool gpu_is_worth_starting(const Paths& inputs, bool has_names, int threads) {
  Paths files;
  for (const std::filesystem::path& input : inputs) {
    const std::size_t before = files.size();
    if (std::error_code absent; can_be_read_again(input)) {
      files.push_back(input);
    } else if (std::filesystem::is_directory(input, absent)) {
      for (const ParquetPart& part : parquet_parts({input})) files.push_back(part.path);
    }
    if (files.size() == before) return false;
  }
  CpuWork all;
  std::int64_t parts = 0;
  double seconds_for_byte = 0;
  for (const std::filesystem::path& file : files) {
    const std::int64_t size = stored_bytes(file);
    if (std::ssize(files) > threads && size >= kOpenedFrom &&
        size < Tuning{}.gpu_takes_parts_from) {
      const auto bytes = static_cast<double>(size);
      if (parts++ % kPartsAlike == 0)
        seconds_for_byte = work_for(file, size, has_names).shared_seconds / bytes;
      // The host reads such a part for either device, so the GPU wins only about half of the work.
      all.shared_seconds += seconds_for_byte * bytes / 2;
    } else {
      const CpuWork own = work_for(file, size, has_names);
      all = {all.shared_seconds + own.shared_seconds,
             std::max(all.stream_seconds, own.stream_seconds)};
    }
  }
  return std::max(all.shared_seconds / threads, all.stream_seconds) > kGpuStartSeconds;
}

}  // namespace csrforge
