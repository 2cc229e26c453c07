// Describing columns, and comparing them by their keys.
#include "layout/profile.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "core/words.hpp"

namespace csrforge::text {
namespace {

/// In a pattern, `9` is a digit and `8` a digit that may be missing. A date may have a time after
/// it.
bool opens_with_pattern(std::string_view cell, std::string_view pattern) {
  for (const char wanted : pattern) {
    const bool is_met =
        !cell.empty() && (is_digit(wanted) ? is_digit(cell.front()) : cell.front() == wanted);
    if (!is_met && wanted != '8') return false;
    cell.remove_prefix(is_met ? 1 : 0);
  }
  return cell.empty() || cell.front() == 'T' || cell.front() == ' ';
}

bool is_time(std::string_view cell) {
  constexpr std::array kPatterns{"9999-98-98", "9999/98/98", "98/98/9988", "98-98-9999",
                                 "98.98.9988", "98:99:99",   "99:99"};
  return is_digit(cell[0]) && std::ranges::any_of(kPatterns, [&](const char* pattern) {
           return opens_with_pattern(cell, pattern);
         });
}

bool has_decimal_comma(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return comma != std::string_view::npos && to_count(cell.substr(comma + 1)) &&
         is_number(cell.substr(0, comma));
}

/// Sorts the keys and removes their repeats. Returns the pairs of them that were equal.
double count_collisions(std::vector<std::int64_t>& keys) {
  std::ranges::sort(keys);
  double collisions = 0;
  for (std::size_t at = 1, before = 0; at < keys.size(); ++at) {
    before = keys[at] == keys[at - 1] ? before + 1 : 0;
    collisions += static_cast<double>(before);
  }
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return collisions;
}

ColumnProfile profile_column(SampleRows rows, int column) {
  ColumnProfile profile{.rows = static_cast<int>(rows.size())};
  std::array<int, 5> counts{};
  const auto count_of = [&](CellKind kind) -> int& { return counts.at(static_cast<int>(kind)); };
  std::vector<std::int64_t> names;
  std::optional<double> previous;
  for (const SampleRow& row : rows) {
    const std::string_view cell = row[column];
    const CellKind kind = kind_of(cell);
    const std::int64_t key = profile.keys.emplace_back(key_of(cell));
    ++count_of(kind);
    if (kind == CellKind::missing) continue;
    profile.distinct.push_back(key);
    ++profile.spellings.at(
        static_cast<int>(kind == CellKind::text ? spelling_of(cell) : Spelling::number));
    if (kind == CellKind::text && names.size() < 3 && std::ranges::count(names, key) == 0)
      names.push_back(key);
    const std::string_view digits = trimmed(cell);
    if (kind == CellKind::integer)
      profile.has_padding |= digits != cell || is_padded({digits.begin(), digits.end()});
    const std::optional<double> value =
        kind == CellKind::integer ? static_cast<double>(key)
                                  : text_as<double>(digits.substr(digits.starts_with('+') ? 1 : 0));
    profile.not_numbers += value ? 0 : 1;
    if (!value) continue;
    profile.smallest = previous ? std::min(profile.smallest, *value) : *value;
    profile.largest = previous ? std::max(profile.largest, *value) : *value;
    profile.falls += previous > value ? 1 : 0;
    profile.steps += previous == *value - 1 ? 1 : 0;
    previous = value;
  }
  const int values = static_cast<int>(profile.distinct.size());
  profile.missing = profile.rows - values;
  if (values > 0) profile.kind = CellKind::integer;
  if (2 * count_of(CellKind::fraction) > values) profile.kind = CellKind::fraction;
  if (const int texts = count_of(CellKind::text);
      2 * texts > values || (names.size() == 3 && 20 * texts >= values))
    profile.kind = CellKind::text;
  if (2 * count_of(CellKind::time) > values) profile.kind = CellKind::time;
  profile.collisions =
      count_collisions(profile.distinct) / std::max(1.0, 0.5 * values * (values - 1));
  return profile;
}

/// Returns the distinct values from `least` to `most`.
std::span<const std::int64_t> values_within(const ColumnProfile& column, double least,
                                            double most) {
  return {std::ranges::partition_point(
              column.distinct, [&](std::int64_t key) { return static_cast<double>(key) < least; }),
          std::ranges::partition_point(
              column.distinct, [&](std::int64_t key) { return static_cast<double>(key) <= most; })};
}

int count_shared(std::span<const std::int64_t> one, std::span<const std::int64_t> other) {
  std::vector<std::int64_t> both;
  std::ranges::set_intersection(one, other, std::back_inserter(both));
  return static_cast<int>(both.size());
}

/// Says how far the integers that two columns share exceed those that chance would have them share.
double excess_of_integers(const ColumnProfile& one, const ColumnProfile& other) {
  // Counts and weights crowd among the smallest numbers.
  constexpr double kCrowded = 100;
  const double least = std::max({one.smallest, other.smallest, kCrowded});
  const double most = std::min(one.largest, other.largest);
  if (most < least) return 0;
  const auto own = values_within(one, least, most);
  const auto others = values_within(other, least, most);
  const double by_chance = static_cast<double>(own.size() * others.size()) / (most - least + 1);
  const double excess = count_shared(own, others) - by_chance;
  return std::max(0.0, excess / (std::min(one.size(), other.size()) - by_chance + 2));
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  cell = trimmed(cell);
  const NumberKind kind = parse_number(cell.begin(), cell.end()).kind;
  if (kind == NumberKind::integer || kind == NumberKind::rounded) return CellKind::integer;
  if (is_missing({cell.begin(), cell.end()})) return CellKind::missing;
  const bool is_long_id = kind == NumberKind::beyond_64_bits && std::ranges::all_of(cell, is_digit);
  if (std::uint64_t bits = 0; !is_long_id && (parse_real<double>(cell.begin(), cell.end(), bits) ||
                                              has_decimal_comma(cell)))
    return CellKind::fraction;
  return is_time(cell) ? CellKind::time : CellKind::text;
}

Spelling spelling_of(std::string_view cell) {
  const auto count = [&](int (*test)(int)) {
    return std::ranges::count_if(
        cell, [&](unsigned char letter) { return letter < 0x80 && test(letter) != 0; });
  };
  const auto lower = count(islower);
  const auto upper = count(isupper);
  const auto underscores = std::ranges::count(cell, '_');
  if (is_number(cell)) return Spelling::number;
  if (2 * count(isascii) < std::ssize(cell)) return Spelling::foreign;
  if (count(isblank) > 0) return Spelling::words;
  if (count(isdigit) > 0) return Spelling::code;
  if (count(ispunct) > underscores) return Spelling::signs;
  if (upper == 0) return underscores > 0 ? Spelling::snake : Spelling::lower;
  if (lower == 0) return Spelling::upper;
  return upper == 1 && cell[0] <= 'Z' ? Spelling::capital : Spelling::mixed;
}

std::int64_t key_of(std::string_view cell) {
  const Number number = parse_number(cell.begin(), cell.end());
  return number.kind == NumberKind::integer
             ? number.bits()
             : static_cast<std::int64_t>(std::hash<std::string_view>{}(cell));
}

bool ColumnProfile::holds_unix_times() const {
  return holds_numbers() && std::ranges::any_of(std::array{1e0, 1e3, 1e6, 1e9}, [&](double unit) {
           return smallest >= 5e8 * unit && largest <= 2.1e9 * unit;
         });
}

const ColumnProfile& Profile::operator[](int column) const {
  const auto known = columns_.find(column);
  return known != columns_.end() ? known->second : columns_[column] = profile_column(rows_, column);
}

int shared_values(const ColumnProfile& one, const ColumnProfile& other) {
  return count_shared(one.distinct, other.distinct);
}

double affinity(const ColumnProfile& one, const ColumnProfile& other) {
  const double shared = shared_values(one, other);
  if (shared == 0 || one.kind != other.kind) return 0;
  const double all = one.size() + other.size() - shared;
  // A few values are shared by categories too, such as two columns of roles.
  const double trust = all / (all + 4);
  if (one.kind != CellKind::text)
    return std::max(trust * shared / all, excess_of_integers(one, other));
  return trust *
         ((0.5 * shared / (shared + 1)) + (0.5 * shared / std::min(one.size(), other.size())));
}

double spelled_alike(const ColumnProfile& one, const ColumnProfile& other) {
  double alike = 0;
  for (int at = 0; at < kSpellings; ++at) {
    alike += std::min(one.spellings.at(at) / std::max(1.0, 1.0 * one.rows - one.missing),
                      other.spellings.at(at) / std::max(1.0, 1.0 * other.rows - other.missing));
  }
  return alike;
}

PairCounts count_pairs(const ColumnProfile& one, const ColumnProfile& other) {
  std::vector<std::int64_t> pairs(one.keys.size());
  std::ranges::transform(one.keys, other.keys, pairs.begin(),
                         [](std::uint64_t first, std::uint64_t second) {
                           return static_cast<std::int64_t>(mix_bits(first) + second);
                         });
  const double collisions = count_collisions(pairs);
  return {static_cast<int>(pairs.size()), collisions};
}

bool are_renamings(const ColumnProfile& one, const ColumnProfile& other) {
  return count_pairs(one, other).distinct <= 1.05 * std::min(one.size(), other.size());
}

}  // namespace csrforge::text
