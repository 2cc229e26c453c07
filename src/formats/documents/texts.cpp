// Reading a document's texts as numbers, times or categories, by the rules of any other text.
#include "formats/documents/texts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/messages.hpp"
#include "core/times.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"
#include "table/typed_column.hpp"
#include "text/attribute_fields.hpp"
#include "text/weight.hpp"

namespace csrforge::documents {
namespace {

std::optional<std::uint64_t> bits_of(std::string_view word, const ColumnType& type,
                                     std::optional<std::string>& zone) {
  std::uint64_t bits = 0;
  if (type.meaning != Meaning::time)
    return text::parse_weight(word.begin(), word.end(), type.type, bits) ? std::optional(bits)
                                                                         : std::nullopt;
  TimeReader reader(word.begin(), word.end());
  std::int64_t time = 0;
  if (!reader.read(time) ||
      zone.value_or(reader.has_zone() ? "UTC" : "").empty() == reader.has_zone())
    return std::nullopt;
  if (!zone) zone = reader.has_zone() ? "UTC" : "";
  return time;
}

}  // namespace

Kind kind_of_word(std::string_view word) {
  std::uint64_t bits = 0;
  if (text::is_padded({word.begin(), word.end()})) return Kind::text;
  if (word.find_first_not_of("+-0123456789") == std::string_view::npos)
    return text::parse_weight(word.begin(), word.end(), ElementType::int64, bits) ? Kind::integer
                                                                                  : Kind::text;
  return lower_case(word) == "nan" ||
                 text::parse_weight(word.begin(), word.end(), ElementType::float64, bits)
             ? Kind::real
             : Kind::text;
}

bool Texts::add(std::int64_t row, std::string_view text, Kind kind, std::int64_t line) {
  if (!cells_.empty() && cells_.back().row == row) return false;
  cells_.push_back({row, line, bytes_.append(text).size()});
  kind_ = std::max(kind_, kind);
  return true;
}

std::string_view Texts::operator[](std::int64_t at) const {
  return std::string_view(bytes_).substr(0, cells_[at].end).substr(at > 0 ? cells_[at - 1].end : 0);
}

TableColumn Texts::to_categories(const Executor& host, const ColumnKey& key,
                                 std::int64_t rows) const {
  std::map<std::string_view, std::int32_t> codes;
  for (std::int64_t at = 0; at < size(); ++at) codes[(*this)[at]] = 0;
  codes.erase("");
  TextBuilder names;
  for (std::int32_t next = 0; auto& [name, code] : codes) {
    names.add(name);
    code = next++;
  }
  const Array values(host, rows, ElementType::int32);
  std::ranges::fill(values.as<std::int32_t>(), -1);
  for (std::int64_t at = 0; at < size(); ++at) {
    if (!(*this)[at].empty()) values.as<std::int32_t>()[cells_[at].row] = codes.at((*this)[at]);
  }
  return {key, values, Meaning::category, names.finish(host)};
}

TableColumn Texts::to_column(const Executor& host, const std::string& file, const ColumnType& type,
                             std::int64_t rows, std::string_view fallback) const {
  if (type.meaning == Meaning::category) return to_categories(host, type.key, rows);
  TableColumn column{type.key,
                     {host, rows, type.type},
                     type.meaning == Meaning::time ? Meaning::time : Meaning::number};
  std::optional<std::string> zone = type.zone.empty() ? std::nullopt : std::optional(type.zone);
  const ValueBits missing = missing_bits(column);
  bool lacks_some = false;
  bool has_lowest = false;
  for (std::int64_t row = 0, at = 0; row < rows; ++row) {
    const bool has_text = at < size() && cells_[at].row == row;
    std::string_view word = has_text ? trimmed((*this)[at++], " \t\r\n") : fallback;
    if (word.empty()) word = fallback;
    const bool is_missing = fallback.empty() && (word.empty() || lower_case(word) == "nan");
    const std::optional<std::uint64_t> bits = is_missing ? missing.low : bits_of(word, type, zone);
    const bool is_rounded = bits && !is_missing && type.type == ElementType::float64 &&
                            kind_of_word(word) == Kind::integer &&
                            text::is_rounded_integer({word.begin(), word.end()}, *bits);
    if (!bits || (is_rounded && type.key.role == Role::attribute))
      throw DataError(
          file,
          fmt::format("the value {} of {} is no {}; correct it, or name another type",
                      excerpt(word), excerpt(type.key.name), name_of(type.attribute_type())),
          cells_[at - 1].line);
    ValueArray(column.values).set(row, {*bits});
    lacks_some |= is_missing;
    has_lowest |= !is_missing && is_integer(type.type) &&
                  IntegerReader(column.values)[row] == lowest_of(type.type);
  }
  if (lacks_some && has_lowest)
    throw DataError(file, fmt::format("{} has missing integers, and also the lowest one, which "
                                      "stands for those; give it another type",
                                      excerpt(type.key.name)));
  if (lacks_some && column.meaning == Meaning::number && is_integer(type.type))
    column.meaning = Meaning::nullable;
  column.zone = zone.value_or("");
  return column;
}

}  // namespace csrforge::documents
