// Choosing the columns of a typed table, by the rules that choose those of text.
#pragma once

#include <string>
#include <vector>

#include "layout/attribute_choice.hpp"

namespace csrforge::text {

/// Where a table's column comes from. Only a stored one has a sure place among the others.
enum class Origin : std::uint8_t {
  stored,
  index,  ///< pandas held it as a level of the index, with a name.
  unnamed_index,
  key  ///< The name of a folder holds it.
};

struct SampledColumn {
  std::string name;
  Origin origin = Origin::stored;
  /// The column's place in the frame that pandas wrote, if that is recorded.
  std::optional<int> written_at{};
  /// The first rows, as text.
  Fields sample{};
};

struct TableChoice : Ends {
  /// -1 if there are no weights.
  int weight = -1;
  AttributeRules attributes{};
  std::vector<std::string> warnings{};
};

/// Throws DataError where the rules refuse.
TableChoice choose_table_columns(const std::vector<SampledColumn>& columns, const Request& request);

}  // namespace csrforge::text
