// Regular expressions. std::regex takes seconds to compile, so only pattern.cpp includes it.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace csrforge {

class Pattern {
 public:
  explicit Pattern(const char* expression, bool ignores_case = false);

  /// Returns the first match and then its groups, or nothing. The text must be short, since
  /// matching recurses on it.
  [[nodiscard]] std::vector<std::string_view> search(std::string_view text) const;
  [[nodiscard]] bool is_in(std::string_view text) const { return !search(text).empty(); }

 private:
  std::shared_ptr<const void> compiled_;
};

}  // namespace csrforge
