// From words to the library's options, for the flags that commands share.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "csrforge/convert.hpp"

namespace csrforge::cli {

using Flags = boost::program_options::options_description;

/// The value of a flag, shown in the help as `placeholder`.
boost::program_options::value_semantic* takes(const char* placeholder);
/// The same for a flag that may be repeated.
boost::program_options::value_semantic* takes_many(const char* placeholder);

/// A group of flags under a heading.
Flags flag_group(const char* heading);
Flags layout_flags();
Flags resource_flags();
Flags report_flags();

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

  /// Throws the UsageError for a flag whose value is not what it takes.
  [[noreturn]] void refuse(const std::string& flag, std::string_view takes) const;

  [[nodiscard]] std::string output() const;
  [[nodiscard]] FlagValues values_in(const Flags& group) const;
  /// The defaults, changed by whichever of these flags were given.
  [[nodiscard]] ConvertOptions options(std::initializer_list<Flags> groups) const;

 private:
  boost::program_options::variables_map values_;
  Words operands_;
};

}  // namespace csrforge::cli
