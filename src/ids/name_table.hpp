// Interning the names of vertices.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <shared_mutex>

#include "csrforge/graph.hpp"
#include "memory/budget.hpp"
#include "primitives/sketch.hpp"

namespace csrforge {

/// Throws UsageError unless these are names in host memory that `NameTable::intern` can take.
void require_valid_names(const Executor& host, const Labels& names);

/// Gives each distinct name an id, on the executor's device, keeping one copy of its bytes. The ids
/// depend on timing, so vertices are numbered later, by the names' order.
class NameTable {
 public:
  /// Once the names are more than `budget` holds, the table only counts them. Their ids then mean
  /// nothing, but `measure` can say what limit the job needs.
  explicit NameTable(const Executor& executor, Budget* budget = nullptr)
      : executor_(executor), budget_(budget) {}

  [[nodiscard]] const Executor& executor() const { return executor_; }

  /// Replaces `names`, int64 that NameText packed from `text`, by ids, and returns a bound on
  /// those. Safe on any thread. Does not wait, unless the table must be checked for room.
  std::int64_t intern(ArrayView text, MutableArrayView names);

  /// Makes room for so many names at once if memory is ample, which spares the growth in steps.
  void expect(std::int64_t names, std::int64_t bytes);

  /// Returns the ids of names in host memory, none of which is over 1 GiB.
  Array intern(const Labels& names) { return intern(names, executor_); }
  /// The ids take their memory from `holder`, which is on the table's device.
  Array intern(const Labels& names, const Executor& holder);

  /// The rest are for when all interning is done.
  [[nodiscard]] const std::uint64_t* records() const {
    return static_cast<const std::uint64_t*>(records_.data());
  }
  /// No id is above this.
  [[nodiscard]] std::int64_t id_bound() const { return records_.size(); }
  [[nodiscard]] Labels labels_of(const Array& ids) const;
  /// Returns an estimate of all the names, which depends on neither their order nor the threads.
  [[nodiscard]] VertexLoad measure() const;
  /// Returns a load that `measure` does not pass, and that costs no pass over the names.
  [[nodiscard]] VertexLoad bound() const;

 private:
  struct Need {
    std::int64_t names = 0;
    std::int64_t words = 0;
  };

  struct Sketches {
    Sketch names;
    Sketch words;
  };

  bool promise(Need need);
  void make_room(Need need);
  [[nodiscard]] Sketches sketch_table() const;

  Executor executor_;
  Budget* budget_;
  /// The lock is held shared while names are added, and alone while the arrays grow.
  std::shared_mutex growing_;
  Array slots_;
  Array records_;
  /// The numbers of records and words that InternNames has written.
  Array used_;
  /// What `used_` held when the table was last checked for room.
  Need last_used_;
  /// The most that batches can add to the counts that the host knows. A CPU reads `used_` at no
  /// cost, so there a batch counts only while it runs.
  std::atomic<std::int64_t> promised_names_ = 0;
  std::atomic<std::int64_t> promised_words_ = 0;
  /// The sketches that take the table's place once it only counts.
  std::optional<Sketches> overflow_;
};

}  // namespace csrforge
