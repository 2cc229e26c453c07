// The words for what the grammar refuses.
#pragma once

#include <string>
#include <string_view>

#include "text/preamble.hpp"

namespace csrforge::text {

/// `cause; remedy` for the faulty `row`, which starts at `begin`, on that line.
std::string explain_fault(const Row& row, const char* begin, std::int64_t line,
                          const Preamble& preamble);

std::string explain_directions(const std::string& column);
std::string explain_error_cell(std::string_view line);
std::string explain_weight(std::string_view weight, ElementType type);

/// For a row that starts with `text` and is longer than kMaxLineBytes.
std::string explain_long_row(std::string_view text);

/// Returns, in quotes, the option's value that would keep the rule's column with that type.
std::string spell_attribute(const AttributeRule& rule, const std::vector<std::string>& header,
                            AttributeType type);

}  // namespace csrforge::text
