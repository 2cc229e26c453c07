// The one place that takes edges which are not read from a file's bytes: a program's arrays and
// batches, and those of typed tables.
#pragma once

#include "core/export.hpp"
#include "formats/reading.hpp"

namespace csrforge {

/// A batch whose ids, weights or attributes have other types than the batches before it.
class MismatchedBatch : public DataError {
 public:
  using DataError::DataError;
};

/// Returns a stretch of a batch whose arrays are of one length.
CSRFORGE_EXPORT EdgeColumns slice(EdgeColumns batch, std::int64_t begin, std::int64_t size);

class BatchSink {
 public:
  /// Edges `from_memory` keep their integer ids as vertex numbers, unless the options say
  /// otherwise.
  BatchSink(InputJob job, bool from_memory) : job_(std::move(job)), from_memory_(from_memory) {}

  /// Checks and copies a batch. A refused one adds nothing. If it `is_all` the edges, and its
  /// arrays last until the graph is built, they need not be copied.
  void add(const EdgeColumns& batch, bool is_all = false);

  /// A batch that has been checked and copied, and has yet to take its place.
  struct Prepared {
    Declaration declared{};
    EdgeStore::Room room{};
    unsigned marks = 0;
    bool is_unchecked = false;
  };

  /// The two halves of `add`, for a batch in host memory. Threads may prepare batches side by side
  /// once one has been committed, as long as they have no more than `most_rows` together.
  [[nodiscard]] Prepared prepare(const EdgeColumns& batch, std::int64_t first_edge,
                                 const Executor& host) const;
  void commit(Prepared batch);
  [[nodiscard]] std::int64_t most_rows(std::int64_t columns) const;

  /// Adds edges on the job's device that have the columns declared, with names as their ids.
  void add_raw(const EdgeTable& edges);

  [[nodiscard]] bool is_declared() const { return !result_.is_empty; }
  [[nodiscard]] bool is_from_memory() const { return from_memory_; }
  [[nodiscard]] InputResult result() const;

 private:
  /// Edges on their way to the store, in the memory of `holder`.
  struct Raw {
    const Executor& holder;
    EdgeTable edges;
    Declaration declared;
    std::int64_t first_edge = 0;
    std::array<bool, 2> are_unsigned{};
  };

  [[nodiscard]] Declaration declaration_for(const EdgeColumns& batch) const;
  [[nodiscard]] Array ids_in(const Labels& column, const Executor& holder,
                             std::int64_t first_edge) const;
  [[nodiscard]] Raw raw_of(const EdgeColumns& batch, std::int64_t first_edge,
                           const Executor& holder) const;
  [[nodiscard]] Prepared checked(Raw raw, bool is_lent) const;
  void take(const EdgeColumns& batch, bool is_lent);

  InputJob job_;
  bool from_memory_;
  InputResult result_{.is_empty = true};
};

}  // namespace csrforge
