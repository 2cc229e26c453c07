// Finding the header among an input's first rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "csrforge/read.hpp"
#include "layout/column_names.hpp"

namespace csrforge::text {

struct Header : SampleLine {
  enum class Evidence : std::uint8_t {
    names,  ///< It has a pair of names for the ends, or the names in the options.
    guess,  ///< It has such a pair, but they could be the names of two vertices.
    place   ///< It is text above numbers, or the options say that there is a header.
  };
  Fields fields{};
  Evidence evidence = Evidence::names;
};

/// What stands above the edges.
struct Heading {
  std::optional<Header> header{};
  /// The number of top rows that are no edges. They are titles, but for the header.
  std::size_t rows = 0;
};

/// `ends` are the columns that hold the ids unless a header says otherwise.
Heading find_heading(SampleRows rows, char separator, const ReadOptions& options, Ends ends);

/// Returns the fields of the comment right above a row, if they are as many as the row's.
Fields names_in_comment(const SampleRow& row, char separator);

/// Whether some separator splits the row so that it has a standard pair of names.
bool has_standard_names(std::string_view row);

}  // namespace csrforge::text
