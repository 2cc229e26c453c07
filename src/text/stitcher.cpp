// Every fault is found again by the host's parser, which gives both devices the same first error.
#include "text/stitcher.hpp"

#include "text/explain.hpp"

namespace csrforge::text {

void Stitcher::take_lines(std::string_view text) {
  carried_ += text;
  parse_carried(false);
}

void Stitcher::take_lines(const DeviceLines& lines) {
  // Anything still carried is a row whose quotes are open, so these lines are not rows.
  const std::optional<Tally> parsed = carried_.empty() ? lines.parse() : std::nullopt;
  // The host finds the line at which ids stopped fitting one type.
  if (!parsed || mixes_signs(tally_.marks | parsed->marks)) return take_lines(lines.fetch());
  tally_.add(*parsed);
  parsed_bytes_ += lines.size;
}

void Stitcher::take_tail(std::string_view text) {
  carried_ += text;
  if (carried_.size() > kMaxLineBytes + 1) parse_carried(false);
}

Tally Stitcher::finish() {
  parse_carried(true);
  return tally_;
}

void Stitcher::refuse(std::size_t place, const std::string& message) {
  fault_offset_ = parsed_bytes_ + static_cast<std::int64_t>(place);
  throw DataError(name_, message, next_line());
}

void Stitcher::parse_carried(bool at_end) {
  const char* const begin = carried_.data();
  // Pieces are shorter than the limit, so only the first row can have passed it.
  if (carried_.size() > kMaxLineBytes &&
      static_cast<std::size_t>(
          parse_row(begin, begin + carried_.size(), preamble_.dialect, begin).end - begin) >
          kMaxLineBytes)
    refuse(0, explain_long_row(carried_));
  const HostParser::Result result = host_.parse(carried_, tally_.marks);
  tally_.add(result.tally);
  if (result.stopped_by && (at_end || result.stopped_by->damage != Damage::open_quote))
    refuse(result.consumed,
           explain_fault(*result.stopped_by, begin + result.consumed, next_line(), preamble_));
  sink_.append_from_host(carried_, result.edges, result.tally.largest_id);
  carried_.erase(0, result.consumed);
  parsed_bytes_ += static_cast<std::int64_t>(result.consumed);
}

}  // namespace csrforge::text
