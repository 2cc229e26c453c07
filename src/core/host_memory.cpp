// The default source of host memory, and how much the machine can give.
#include "core/host_memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>

#include "core/container.hpp"
#include "core/messages.hpp"
#include "core/populate.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kAlignment = 64;
// The largest ordinary page that Linux has.
constexpr std::size_t kPage = std::size_t{64} << 10;
// malloc would keep larger blocks resident after they are freed.
constexpr std::size_t kMappedFrom = std::size_t{512} << 10;
// Looking up the free memory costs more than a smaller allocation does.
constexpr std::size_t kCheckedFrom = std::size_t{16} << 20;

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

std::optional<std::size_t> proc_bytes(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
  }
  return std::nullopt;
}

/// Maps a huge page too much and trims it, because only aligned ranges get huge pages.
void* map_aligned(std::size_t bytes) {
  void* mapping =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = round_up(address, kHugePage) - address;
  char* data = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(data + bytes, kHugePage - lead);
  madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

class HostMemory final : public MemoryResource {
 public:
  void* allocate(std::size_t bytes, Stream /*stream*/) override {
    const std::size_t needed = in_use_ + bytes;
    if (bytes >= kCheckedFrom) {
      if (const std::size_t attainable =
              attainable_host_bytes() + proc_bytes("/proc/meminfo", "SwapFree:").value_or(0);
          needed > attainable) {
        refuse(needed, fmt::format("{} is available", describe_bytes(attainable)));
      }
    }
    void* data = bytes >= kMappedFrom ? map_aligned(round_up(bytes, kPage))
                                      : std::aligned_alloc(kAlignment, round_up(bytes, kAlignment));
    if (data == nullptr) refuse(needed, "the system refused it");
    in_use_ += bytes;
    return data;
  }

  void deallocate(void* data, std::size_t bytes, Stream /*stream*/) noexcept override {
    in_use_ -= bytes;
    if (bytes >= kMappedFrom) {
      munmap(data, round_up(bytes, kPage));
    } else {
      std::free(data);
    }
  }

 private:
  [[noreturn]] static void refuse(std::size_t needed, std::string_view finding) {
    throw ResourceError(
        fmt::format("out of host memory: the next step alone takes it to {}, and {}; free some, "
                    "raise the process's limit or use a machine with more",
                    describe_bytes(needed), finding));
  }

  std::atomic<std::size_t> in_use_ = 0;
};

}  // namespace

std::size_t attainable_host_bytes() {
  const std::optional<std::size_t> available = proc_bytes("/proc/meminfo", "MemAvailable:");
  const std::size_t unknown = std::size_t{1} << 60;
  return std::min(container_free_bytes().value_or(unknown), available.value_or(unknown)) +
         proc_bytes("/proc/self/status", "RssAnon:").value_or(0);
}

void make_pages(const Executor& executor, MutableArrayView array, std::size_t begin,
                std::size_t end) {
  if (executor.device().is_cuda() || is_file_backed(executor)) return;
  const auto address = reinterpret_cast<std::uintptr_t>(array.data());
  for (std::size_t at = round_up(address + begin, kHugePage) - address;
       at < end && at + kHugePage <= array.bytes(); at += kHugePage) {
    // Where this fails, the first write makes the page.
    populate(static_cast<char*>(array.data()) + at, kHugePage);
  }
}

void release_freed_memory() { malloc_trim(0); }

std::shared_ptr<MemoryResource> make_host_memory() { return std::make_shared<HostMemory>(); }

}  // namespace csrforge
