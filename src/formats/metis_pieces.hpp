// Cutting the body of a METIS file into pieces that can be parsed side by side. A line's vertex
// depends on all the lines before it, so one thread counts them and tells each piece where it
// starts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "bytes/content_reader.hpp"
#include "text/fields.hpp"

namespace csrforge::metis {

inline constexpr std::size_t kLongestWord = 4096;

/// What the header says that a vertex's line holds.
struct LineLayout {
  /// The vertex's size and weights come before its neighbours.
  std::int64_t leading_numbers = 0;
  bool has_weights = false;
};

struct Place {
  std::int64_t line = 0;
  /// The number of earlier lines that are not comments.
  std::int64_t vertex = 0;
  /// The words in the part of the line that earlier pieces held, since a hub's may be any length.
  std::int64_t words = 0;
  bool in_comment = false;

  void pass_line() { *this = {line + 1, vertex + (in_comment ? 0 : 1)}; }
};

struct Piece {
  std::string text;
  Place start;
  /// If this is false, the text is from within one line.
  bool ends_lines = true;
};

/// Returns the next word and steps over it. The word is empty at the end of a line.
inline std::string_view next_word(const char*& at, const char* end) {
  while (at < end && text::is_blank(*at)) ++at;
  const char* const begin = at;
  while ((at = text::pass_ordinary(at, end, ' ')) < end && !text::is_blank(*at) &&
         !text::is_line_end(*at))
    ++at;
  return {begin, at};
}

class Cutter {
 public:
  Cutter(ContentReader& content, LineLayout layout, std::int64_t first_line, std::size_t read_bytes)
      : content_(content), layout_(layout), read_bytes_(read_bytes), place_{first_line} {}

  /// Returns false if there are no more pieces.
  bool cut(Piece& piece) {
    if (has_ended_) return false;
    std::string& text = piece.text;
    text.resize(carried_.size() + read_bytes_);
    const std::size_t held = carried_.copy(text.data(), carried_.size());
    const std::size_t size = content_.read({text.data() + held, read_bytes_});
    text.resize(held + size);
    has_ended_ = size < read_bytes_;
    piece.start = place_;
    piece.ends_lines = true;
    if (has_ended_) return !text.empty();

    // Whether a CR at the very end is a whole line end depends on the next piece.
    const char* const begin = text.data();
    const char* const end = begin + text.size();
    const char* const certain_end = end - (text.ends_with('\r') ? 1 : 0);
    const char* rest = pass_lines(begin, certain_end, end);
    piece.ends_lines = rest != begin;
    if (!piece.ends_lines) rest = pass_words(begin, certain_end);
    carried_.assign(rest, end);
    text.resize(rest - begin);
    if (piece.ends_lines) return true;
    // Blanks between a neighbour and its weight must not pile up.
    const auto both_blank = [](char a, char b) { return text::is_blank(a) && text::is_blank(b); };
    carried_.erase(std::ranges::unique(carried_, both_blank).begin(), carried_.end());
    return true;
  }

 private:
  /// Passes the lines whose ends begin before `stop`.
  const char* pass_lines(const char* at, const char* stop, const char* end) {
    for (const char* line_end = nullptr; (line_end = text::find_line_end(at, stop)) < stop;) {
      while (text::is_blank(*at)) ++at;
      if (place_.words == 0 && *at == '%') place_.in_comment = true;
      place_.pass_line();
      at = text::pass_line_end(line_end, end);
    }
    return at;
  }

  /// Passes the whole entries of an unfinished line. It leaves a byte to show that the line goes
  /// on.
  const char* pass_words(const char* at, const char* end) {
    const char* passed = at;
    const char* const last = std::max(at, end - 1);
    for (std::int64_t words = place_.words; !place_.in_comment;) {
      const std::string_view word = next_word(at, end);
      place_.in_comment = words == 0 && word.starts_with('%');
      // The parser refuses such a word, and needs only its start for that.
      if (word.size() >= kLongestWord && !place_.in_comment) return end;
      if (at == end && !place_.in_comment) return passed;
      const std::int64_t entry_words = ++words - layout_.leading_numbers;
      if (layout_.has_weights && entry_words > 0 && entry_words % 2 != 0) continue;
      passed = at;
      place_.words = words;
    }
    return last;
  }

  ContentReader& content_;
  LineLayout layout_;
  std::size_t read_bytes_;
  Place place_;
  std::string carried_;
  bool has_ended_ = false;
};

}  // namespace csrforge::metis
