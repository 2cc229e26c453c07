// What the names of columns say: which two are an edge's ends, and what the others are about.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "layout/profile.hpp"

namespace csrforge::text {

/// Two columns, counted from 0.
struct Ends {
  int source = 0;
  int target = 1;

  [[nodiscard]] bool are_first_two() const { return *this == Ends{}; }
  friend bool operator==(const Ends&, const Ends&) = default;
};

/// Two columns whose names belong together.
struct NamedPair : Ends {
  enum class Kind : std::uint8_t {
    standard,  ///< Whole names that leave no doubt, such as `source` and `target`.
    worded,    ///< Names that hold direction words, such as `from_id` and `to_id`.
    twins      ///< Names that differ only in their number or letter, such as `gene1` and `gene2`.
  };
  Kind kind = Kind::standard;
  /// The direction word of the source, such as `from`.
  std::string_view word{};
  /// The two names are the same but for what makes them a pair.
  bool is_symmetric = true;
  /// The next name goes on counting, as in `V1,V2,V3`, so the names only number the columns.
  bool starts_series = false;
};

/// Returns the columns of that name. Letter case counts only if some column has it exactly.
std::vector<int> columns_called(const Fields& names, std::string_view name);

/// Returns the names as one excerpt for a message.
std::string show_names(const Fields& names);

/// Returns the words of a name in lower case. It is split at punctuation, digits and changes of
/// case.
std::vector<std::string> words_of(std::string_view name);

/// Both return a few pairs at most. The second lists the standard pairs first, and the twins last.
std::vector<NamedPair> standard_pairs(const Fields& names);
std::vector<NamedPair> named_pairs(const Fields& names);

/// Returns a column whose standard name is of one end only, and does not match its place.
std::optional<int> misplaced_end(const Fields& names);

/// Returns what twin names have in common before they differ.
std::string_view stem_of_twins(std::string_view one, std::string_view other);

enum class Topic : std::uint8_t { time, property, vertex, edge, user, item };

/// Whether a word of the name is one of those that the topic is known by.
bool is_about(std::string_view name, Topic topic);

/// Whether it is what programs call a column of row numbers, such as `id` or nothing.
bool is_index_name(std::string_view name);

}  // namespace csrforge::text
