// Lines and their fields, on either device.
#pragma once

#include <cctype>
#include <cstdint>
#include <string_view>

#include "core/byte_words.hpp"
#include "core/host_device.hpp"

namespace csrforge::text {

/// As a separator, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';
/// As a separator, `::`. A line end can stand for it, since no option can make that a separator.
inline constexpr char kDoubleColon = '\n';

CSRFORGE_HOST_DEVICE inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
CSRFORGE_HOST_DEVICE inline bool is_line_end(char letter) {
  return letter == '\n' || letter == '\r';
}

/// Steps over bytes that are neither `stop` nor a zero, tab or line end. It may halt before any
/// byte, and on the GPU it always does, so the caller looks at that one and goes on.
CSRFORGE_HOST_DEVICE inline const char* pass_ordinary(const char* at,
                                                      [[maybe_unused]] const char* end,
                                                      [[maybe_unused]] char stop) {
#ifndef __CUDA_ARCH__
  for (; end - at >= kWordBytes; at += kWordBytes) {
    const std::uint64_t word = load_word(at);
    const std::uint64_t marks =
        mark_bytes_below(word, '\r' + 1) |
        mark_bytes_below(word ^ (static_cast<std::uint8_t>(stop) * kEachByte), 1);
    if (marks != 0) return at + bytes_before(marks);
  }
#endif
  return at;
}

CSRFORGE_HOST_DEVICE inline const char* find_line_end(const char* at, const char* end) {
  while ((at = pass_ordinary(at, end, '\n')) < end && !is_line_end(*at)) ++at;
  return at;
}

/// Steps over the LF, CRLF or CR at `at`, if the text has not ended.
CSRFORGE_HOST_DEVICE inline const char* pass_line_end(const char* at, const char* end) {
  if (at == end) return at;
  return at + (at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1);
}

/// Any line may have one, since files get joined.
CSRFORGE_HOST_DEVICE inline const char* skip_byte_order_mark(const char* at, const char* end) {
  return end - at >= 3 && at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? at + 3 : at;
}

/// Whether a character is free to be a separator: it is no part of a number, quote or comment.
inline bool can_separate(char letter) {
  return is_blank(letter) || (letter > 0 && !is_line_end(letter) && std::isalnum(letter) == 0 &&
                              std::string_view("\"#%+-.").find(letter) == std::string_view::npos);
}

/// A field's text, less its quotes and outer blanks.
struct Field {
  const char* begin = nullptr;
  const char* end = nullptr;
  /// The field holds doubled quotes, which each stand for one.
  bool escaped = false;
  /// Some of the blanks that were trimmed stood inside its quotes.
  bool has_quoted_blanks = false;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool empty() const { return begin == end; }
  [[nodiscard]] std::string_view text() const { return {begin, end}; }

  /// Whether a spreadsheet would run the text, once any apostrophes before it were gone.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool needs_guard() const {
    const char* at = begin;
    while (at < end && *at == '\'') ++at;
    return at < end &&
           (*at == '=' || *at == '+' || *at == '-' || *at == '@' || *at == '\t' || *at == '\r');
  }

  /// Returns the field as a name, which has all that its quotes enclose, less any guard.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Field as_name(bool is_guarded = false) const {
    Field name = *this;
    while (has_quoted_blanks && is_blank(name.begin[-1])) --name.begin;
    while (has_quoted_blanks && is_blank(*name.end)) ++name.end;
    if (is_guarded && name.needs_guard() && *name.begin == '\'') ++name.begin;
    return name;
  }
};

/// Whether the field is `word`, which is in lower case, whatever the case of its letters.
CSRFORGE_HOST_DEVICE inline bool spells(Field field, const char* word) {
  for (; !field.empty() && *word != 0; ++field.begin, ++word) {
    if (*field.begin != *word && (*word < 'a' || (*field.begin | 0x20) != *word)) return false;
  }
  return field.empty() && *word == 0;
}

/// Whether the field is empty, or is how some program writes a number that it lacks.
CSRFORGE_HOST_DEVICE inline bool is_missing(Field field) {
  return field.empty() || spells(field, "na") || spells(field, "nan") || spells(field, "n/a") ||
         spells(field, "null") || spells(field, "none") || spells(field, "\\n") ||
         spells(field, "#n/a") || spells(field, "<na>");
}

/// What makes it unsafe to say where a row ends.
enum class Damage : std::uint8_t { none, open_quote, text_after_quote, zero_byte };

/// Walks the fields of the row that starts at `at`. With `Rich` false it does not know `::`.
template <bool Rich = true>
class FieldReader {
 public:
  CSRFORGE_HOST_DEVICE FieldReader(const char* at, const char* end, char separator)
      : at_(skip_byte_order_mark(at, end)),
        end_(end),
        is_doubled_(Rich && separator == kDoubleColon),
        separator_(is_doubled() ? ':' : separator) {}

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool done() const { return done_; }
  /// Once done, the row's line end.
  [[nodiscard]] CSRFORGE_HOST_DEVICE const char* position() const { return at_; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Damage damage() const { return damage_; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE int quoted_line_breaks() const { return line_breaks_; }

  CSRFORGE_HOST_DEVICE Field next() {
    skip_padding();
    Field field = at_ < end_ && *at_ == '"' ? read_quoted() : read_plain(at_);
    while (!field.empty() && is_blank(*field.begin)) ++field.begin;
    while (!field.empty() && is_blank(field.end[-1])) --field.end;
    if (separator_ == kBlanks) skip_padding();
    done_ = at_line_end();
    if (!done_ && separator_ != kBlanks) at_ += is_doubled() ? 2 : 1;
    return field;
  }

  /// Takes the rest of the line if it opens with a brace, whatever separators and quotes it holds.
  CSRFORGE_HOST_DEVICE Field take_dictionary() {
    skip_padding();
    const char* const begin = at_;
    if (at_ == end_ || *at_ != '{') return {};
    for (; !at_line_end(); ++at_) {
      if (*at_ == 0) damage_ = Damage::zero_byte;
    }
    done_ = true;
    return {begin, at_};
  }

 private:
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_doubled() const { return Rich && is_doubled_; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool at_separator() const {
    return *at_ == separator_ && (!is_doubled() || (at_ + 1 < end_ && at_[1] == separator_));
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool at_line_end() const {
    return at_ == end_ || is_line_end(*at_);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool at_field_end() const {
    return at_line_end() || at_separator() || (separator_ == kBlanks && *at_ == '\t');
  }

  CSRFORGE_HOST_DEVICE void skip_padding() {
    while (at_ < end_ && (*at_ == ' ' || (*at_ == '\t' && separator_ != '\t'))) ++at_;
  }

  CSRFORGE_HOST_DEVICE Field read_plain(const char* begin) {
    for (; at_ = pass_ordinary(at_, end_, separator_), !at_field_end(); ++at_) {
      if (*at_ == 0) damage_ = Damage::zero_byte;
    }
    return {begin, at_};
  }

  CSRFORGE_HOST_DEVICE Field read_quoted() {
    const char* const opening = at_;
    const int breaks_before = line_breaks_;
    bool escaped = false;
    for (++at_; (at_ = pass_ordinary(at_, end_, '"')) < end_; ++at_) {
      if (*at_ == '\r' || (*at_ == '\n' && at_[-1] != '\r')) ++line_breaks_;
#ifdef __CUDA_ARCH__
      // A thread that starts inside quotes takes their end for a start, and would read on alone.
      constexpr int kMostLineBreaks = 32;
      if (line_breaks_ > kMostLineBreaks) end_ = at_ + 1;
#endif
      if (*at_ != '"') continue;
      if (at_ + 1 == end_ || at_[1] != '"') break;
      escaped = true;
      ++at_;
    }
    if (at_ == end_) {
      damage_ = Damage::open_quote;
      return {opening, at_};
    }
    const Field inside{opening + 1, at_, escaped, is_blank(opening[1]) || is_blank(at_[-1])};
    ++at_;
    if (separator_ != kBlanks) skip_padding();
    if (at_field_end()) return inside;
    // `"5" pipe` is harmless text. Across lines, an unpaired quote has swallowed rows.
    if (line_breaks_ > breaks_before) damage_ = Damage::text_after_quote;
    return read_plain(opening);
  }

  const char* at_;
  const char* end_;
  bool is_doubled_;
  char separator_;
  bool done_ = false;
  Damage damage_ = Damage::none;
  int line_breaks_ = 0;
};

}  // namespace csrforge::text
