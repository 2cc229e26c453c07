// From words to the library's options, for the flags that commands share.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "commands.hpp"
#include "csrforge/build.hpp"

namespace csrforge::cli {

using Flags = boost::program_options::options_description;

/// The value of a flag, shown in the help as `placeholder`.
boost::program_options::value_semantic* takes(const char* placeholder);

/// A group of flags under a heading.
Flags flag_group(const char* heading);
Flags layout_flags();
Flags running_flags();

/// The whole of `text` as an integer.
std::optional<std::int64_t> to_integer(std::string_view text);

class Arguments {
 public:
  /// Nothing if the help was asked for, which has then been printed below `usage`.
  static std::optional<Arguments> parse(const Words& words, std::string_view usage,
                                        const Flags& flags);

  /// The words that belong to no flag.
  [[nodiscard]] const Words& operands() const { return operands_; }
  [[nodiscard]] bool has(const std::string& flag) const { return values_.contains(flag); }
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& flag, std::int64_t least,
                                                    std::int64_t most) const;

  /// The first choice is the default.
  template <class T>
  [[nodiscard]] T choice(const std::string& flag,
                         std::initializer_list<std::pair<std::string_view, T>> choices) const {
    const std::optional<std::string> given = text(flag);
    std::string names;
    for (const auto& [name, value] : choices) {
      if (!given || *given == name) return value;
      names += (names.empty() ? "" : " or ") + std::string(name);
    }
    refuse(flag, names);
  }

  /// Throws the UsageError for a flag whose value is not what it takes.
  [[noreturn]] void refuse(const std::string& flag, std::string_view takes) const;

  [[nodiscard]] std::string output() const;
  /// All but the vertex count.
  [[nodiscard]] BuildOptions layout() const;
  /// Nothing for `auto`.
  [[nodiscard]] std::optional<Device> device() const;
  [[nodiscard]] int threads() const;

 private:
  boost::program_options::variables_map values_;
  Words operands_;
};

}  // namespace csrforge::cli
