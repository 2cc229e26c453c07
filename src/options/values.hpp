// Reading an option's text as the type of its field.
#pragma once

#include <limits>

#include "options/options.hpp"

namespace csrforge {

/// Each function throws a UsageError that says what the option takes, unless the text is that.
struct OptionValue {
  const Option& option;
  std::string_view text;

  [[noreturn]] void refuse(std::string_view takes, std::string_view hint = {}) const;

  /// Returns the text's place among the option's choices.
  [[nodiscard]] int choice() const;
  [[nodiscard]] bool truth() const;
  [[nodiscard]] std::int64_t integer(
      std::int64_t least, std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
  [[nodiscard]] Column column() const;
  /// Reads `[NAME=]COLUMN[:TYPE]`.
  [[nodiscard]] AttributeColumn attribute() const;
  [[nodiscard]] char delimiter() const;
  /// Reads a size such as `512M`, `1.5G` or `8GiB`.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] WeightRange weight_range() const;
};

}  // namespace csrforge
