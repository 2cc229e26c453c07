// What Matrix Market, KONECT and DIMACS share: a header that says what the rows below it are.
#pragma once

#include <string>
#include <string_view>

#include "text/preamble.hpp"

namespace csrforge::text {

/// Each row has two ids from 1, behind a tag if there is one, and then `values` numbers.
struct RowShape {
  int values = 0;
  ElementType type = ElementType::float64;
  /// Whether further fields are an error.
  bool exact = true;
};

/// Sets the preamble's dialect for such rows, as the options change it.
void describe_rows(TopLines& top, Preamble& preamble, const Request& request, RowShape shape);

/// Passes skipped and blank lines, and gives the next one in lower case.
std::string first_line(TopLines& top, Preamble& preamble, const Request& request);

/// Returns the first word of the comment that `text` opens with, or nothing if it opens otherwise.
std::string_view opening_word(std::string_view text);

}  // namespace csrforge::text
