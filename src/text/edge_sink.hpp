// The way from the parsers to the store.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "builder/edge_store.hpp"
#include "core/transfer.hpp"
#include "ids/name_table.hpp"
#include "text/attribute_rules.hpp"
#include "text/dialect.hpp"

namespace csrforge::text {

inline ArrayView bytes_of(std::string_view text) {
  return {text.begin(), std::ssize(text), ElementType::uint8};
}

/// Puts the names of parsed edges into the table, and the edges into the store.
struct EdgeSink {
  const Executor& executor;
  const Dialect& dialect;
  EdgeStore& store;
  NameTable& names;
  AttributeRules attributes{};
  /// Gives the host's parsers their buffers.
  Executor scratch = host_executor(executor);

  /// Whether some ids or categories are names, so that the text is needed after it is parsed.
  [[nodiscard]] bool interns() const {
    return dialect.has_names() ||
           std::ranges::count(attributes, AttributeType::category, &AttributeRule::type) > 0;
  }

  /// `edges` have int64 ids, parsed from `text`. Both are on the executor's device if it
  /// `interns`, and may otherwise be on the host. Safe on any thread.
  [[nodiscard]] EdgeStore::Room reserve(ArrayView text, const EdgeTable& edges,
                                        std::int64_t largest_id) const {
    if (dialect.source.kind == IdKind::name)
      largest_id = std::max(largest_id, names.intern(text, edges.sources));
    if (dialect.target.kind == IdKind::name)
      largest_id = std::max(largest_id, names.intern(text, edges.destinations));
    for (const AttributeRule& rule : attributes) {
      if (rule.type == AttributeType::category)
        names.intern(text, column_values(edges.columns, rule.key).value_or(Array{}));
    }
    return store.reserve_copy(edges, largest_id);
  }

  void append_from_host(std::string_view text, const EdgeTable& edges,
                        std::int64_t largest_id) const {
    if (edges.size() == 0) return;
    if (!interns()) return store.append_from_host(edges, largest_id);
    store.append(
        reserve(on_device(executor, bytes_of(text)), on_device(executor, edges), largest_id));
  }
};

}  // namespace csrforge::text
