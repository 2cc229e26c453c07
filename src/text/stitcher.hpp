// Joining pieces of text into rows. A device parses the whole lines of a piece. The host parses the
// line that straddles two pieces, and any lines that the device has handed back.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "text/edge_sink.hpp"
#include "text/host_parser.hpp"
#include "text/preamble.hpp"

namespace csrforge::text {

/// A piece of text: the end of a line begun earlier, whole lines, and the start of one more.
struct Piece {
  std::string_view head;
  std::string_view lines;
  std::string_view tail;
  bool has_line_end = false;

  Piece() = default;
  Piece(std::string_view text, bool starts_a_line) : tail(text) {
    // Whether a CR at the very end is a whole line end depends on the next piece.
    const std::size_t last =
        text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n");
    if (last == std::string_view::npos) return;
    has_line_end = true;
    const char* const end = text.begin() + last + 1;
    head = {text.begin(),
            starts_a_line ? text.begin() : pass_line_end(find_line_end(text.begin(), end), end)};
    lines = {head.data() + head.size(), end};
    tail = text.substr(last + 1);
  }
};

/// Whole lines that a device holds.
struct DeviceLines {
  std::int64_t size = 0;
  /// Stores the rows' edges. Adds none and returns nothing if a row has a fault or is too
  /// unusual.
  std::function<std::optional<Tally>()> parse;
  /// Gives the rows' text in host memory, if the host must parse it.
  std::function<std::string_view()> fetch;
};

/// Takes the text in order, and throws a DataError for the first bad line.
class Stitcher {
 public:
  Stitcher(const std::string& name, const Preamble& preamble, EdgeSink& sink)
      : name_(name),
        preamble_(preamble),
        sink_(sink),
        host_(sink.scratch, preamble.dialect, preamble.attributes) {}

  /// Takes text in host memory that ends with a line.
  void take_lines(std::string_view text);
  void take_lines(const DeviceLines& lines);
  /// Takes the start, or more, of a line that does not end yet.
  void take_tail(std::string_view text);
  Tally finish();

  [[nodiscard]] bool is_at_top() const { return parsed_bytes_ == 0 && carried_.empty(); }

  /// After a fault in a row, this says how many bytes came before that row.
  [[nodiscard]] std::optional<std::int64_t> fault_offset() const { return fault_offset_; }

 private:
  [[nodiscard]] std::int64_t next_line() const { return preamble_.lines + tally_.lines + 1; }
  void parse_carried(bool at_end);
  [[noreturn]] void refuse(std::size_t place, const std::string& message);

  const std::string& name_;
  const Preamble& preamble_;
  EdgeSink& sink_;
  HostParser host_;
  /// The text that is not yet parsed; `parsed_bytes_` came before it.
  std::string carried_;
  std::int64_t parsed_bytes_ = 0;
  Tally tally_;
  std::optional<std::int64_t> fault_offset_;
};

}  // namespace csrforge::text
