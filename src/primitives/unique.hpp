// Distinct values, by hashing. Ids repeat many times, so a table the size of the distinct ones,
// which one quick pass estimates, costs far less than sorting them all. Only its contents are
// sorted. Small values need no table, and go into a DenseSet.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "csrforge/array.hpp"
#include "primitives/dense_set.hpp"

namespace csrforge {

struct DistinctOptions {
  /// The type of the result. With uint64, values order as unsigned.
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

/// Within a few per cent, and never far too low.
double estimate_distinct(const Executor& executor, const std::vector<Array>& inputs);

/// Of all the `inputs` together, which are on the executor's device. May return with work queued.
Distinct find_distinct(const Executor& executor, const std::vector<Array>& inputs,
                       const DistinctOptions& options);

/// Returns the distinct values, ascending as int64. `expected` is about how many there are, and if
/// that is far too low the inputs are passed again. `largest` bounds the values, and is the largest
/// int64 if any is negative.
Array distinct_values(const Executor& executor, const ForEachInput& inputs, std::int64_t expected,
                      std::int64_t largest);

/// A map from distinct values to numbers that are not negative.
class ValueMap {
 public:
  ValueMap(const Executor& executor, const Array& values, const Array& numbers);

  /// Returns each value's number, or -1 where it has none. Does not wait.
  [[nodiscard]] Array numbers_of(const Executor& executor, const Array& values) const;

 private:
  [[nodiscard]] Array slots_of(const Executor& executor, const Array& values) const;

  /// A value's slot is its rank in this set if there is one, and otherwise in the hash table.
  std::optional<DenseSet> set_;
  Array words_;
  Array number_in_slot_;
};

}  // namespace csrforge
