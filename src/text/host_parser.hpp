// Parsing rows of text on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "graph/edge_table.hpp"
#include "text/attribute_rules.hpp"
#include "text/grammar.hpp"

namespace csrforge::text {

/// One thread's parser, with the arrays that it fills.
class HostParser {
 public:
  struct Result {
    Tally tally;
    /// The edges are valid until the next `parse`.
    EdgeTable edges;
    /// The rows that were read take this many bytes.
    std::size_t consumed = 0;
    /// The faulty row there, unless the text ended.
    std::optional<Row> stopped_by;
  };

  /// `host` is a CPU executor.
  HostParser(const Executor& host, const Dialect& dialect, const AttributeRules& attributes)
      : host_(host), dialect_(dialect), attributes_(attributes) {}

  /// Reads rows until one has a fault or the text ends. `marks_before` are those of earlier rows.
  Result parse(std::string_view text, unsigned marks_before = 0);

 private:
  void make_room(std::int64_t edges);

  Executor host_;
  Dialect dialect_;
  AttributeRules attributes_;
  EdgeTable edges_;
  std::vector<AttributeSlot> slots_;
};

}  // namespace csrforge::text
