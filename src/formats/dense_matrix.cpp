// Collecting a matrix's entries, and telling its vertices from its names and its shape.
#include "formats/dense_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "core/words.hpp"
#include "ids/raw_columns.hpp"
#include "layout/reading.hpp"
#include "primitives/ids.hpp"
#include "table/typed_column.hpp"
#include "text/explain.hpp"

namespace csrforge {
namespace {
namespace dense_matrix {

/// R turns the column `1st place` into `X1st.place`, and leaves the row's name as it is.
std::string letters_of(std::string name) {
  if (name.size() > 1 && name[0] == 'X' && text::is_digit(name[1])) name.erase(0, 1);
  std::erase_if(name, [](unsigned char sign) { return sign < 0x80 && std::isalnum(sign) == 0; });
  return lower_case(name);
}

bool are_integers(const text::Fields& names) {
  return std::ranges::all_of(names, [](const std::string& name) {
    return std::to_string(whole_number(name).value_or(0)) == name;
  });
}

void require_distinct(const text::Fields& names) {
  if (const std::string last = names.empty() ? "" : lower_case(names.back());
      last == "total" || last == "sum")
    throw DataError(fmt::format("the matrix ends with {}, which is no vertex; remove its margins",
                                excerpt(names.back())));
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (name.empty() || !seen.insert(name).second)
      throw DataError(
          fmt::format("the name {} in the matrix is empty or repeated; give each row and column a "
                      "name of its own",
                      excerpt(name)));
  }
}

}  // namespace dense_matrix
}  // namespace

MatrixEntries::MatrixEntries(const InputJob& job, ElementType type)
    : job_(job),
      type_(type),
      ends_{GrowingArray(job.host(), ElementType::int64),
            GrowingArray(job.host(), ElementType::int64)},
      weights_(job.host(), type) {}

std::string MatrixEntries::add(std::int64_t row, std::int64_t column,
                               std::span<const std::string_view> parts) {
  ValueBits weight;
  bool is_zero = true;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const std::string_view part = parts[at];
    if (part == "0") continue;
    std::uint64_t& bits = at == 0 ? weight.low : weight.high;
    if (!text::parse_weight(part.begin(), part.end(), type_, bits))
      return text::explain_weight(part, type_);
    is_zero &= bits == 0 || text_as<double>(part) == 0;
  }
  if (is_zero) return {};
  are_all_ones_ = are_all_ones_ && text_as<double>(parts[0]) == 1;
  ends_[0].extend(1).as<std::int64_t>()[0] = row;
  ends_[1].extend(1).as<std::int64_t>()[0] = column;
  ValueArray(weights_.extend(1).data(), type_).set(0, weight);
  return {};
}

Array MatrixEntries::rename(int side, const Array& ids) {
  std::vector<bool> is_used(ids.size());
  const Array places = ends_.at(side).finish();
  for (std::int64_t& place : places.as<std::int64_t>()) {
    is_used[place] = true;
    place = IntegerReader(ids)[place];
  }
  GrowingArray lone(job_.host(), ElementType::int64);
  for (std::int64_t place = 0; place < ids.size(); ++place) {
    if (!is_used[place]) lone.extend(1).as<std::int64_t>()[0] = IntegerReader(ids)[place];
  }
  return lone.finish();
}

std::int64_t MatrixEntries::store(bool with_weights) {
  // The store can spill only what it has been given.
  constexpr std::int64_t kBatchEdges = 1 << 16;
  EdgeTable edges{ends_[0].finish(), ends_[1].finish()};
  if (with_weights) edges.columns = {{kWeights, weights_.finish()}};
  for (std::int64_t begin = 0; begin < edges.size(); begin += kBatchEdges) {
    const EdgeTable batch = slice(edges, begin, std::min(kBatchEdges, edges.size() - begin));
    job_.store.append_from_host(batch, std::max(largest_id_of(job_.host(), batch.sources),
                                                largest_id_of(job_.host(), batch.destinations)));
  }
  return edges.size();
}

MatrixRows::MatrixRows(const InputJob& job, const text::UsedColumns& layout)
    : job_(job),
      layout_(layout),
      entries_(job, job.request.read.weight_type.value_or(ElementType::float64)) {
  if (std::ssize(layout.names) > layout.target)
    names_[1].assign(layout.names.begin() + layout.target,
                     layout.names.begin() + text::width_of(layout.names).filled);
  shape_.destinations = std::ssize(names_[1]);
}

void MatrixRows::add(std::span<const std::string_view> cells) {
  const std::int64_t width = std::ssize(cells) - layout_.target;
  const bool ends_empty = !cells.empty() && cells.back().empty();
  if (shape_.destinations == 0) shape_.destinations = width;
  ends_empty_ &= ends_empty;
  if (width < 1 ||
      (width != shape_.destinations && (width != shape_.destinations + 1 || !ends_empty))) {
    throw DataError(fmt::format("a row of the matrix has {} cells and the first has {}; correct it",
                                std::max<std::int64_t>(width, 0), shape_.destinations));
  }
  if (layout_.source >= 0) names_[0].emplace_back(cells[layout_.source]);
  for (std::int64_t column = 0; column < width; ++column) {
    const std::string_view cell = trimmed(cells[layout_.target + column]);
    if (cell == "0" || text::is_no_entry(cell)) continue;
    if (const std::string fault = entries_.add(shape_.sources, column, {&cell, 1}); !fault.empty())
      throw DataError(fault);
  }
  filled_rows_ = ++shape_.sources;
}

void MatrixRows::add_empty_rows(std::int64_t count) {
  shape_.sources += layout_.source < 0 ? count : 0;
}

/// Returns whether rows and columns are one set, and gives a side without names those of the other.
bool MatrixRows::match_sides() {
  auto& [rows, columns] = names_;
  const std::optional<bool> is_told_apart = job_.request.build.bipartite;
  const bool is_square = shape_.sources == shape_.destinations;
  if (is_told_apart == true) return false;
  if (rows.empty() || columns.empty()) {
    if (is_square) rows = columns = rows.empty() ? columns : rows;
    return is_square || is_told_apart == false;
  }
  std::size_t in_place = 0;
  for (std::size_t at = 0; is_square && at < rows.size(); ++at)
    in_place += dense_matrix::letters_of(rows[at]) == dense_matrix::letters_of(columns[at]) ? 1 : 0;
  const std::set<std::string_view> above(columns.begin(), columns.end());
  const std::size_t shared =
      std::ranges::count_if(rows, [&](const std::string& name) { return above.contains(name); });
  if (shared < rows.size() && 2 * in_place > rows.size() && in_place >= shared) {
    columns = rows;
    return true;
  }
  // Numbers may well name the rows and the columns of two sets.
  return is_told_apart == false || (2 * shared > std::min(rows.size(), columns.size()) &&
                                    (is_square || !dense_matrix::are_integers(rows)));
}

Array MatrixRows::ids_of(const text::Fields& names, IdKind kind) const {
  if (kind == IdKind::name) {
    TextBuilder text;
    for (const std::string& name : names) text.add(name);
    return on_host(job_.executor, job_.names.intern(text.finish(job_.host())));
  }
  Array ids(job_.host(), std::ssize(names), ElementType::int64);
  std::ranges::transform(names, ids.as<std::int64_t>().begin(),
                         [](const std::string& name) { return whole_number(name).value_or(0); });
  return ids;
}

InputResult MatrixRows::finish() {
  const text::Request& request = job_.request;
  // A spreadsheet may pad the rows with a separator, and the file with rows of them.
  shape_.sources = std::max(filled_rows_, std::min(shape_.sources, shape_.destinations));
  if (ends_empty_ && names_[1].empty() && shape_.sources != shape_.destinations)
    --shape_.destinations;
  const bool is_one_set = match_sides();
  InputResult result{.declared = {.bipartite = !is_one_set}};
  Declaration& declared = result.declared;
  if (names_[0].empty() && names_[1].empty() && !request.asks_for_names()) {
    const std::int64_t larger = std::max(shape_.sources, shape_.destinations);
    declared.vertices = is_one_set ? Shape{larger, larger} : shape_;
  } else {
    const bool has_names =
        !dense_matrix::are_integers(names_[0]) || !dense_matrix::are_integers(names_[1]);
    for (const int side : {0, 1}) {
      text::Fields& names = names_.at(side);
      while (std::ssize(names) < (side == 0 ? shape_.sources : shape_.destinations))
        names.push_back(std::to_string(names.size()));
      dense_matrix::require_distinct(names);
      const bool are_names =
          request.asks_for_names() || (is_one_set ? has_names : !dense_matrix::are_integers(names));
      declared.ids.at(side) = are_names ? IdKind::name : IdKind::integer;
      const Array ids = ids_of(names, declared.ids.at(side));
      declared.has_gaps |= !are_names && request.build.ids != Ids::keep &&
                           largest_id_of(job_.host(), ids) >= ids.size();
      if (const Array lone = entries_.rename(side, ids); lone.size() > 0)
        result.lone_ids.at(side) = {lone};
    }
  }
  const bool is_weighted =
      !request.read.drop_weights && (!entries_.are_all_ones() || request.read.weight_type);
  if (is_weighted)
    declared.columns = weights_schema(request.read.weight_type.value_or(ElementType::float64));
  job_.on_declared({declared});
  result.edges = entries_.store(is_weighted);
  return result;
}

InputResult read_matrix(Input& input, const InputJob& job, text::Preamble preamble) {
  text::TopLines top(input, preamble);
  MatrixRows rows(job, preamble.used);
  const text::Dialect of_names{
      .source = {0, preamble.used.source >= 0 ? IdKind::name : IdKind::integer}};
  const auto in_line = [&](std::int64_t line, const auto& work) {
    try {
      return work();
    } catch (const DataError& error) {
      top.refuse(error.what(), line);
    }
  };
  std::vector<std::string_view> cells;
  rows.add_empty_rows(preamble.empty_rows);
  for (auto line = top.peek(); line.size > 0; line = top.peek()) {
    input.end_if_abandoned();
    if (const text::RowKind kind =
            text::classify_line(line.text.begin(), line.text.end(), of_names);
        kind != text::RowKind::edge) {
      rows.add_empty_rows(line.has_only_separators() ? 1 : 0);
      top.pass(line,
               kind == text::RowKind::blank ? preamble.counts.blank : preamble.counts.comment);
      continue;
    }
    cells.clear();
    text::FieldReader<> fields(line.text.begin(), line.text.end(), preamble.dialect.separator);
    while (!fields.done()) cells.push_back(fields.next().text());
    const int names = preamble.used.source;
    const text::Fields unquoted =
        names >= 0 ? text::split_fields(line.text, preamble.dialect.separator, names + 1)
                   : text::Fields{};
    if (names >= 0 && names < std::ssize(cells)) cells[names] = unquoted[names];
    in_line(preamble.lines + 1, [&] { rows.add(cells); });
    top.pass(line, preamble.counts.edge);
  }
  InputResult result = in_line(0, [&] { return rows.finish(); });
  result.lines = preamble.counts;
  result.reading = preamble.reading;
  check_rows(input.name(), result);
  return result;
}

}  // namespace csrforge
