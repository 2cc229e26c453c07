// The cause and the remedy for each fault of the grammar.
#include "text/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "csrforge/build.hpp"
#include "text/split_fields.hpp"

namespace csrforge::text {
namespace {

std::string describe_separator(char separator) {
  if (separator == kBlanks) return "blanks";
  if (separator == kDoubleColon) return "'::'";
  return separator == '\t' ? "tabs" : excerpt({&separator, 1});
}

std::string explain_damage(Damage damage, std::string_view line) {
  if (damage == Damage::zero_byte)
    return fmt::format("a zero byte in {}; the file is damaged or is not text", excerpt(line));
  return fmt::format("a quote in {} {}; close it, and double any quote inside a quoted field",
                     excerpt(line),
                     damage == Damage::open_quote ? "is never closed" : "runs on into a later row");
}

std::string_view if_helpful(const Preamble& preamble, std::string_view remedy) {
  return preamble.helps(remedy) ? remedy : "";
}

std::string explain_id(std::string_view id, int column, const Preamble& preamble) {
  const std::string subject = fmt::format("{} in column {}", excerpt(id), column + 1);
  // As a name, the mark of a missing id would join all the edges that lack one.
  const std::string_view or_names =
      preamble.is_edge_list && !is_missing({id.begin(), id.end()})
          ? if_helpful(preamble, ", or pass `.ids = Ids::names` to take ids as text")
          : "";
  switch (parse_number(id.begin(), id.end()).kind) {
    case NumberKind::rounded:
      // Taking such ids as names would join the vertices that the rounding has made equal.
      return subject +
             " looks like an id that a spreadsheet has rounded; export the column as text";
    case NumberKind::beyond_64_bits:
      return fmt::format("{} does not fit 64 bits; correct it{}", subject, or_names);
    default:
      const bool has_separator =
          preamble.is_edge_list && id.find_first_of(",;| \t") != std::string_view::npos;
      return fmt::format("{} is not an integer; correct it{}{}", subject,
                         has_separator ? ", name the separator with `.delimiter`" : "", or_names);
  }
}

std::string explain_range(std::string_view id, std::int64_t count, const Preamble& preamble) {
  const std::int64_t base = preamble.dialect.base;
  if (!preamble.is_edge_list) {
    return fmt::format(
        "id {} is outside this file's vertices, {} to {}; correct the row or the header",
        excerpt(id), base, base + count - 1);
  }
  const Number number = parse_number(id.begin(), id.end());
  if (number.negative)
    return fmt::format("id {} is negative; renumber with `.ids = Ids::compact`", excerpt(id));
  if (number.magnitude < static_cast<std::uint64_t>(base)) {
    return fmt::format("id {} is below `.base = {}`; leave that option out if ids start at 0",
                       excerpt(id), base);
  }
  if (count == kMaxVertices)
    return fmt::format("id {} is too large for any memory; renumber with `.ids = Ids::compact`",
                       excerpt(id));
  return fmt::format("id {} is past the {} vertices that start at {}; raise `.vertices`{}",
                     excerpt(id), count, base,
                     base == 0 ? ", or pass `.base = 1` if ids start at 1" : "");
}

std::string explain_header(std::string_view line) {
  return fmt::format(
      "{} is a header among the edges; remove it, or give joined files as separate inputs",
      excerpt(line));
}

/// Returns the first type that would hold the field, if it were asked for.
AttributeType type_that_holds(Field field, AttributeType type) {
  using enum AttributeType;
  for (const AttributeType other : {int64, float64, time}) {
    const bool rounds_integer = other == float64 && type == int64 &&
                                field.text().find_first_of(".eEiI") == std::string_view::npos;
    if (!rounds_integer && !is_padded(field) &&
        AttributeRule{0, other, {}, true, "UTC"}.takes(field))
      return other;
  }
  return type == time && AttributeRule{0, time, {}, true, "UTC"}.takes(field) ? time : category;
}

std::string misfit_of(Field field, const AttributeRule& rule) {
  if (rule.type != AttributeType::time) return fmt::format("does not fit {}", name_of(rule.type));
  TimeReader reader(field.begin, field.end);
  if (std::int64_t time = 0; !reader.read(time))
    return "is no ISO 8601 time, such as 2023-01-31 or 2023-01-31T12:00:00Z";
  return reader.is_rounded() && !rule.is_type_given
             ? "has digits past the microseconds, which would be dropped"
             : "";
}

std::string explain_attribute(const Row& row, const char* begin, const Preamble& preamble) {
  const int column = row.faulty_column;
  const char separator = preamble.dialect.separator;
  FieldReader<> fields(begin, row.end, separator);
  Field field;
  for (int at = 0; at <= column && !fields.done(); ++at) field = fields.next();
  const auto rule = std::ranges::find_if(preamble.attributes, [&](const AttributeRule& own) {
    if (own.column != column) return false;
    if (own.type == AttributeType::time && separator == kBlanks)
      field = with_time_of_day(field, row.end);
    return !own.takes(field);
  });
  if (rule == preamble.attributes.end()) return fmt::format("column {} cannot be read", column + 1);
  const std::string subject = fmt::format("{} in column {} ({})", excerpt(field.text()), column + 1,
                                          excerpt(rule->key.name));
  const std::string misfit = misfit_of(field, *rule);
  if (misfit.empty())
    return fmt::format(
        "{} has {} zone, unlike the times before it; write all with one, or all without", subject,
        rule->zone.empty() ? "a" : "no");
  return fmt::format("{} {}; correct it, or pass `.attributes` {}", subject, misfit,
                     spell_attribute(*rule, preamble.header, type_that_holds(field, rule->type)));
}

std::string_view skip_remedy(const Row& row, const Preamble& preamble) {
  const bool lacks_end = preamble.is_edge_list &&
                         row.faulty_column != preamble.dialect.weight_column &&
                         is_missing(row.faulty_field);
  return lacks_end ? ", or pass `.missing_ends = MissingEnds::skip`" : "";
}

std::string explain_row(const Row& row, std::string_view line, const Preamble& preamble) {
  const Dialect& dialect = preamble.dialect;
  const std::string_view id(row.faulty_field.begin, row.faulty_field.end);
  switch (row.fault) {
    case Fault::damaged:
      return explain_damage(row.damage, line);
    case Fault::missing_field:
      return fmt::format(
          "{} has no column {} when split at {}; complete the row, or pass `.delimiter`",
          excerpt(line), row.faulty_column + 1, describe_separator(dialect.separator));
    case Fault::empty_field:
      return fmt::format(
          "column {} is empty in {}; fill it in or remove the row{}{}", row.faulty_column + 1,
          excerpt(line), skip_remedy(row, preamble),
          dialect.separator == '\t'
              ? if_helpful(preamble, ", or pass `.delimiter = ' '` if the tabs only align columns")
              : "");
    case Fault::not_an_id:
      return explain_id(id, row.faulty_column, preamble) + std::string(skip_remedy(row, preamble));
    case Fault::padded_id:
      return fmt::format(
          "{} in column {} is padded, unlike the ids above it; pass `.ids = Ids::names` to keep "
          "ids as written, or `.ids = Ids::compact` to take them as integers",
          excerpt(row.faulty_field.as_name().text()), row.faulty_column + 1);
    case Fault::error_cell:
      return explain_error_cell(line);
    case Fault::other_direction:
      return explain_directions("the column " +
                                excerpt(field_at(preamble.header, dialect.direction_column)));
    case Fault::late_weight:
      return fmt::format(
          "{} has a weight, unlike the rows above it; pass `.weight = 3` to give those the weight "
          "1, or `.drop_weights = true`",
          excerpt(line));
    case Fault::out_of_range:
      return explain_range(
          id,
          row.faulty_column == dialect.source.column ? dialect.source.count : dialect.target.count,
          preamble);
    case Fault::mixed_signs:
      return fmt::format(
          "with {}, the ids fit neither all in int64 nor all in uint64; pass `.ids = Ids::names`",
          excerpt(line));
    case Fault::bad_weight:
      return explain_weight(id, dialect.weight_type);
    case Fault::bad_attribute:
      return explain_attribute(row, line.begin(), preamble);
    case Fault::wrong_tag:
      return fmt::format(
          "{} is neither a comment nor an edge, which starts with '{}'; correct or remove it",
          excerpt(line), dialect.tag);
    case Fault::repeated_header:
      return explain_header(line);
    case Fault::too_wide:
      if (!preamble.is_edge_list) {
        return fmt::format(
            "{} has {} fields and the header allows {}; correct either, or pick a column with "
            "`.weight`",
            excerpt(line), row.width.filled, dialect.widest.filled);
      }
      return fmt::format(
          "{} has {} fields and the {} has {}; remove thousands separators, and quote fields that "
          "hold the separator",
          excerpt(line), row.width.filled, preamble.header.empty() ? "first row" : "header",
          dialect.widest.filled);
    case Fault::ragged:
      break;
  }
  return fmt::format(
      "{} has {} numbers and an earlier row has {}; write one edge a row{}", excerpt(line),
      row.width.filled, dialect.numbers.filled,
      if_helpful(
          preamble,
          ", or pass `.input_format = InputFormat::adjlist` if the rows are adjacency lists"));
}

}  // namespace

std::string explain_fault(const Row& row, const char* begin, std::int64_t line,
                          const Preamble& preamble) {
  const std::string_view text(begin, find_line_end(begin, row.end));
  const bool about_fields = preamble.is_edge_list &&
                            (row.fault == Fault::missing_field || row.fault == Fault::empty_field ||
                             row.fault == Fault::not_an_id || row.fault == Fault::bad_weight ||
                             row.fault == Fault::bad_attribute);
  if (about_fields && (preamble.is_header(text) ||
                       split_fields(text, preamble.dialect.separator) == preamble.header))
    return explain_header(text);
  std::string message = explain_row(row, text, preamble);
  if (!preamble.is_edge_list || !preamble.header.empty()) return message;
  if (about_fields && line == preamble.first_row_line)
    message += if_helpful(preamble,
                          fmt::format("; if this line is no edge, pass `.skip_rows = {}`", line));
  if (row.fault == Fault::ragged && line == preamble.first_row_line + 1)
    message += if_helpful(
        preamble, fmt::format(", or pass `.skip_rows = {}` if the row above is no edge", line - 1));
  return message;
}

std::string spell_attribute(const AttributeRule& rule, const std::vector<std::string>& header,
                            AttributeType type) {
  const std::string& name = rule.key.name;
  std::string column = std::to_string(rule.column + 1);
  if (name == field_at(header, rule.column) && name.find('=') == std::string::npos) {
    column = name;
  } else if (name != column && name != "column_" + column) {
    column = name + "=" + column;
  }
  return excerpt(fmt::format("{}:{}", column, name_of(type)));
}

std::string explain_weight(std::string_view weight, ElementType type) {
  const std::string subject = "the weight " + excerpt(weight);
  std::string dotted(weight);
  std::ranges::replace(dotted, ',', '.');
  const auto is_number = [](std::string_view text) {
    return Decimal(text.begin(), text.end()).well_formed;
  };
  if (std::uint64_t bits = 0;
      type == ElementType::float64 && parse_weight(weight.begin(), weight.end(), type, bits))
    return subject +
           " would be rounded as float64; pass `.weight_type = ElementType::int64`, or "
           "`ElementType::float64` to round it";
  for (const ElementType wider : {ElementType::int64, ElementType::float64}) {
    if (std::uint64_t bits = 0; (is_integer(type) || !is_integer(wider)) &&
                                parse_weight(weight.begin(), weight.end(), wider, bits)) {
      return fmt::format("{} does not fit {}; correct it, or pass `.weight_type = ElementType::{}`",
                         subject, name_of(type), name_of(wider));
    }
  }
  if (is_number(weight)) {
    return fmt::format("{} does not fit {}; correct it, or pass `.drop_weights = true`", subject,
                       name_of(type));
  }
  if (is_number(dotted))
    return subject +
           " has a decimal comma or a thousands separator; write it with a decimal point alone";

  return subject + " is not a number; correct it, or pass `.drop_weights = true`";
}

std::string explain_directions(const std::string& column) {
  return column +
         " calls some edges directed and others undirected; pass `.symmetrize = true` to mirror "
         "them all, or `.symmetrize = false` to mirror none";
}

std::string explain_error_cell(std::string_view line) {
  return excerpt(line) + " starts with a spreadsheet's error; correct the cell, or remove the row";
}

std::string explain_long_row(std::string_view text) {
  const std::size_t line_end = text.find_first_of("\r\n");
  return fmt::format(
      "the {} {} is longer than the limit of {} MiB; an edge list has one edge a line",
      line_end < kMaxLineBytes ? "row with an open quote" : "line",
      excerpt(text.substr(0, line_end)), kMaxLineBytes >> 20);
}

}  // namespace csrforge::text
