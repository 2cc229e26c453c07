// The weight in the dictionary that NetworkX writes behind an edge, on either device.
#pragma once

#include "text/fields.hpp"

namespace csrforge::text {

/// Returns the place behind the string that opens at `at`.
CSRFORGE_HOST_DEVICE inline const char* pass_string(const char* at, const char* end) {
  const char quote = *at++;
  for (; at < end && *at != quote; ++at) at += *at == '\\' && at + 1 < end ? 1 : 0;
  return at < end ? at + 1 : at;
}

/// Returns the value that starts at `at`, less the `np.float64(...)` that NumPy puts around it.
CSRFORGE_HOST_DEVICE inline Field dictionary_value(const char* at, const char* end) {
  Field value{at, at};
  for (; value.end < end && *value.end != ',' && *value.end != '}' && *value.end != ')';
       ++value.end) {
    if (*value.end == '(' && *at == 'n') value.begin = value.end + 1;
  }
  while (!value.empty() && is_blank(value.end[-1])) --value.end;
  return value;
}

/// Returns the value of the outermost key `weight`, which is empty if there is none.
CSRFORGE_HOST_DEVICE inline Field weight_in(Field dictionary) {
  const char* const end = dictionary.end;
  int depth = 0;
  for (const char* at = dictionary.begin; at < end;) {
    if (*at != '\'' && *at != '"') {
      depth += int{*at == '{'} - int{*at == '}'};
      ++at;
      continue;
    }
    const char* const key = at + 1;
    at = pass_string(at, end);
    if (depth != 1 || at == end || *at != ':' || !spells({key, at - 1}, "weight")) continue;
    for (++at; at < end && is_blank(*at);) ++at;
    return dictionary_value(at, end);
  }
  return {};
}

}  // namespace csrforge::text
