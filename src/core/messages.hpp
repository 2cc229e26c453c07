// Pieces of errors and warnings. messages.cpp says how a message names an option.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/export.hpp"

namespace csrforge {

/// `PATH:LINE: message`, less the line if that is 0.
std::string located(std::string_view path, std::int64_t line, std::string_view message);

bool is_utf8(std::string_view text);

/// Users' text in quotes, made printable and cut short if it is long.
std::string excerpt(std::string_view text);

/// Returns an excerpt of each of the first few dozen texts, with commas between them.
std::string excerpts(const std::vector<std::string>& texts);

/// Returns ` (did you mean 'WORD'?)` if one of the `known` words is near, and else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// Mentions an option with users' text as its value.
std::string mention_with_text(std::string_view field, std::string_view text);

/// Escapes whatever in users' text would be respelled as the mention of an option.
std::string escape_mentions(const std::string& text);

/// Gives a size in words, such as `1.50 GiB`.
std::string describe_bytes(std::size_t bytes);

/// Gives the text for the present `errno`.
std::string system_reason();

/// Returns the one of the `known` words that `word` is most likely a slip for, if any is near.
CSRFORGE_EXPORT std::optional<std::string> nearest_word(std::string_view word,
                                                        const std::vector<std::string>& known);

/// Replaces each mention of an option by `replace(whole, field, value)`.
std::string replace_mentions(
    std::string_view text,
    const std::function<std::string(std::string_view, std::string, std::string)>& replace);

}  // namespace csrforge
