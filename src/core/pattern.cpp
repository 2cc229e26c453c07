// The one user of std::regex.
#include "core/pattern.hpp"

#include <regex>

namespace csrforge {

Pattern::Pattern(const char* expression, bool ignores_case)
    : compiled_(std::make_shared<std::regex>(
          expression, ignores_case ? std::regex::icase : std::regex::ECMAScript)) {}

std::vector<std::string_view> Pattern::search(std::string_view text) const {
  std::cmatch found;
  std::vector<std::string_view> groups;
  if (std::regex_search(text.begin(), text.end(), found,
                        *static_cast<const std::regex*>(compiled_.get()))) {
    for (const std::csub_match& group : found) groups.emplace_back(group.first, group.second);
  }
  return groups;
}

}  // namespace csrforge
