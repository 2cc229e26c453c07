// What the columns of a sample hold, and what two of them have in common.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "layout/sample.hpp"

namespace csrforge::text {

/// `missing` is nothing, or a mark such as `NA`. `time` is a date or a time of day.
enum class CellKind : std::uint8_t { missing, integer, fraction, time, text };

CellKind kind_of(std::string_view cell);

/// How a cell is spelled. Names of one set of vertices tend to be spelled alike.
enum class Spelling : std::uint8_t {
  number,
  lower,
  snake,
  capital,
  upper,
  mixed,
  words,
  code,
  signs,
  foreign
};
inline constexpr int kSpellings = 10;

Spelling spelling_of(std::string_view cell);

/// An integer is its own key, and any other cell has a hash.
std::int64_t key_of(std::string_view cell);

struct ColumnProfile {
  /// The kind of most cells, or `text` if there are too many names to be slips.
  CellKind kind = CellKind::missing;
  int rows = 0;
  int missing = 0;
  /// The cells that are not missing, and no number with a decimal point.
  int not_numbers = 0;
  bool has_padding = false;
  std::array<int, kSpellings> spellings{};
  /// Each row's key, and the distinct ones in order, less those of missing cells.
  std::vector<std::int64_t> keys{};
  std::vector<std::int64_t> distinct{};
  /// The chance that two rows have the same value.
  double collisions = 0;
  // The rest describes numbers only.
  double smallest = 0;
  double largest = 0;
  /// The rows whose value is below that of the row before, and those where it is one more.
  int falls = 0;
  int steps = 0;

  [[nodiscard]] int size() const { return static_cast<int>(distinct.size()); }
  [[nodiscard]] bool has(std::int64_t key) const {
    return std::ranges::binary_search(distinct, key);
  }
  [[nodiscard]] bool holds_numbers() const {
    return kind == CellKind::integer || kind == CellKind::fraction;
  }
  [[nodiscard]] bool counts_rows() const { return rows >= 2 && 10 * steps >= 9 * (rows - 1); }
  /// Whether all are seconds, or thousandths or millionths or billionths of one, from 1970 to a day
  /// between 1985 and 2036.
  [[nodiscard]] bool holds_unix_times() const;
};

/// Describes a column when it is first asked for.
class Profile {
 public:
  explicit Profile(SampleRows rows) : rows_(rows) {}

  [[nodiscard]] SampleRows rows() const { return rows_; }
  const ColumnProfile& operator[](int column) const;

 private:
  SampleRows rows_;
  mutable std::map<int, ColumnProfile> columns_;
};

int shared_values(const ColumnProfile& one, const ColumnProfile& other);

/// Says from 0 to 1 how surely two columns draw on one set of values.
double affinity(const ColumnProfile& one, const ColumnProfile& other);

/// Returns the share of their cells that two columns spell in the same ways.
double spelled_alike(const ColumnProfile& one, const ColumnProfile& other);

struct PairCounts {
  int distinct = 0;
  /// The pairs of rows that agree in both columns.
  double collisions = 0;
};

PairCounts count_pairs(const ColumnProfile& one, const ColumnProfile& other);

/// Whether each value of one column goes with one value of the other, as an id does with its name.
bool are_renamings(const ColumnProfile& one, const ColumnProfile& other);

}  // namespace csrforge::text
