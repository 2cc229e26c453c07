// Files that csrforge does not read. Each function throws a DataError that says what the input is,
// if it knows that.
#pragma once

#include <string>
#include <string_view>

namespace csrforge {

void refuse_misnamed(const std::string& name, std::string_view extension, std::string_view top);
void refuse_foreign_binary(const std::string& name, std::string_view top);

/// `text` is the top of the input as `Format::detect` sees it. The second call looks past comments.
void refuse_markup(const std::string& name, std::string_view text);
void refuse_foreign_graph(const std::string& name, std::string_view text);

/// Each sees the top of an input in lower case, from its first character that is not blank.
bool is_graphml(std::string_view text);
bool is_gml(std::string_view text);
bool is_pajek(std::string_view text);

}  // namespace csrforge
