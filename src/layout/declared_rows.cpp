// Turning a declared format's header into the dialect of its rows.
#include "layout/declared_rows.hpp"

#include <fmt/format.h>

#include "core/words.hpp"
#include "layout/attribute_choice.hpp"

namespace csrforge::text {
namespace {

/// A format that declares its rows has no header, so the options can only number their columns.
void describe_further_columns(TopLines& top, Preamble& preamble, const Request& request) {
  SplitSample sample = split_sample(top.sample(), preamble.dialect.separator);
  std::erase_if(sample.rows, [&](const SampleRow& row) {
    return classify_line(row.text.begin(), row.text.end(), preamble.dialect) != RowKind::edge;
  });
  Reading reading{.sample = std::make_shared<SplitSample>(std::move(sample)),
                  .ends = {preamble.dialect.source.column, preamble.dialect.target.column}};
  reading.profile = std::make_shared<Profile>(reading.body());
  Request own = request;
  own.read.drop_weights = preamble.dialect.weight_column < 0;
  if (!own.read.drop_weights) own.read.weight = preamble.dialect.weight_column + 1;
  try {
    describe_attributes(preamble, reading, choose_values(reading, own), request);
  } catch (const Refusal& refusal) {
    top.refuse(refusal.message, 0);
  }
}

}  // namespace

void describe_rows(TopLines& top, Preamble& preamble, const Request& request, RowShape shape) {
  Dialect& dialect = preamble.dialect;
  Declaration& declared = preamble.declared;
  const ReadOptions& options = request.read;
  if (!declared.vertices) declared.vertices = request.build.vertices;
  const Shape counts = declared.vertices.value_or(Shape{kMaxVertices, kMaxVertices});
  const int first = dialect.tag != 0 ? 1 : 0;
  dialect.source = {first, IdKind::vertex, counts.sources};
  dialect.target = {first + 1, IdKind::vertex, counts.destinations};
  declared.base = dialect.base = 1;
  dialect.weight_type = options.weight_type.value_or(shape.type);
  if (options.weight) {
    const int* const column = std::get_if<int>(&*options.weight);
    if (column == nullptr || *column <= first + 2)
      top.refuse(fmt::format("`.weight` takes a column's number here, from {} on", first + 3), 0);
    dialect.weight_column = *column - 1;
    if (dialect.weight_type == ElementType::complex128) dialect.weight_type = ElementType::float64;
  } else if (shape.values > 0 && !options.drop_weights) {
    if (shape.type == ElementType::complex128 && options.weight_type) {
      top.refuse(
          "the weights are complex, which no other `.weight_type` holds; leave that option out", 0);
    }
    dialect.weight_column = first + 2;
  }
  declared.columns = weights_schema(dialect.stored_weight_type());
  const int width = first + 2 + shape.values;
  if (!options.attributes.empty() || !request.build.where.empty())
    describe_further_columns(top, preamble, request);
  const bool picks_columns = options.weight || options.drop_weights || !preamble.attributes.empty();
  if (shape.exact && !picks_columns) dialect.widest = {width, width};
}

std::string first_line(TopLines& top, Preamble& preamble, const Request& request) {
  top.skip(request.read.skip_rows);
  while (top.peek().size > 0 && top.peek().kind() == RowKind::blank)
    top.pass(top.peek(), preamble.counts.blank);
  return lower_case(top.peek().text);
}

std::string_view opening_word(std::string_view text) {
  const auto words = split_words(text.substr(0, text.find_first_of("\r\n")), " \t%,");
  return text.starts_with('%') && !words.empty() ? words[0] : "";
}

}  // namespace csrforge::text
