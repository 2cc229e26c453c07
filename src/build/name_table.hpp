#pragma once

#include <atomic>
#include <cstdint>
#include <shared_mutex>

#include "csrforge/graph.hpp"

namespace csrforge {

/// Gives each distinct name an id, on the executor's device, keeping one copy of its bytes. The ids
/// depend on timing, so vertices are numbered later, by the names' order.
class NameTable {
 public:
  explicit NameTable(const Executor& executor) : executor_(executor) {}

  /// Replaces `names`, int64 that NameText packed from `text`, by ids, and returns a bound on
  /// those. Safe on any thread. Does not wait, unless the table must be checked for room.
  std::int64_t intern(ArrayView text, MutableArrayView names);

  /// These two are for when all interning is done.
  [[nodiscard]] const std::uint64_t* records() const {
    return static_cast<const std::uint64_t*>(records_.data());
  }
  [[nodiscard]] Labels labels_of(const Array& ids) const;

 private:
  struct Need {
    std::int64_t names = 0;
    std::int64_t words = 0;
  };

  bool promise(Need need);
  void make_room(Need need);

  Executor executor_;
  /// Held shared while names are added, and alone while the arrays grow.
  std::shared_mutex growing_;
  Array slots_;
  Array records_;
  /// What InternNames has used.
  Array used_;
  /// That, when it was last read, plus the most that batches since can have added.
  std::atomic<std::int64_t> promised_names_ = 0;
  std::atomic<std::int64_t> promised_words_ = 0;
};

}  // namespace csrforge
