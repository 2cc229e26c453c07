// Dropping the pages of mapped files, on request or from a watching thread.
#include "memory/mappings.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <utility>

namespace csrforge {
namespace {

// One fault may map this much around it.
constexpr std::size_t kFaultReach = std::size_t{2} << 20;

std::size_t resident_file_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages >> pages;
  return pages * getpagesize();
}

}  // namespace

std::shared_ptr<std::byte> Mappings::track(std::shared_ptr<std::byte> mapping, std::size_t bytes) {
  std::byte* const data = mapping.get();
  std::shared_ptr<std::byte> tracked(
      data, [self = shared_from_this(), mapping = std::move(mapping)](std::byte* start) {
        const std::scoped_lock lock(self->mutex_);
        self->sizes_.erase(start);
      });
  const std::scoped_lock lock(mutex_);
  sizes_[data] = bytes;
  return tracked;
}

void Mappings::forget(ArrayView array) {
  auto* const data = static_cast<std::byte*>(const_cast<void*>(array.data()));
  std::unique_lock lock(mutex_);
  const auto found = sizes_.lower_bound(data);
  if (array.device().is_cuda() || found == sizes_.end()) return;
  const auto [start, size] = *found;
  const auto offset = static_cast<std::size_t>(data - start);
  if (offset >= size) return;
  // The caller's array keeps the mapping alive.
  lock.unlock();
  const std::size_t begin =
      (std::max(offset, kFaultReach) - kFaultReach) / kFaultReach * kFaultReach;
  madvise(start + begin, std::min(size, offset + array.bytes() + kFaultReach) - begin,
          MADV_DONTNEED);
}

void Mappings::start_watching() {
  const std::scoped_lock lock(mutex_);
  if (!watcher_.joinable() && most_resident_ != kUnlimited)
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Mappings::watch(const std::stop_token& stop) {
  // The program's own code is resident too, and stays so.
  std::size_t others = resident_file_bytes();
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    const std::size_t resident = resident_file_bytes();
    others = std::min(others, resident);
    if (resident - others < most_resident_) continue;
    const std::scoped_lock lock(mutex_);
    for (const auto& [start, size] : sizes_) madvise(start, size, MADV_DONTNEED);
  }
}

}  // namespace csrforge
