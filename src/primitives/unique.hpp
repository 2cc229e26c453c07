// Distinct values, by hashing. Ids repeat many times, so a table the size of the distinct ones,
// which one quick pass estimates, costs far less than sorting them all. Only its contents are
// sorted.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "csrforge/array.hpp"

namespace csrforge {

struct DistinctOptions {
  /// That of the result. With uint64, values order as unsigned.
  ElementType value_type = ElementType::int64;
  bool inverses = true;
  /// If set, the values are ids of the names in these records, and order as the names do.
  const std::uint64_t* name_records = nullptr;
  /// About how many there are, if that is known. It spares the estimate.
  std::optional<std::int64_t> count{};
};

struct Distinct {
  Array values;
  /// For each input, its items' places in `values`, in the narrowest type.
  std::vector<Array> inverses;
};

/// Within a few per cent, and never far too low.
double estimate_distinct(const Executor& executor, const std::vector<Array>& inputs);

/// Of all the `inputs` together, which are on the executor's device. May return with work queued.
Distinct find_distinct(const Executor& executor, const std::vector<Array>& inputs,
                       const DistinctOptions& options);

}  // namespace csrforge
