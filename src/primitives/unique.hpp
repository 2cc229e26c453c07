// Distinct values, by hashing. Ids repeat many times, so a table the size of the distinct ones,
// which one quick pass estimates, costs far less than sorting them all. Only its contents are
// sorted.
#pragma once

#include <cstdint>
#include <vector>

#include "csrforge/array.hpp"

namespace csrforge {

struct DistinctOptions {
  /// That of the result. With uint64, values order as unsigned.
  ElementType value_type = ElementType::int64;
  bool inverses = true;
  /// If set, the values are ids of the names in these records, and order as the names do.
  const std::uint64_t* name_records = nullptr;
};

struct Distinct {
  Array values;
  /// For each input, its items' places in `values`, in the narrowest type.
  std::vector<Array> inverses;
};

/// Of all the `inputs` together, which are on the executor's device. May return with work queued.
Distinct find_distinct(const Executor& executor, const std::vector<Array>& inputs,
                       const DistinctOptions& options);

}  // namespace csrforge
