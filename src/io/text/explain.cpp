#include "io/text/explain.hpp"

#include <fmt/core.h>

#include "core/messages.hpp"
#include "csrforge/build.hpp"
#include "io/text/header.hpp"

namespace csrforge::text {
namespace {

// Users look for these options, so the messages name them, and say that they are not here.
constexpr std::string_view kNeedsNames = "such ids need --ids names, which this version lacks";
constexpr std::string_view kNeedsCompact = "such ids need --ids compact, which this version lacks";

std::string describe_separator(char separator) {
  if (separator == kBlanks) return "blanks";
  return separator == '\t' ? "tabs" : excerpt({&separator, 1});
}

std::string explain_damage(Damage damage, std::string_view line) {
  if (damage == Damage::zero_byte)
    return fmt::format("a zero byte in {}; the file is damaged or is not text", excerpt(line));
  return fmt::format("a quote in {} {}; close it, and double any quote inside a quoted field",
                     excerpt(line),
                     damage == Damage::open_quote ? "is never closed" : "runs on into a later row");
}

std::string explain_id(std::string_view id, int column) {
  const std::string subject = fmt::format("{} in column {}", excerpt(id), column + 1);
  switch (parse_number(id.data(), id.data() + id.size()).kind) {
    case NumberKind::rounded:
      return fmt::format(
          "{} looks like an id that a spreadsheet has rounded; export the column as text ({})",
          subject, kNeedsNames);
    case NumberKind::beyond_64_bits:
      return fmt::format("{} does not fit 64 bits; {}", subject, kNeedsNames);
    default:
      if (id.find_first_of(",;| \t") != std::string_view::npos) {
        return fmt::format(
            "{} is not an integer; use one separator throughout, or name it with --delimiter ({})",
            subject, kNeedsNames);
      }
      return fmt::format(
          "{} is not an integer; correct it, or pick other columns with --source and --target ({})",
          subject, kNeedsNames);
  }
}

std::string explain_range(std::string_view id, std::int64_t base, std::int64_t count) {
  const Number number = parse_number(id.data(), id.data() + id.size());
  if (number.negative) return fmt::format("id {} is negative; {}", excerpt(id), kNeedsCompact);
  if (number.magnitude < static_cast<std::uint64_t>(base)) {
    return fmt::format("id {} is below --base {}; leave that option out if ids start at 0",
                       excerpt(id), base);
  }
  if (count == kMaxVertices)
    return fmt::format("id {} is too large for any memory; {}", excerpt(id), kNeedsCompact);
  return fmt::format("id {} is past the {} vertices that start at {}; raise --vertices{}",
                     excerpt(id), count, base,
                     base == 0 ? ", or pass --base 1 if ids start at 1" : "");
}

std::string explain_row(const Row& row, std::string_view line, const Preamble& preamble) {
  const Dialect& dialect = preamble.dialect;
  const std::string_view id(row.faulty_field.begin, row.faulty_field.end);
  switch (row.fault) {
    case Fault::damaged:
      return explain_damage(row.damage, line);
    case Fault::missing_field:
      return fmt::format(
          "{} has no column {} when split at {}; complete the row, or pass --delimiter",
          excerpt(line), row.faulty_column + 1, describe_separator(dialect.separator));
    case Fault::empty_field:
      return fmt::format("column {} is empty in {}; fill it in or remove the row{}",
                         row.faulty_column + 1, excerpt(line),
                         dialect.separator == '\t'
                             ? ", or pass --delimiter ' ' if the tabs only align columns"
                             : "");
    case Fault::not_an_id:
      return explain_id(id, row.faulty_column);
    case Fault::out_of_range:
      return explain_range(id, dialect.base,
                           row.faulty_column == dialect.source_column ? dialect.num_sources
                                                                      : dialect.num_destinations);
    case Fault::too_wide:
      return fmt::format(
          "{} has {} fields and the {} has {}; remove thousands separators, and quote fields that "
          "hold the separator",
          excerpt(line), row.width.filled, preamble.header.empty() ? "first row" : "header",
          dialect.widest.filled);
    case Fault::ragged:
      break;
  }
  return fmt::format(
      "{} has {} numbers and an earlier row has {}, as in an adjacency list; if each row is one "
      "edge, "
      "name its columns with --source and --target",
      excerpt(line), row.width.filled, dialect.numbers.filled);
}

}  // namespace

std::string explain_fault(const Row& row, const char* begin, std::int64_t line,
                          const Preamble& preamble) {
  const std::string_view text(begin, find_line_end(begin, row.end));
  const bool about_fields = row.fault == Fault::not_an_id || row.fault == Fault::missing_field ||
                            row.fault == Fault::empty_field;
  if (about_fields && (has_header_words(text) ||
                       split_fields(text, preamble.dialect.separator) == preamble.header)) {
    return fmt::format(
        "{} is a header among the edges; remove it, or give joined files as separate inputs",
        excerpt(text));
  }
  const bool may_be_header =
      about_fields && preamble.header.empty() && line == preamble.first_row_line;
  return explain_row(row, text, preamble) +
         (may_be_header ? "; if this line is no edge, pass --header or --skip-rows" : "");
}

std::string explain_long_row(std::string_view text) {
  const std::size_t line_end = text.find_first_of("\r\n");
  return fmt::format(
      "the {} {} is longer than the limit of {} MiB; an edge list has one edge a line",
      line_end < kMaxLineBytes ? "row with an open quote" : "line",
      excerpt(text.substr(0, line_end)), kMaxLineBytes >> 20);
}

}  // namespace csrforge::text
