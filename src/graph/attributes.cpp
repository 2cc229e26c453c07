// Checking attributes, and changing their types.
#include "graph/attributes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/element_types.hpp"
#include "core/messages.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

const std::vector<std::string_view>& attribute_type_names() {
  static const std::vector<std::string_view> names{"int32",   "int64", "float32",
                                                   "float64", "time",  "category"};
  return names;
}

std::string_view name_of(AttributeType type) {
  return attribute_type_names().at(static_cast<std::size_t>(type));
}

ElementType element_type_for(AttributeType type) {
  if (type == AttributeType::time) return ElementType::int64;
  // The numbers stand at the same places in both enumerations.
  return type == AttributeType::category ? ElementType::int32 : static_cast<ElementType>(type);
}

ColumnType raw_column(const ColumnKey& key, AttributeType type, const std::string& zone) {
  if (type == AttributeType::category)
    return {.key = key, .type = ElementType::int64, .meaning = Meaning::category};
  if (type != AttributeType::time) return {key, element_type_for(type)};
  return {.key = key, .type = ElementType::int64, .meaning = Meaning::time, .zone = zone};
}

AttributeType Attribute::type() const {
  return categories ? AttributeType::category : to_column(*this).attribute_type();
}

namespace {

const Attribute& attribute_called(const std::vector<Attribute>& attributes, std::string_view name,
                                  std::string_view kind) {
  std::vector<std::string> names;
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute;
    names.push_back(attribute.name);
  }
  throw UsageError(fmt::format("the graph has no {} {}; it has {}", kind, excerpt(name),
                               names.empty() ? "none" : excerpts(names)));
}

}  // namespace

const Attribute& Graph::attribute(std::string_view name) const {
  return attribute_called(attributes, name, "attribute");
}

const Attribute& Graph::vertex_attribute(std::string_view name) const {
  return attribute_called(vertex_attributes, name, "vertex attribute");
}

ValueBits missing_bits(const TableColumn& column) {
  const ElementType type = column.values.type();
  if (type == ElementType::float32)
    return {std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN())};
  if (type == ElementType::float64)
    return {std::bit_cast<std::uint64_t>(std::numeric_limits<double>::quiet_NaN())};
  return {static_cast<std::uint64_t>(column.categories ? -1 : lowest_of(type))};
}

bool is_missing_at(const TableColumn& column, std::int64_t place) {
  const Array& values = column.values;
  if (!is_integer(values.type()))
    return with_reals(values, [&](const auto* all) { return std::isnan(all[place]); });
  const std::int64_t value = IntegerReader(values)[place];
  return column.categories ? value < 0 : column.lacks_lowest() && value == lowest_of(values.type());
}

std::optional<std::string> fault_in_names(std::vector<std::string> names, Owner owner) {
  constexpr std::size_t kLongestName = 200;
  if (names.size() > kMaxAttributes)
    return fmt::format("{} attributes are more than the limit of {}", names.size(), kMaxAttributes);
  for (const std::string& name : names) {
    if (name == "weight" && owner == Owner::edges)
      return "the name 'weight' is taken by the weights";
    if (name.empty() || name.size() > kLongestName || printable(name) != name) {
      return fmt::format("an attribute's name is 1 to {} bytes of printable UTF-8, and {} is not",
                         kLongestName, excerpt(name));
    }
  }
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
    return fmt::format("two attributes are called {}", excerpt(*twice));
  return std::nullopt;
}

std::optional<std::string> fault_in_arrays(const TableColumn& column, std::int64_t count,
                                           Owner owner) {
  const auto& [key, values, meaning, categories, zone] = column;
  const auto fault = [&, shown = excerpt(key.name)](const std::string& cause) {
    return fmt::format("the attribute {} {}", shown, cause);
  };
  if (values.size() != count)
    return fault(fmt::format("has {} values for {} {}", values.size(), count,
                             owner == Owner::edges ? "edges" : "vertices"));
  if (!is_real(values.type()))
    return fault(
        fmt::format("is {}, not int32, int64, float32 or float64", name_of(values.type())));
  if (meaning == Meaning::time && (categories || values.type() != ElementType::int64))
    return fault("holds times, which must be int64");
  if (categories && (!is_integer(values.type()) || !categories->name_offsets ||
                     categories->name_offsets->type() != ElementType::int64 ||
                     categories->size() < 0 || categories->values.type() != ElementType::uint8))
    return fault("needs integer codes, and categories of uint8 with int64 offsets");
  return std::nullopt;
}

std::optional<std::int64_t> stray_code(const Executor& executor, const Array& codes,
                                       const Labels& categories) {
  const auto [least, most] = id_range(executor, codes);
  if (least < -1) return least;
  return most >= categories.size() ? std::optional(most) : std::nullopt;
}

std::optional<Array> converted_exactly(const Executor& host, const TableColumn& column,
                                       ElementType type) {
  const Array& values = column.values;
  if (!is_real(values.type()) || !is_real(type)) return std::nullopt;
  const Array converted(host, values.size(), type);
  const bool is_nullable = column.meaning == Meaning::nullable;
  const bool are_exact = with_reals(values, [&]<class From>(const From* from) {
    return with_reals(converted, [&]<class To>(To* to) {
      using Limits = std::numeric_limits<To>;
      for (std::int64_t at = 0; at < values.size(); ++at) {
        // A long double holds every int64.
        const long double value = from[at];
        const bool is_missing = std::is_integral_v<From>
                                    ? is_nullable && from[at] == std::numeric_limits<From>::lowest()
                                    : std::isnan(value);
        if (is_missing && (is_nullable || !Limits::is_integer)) {
          to[at] = Limits::is_integer ? Limits::lowest() : Limits::quiet_NaN();
          continue;
        }
        const bool fits =
            value >= static_cast<long double>(Limits::lowest()) + (is_nullable ? 1 : 0) &&
            value <= Limits::max();
        if (!fits && (Limits::is_integer || !std::isinf(value))) return false;
        to[at] = static_cast<To>(value);
        if (to[at] != value) return false;
      }
      return true;
    });
  });
  return are_exact ? std::optional(converted) : std::nullopt;
}

}  // namespace csrforge
