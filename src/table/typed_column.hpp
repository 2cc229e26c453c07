// A column as a program or a table hands it over, before it becomes ids, weights or an attribute.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csrforge/graph.hpp"

namespace csrforge {

/// Booleans are int32, and times int64 microseconds. Decimals are kept as their digits.
enum class ValueKind : std::uint8_t { number, boolean, time, decimal, text, unsupported };

struct TypedColumn {
  std::string name;
  ValueKind kind = ValueKind::number;
  /// Numbers may be on a GPU. Everything else is in host memory.
  Labels values{};
  /// If the column is a dictionary, each row's place among the values.
  std::optional<Array> codes{};
  /// int32 flags, which are 0 where the value is missing. Unset if none is.
  std::optional<Array> presence{};
  /// The first row whose time does not fit microseconds.
  std::optional<std::int64_t> first_too_far{};
  /// The first row whose time has digits past the microseconds.
  std::optional<std::int64_t> first_rounded{};
  /// As in Attribute.
  std::string zone{};
  /// Decimals that have no digits behind the point.
  bool is_whole = false;
  /// Dates, times of day and durations are temporal too.
  bool is_temporal = false;
  bool is_date = false;
  /// The place of the first row in the whole input, for messages.
  std::int64_t first_row = 0;

  [[nodiscard]] std::int64_t rows() const { return codes ? codes->size() : values.size(); }
};

struct TypedBatch {
  std::int64_t rows = 0;
  std::vector<TypedColumn> columns{};
};

/// Collects texts as names in host memory.
class TextBuilder {
 public:
  void add(std::string_view text) { offsets_.push_back(std::ssize(bytes_.append(text))); }
  [[nodiscard]] Labels finish(const Executor& host) const {
    return {copy_to_device(host, {bytes_.data(), std::ssize(bytes_), ElementType::uint8}),
            copy_to_device(host, offsets_)};
  }

 private:
  std::string bytes_;
  std::vector<std::int64_t> offsets_{0};
};

}  // namespace csrforge
