// The rules go by position where names do not help, but an index or a folder's key has no one
// position. So they are tried with such columns behind the others and ahead of them, and a warning
// says where both could be meant.
#include "layout/table_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "layout/rules.hpp"

namespace csrforge::text {
namespace {

using Places = std::vector<int>;

/// In fewer rows than this, an end may well have no value twice.
constexpr std::size_t kTellingRows = 10;

TableChoice apply_rules(Layout layout, const Request& request) {
  layout.profile = profile_columns(layout.body());
  const Columns& columns = layout.columns = choose_columns(layout, request.read);
  if (const int last = columns.last(); last >= std::ssize(layout.names)) {
    throw DataError(fmt::format("it has no column {}; name the source and target among {}",
                                last + 1, show_names(layout.names)));
  }
  TableChoice choice{columns, columns.weight};
  for (const Doubt& doubt : judge({layout, {request.read, request.build}})) {
    if (!doubt.row_counts.empty()) continue;
    if (doubt.refuses) throw DataError(doubt.message);
    choice.warnings.push_back(doubt.message);
  }
  const ElementType weight_type = request.read.weight_type.value_or(ElementType::float64);
  const AttributeChoice further = choose_attributes(
      layout, request, columns.weight >= 0 ? std::optional(weight_type) : std::nullopt);
  if (!further.problem.empty()) throw DataError(further.problem);
  choice.attributes = further.rules;
  return choice;
}

class TableChooser {
 public:
  TableChooser(const std::vector<SampledColumn>& columns, const Request& request)
      : columns_(columns), request_(request) {}

  [[nodiscard]] TableChoice choose() const {
    const Places all = places_where([](Origin) { return true; });
    const Places plain = places_where([](Origin origin) { return origin == Origin::stored; });
    const Places loose = places_where([](Origin origin) { return origin != Origin::stored; });
    std::vector<Ends> likely;
    std::string doubt;
    try {
      TableChoice usual = apply(all, request_);
      if (!loose.empty()) likely = likely_ends(plain, loose);
      if (likely.empty() || likely == std::vector<Ends>{usual}) return usual;
    } catch (const DataError&) {
      const std::optional<TableChoice> stored = loose.empty() ? std::nullopt : attempt(plain);
      if (!stored) throw;
      likely = {*stored};
      doubt = fmt::format("{} went unused; pass {} to confirm", show(loose), mention_ends(*stored));
    }
    const auto show_ends = [&](Ends ends) { return show({ends.source, ends.target}); };
    if (likely.size() > 1) {
      doubt = fmt::format(
          "{} may stand before the other columns or after them, and {} were taken as source and "
          "target; pass {} to confirm, or {} for {}",
          show(loose), show_ends(likely[0]), mention_ends(likely[0]), mention_ends(likely[1]),
          show_ends(likely[1]));
    }
    Request request = request_;
    request.read.source = likely[0].source + 1;
    request.read.target = likely[0].target + 1;
    TableChoice choice = apply(all, request);
    if (!doubt.empty()) choice.warnings.insert(choice.warnings.begin(), doubt);
    return choice;
  }

 private:
  [[nodiscard]] Places places_where(bool (*is_wanted)(Origin)) const {
    Places places(columns_.size());
    std::iota(places.begin(), places.end(), 0);
    std::erase_if(places, [&](int at) { return !is_wanted(columns_[at].origin); });
    return places;
  }

  [[nodiscard]] std::string show(const Places& places) const {
    std::string names;
    for (const int at : places)
      names += (names.empty() ? "" : " and ") + excerpt(columns_[at].name);
    return names;
  }

  /// Applies the rules to these columns, as if they stood in this order.
  [[nodiscard]] TableChoice apply(const Places& order, Request request) const {
    for (std::optional<Column>* role :
         {&request.read.source, &request.read.target, &request.read.weight}) {
      int* const number = role->has_value() ? std::get_if<int>(&role->value()) : nullptr;
      if (number == nullptr || *number > std::ssize(columns_)) continue;
      *number = static_cast<int>(std::ranges::find(order, *number - 1) - order.begin()) + 1;
    }
    Layout layout;
    layout.is_table = true;
    layout.separator = ',';
    layout.sample.rows.resize(columns_.empty() ? 0 : columns_.front().sample.size());
    layout.sample.is_whole = layout.sample.rows.size() < kSampleRows;
    for (const int at : order) {
      layout.names.push_back(columns_[at].name);
      for (std::size_t row = 0; SampleRow& sampled : layout.sample.rows)
        sampled.width.add(!sampled.fields.emplace_back(columns_[at].sample.at(row++)).empty());
    }
    layout.heading.header = Header{{}, layout.names};
    TableChoice choice = apply_rules(std::move(layout), request);
    choice.source = order[choice.source];
    choice.target = order[choice.target];
    return choice;
  }

  /// Finds only the ends, and so is silent about the graph and its further columns.
  [[nodiscard]] std::optional<TableChoice> attempt(const Places& order) const try {
    Request request = request_;
    request.build.symmetrize = true;
    if (order.size() < columns_.size() || !std::ranges::is_sorted(order)) {
      request.read.attributes.clear();
      request.build.where.clear();
    }
    return apply(order, request);
  } catch (const DataError&) {
    return std::nullopt;
  }

  [[nodiscard]] bool could_be_ends(const Ends& ends) const {
    const auto all_match = [&](int at, const char* expression) {
      return std::ranges::all_of(columns_[at].sample,
                                 [pattern = Pattern(expression)](const std::string& field) {
                                   return field.size() < 100 && pattern.is_in(field);
                                 });
    };
    const auto is_whole = [&](int at) { return all_match(at, R"(^[+-]?\d+(\.0*)?$)"); };
    for (const int at : {ends.source, ends.target}) {
      if (!is_whole(at) && all_match(at, R"(^[+-]?\d*\.\d+([eE][+-]?\d+)?$)")) return false;
    }
    return request_.build.bipartite || request_.build.ids == Ids::names ||
           is_whole(ends.source) == is_whole(ends.target);
  }

  [[nodiscard]] std::set<std::string> distinct(int at) const {
    return {columns_[at].sample.begin(), columns_[at].sample.end()};
  }

  [[nodiscard]] std::int64_t shared_values(const Ends& ends) const {
    return std::ranges::count_if(distinct(ends.source),
                                 [others = distinct(ends.target)](const std::string& value) {
                                   return others.contains(value);
                                 });
  }

  /// Returns the ends with the loose columns behind and ahead, the likelier first.
  [[nodiscard]] std::vector<Ends> likely_ends(const Places& plain, Places loose) const {
    const auto joined = [](Places first, const Places& second) {
      first.insert(first.end(), second.begin(), second.end());
      return first;
    };
    const std::optional<TableChoice> behind = attempt(joined(plain, loose));
    std::erase_if(loose, [&](int at) {
      return plain.size() >= 2 && columns_[at].origin == Origin::unnamed_index;
    });
    Places index = loose;
    std::erase_if(index, [&](int at) { return columns_[at].origin == Origin::key; });
    const Places keys = places_where([](Origin origin) { return origin == Origin::key; });
    Places rest = joined(keys, plain);
    const auto written_at = [&](int at) { return columns_[at].written_at; };
    const bool is_known = keys.empty() || std::ranges::all_of(rest, [&](int at) {
                            return written_at(at).has_value();
                          });
    if (is_known && !keys.empty()) std::ranges::sort(rest, {}, written_at);
    const std::optional<TableChoice> ahead = attempt(joined(index, rest));

    if (!behind) return ahead ? std::vector<Ends>{*ahead} : std::vector<Ends>{};
    if (!ahead || Ends(*ahead) == Ends(*behind) || !could_be_ends(*ahead) ||
        ahead->warnings.size() > behind->warnings.size())
      return {*behind};
    const bool uses_loose = std::ranges::any_of(
        loose, [&](int at) { return at == behind->source || at == behind->target; });
    if (!could_be_ends(*behind) || (is_known && uses_loose)) return {*ahead};
    const std::int64_t lead = shared_values(*ahead) - shared_values(*behind);
    const std::size_t rows = columns_[ahead->source].sample.size();
    const bool labels_rows = index == Places{ahead->source} &&
                             distinct(ahead->source).size() == rows &&
                             (rows >= kTellingRows || lead == 0);
    if (is_known && lead >= 0 && !labels_rows) return {*ahead, *behind};
    return {*behind, *ahead};
  }

  const std::vector<SampledColumn>& columns_;
  const Request& request_;
};

}  // namespace

TableChoice choose_table_columns(const std::vector<SampledColumn>& columns,
                                 const Request& request) {
  return TableChooser(columns, request).choose();
}

}  // namespace csrforge::text
