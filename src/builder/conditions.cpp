// Every comparison becomes a range of integer keys, so that one step runs them all, exactly.
#include "builder/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <ranges>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "core/words.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

constexpr std::string_view kSigns = "<>=!";
constexpr std::string_view kQuotes = "'\"";

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && text.find_first_of(kQuotes) == 0 &&
         text.find(text.front(), 1) == text.size() - 1;
}

std::string unquoted(std::string_view text) {
  return std::string(is_quoted(text) ? text.substr(1, text.size() - 2) : text);
}

/// The keys next to a value. They are the same if a column can hold it.
struct Neighbours {
  int128 below;
  int128 above;
};

template <class T>
std::optional<T> parse_real(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<T> value = text_as<T>(text);
  return value && !std::isnan(*value) ? value : std::nullopt;
}

template <class T>
std::int64_t key_of(T value) {
  return OrderKeys(Array({&value, 1}, nullptr))[0];
}

/// The value is rounded to the column's type, as the same text in the input would be.
template <class T>
std::optional<Neighbours> among_floats(std::string_view text) {
  const std::optional<T> value = parse_real<T>(text);
  return value ? std::optional(Neighbours{key_of(*value), key_of(*value)}) : std::nullopt;
}

std::optional<Neighbours> neighbours_of(const std::string& text, AttributeType type) {
  if (type == AttributeType::float32) return among_floats<float>(text);
  if (type == AttributeType::float64) return among_floats<double>(text);
  if (std::int64_t time = 0; type == AttributeType::time) {
    const bool is_time = TimeReader(text.data(), text.data() + text.size()).read(time);
    return is_time ? std::optional(Neighbours{time, time}) : std::nullopt;
  }
  static_assert(std::numeric_limits<long double>::digits >= 64, "every int64 must be exact");
  const std::optional<long double> value = parse_real<long double>(text);
  if (!value) return std::nullopt;
  const long double bounded = std::clamp(*value, -0x1p64L, 0x1p64L);
  return Neighbours{static_cast<int128>(std::floor(bounded)),
                    static_cast<int128>(std::ceil(bounded))};
}

/// Returns the highest key that is not NaN's. The lowest is its negative, or for integers one less.
std::int64_t highest_key(AttributeType type) {
  if (type == AttributeType::float32) return key_of(std::numeric_limits<float>::infinity());
  if (type == AttributeType::float64) return key_of(std::numeric_limits<double>::infinity());
  return std::numeric_limits<std::int64_t>::max();
}

}  // namespace

Condition parse_condition(std::string_view text) {
  const std::string_view all = trimmed(text);
  const std::size_t name_end = all.find_first_of(kQuotes) == 0 ? all.find(all.front(), 1) : 0;
  const std::size_t begin = std::min(all.size(), all.find_first_of(kSigns, name_end));
  const std::size_t end = std::min(all.size(), all.find_first_not_of(kSigns, begin));
  const std::string_view comparison = all.substr(begin, end - begin);
  const std::string_view column = trimmed(all.substr(0, begin));
  const std::string_view value = trimmed(all.substr(end));
  if (column.empty() || value.empty() ||
      !std::ranges::count(std::array<std::string_view, 6>{"<", "<=", ">", ">=", "==", "!="},
                          comparison)) {
    throw UsageError(
        fmt::format("`.where` takes COLUMN OP VALUE, with <, <=, >, >=, == or != as OP, not {}",
                    excerpt(text)));
  }
  if (!is_quoted(value) && value.find_first_of("<>=") != std::string_view::npos) {
    throw UsageError(fmt::format(
        "{} has two comparisons; give each its own `.where`, or put the value in quotes",
        excerpt(text)));
  }
  return {unquoted(column), std::string(comparison), unquoted(value)};
}

std::vector<std::string> names_of(const Schema& columns) {
  std::vector<std::string> names;
  for (const ColumnType& column : columns) {
    if (column.key != kEdgeIds) names.push_back(column.key.name);
  }
  return names;
}

std::string show_columns(const Schema& columns) {
  const std::vector<std::string> names = names_of(columns);
  return names.empty() ? "no weights or attributes" : excerpts(names);
}

EdgeTest make_test(std::string_view text, const Schema& columns) {
  const auto [name, comparison, value] = parse_condition(text);
  const auto refuse = [&](const std::string& cause) {
    throw DataError(fmt::format("`.where` {} {}", excerpt(text), cause));
  };
  const ColumnType* column = find_key(columns, column_for(name));
  if (column == nullptr) column = find_key(columns, {Role::tested, name});
  if (column == nullptr)
    refuse(fmt::format("names no column{}; the edges have {}", suggestion(name, names_of(columns)),
                       show_columns(columns)));
  if (!is_real(column->type)) refuse("tests complex weights, which have no order");

  EdgeTest test{.column = column->key, .is_negated = comparison == "!="};
  const bool is_equality = comparison == "==" || comparison == "!=";
  const AttributeType type = column->attribute_type();
  if (type == AttributeType::category) {
    if (!is_equality) refuse("tests a column of text, which takes only == and !=");
    return {test.column, 0, 0, test.is_negated, true, value};
  }
  const std::optional<Neighbours> keys = neighbours_of(value, type);
  if (!keys) {
    refuse(fmt::format("tests a column of {}, so its value must be {}", name_of(type),
                       type == AttributeType::time ? "an ISO 8601 time such as 2023-01-31"
                                                   : "a number of that size"));
  }
  const auto [below, above] = keys.value_or(Neighbours{});
  int128 high = highest_key(type);
  int128 low = -high - 1;
  if (comparison == "<") high = std::min(high, above - 1);
  if (comparison == ">") low = std::max(low, below + 1);
  if (comparison == "<=" || is_equality) high = std::min(high, below);
  if (comparison == ">=" || is_equality) low = std::max(low, above);
  test.low = low <= high ? static_cast<std::int64_t>(low) : 1;
  test.high = low <= high ? static_cast<std::int64_t>(high) : 0;
  return test;
}

namespace {

/// Returns -1 if the column has no such category.
std::int64_t code_for(const Executor& executor, const RawEdges& edges, const EdgeTest& test) {
  const auto found = edges.categories.find(test.column);
  if (found == edges.categories.end()) return -1;
  const Labels categories = copy_into(executor, found->second, host_executor(executor));
  const auto codes = std::views::iota(std::int64_t{0}, categories.size());
  const auto code = std::ranges::equal_range(
      codes, test.name, {}, [&](std::int64_t at) { return name_at(categories, at); });
  return code.empty() ? -1 : code.front();
}

}  // namespace

void filter_edges(const Executor& executor, RawEdges& edges, const std::vector<EdgeTest>& tests) {
  EdgeTable& table = edges.batches.front();
  const Array places(executor, table.size() + 1, integer_type_for(executor, table.size()));
  for (const EdgeTest& test : tests) {
    FlagPassingEdges step{column_values(table.columns, test.column).value_or(Array{}),
                          test.low,
                          test.high,
                          test.is_negated,
                          &test == tests.data(),
                          places};
    if (test.is_by_name) step.low = step.high = code_for(executor, edges, test);
    for_each(executor, table.size(), step);
  }
  const std::int64_t kept = scan_in_place(executor, places);
  std::erase_if(table.columns,
                [](const TableColumn& column) { return column.key.role == Role::tested; });
  if (kept == table.size()) return;
  edges.declared.unmirrored = id_at(executor, places, edges.declared.unmirrored);
  for (Array* array : arrays_of(table)) *array = keep_flagged(executor, *array, places, kept);
}

}  // namespace csrforge
