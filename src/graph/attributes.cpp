// Checking attributes, and dropping the categories that no entry has.
#include "graph/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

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

ColumnType raw_column(const ColumnKey& key, AttributeType type) {
  if (type == AttributeType::category)
    return {.key = key, .type = ElementType::int64, .meaning = Meaning::category};
  return {.key = key,
          .type = element_type_for(type),
          .meaning = type == AttributeType::time ? Meaning::time : Meaning::number};
}

AttributeType Attribute::type() const {
  return categories ? AttributeType::category : to_column(*this).attribute_type();
}

const Attribute& Graph::attribute(std::string_view name) const {
  std::vector<std::string> names;
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute;
    names.push_back(attribute.name);
  }
  throw UsageError(fmt::format("the graph has no attribute {}; it has {}", excerpt(name),
                               names.empty() ? "none" : excerpts(names)));
}

std::optional<std::string> fault_in_names(std::vector<std::string> names) {
  constexpr std::size_t kLongestName = 200;
  if (names.size() > kMaxAttributes)
    return fmt::format("{} attributes are more than the limit of {}", names.size(), kMaxAttributes);
  for (const std::string& name : names) {
    if (name == "weight") return "the name 'weight' is taken by the weights";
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

std::optional<std::string> fault_in_arrays(const TableColumn& column, std::int64_t edges) {
  const auto& [key, values, meaning, categories] = column;
  const auto fault = [&, shown = excerpt(key.name)](const std::string& cause) {
    return fmt::format("the attribute {} {}", shown, cause);
  };
  if (values.size() != edges)
    return fault(fmt::format("has {} values for {} edges", values.size(), edges));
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

CategoryUse::CategoryUse(const ColumnList& described) {
  for (const TableColumn& attribute : described) {
    if (attribute.categories)
      uses_[attribute.key].bits.resize(ceil_div(attribute.categories->size(), 64));
  }
}

void CategoryUse::mark(const Executor& executor, const ColumnList& columns) {
  for (const auto& [key, codes, meaning, categories] : columns) {
    const auto use = uses_.find(key);
    if (use == uses_.end()) continue;
    const Array bits = copy_to_device(executor, use->second.bits);
    for_each(executor, codes.size(), MarkIds{codes, bits.as<std::uint64_t>().data()});
    copy(executor, bits, use->second.bits);
  }
}

void CategoryUse::drop_unused(const Executor& executor, ColumnList& described) {
  for (TableColumn& attribute : described) {
    if (!attribute.categories) continue;
    Labels& categories = *attribute.categories;
    auto& [bits, new_codes] = uses_.at(attribute.key);
    std::vector<std::int32_t> used;
    for (std::int32_t code = 0; code < categories.size(); ++code) {
      new_codes.push_back(static_cast<std::int32_t>(used.size()));
      if (((bits[code / 64] >> (code % 64)) & 1) != 0) used.push_back(code);
    }
    if (used.size() == new_codes.size()) {
      new_codes = {};
    } else {
      categories = gather(executor, categories, on_device(executor, used));
    }
  }
}

ColumnList CategoryUse::recode(const Executor& executor, ColumnList columns) const {
  for (auto& [key, codes, meaning, categories] : columns) {
    if (const auto use = uses_.find(key); use != uses_.end() && !use->second.new_codes.empty())
      codes = gather(executor, on_device(executor, use->second.new_codes), codes);
  }
  return columns;
}

void drop_unused_categories(const Executor& executor, ColumnList& columns) {
  CategoryUse use(columns);
  if (!use.has_categories()) return;
  use.mark(executor, columns);
  use.drop_unused(executor, columns);
  columns = use.recode(executor, std::move(columns));
  executor.synchronize();
}

}  // namespace csrforge
