// Handing out stretches of a few temporary files, and reusing those that come back.
#include "memory/spill_files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>

#include "core/host_device.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kLeastWindow = std::size_t{4} << 20;
constexpr std::string_view kRemedy = "free some space there, or pass another `.temp_dir`";

int open_nameless(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0 || errno != EOPNOTSUPP) return descriptor;
  // Network file systems lack that, and there a file has a name for an instant.
  std::string name = folder / ".csrforge-XXXXXX";
  const int named = mkostemp(name.data(), O_CLOEXEC);
  if (named >= 0) unlink(name.c_str());
  return named;
}

}  // namespace

std::filesystem::path default_temp_folder() {
  // /tmp is often memory itself.
  const char* const given = std::getenv("TMPDIR");
  return given != nullptr && *given != 0 ? given : "/var/tmp";
}

File make_temporary_file(const std::filesystem::path& folder) {
  return {open_nameless(folder), folder, "make a temporary file", kRemedy};
}

void SpillFiles::Lane::add_gap(std::size_t offset, const Gap& gap) {
  const auto join_next = [&](auto first) {
    const auto next = std::next(first);
    if (next == gaps.end() || next->second.window != first->second.window ||
        next->first != first->first + first->second.size)
      return;
    first->second.size += next->second.size;
    gaps.erase(next);
  };
  const auto added = gaps.emplace(offset, gap).first;
  join_next(added);
  if (added != gaps.begin()) join_next(std::prev(added));
}

SpillFiles::Region SpillFiles::reserve(std::size_t bytes) {
  const std::size_t size =
      ceil_div(static_cast<std::int64_t>(bytes), getpagesize()) * getpagesize();
  Lane& lane = lanes_.at(next_lane_++ % lanes_.size());
  const std::scoped_lock lock(lane.mutex);
  const File& file = lane.file ? *lane.file
                               : lane.file.emplace(open_nameless(folder_), folder_,
                                                   "make a temporary file", kRemedy);
  // The first that fits, whose pages are likely still cached. Overwriting those is several times
  // faster than punching holes and writing elsewhere.
  auto found =
      std::ranges::find_if(lane.gaps, [&](const auto& gap) { return gap.second.size >= size; });
  if (found == lane.gaps.end()) {
    // Windows grow with the file, since a process may have only so many mappings.
    const std::size_t window = std::max({size, kLeastWindow, lane.mapped});
    auto* const data =
        static_cast<std::byte*>(mmap(nullptr, window, PROT_READ | PROT_WRITE, MAP_SHARED,
                                     file.descriptor(), static_cast<off_t>(lane.mapped)));
    if (data == MAP_FAILED) file.fail("map a temporary file");
    const std::shared_ptr<std::byte> mapping(data,
                                             [window](std::byte* start) { munmap(start, window); });
    found =
        lane.gaps.emplace(lane.mapped, Gap{mappings_->track(mapping, window), data, window}).first;
    lane.mapped += window;
  }
  const std::size_t offset = found->first;
  const Gap whole = found->second;
  lane.gaps.erase(found);
  if (whole.size > size)
    lane.add_gap(offset + size, {whole.window, whole.bytes + size, whole.size - size});
  const auto give_back = [self = shared_from_this(), &lane, offset,
                          taken = Gap{whole.window, whole.bytes, size}](std::byte* /*data*/) {
    self->mappings_->forget(
        {taken.bytes, static_cast<std::int64_t>(taken.size), ElementType::uint8});
    const std::scoped_lock returning(lane.mutex);
    lane.add_gap(offset, taken);
  };
  return {file, offset, {whole.bytes, give_back}};
}

Array SpillFiles::write(ArrayView array) {
  if (array.size() == 0) return {{nullptr, 0, array.type()}, nullptr};
  const Region region = reserve(array.bytes());
  region.file.write_at(static_cast<std::int64_t>(region.offset),
                       {static_cast<const std::byte*>(array.data()), array.bytes()});
  return {{region.bytes.get(), array.size(), array.type()}, region.bytes};
}

std::shared_ptr<std::byte> SpillFiles::allocate(std::size_t bytes) {
  const Region region = reserve(bytes);
  errno = posix_fallocate(region.file.descriptor(), static_cast<off_t>(region.offset),
                          static_cast<off_t>(bytes));
  if (errno != 0) region.file.fail("write");
  mappings_->start_watching();
  return region.bytes;
}

}  // namespace csrforge
