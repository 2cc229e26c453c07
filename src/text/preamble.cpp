// Walking the lines at the top of an input.
#include "text/preamble.hpp"

#include "core/messages.hpp"
#include "text/explain.hpp"

namespace csrforge::text {

TopLines::Line TopLines::peek(std::size_t offset) {
  // Doubling all the way would hold twice the longest line.
  constexpr std::size_t kLongestStep = std::size_t{2} << 20;
  for (std::size_t window = 256;; window += std::min(window, kLongestStep)) {
    const std::string_view text = input_.peek(offset + window).substr(offset);
    const std::string_view line(text.begin(), find_line_end(text.begin(), text.end()));
    if (line.size() > kMaxLineBytes) {
      if (offset > 0) return {};
      refuse(explain_long_row(line));
    }
    if (line.size() + 1 < text.size() || text.size() < window) {
      return {{skip_byte_order_mark(line.begin(), line.end()), line.end()},
              static_cast<std::size_t>(pass_line_end(line.end(), text.end()) - text.begin())};
    }
  }
}

void TopLines::pass(const Line& line, std::int64_t& count) {
  input_.skip(line.size);
  ++preamble_.lines;
  ++count;
}

void TopLines::skip(std::int64_t lines) {
  for (; lines > 0; --lines) {
    const Line line = peek();
    if (line.size == 0) return;
    pass(line, preamble_.counts.header);
  }
}

TopLines::Line TopLines::pass_comments(const Dialect& dialect) {
  for (;;) {
    const Line line = peek();
    const RowKind kind = classify_line(line.text.begin(), line.text.end(), dialect);
    if (line.size == 0 || kind == RowKind::edge) return line;
    pass(line, kind == RowKind::comment ? preamble_.counts.comment : preamble_.counts.blank);
  }
}

Sample TopLines::sample(std::size_t most_rows) {
  // Each row may take this many bytes on average.
  constexpr std::size_t kRowBytes = 256;
  // The sample grows past that size until it has this many rows, or reaches the line limit.
  constexpr std::size_t kFewestRows = 8;
  std::size_t size = 0;
  for (std::size_t rows = 0;
       rows <= most_rows && size < (rows < kFewestRows ? kMaxLineBytes : most_rows * kRowBytes);) {
    const Line line = peek(size);
    if (line.size == 0) break;
    size += line.size;
    rows += line.kind() == RowKind::edge ? 1 : 0;
  }
  const std::string_view text = input_.peek(size + 1);
  return {text.substr(0, size), preamble_.lines, text.size() == size};
}

void TopLines::refuse(const std::string& message, std::optional<std::int64_t> line) const {
  throw DataError(input_.name(), message, line.value_or(preamble_.lines + 1));
}

void TopLines::warn(const std::string& message, std::optional<std::int64_t> line) {
  preamble_.warnings.push_back(located(input_.name(), line.value_or(preamble_.lines + 1), message));
}

}  // namespace csrforge::text
