// A file's schema, with Parquet's types as those of Arrow that they stand for.
#pragma once

#include "formats/parquet/footer.hpp"
#include "formats/parquet/thrift.hpp"

namespace csrforge::parquet {

/// Takes the list of the schema's elements, and returns the number of its leaves.
std::size_t read_schema(ThriftReader& reader, std::vector<Field>& fields);

/// Arrow's writers record under this key what Parquet's types cannot say.
inline constexpr std::string_view kArrowSchemaKey = "ARROW:schema";

/// Gives the fields their time zones, and marks those that hold durations or periods.
void apply_arrow_schema(std::string_view recorded, std::vector<Field>& fields);

struct WrittenField {
  std::string name;
  /// For text it is uint8.
  ElementType type = ElementType::int64;
  bool is_utf8 = true;
  bool is_category = false;
  bool is_time = false;
  /// As in Attribute.
  std::string zone{};

  [[nodiscard]] Physical physical() const;
};

/// Returns the list of the schema's elements.
std::vector<std::string> write_schema(const std::vector<WrittenField>& fields);

std::string write_arrow_schema(const std::vector<WrittenField>& fields);

}  // namespace csrforge::parquet
