// The CPU's parser, which turns to the grammar for each row that is not plain.
#include "text/host_parser.hpp"

#include "text/plain_rows.hpp"

namespace csrforge::text {

void HostParser::make_room(std::int64_t edges) {
  if (edges <= edges_.size()) return;
  edges_ = {};
  edges_ =
      allocate_edges(host_, edges, ElementType::int64,
                     with_attributes(weights_schema(dialect_.stored_weight_type()), attributes_));
  slots_ = slots_for(attributes_, edges_.columns);
}

HostParser::Result HostParser::parse(std::string_view text, unsigned marks_before) {
  // The first line may be very long, and holds one edge at most. A row that is no edge may still
  // write to the next place. The count is rounded up, so that pieces of slightly different sizes
  // share one buffer.
  const std::int64_t later_bytes = text.end() - find_line_end(text.begin(), text.end());
  const std::int64_t spare = attributes_.empty() ? 1 : 2;
  make_room(std::int64_t{1} << bits_for(spare + (later_bytes / shortest_row_bytes(attributes_))));
  const RowArrays arrays{edges_.sources.as<std::int64_t>().data(),
                         edges_.destinations.as<std::int64_t>().data(),
                         column_values(edges_.columns, kWeights), slots_};
  Result result;
  const char* at = text.begin();
  const char* const end = text.end();
  while (at < end) {
    at = read_plain_rows(at, end, text.begin(), dialect_, arrays, result.tally);
    if (at == end) break;
    const std::int64_t edge = result.tally.edges;
    Row row = parse_row(at, end, dialect_, text.begin(),
                        AttributeReader(slots_.data(), static_cast<int>(slots_.size()), edge));
    if (row.kind == RowKind::edge && mixes_signs(marks_before | result.tally.marks | row.marks))
      row.fail(Fault::mixed_signs);
    if (row.kind == RowKind::fault) {
      result.stopped_by = row;
      break;
    }
    if (row.kind == RowKind::edge) {
      arrays.sources[edge] = row.source;
      arrays.destinations[edge] = row.destination;
      arrays.weights.set(edge, row.weight);
    }
    result.tally.add(row);
    at = pass_line_end(row.end, end);
  }
  result.consumed = at - text.begin();
  result.edges = slice(edges_, 0, result.tally.edges);
  return result;
}

}  // namespace csrforge::text
