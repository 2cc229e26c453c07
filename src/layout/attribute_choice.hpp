// Finding the columns that the options keep or test, and telling their types from the first rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "text/attribute_rules.hpp"

namespace csrforge::text {

struct AttributeChoice {
  AttributeRules rules{};
  std::vector<std::string> warnings{};
  /// The `cause; remedy`, if the options cannot be followed.
  std::string problem{};
};

/// `weight_type` is that of the layout's column of weights, if it has one.
AttributeChoice choose_attributes(const Layout& layout, const Request& request,
                                  std::optional<ElementType> weight_type);

/// Sets the preamble's rules and columns, once its dialect is known. Throws DataError on a problem.
void describe_attributes(TopLines& top, Preamble& preamble, const Layout& layout,
                         const Request& request);

}  // namespace csrforge::text
