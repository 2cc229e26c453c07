// A job's executors, and the spilling of arrays to its temporary files.
#include "memory/workspace.hpp"

#include <cstdlib>
#include <map>

#include "core/cuda/startup.hpp"
#include "core/host_memory.hpp"
#include "core/parallel.hpp"

namespace csrforge {
namespace {

/// Gives mapped temporary files as memory.
class FileMemory final : public MemoryResource {
 public:
  explicit FileMemory(std::shared_ptr<SpillFiles> files) : files_(std::move(files)) {}

  void* allocate(std::size_t bytes, Stream /*stream*/) override {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<std::byte> region = files_->allocate(bytes);
    return regions_.emplace(region.get(), region).first->first;
  }

  void deallocate(void* data, std::size_t /*bytes*/, Stream /*stream*/) noexcept override {
    const std::scoped_lock lock(mutex_);
    regions_.erase(data);
  }

 private:
  std::shared_ptr<SpillFiles> files_;
  std::mutex mutex_;
  std::map<void*, std::shared_ptr<std::byte>> regions_;
};

template <class Base = MemoryResource>
Executor host_with_files(const Budget& budget, std::size_t ceiling,
                         const std::shared_ptr<SpillFiles>& files) {
  return Executor({.threads = budget.threads(),
                   .memory = std::make_shared<TieredMemory<Base>>(
                       budget.host(), ceiling, std::make_shared<FileMemory>(files))});
}

Executor executor_on(Device device, const Budget& budget, const Executor& host) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) {
      return Executor(
          {.device = device,
           .threads = budget.threads(),
           .memory = std::make_shared<TieredMemory<>>(budget.device(), budget.device()->limit(),
                                                      cuda::make_mapped_host_memory(device))});
    }
  }
  return host;
}

std::filesystem::path temp_folder(const Resources& resources) {
  if (std::error_code absent;
      resources.temp_dir && !std::filesystem::is_directory(*resources.temp_dir, absent))
    throw DataError(*resources.temp_dir, "`.temp_dir` names no folder; make it first");
  return resources.temp_dir.value_or(default_temp_folder());
}

}  // namespace

Workspace::Workspace(Device device, const Resources& resources, const Budget::Wrapper& wrap,
                     const Tuning& tuning)
    : budget_(device, resources, wrap),
      mappings_(std::make_shared<Mappings>(budget_.for_mapped_pages())),
      files_(std::make_shared<SpillFiles>(temp_folder(resources), mappings_)),
      host_(host_with_files(budget_, budget_.for_host_arrays(), files_)),
      executor_(executor_on(device, budget_, host_)),
      paged_(host_with_files<FileBackedMemory>(budget_, budget_.for_paged_arrays(), files_)) {
  mappings_->temp_folder = resources.temp_dir;
  for (Executor* executor : {&host_, &executor_, &paged_})
    *executor = with_tuning(*executor, tuning);
}

Workspace::Workspace(const Executor& executor)
    : budget_(executor.threads()),
      mappings_(std::make_shared<Mappings>(Mappings::kUnlimited)),
      host_(host_executor(executor)),
      executor_(executor),
      paged_(host_) {}

Executor Workspace::strict() const {
  return with_tuning(
      Executor({executor_.device(), executor_.threads(), executor_.stream(), budget_.device()}),
      tuning_of(executor_));
}

void Workspace::spill(const std::vector<Array*>& arrays) const {
  if (executor_.device().is_cuda() && budget_.host()->in_use() <= budget_.for_edges_off_the_gpu())
    return;
  std::int64_t items = 0;
  for (const Array* array : arrays) items += array->size();
  parallel_tasks(
      threads_for(items, host_.threads()), std::ssize(arrays),
      [&](std::int64_t index, int /*thread*/) { *arrays[index] = files_->write(*arrays[index]); });
}

}  // namespace csrforge
