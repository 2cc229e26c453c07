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

  [[nodiscard]] InputResult result() const;

 private:
  [[nodiscard]] Declaration declaration_for(const EdgeColumns& batch) const;
  [[nodiscard]] Array ids_in(const Labels& column, const Declaration& declared) const;
  void take(const EdgeColumns& batch, bool is_lent);

  InputJob job_;
  bool from_memory_;
  InputResult result_{.is_empty = true};
};

}  // namespace csrforge
