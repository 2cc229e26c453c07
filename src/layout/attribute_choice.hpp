// Finding the columns that the options keep or test, and telling their types from the first rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout/values.hpp"
#include "text/attribute_rules.hpp"

namespace csrforge::text {

/// Returns a rule for each attribute, and for each further column that `where` tests. `weight_type`
/// is that of the weights, if there are any. Throws Refusal if the options cannot be followed.
AttributeRules choose_attributes(const Reading& reading, const Values& values,
                                 const Request& request, std::optional<ElementType> weight_type);

/// Sets the preamble's rules and columns, once its dialect is known.
void describe_attributes(Preamble& preamble, const Reading& reading, const Values& values,
                         const Request& request);

}  // namespace csrforge::text
