// Every comparison becomes a range of integer keys, so that one step runs them all, exactly.
#include "builder/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/messages.hpp"
#include "core/words.hpp"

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

std::optional<bool> truth_of(std::string_view text) {
  const std::string word = text.size() <= 5 ? lower_case(text) : "";
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::optional<Neighbours> among_times(const std::string& text, const std::string& zone) {
  TimeReader reader(text.data(), text.data() + text.size());
  std::int64_t time = 0;
  if (!reader.read(time)) return std::nullopt;
  if (!reader.has_zone()) time = TimeZone(zone).to_utc(time);
  return Neighbours{time, time + int{reader.is_rounded()}};
}

std::optional<Neighbours> neighbours_of(std::string text, const ColumnType& column) {
  if (column.meaning == Meaning::time) return among_times(text, column.zone);
  if (const std::optional<bool> truth = truth_of(text)) text = *truth ? "1" : "0";
  if (column.type == ElementType::float32) return among_floats<float>(text);
  if (column.type == ElementType::float64) return among_floats<double>(text);
  static_assert(std::numeric_limits<long double>::digits >= 64, "every int64 must be exact");
  const std::optional<long double> value = parse_real<long double>(text);
  if (!value) return std::nullopt;
  const long double bounded = std::clamp(*value, -0x1p64L, 0x1p64L);
  return Neighbours{static_cast<int128>(std::floor(bounded)),
                    static_cast<int128>(std::ceil(bounded))};
}

/// Returns the highest key that is not NaN's. The lowest is its negative, or for integers one less.
std::int64_t highest_key(ElementType type) {
  if (type == ElementType::float32) return key_of(std::numeric_limits<float>::infinity());
  if (type == ElementType::float64) return key_of(std::numeric_limits<double>::infinity());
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
  return {unquoted(column), std::string(comparison), unquoted(value), is_quoted(value)};
}

bool has_test(const std::vector<std::string>& tests, std::string_view text) {
  return std::ranges::count(tests, parse_condition(text), parse_condition) > 0;
}

std::vector<std::string> names_of(const Schema& columns) {
  std::vector<std::string> names;
  for (const ColumnType& column : columns) {
    if (column.key.role <= Role::tested) names.push_back(column.key.name);
  }
  return names;
}

std::string show_columns(const Schema& columns) {
  const std::vector<std::string> names = names_of(columns);
  return names.empty() ? "no weights or attributes" : excerpts(names);
}

void EdgeTest::refuse(const std::string& cause) const {
  throw DataError(fmt::format("`.where` {} {}", excerpt(text), cause));
}

EdgeTest make_test(const std::string& text, const Declaration& declared) {
  const Schema& columns = declared.columns;
  EdgeTest test{text, parse_condition(text)};
  test.spares_tested = has_test(declared.passed_tests, text);
  const auto& [name, comparison, value, has_quotes] = test.condition;
  const ColumnType* column = find_key(columns, column_for(name));
  if (column == nullptr) column = find_key(columns, {Role::tested, name});
  if (column == nullptr && (name == "source" || name == "target")) {
    test.side = name == "source" ? 0 : 1;
    test.is_of_loops = !has_quotes && value == (test.side == 0 ? "target" : "source");
    if (test.is_of_loops && (!test.condition.is_equality() || declared.bipartite))
      test.refuse("compares the two ends, which takes == or != and one set of vertices");
    return test;
  }
  if (column == nullptr)
    test.refuse(fmt::format("names no column{}; the edges have {}",
                            suggestion(name, names_of(columns)), show_columns(columns)));
  if (!is_real(column->type)) test.refuse("tests complex weights, which have no order");
  test.column = *column;
  if (column->meaning != Meaning::category) {
    passing_keys(test, *column);
  } else if (!has_quotes && value != name && find_key(columns, column_for(value)) != nullptr) {
    test.refuse(std::string(kComparesColumns));
  } else {
    passes(test, "");
  }
  return test;
}

bool treats_directions_alike(const std::vector<EdgeTest>& tests) {
  return std::ranges::all_of(tests, [&](const EdgeTest& test) {
    const auto is_twin = [&](const EdgeTest& other) {
      return other.side == 1 - test.side &&
             other.condition.comparison == test.condition.comparison &&
             other.condition.value == test.condition.value;
    };
    return test.side < 0 || test.is_of_loops || test.spares_tested ||
           std::ranges::any_of(tests, is_twin);
  });
}

KeyRange passing_keys(const EdgeTest& test, const ColumnType& column, int128 added) {
  const std::string& comparison = test.condition.comparison;
  const std::optional<Neighbours> keys = neighbours_of(test.condition.value, column);
  if (!keys) {
    test.refuse(fmt::format("tests a column of {}, so its value must be {}",
                            name_of(column.attribute_type()),
                            column.meaning == Meaning::time ? "an ISO 8601 time such as 2023-01-31"
                                                            : "a number of that size"));
  }
  const int128 below = keys->below - added;
  const int128 above = keys->above - added;
  const std::int64_t highest = highest_key(column.type);
  int128 high = highest;
  int128 low = -high - 1;
  if (comparison == "<") high = std::min(high, above - 1);
  if (comparison == ">") low = std::max(low, below + 1);
  if (comparison == "<=" || test.condition.is_equality()) high = std::min(high, below);
  if (comparison == ">=" || test.condition.is_equality()) low = std::max(low, above);
  return {low <= high ? static_cast<std::int64_t>(low) : 1,
          low <= high ? static_cast<std::int64_t>(high) : 0,
          comparison == "!=", column.meaning != Meaning::number || !is_integer(column.type),
          is_integer(column.type) ? lowest_of(column.type) : highest + 1};
}

bool passes(const EdgeTest& test, std::string_view name) {
  const std::string& value = test.condition.value;
  if (!test.condition.is_equality())
    test.refuse("tests a column of text, which takes only == and !=");
  // Databases write booleans as t and f, and programs test them as 1 and 0.
  const auto spells_truth = [](std::string_view text, std::optional<bool> truth) {
    return truth && (truth_of(text) == truth || text == (*truth ? "t" : "f") ||
                     text == (*truth ? "1" : "0"));
  };
  const bool is_equal = name == value || (test.side < 0 && (spells_truth(name, truth_of(value)) ||
                                                            spells_truth(value, truth_of(name))));
  return is_equal == (test.condition.comparison == "==");
}

}  // namespace csrforge
