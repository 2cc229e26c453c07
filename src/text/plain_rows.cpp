// Fields are read a word at a time, and each is used as soon as its end is found.
#include "text/plain_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <utility>

namespace csrforge::text {
namespace {

// An id is read as at most three words, and a quote and a line end may follow any field.
constexpr std::ptrdiff_t kFieldMargin = (3 * kWordBytes) + 4;

struct Digits {
  std::uint64_t value;
  int count;
};

/// Reads the digits, up to eight, that start at `at`.
Digits read_word(const char* at) {
  const std::uint64_t word = load_word(at);
  const int count = bytes_before(mark_non_digits(word));
  return {count == 0 ? 0 : value_of_digits(word, count), count};
}

/// The count is 0 if there are no digits, or too many.
Digits read_digits(const char* at) {
  Digits digits = read_word(at);
  // Asking for a ninth digit, not for eight, keeps the branch predictable for ids around 10^7.
  while (is_digit(at[digits.count])) [[unlikely]] {
    const Digits more = read_word(at + digits.count);
    digits = {(digits.value * power_of_ten(more.count)) + more.value, digits.count + more.count};
    if (digits.count > kDigitsThatFit) return {0, 0};
  }
  return digits;
}

/// Replaces `digits` with the bits of its quotient. Where both numbers are exact in T, one division
/// rounds correctly (Clinger, 1990). Returns false for digits that are too many for that.
template <class T>
bool divide_exactly(std::uint64_t& digits, std::uint64_t scale) {
  if (digits >> std::numeric_limits<T>::digits != 0) return false;
  const auto exact = [](std::uint64_t value) {
    return static_cast<T>(static_cast<std::int64_t>(value));
  };
  digits = std::bit_cast<BitsOf<T>>(exact(digits) / exact(scale));
  return true;
}

/// Whether a line that opens so may be a comment, a blank or a byte order mark.
bool may_open_other_line(char letter) {
  return is_blank(letter) || letter == '#' || letter == '%' || letter == ',' || letter == ';' ||
         letter == '|' || letter == '\xef';
}

/// With `Pairs`, the rows are only a source's id and then a target's. Each step returns false for
/// a row that is not plain.
template <bool Pairs, class Attributes>
class PlainRow {
 public:
  PlainRow(const Dialect& dialect, const char* at, const char* limit, const char* origin,
           Attributes attributes)
      : dialect_(dialect), at_(at), limit_(limit), origin_(origin), attributes_(attributes) {}

  bool read() {
    if (!Pairs && may_open_other_line(*at_)) return false;
    for (int column = 0; at_ < limit_ && read_field(column); ++column, ++at_) {
      if (Pairs ? column == 1 : is_line_end(*at_)) return end_line(column + 1);
      if (!dialect_.separates(*at_)) break;
    }
    return false;
  }

  [[nodiscard]] const char* next() const { return at_; }

  std::int64_t source = 0;
  std::int64_t destination = 0;
  std::uint64_t weight = 0;
  std::int64_t largest_id = -1;
  int filled = Pairs ? 2 : 0;

 private:
  bool read_field(int column) {
    if constexpr (Pairs)
      return column == 0 ? read_id(dialect_.source, source) : read_id(dialect_.target, destination);
    const int filled_before = std::exchange(filled, column + 1);
    Field field;
    if (attributes_.wants(column)) {
      const char* const begin = at_;
      if (!delimit(field) || field.empty()) return false;
      attributes_.take(column, field, dialect_.separator, limit_ + kFieldMargin, origin_);
      if (!dialect_.uses(column)) return true;
      at_ = begin;
    }
    if (column == dialect_.source.column) {
      const bool is_read = read_end(dialect_.source, source);
      if (column == dialect_.target.column) destination = source;
      return is_read;
    }
    if (column == dialect_.target.column) return read_end(dialect_.target, destination);
    if (column == dialect_.weight_column && read_short_weight()) return true;
    if (!delimit(field)) return false;
    if (column == dialect_.weight_column)
      return parse_weight(field.begin, field.end, dialect_.weight_type, weight) &&
             !(dialect_.refuses_rounding && is_rounded_integer(field, weight));
    if (column == 0 && dialect_.tag != 0)
      return field.end - field.begin == 1 && *field.begin == dialect_.tag;
    if (field.empty()) filled = filled_before;
    return !field.empty() || dialect_.separator != kBlanks;
  }

  bool read_id(const EndRule& rule, std::int64_t& id) {
    const Digits digits = read_digits(at_);
    if (dialect_.refuses_padding && *at_ == '0' && digits.count > 1) return false;
    at_ += digits.count;
    id = static_cast<std::int64_t>(digits.value - dialect_.base);
    largest_id = std::max(largest_id, id);
    return digits.count > 0 && in_range(id, rule.count);
  }

  /// Reads a weight of up to eight digits on each side of its point, or leaves the field unread.
  bool read_short_weight() {
    const Digits whole = read_word(at_);
    const char* end = at_ + whole.count;
    const Digits fraction = *end == '.' && !dialect_.separates('.') ? read_word(end + 1) : Digits{};
    if (fraction.count > 0) end += 1 + fraction.count;
    if (whole.count == 0 || (!is_line_end(*end) && !dialect_.separates(*end))) return false;
    const std::uint64_t scale = power_of_ten(fraction.count);
    weight = (whole.value * scale) + fraction.value;
    const ElementType type = dialect_.weight_type;
    const bool is_read = is_integer(type)               ? fraction.count == 0
                         : type == ElementType::float32 ? divide_exactly<float>(weight, scale)
                                                        : divide_exactly<double>(weight, scale);
    if (is_read) at_ = end;
    return is_read;
  }

  bool read_end(const EndRule& rule, std::int64_t& id) {
    if (rule.kind != IdKind::name) return read_id(rule, id);
    Field field;
    if (!delimit(field) || field.empty()) return false;
    id = NameText(field.begin, field.end, false).pack(origin_);
    // The header may be repeated here, which the grammar decides.
    return !is_header_name(field, rule);
  }

  /// The search may stop inside a field, but then at no separator or line end.
  bool delimit(Field& field) {
    const bool is_quoted = *at_ == '"';
    field.begin = at_ + (is_quoted ? 1 : 0);
    field.end = pass_ordinary(field.begin, limit_, is_quoted ? '"' : dialect_.separator);
    at_ = field.end + (is_quoted ? 1 : 0);
    return (!is_quoted || *field.end == '"') &&
           (field.empty() || (*field.begin != ' ' && field.end[-1] != ' '));
  }

  bool end_line(int fields) {
    if (!is_line_end(*at_)) return false;
    at_ += at_[0] == '\r' && at_[1] == '\n' ? 2 : 1;
    return Pairs || (filled > std::max({dialect_.source.column, dialect_.target.column,
                                        dialect_.weight_column}) &&
                     dialect_.allows({fields, filled}) && attributes_.missing_column() < 0 &&
                     attributes_.marks() == 0);
  }

  const Dialect& dialect_;
  const char* at_;
  const char* limit_;
  const char* origin_;
  Attributes attributes_;
};

/// `attributes_at(edge)` gives the reader of that edge's attributes.
template <bool Pairs, class AttributesAt>
[[gnu::flatten]] const char* read_rows(const char* at, const char* end, const char* origin,
                                       const Dialect& rules, RowArrays arrays, Tally& tally,
                                       AttributesAt attributes_at) {
  // The stores below cannot alias this copy.
  const Dialect dialect = rules;
  const char* const limit = end - std::min(end - at, kFieldMargin);
  const std::int64_t first = tally.edges;
  std::int64_t edge = first;
  std::int64_t largest_id = -1;
  int columns = 0;
  // The extremes of source minus destination. Comparing the two compiles to a branch that guesses.
  std::int64_t least_lead = 0;
  std::int64_t most_lead = 0;
  for (; at < limit; ++edge) {
    PlainRow<Pairs, decltype(attributes_at(0))> row(dialect, at, limit, origin,
                                                    attributes_at(edge));
    if (!row.read()) break;
    at = row.next();
    arrays.sources[edge] = row.source;
    arrays.destinations[edge] = row.destination;
    if (!Pairs && dialect.weight_column >= 0) arrays.weights.set(edge, {row.weight});
    largest_id = std::max(largest_id, row.largest_id);
    columns = std::max(columns, row.filled);
    least_lead = std::min(least_lead, row.source - row.destination);
    most_lead = std::max(most_lead, row.source - row.destination);
  }
  tally.add({.lines = edge - first,
             .edges = edge - first,
             .largest_id = largest_id,
             .columns = columns,
             .marks = side_of_diagonal(least_lead, 0) | side_of_diagonal(most_lead, 0)});
  return at;
}

}  // namespace

const char* read_plain_rows(const char* at, const char* end, const char* origin,
                            const Dialect& dialect, const RowArrays& arrays, Tally& tally) {
  const auto none = [](std::int64_t /*edge*/) { return NoAttributes{}; };
  const auto some = [slots = arrays.attributes](std::int64_t edge) {
    return AttributeReader(slots.data(), static_cast<int>(slots.size()), edge);
  };
  if (!dialect.is_rich() && arrays.attributes.empty() && dialect.source.column == 0 &&
      dialect.target.column == 1 && dialect.allows({2, 2})) {
    at = read_short_pairs(at, end, dialect, arrays.sources + tally.edges,
                          arrays.destinations + tally.edges, tally);
    at = read_rows<true>(at, end, origin, dialect, arrays, tally, none);
  }
  if (dialect.is_rare()) return at;
  return arrays.attributes.empty()
             ? read_rows<false>(at, end, origin, dialect, arrays, tally, none)
             : read_rows<false>(at, end, origin, dialect, arrays, tally, some);
}

}  // namespace csrforge::text
