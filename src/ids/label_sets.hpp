// Finding, joining and ordering labels. All arrays are in host memory, and `host` runs on the CPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/relation.hpp"

namespace csrforge {

/// Returns the set's labels, or else its ids.
Labels labels_or_ids(const Executor& host, const VertexSet& set);

/// Returns names as they are, and integers in decimal.
Labels as_names(const Executor& host, const Labels& labels);

/// Returns the integers that the names spell, if each is written as `as_names` would write it.
std::optional<Labels> as_integers(const Executor& host, const Labels& names);

/// Returns a label as a message shows it.
std::string shown_label(const Labels& labels, std::int64_t place);

/// Returns each wanted label's place among the distinct `listed` ones, or -1. An integer matches
/// the name that spells it.
Array places_among(const Executor& host, const Labels& wanted, const Labels& listed);

/// Returns the place of the first label that repeats an earlier one, and that one's.
std::optional<std::pair<std::int64_t, std::int64_t>> first_repeat(const Executor& host,
                                                                  const Labels& labels);

/// Returns the labels from `begin` on.
Labels labels_from(const Executor& host, const Labels& labels, std::int64_t begin);

/// Returns those of `later` that `earlier` lacks, in their order.
Labels labels_not_in(const Executor& host, const Labels& later, const Labels& earlier);

/// Returns the lists one after another, as names if any has names. There is at least one.
Labels joined_labels(const Executor& host, std::vector<Labels> lists);

/// Returns the distinct labels in the order that vertices are numbered in.
Labels ascending_labels(const Executor& host, const Labels& labels);

}  // namespace csrforge
