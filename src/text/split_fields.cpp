// Splitting a row with the reader of the grammar.
#include "text/split_fields.hpp"

#include <algorithm>

#include "text/weight.hpp"

namespace csrforge::text {

Fields split_fields(std::string_view row, char separator, std::size_t most_fields) {
  constexpr std::size_t kLongRow = std::size_t{256} << 10;
  const std::size_t longest_field =
      row.size() > kLongRow && most_fields == kMostFields ? 128 : kLongRow;
  Fields fields;
  for (FieldReader<> reader(row.begin(), row.end(), separator);
       !reader.done() && fields.size() < most_fields;) {
    const Field field = reader.next();
    std::string& text = fields.emplace_back();
    for (const char* at = field.begin; at < field.end && text.size() < longest_field;
         at += field.escaped && *at == '"' ? 2 : 1)
      text += *at;
  }
  return fields;
}

Width width_of(const Fields& fields) {
  Width width;
  for (const std::string& field : fields) width.add(!field.empty());
  return width;
}

std::string_view field_at(const Fields& fields, int column) {
  return column >= 0 && column < std::ssize(fields) ? std::string_view(fields[column]) : "";
}

bool is_number(std::string_view field) { return Decimal(field.begin(), field.end()).well_formed; }

bool has_number(const Fields& fields) { return std::ranges::any_of(fields, is_number); }

}  // namespace csrforge::text
