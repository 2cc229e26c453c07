// Spelling numbers, times and categories so that they read back the same.
#include "formats/value_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "formats/label_text.hpp"
#include "graph/attributes.hpp"

namespace csrforge {
namespace {

/// A day is spared at each end, for the sake of the zone.
void require_usual_years(const TableColumn& times) {
  constexpr std::int64_t kFirst = -62'167'132'800 * kMicrosecondsPerSecond;
  const std::int64_t last =
      (times.zone.empty() || times.zone == "UTC" ? 253'402'300'800 : 253'402'214'400) *
      kMicrosecondsPerSecond;
  const auto is_misfit = [&](std::int64_t time) {
    return time != kMissingTime && (time < kFirst || time >= last);
  };
  if (std::ranges::any_of(times.values.as<std::int64_t>(), is_misfit))
    throw DataError(
        fmt::format("the attribute {} has a time outside the years 0 to 9999, which text cannot "
                    "hold; write .csr or .parquet",
                    excerpt(times.key.name)));
}

}  // namespace

ValueText::ValueText(TableColumn column) : column_(std::move(column)), zone_(column_.zone) {
  if (column_.meaning == Meaning::time) require_usual_years(column_);
}

void ValueText::add_plain(std::int64_t place, Bytes& bytes) const {
  if (column_.meaning == Meaning::time)
    return zone_.append(IntegerReader(column_.values)[place], bytes.content);
  const std::size_t begin = bytes.content.size();
  with_reals(column_.values,
             [&](const auto* all) { bytes.text(all[place], ' ').content.pop_back(); });
  if (!is_integer(column_.values.type()) &&
      bytes.content.find_first_not_of("-0123456789", begin) == std::string::npos)
    bytes.add(".0");
}

void ValueText::add_cell(std::int64_t place, bool is_exact, Bytes& bytes) const {
  if (is_missing_at(column_, place)) return;
  if (!column_.categories) return add_plain(place, bytes);
  csrforge::add_cell(name_at(*column_.categories, IntegerReader(column_.values)[place]), is_exact,
                     bytes);
}

}  // namespace csrforge
