// Labels as the fields of a text file.
#pragma once

#include <cstdint>
#include <string_view>

#include "bytes/archive.hpp"
#include "bytes/output.hpp"
#include "core/element_types.hpp"
#include "csrforge/graph.hpp"
#include "text/fields.hpp"

namespace csrforge {

/// Quotes follow RFC 4180.
inline void add_field(std::string_view text, bool quoted, Bytes& bytes) {
  if (!quoted) {
    bytes.add(text);
    return;
  }
  bytes.add("\"");
  for (const char& letter : text) bytes.add({&letter, 1}).add(letter == '"' ? "\"" : "");
  bytes.add("\"");
}

inline bool needs_guard(std::string_view name) {
  return text::Field{name.begin(), name.end()}.needs_guard();
}

/// Returns the most bytes that one of the labels takes as text.
inline std::int64_t longest_label(const std::optional<Labels>& labels) {
  std::int64_t longest = 20;
  if (!labels || !labels->name_offsets) return longest;
  const IntegerReader starts(*labels->name_offsets);
  for (std::int64_t at = 0; at < labels->size(); ++at)
    longest = std::max(longest, starts[at + 1] - starts[at]);
  return longest;
}

/// Adds a name as a cell of CSV or TSV. Unless it is to be `exact`, an apostrophe keeps a
/// spreadsheet from running it as a formula.
inline void add_cell(std::string_view name, bool exact, Bytes& bytes) {
  const bool is_guarded = !exact && needs_guard(name);
  // Some spreadsheets split on a semicolon or a tab too, and would run what follows it. A line that
  // opens with one of the next three signs may be taken for a comment or a blank, and outer blanks
  // count only in quotes.
  const bool is_quoted = name.find_first_of(",;\t\"\r\n") != std::string::npos ||
                         name.find_first_of("#%| ") == 0 || name.ends_with(' ') ||
                         name.find('\0') != std::string::npos || name.starts_with("\xef\xbb\xbf");
  is_guarded ? add_field(std::string(1, '\'').append(name), is_quoted, bytes)
             : add_field(name, is_quoted, bytes);
}

/// Whether a reader of one label a line would see something else in the bare name.
inline bool needs_quotes_as_line(std::string_view name) {
  using namespace std::string_view_literals;
  return name.empty() || text::is_blank(name.front()) || text::is_blank(name.back()) ||
         name.find_first_of("\r\n\0"sv) != std::string_view::npos || name.starts_with('"') ||
         name.starts_with("\xef\xbb\xbf");
}

/// Whether a file that starts with the name would be taken for a compressed one or an archive.
inline bool looks_packed(std::string_view name) {
  ByteStream top([&](std::span<char> bytes) { return name.copy(bytes.data(), bytes.size()); });
  return packing_of(top) != Packing::none;
}

/// Adds a label from host memory, then `after`. `add_name` adds it if it is a name.
template <class AddName>
void add_label(const Labels& labels, std::int64_t vertex, char after, Bytes& bytes,
               AddName add_name) {
  if (labels.name_offsets) {
    const char* const names = static_cast<const char*>(labels.values.data());
    const IntegerReader starts(*labels.name_offsets);
    add_name({names + starts[vertex], names + starts[vertex + 1]});
    bytes.add({&after, 1});
  } else if (const std::int64_t id = IntegerReader(labels.values)[vertex];
             labels.values.type() == ElementType::uint64) {
    bytes.text(static_cast<std::uint64_t>(id), after);
  } else {
    bytes.text(id, after);
  }
}

}  // namespace csrforge
