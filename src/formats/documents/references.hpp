// The character references by which GML and Pajek spell what is not plain ASCII.
#pragma once

#include <boost/locale/utf.hpp>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

namespace csrforge::documents {

/// Replaces `&#233;`, `&#xE9;` and XML's five names by their UTF-8. Anything else stays as it is.
inline std::string without_references(std::string_view text) {
  static const std::map<std::string_view, std::uint32_t> named{
      {"amp", '&'}, {"apos", '\''}, {"gt", '>'}, {"lt", '<'}, {"quot", '"'}};
  std::string plain;
  while (!text.empty()) {
    const std::size_t end = text[0] == '&' ? text.substr(0, 12).find(';') : std::string_view::npos;
    const std::string_view name = end != std::string_view::npos ? text.substr(1, end - 1) : "";
    std::uint32_t code = named.contains(name) ? named.at(name) : 0;
    const bool is_hex = name.starts_with("#x");
    if (name.starts_with('#') &&
        std::from_chars(name.begin() + (is_hex ? 2 : 1), name.end(), code, is_hex ? 16 : 10).ptr !=
            name.end())
      code = 0;
    const bool is_reference = code != 0 && boost::locale::utf::is_valid_codepoint(code);
    is_reference
        ? (void)boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(plain))
        : plain.push_back(text[0]);
    text.remove_prefix(is_reference ? end + 1 : 1);
  }
  return plain;
}

}  // namespace csrforge::documents
