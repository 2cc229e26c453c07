// Names become integers in a table of their own, and the work is then done on those.
#include "ids/label_sets.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/messages.hpp"
#include "ids/name_table.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/unique.hpp"

namespace csrforge {
namespace {

std::string digits_at(const Labels& labels, std::int64_t place) {
  const std::int64_t id = IntegerReader(labels.values)[place];
  return labels.values.type() == ElementType::uint64
             ? std::to_string(static_cast<std::uint64_t>(id))
             : std::to_string(id);
}

template <class Integer>
std::optional<Labels> spelled_integers(const Executor& host, const Labels& names) {
  const Array ids(host, names.size(), element_type_of<Integer>());
  const std::span<Integer> values = ids.as<Integer>();
  for (std::int64_t at = 0; at < names.size(); ++at) {
    const std::string_view name = name_at(names, at);
    const auto [end, error] = std::from_chars(name.begin(), name.end(), values[at]);
    if (error != std::errc{} || end != name.end() || name.starts_with("-0") ||
        (name.starts_with('0') && name.size() > 1))
      return std::nullopt;
  }
  return Labels{ids, std::nullopt};
}

Array keys_of(const Executor& host, const Labels& labels, NameTable& names) {
  return labels.name_offsets ? names.intern(labels) : as_signed(host, labels.values);
}

bool opens_with(const Array& all, const Array& first) {
  return all.type() == first.type() && all.size() >= first.size() &&
         (first.size() == 0 || all.data() == first.data() ||
          std::memcmp(all.data(), first.data(), first.bytes()) == 0);
}

bool opens_with(const Labels& all, const Labels& first) {
  return opens_with(all.values, first.values) &&
         opens_with(all.name_offsets.value_or(Array{}), first.name_offsets.value_or(Array{}));
}

}  // namespace

Labels labels_or_ids(const Executor& host, const VertexSet& set) {
  if (set.labels) return *set.labels;
  const Array ids(host, set.count, ElementType::int64);
  for_each(host, set.count, Sequence{ids, set.base});
  return {ids, std::nullopt};
}

Labels as_names(const Executor& host, const Labels& labels) {
  if (labels.name_offsets) return labels;
  const Array offsets(host, labels.size() + 1, ElementType::int64);
  const std::span starts = offsets.as<std::int64_t>();
  for_each(Cpu{host}, labels.size(),
           [&](std::int64_t at) { starts[at] = std::ssize(digits_at(labels, at)); });
  const Array bytes(host, scan_in_place(host, offsets), ElementType::uint8);
  for_each(Cpu{host}, labels.size(), [&](std::int64_t at) {
    std::ranges::copy(digits_at(labels, at), static_cast<char*>(bytes.data()) + starts[at]);
  });
  return {bytes, offsets};
}

std::optional<Labels> as_integers(const Executor& host, const Labels& names) {
  const std::optional<Labels> ids = spelled_integers<std::int64_t>(host, names);
  return ids ? ids : spelled_integers<std::uint64_t>(host, names);
}

std::string shown_label(const Labels& labels, std::int64_t place) {
  return labels.name_offsets ? excerpt(name_at(labels, place)) : digits_at(labels, place);
}

Array places_among(const Executor& host, const Labels& wanted, const Labels& listed) {
  // Mostly the listed labels gave the numbering.
  if (opens_with(wanted, listed)) {
    Array places = sequence(host, wanted.size());
    const std::int64_t further = wanted.size() - listed.size();
    for_each(host, further, Fill{slice(places, listed.size(), further), -1});
    return places;
  }
  NameTable names(host);
  const bool has_names = wanted.name_offsets || listed.name_offsets;
  const auto keys = [&](const Labels& labels) {
    return keys_of(host, has_names ? as_names(host, labels) : labels, names);
  };
  return ValueMap(host, keys(listed), sequence(host, listed.size())).numbers_of(host, keys(wanted));
}

std::optional<std::pair<std::int64_t, std::int64_t>> first_repeat(const Executor& host,
                                                                  const Labels& labels) {
  NameTable names(host);
  const Distinct distinct = find_distinct(host, {keys_of(host, labels, names)}, {});
  if (distinct.values.size() == labels.size()) return std::nullopt;
  const Array firsts(host, distinct.values.size(), ElementType::int64);
  for_each(host, firsts.size(), Fill{firsts, -1});
  for (std::int64_t place = 0;; ++place) {
    std::int64_t& first = firsts.as<std::int64_t>()[IntegerReader(distinct.inverses[0])[place]];
    if (first >= 0) return std::pair(place, first);
    first = place;
  }
}

Labels labels_from(const Executor& host, const Labels& labels, std::int64_t begin) {
  return begin == 0 ? labels : gather(host, labels, sequence(host, labels.size() - begin, begin));
}

Labels labels_not_in(const Executor& host, const Labels& later, const Labels& earlier) {
  const Array places = places_among(host, later, earlier);
  const Array fresh(host, later.size(), ElementType::int64);
  std::int64_t count = 0;
  for (std::int64_t at = 0; at < later.size(); ++at) {
    if (IntegerReader(places)[at] < 0) fresh.as<std::int64_t>()[count++] = at;
  }
  return gather(host, later, slice(fresh, 0, count));
}

Labels joined_labels(const Executor& host, std::vector<Labels> lists) {
  const Labels first = lists.at(0);
  std::erase_if(lists, [](const Labels& labels) { return labels.size() == 0; });
  if (lists.size() <= 1) return lists.empty() ? first : lists[0];
  const auto has_type = [&](ElementType type) {
    return std::ranges::any_of(lists,
                               [&](const Labels& labels) { return labels.values.type() == type; });
  };
  const bool is_unsigned = has_type(ElementType::uint64);
  const bool has_names =
      has_type(ElementType::uint8) ||
      (is_unsigned && std::ranges::any_of(lists, [&](const Labels& labels) {
         return labels.values.type() == ElementType::int64 && id_range(host, labels.values).min < 0;
       }));
  std::int64_t count = 0;
  std::int64_t size = 0;
  for (Labels& labels : lists) {
    if (has_names) labels = as_names(host, labels);
    count += labels.size();
    size += labels.values.size();
  }
  Labels joined{
      {host, size,
       has_names ? ElementType::uint8 : (is_unsigned ? ElementType::uint64 : ElementType::int64)},
      std::nullopt};
  const Array offsets(host, has_names ? count + 1 : 0, ElementType::int64);
  count = size = 0;
  for (const auto& [values, starts] : lists) {
    copy(host, {values.data(), values.size(), joined.values.type()},
         slice(joined.values, size, values.size()));
    if (starts) {
      for_each(host, starts->size(), CopyIds{*starts, slice(offsets, count, starts->size()), size});
      count += starts->size() - 1;
    }
    size += values.size();
  }
  if (has_names) joined.name_offsets = offsets;
  return joined;
}

Labels ascending_labels(const Executor& host, const Labels& labels) {
  NameTable names(host);
  const Array keys = keys_of(host, labels, names);
  const bool has_names = labels.name_offsets.has_value();
  const Array distinct =
      find_distinct(host, {keys},
                    {.value_type = has_names ? ElementType::int64 : labels.values.type(),
                     .inverses = false,
                     .name_records = has_names ? names.records() : nullptr})
          .values;
  return has_names ? names.labels_of(distinct) : Labels{distinct, std::nullopt};
}

}  // namespace csrforge
