// What the names of columns say: which two are an edge's ends, and what the others are about.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "core/export.hpp"
#include "text/split_fields.hpp"

namespace csrforge::text {

/// Returns the columns of that name. Letter case, and a type as in `weight:float`, count only if
/// some column has the name exactly.
std::vector<int> columns_called(const Fields& names, std::string_view name);

/// Returns the names as one excerpt for a message.
std::string show_names(const Fields& names);

/// Returns the words of a name in lower case. It is split at punctuation, digits and changes of
/// case.
std::vector<std::string> words_of(std::string_view name);

/// From `person` on, the topics are kinds of vertex that have id spaces of their own.
enum class Topic : std::uint8_t {
  time,
  amount,
  kind,
  id,
  edge,
  vertex,
  person,
  item,
  document,
  term,
  place,
  group,
  order,
  drug,
  gene,
  disease
};

class ColumnName {
 public:
  explicit ColumnName(std::string_view name);

  [[nodiscard]] bool is_about(Topic topic) const {
    return topics_[static_cast<std::size_t>(topic)];
  }
  /// Whether it names a time, an amount or a kind.
  [[nodiscard]] bool describes() const;
  [[nodiscard]] bool names_vertex() const;
  [[nodiscard]] bool names_an_end() const { return (sources_ | targets_).any(); }
  /// Whether it is what programs call a column of row numbers, such as `id` or nothing.
  [[nodiscard]] bool names_index() const;
  /// Whether headers commonly have one of its words.
  [[nodiscard]] bool is_known() const { return topics_.any() || names_an_end(); }

  /// Returns the evidence that this names the sources and `target` the targets, or 0 for none.
  [[nodiscard]] double pairs_with(const ColumnName& target) const;
  /// Whether the two differ only as `gene1` and `gene2`, or `Interactor A` and `Interactor B`, do.
  [[nodiscard]] bool is_twin_of(const ColumnName& second) const;
  /// Whether the two name different kinds of vertex, as `user` and `movie` do.
  [[nodiscard]] bool is_apart_from(const ColumnName& other) const;

 private:
  std::string text_;
  std::vector<std::string> words_;
  std::bitset<16> topics_;
  /// A bit for each pair of direction words.
  std::bitset<32> sources_;
  std::bitset<32> targets_;
};

/// The evidence of names such as `from_id` and `to_id`. Plain `source` and `target` have more.
inline constexpr double kWordedPair = 7;

/// Returns the evidence of the best pair among the names.
CSRFORGE_EXPORT double best_pair_of(const Fields& names);

}  // namespace csrforge::text
