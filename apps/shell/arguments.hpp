// From words to the library's options, for the flags that commands share.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "options/options.hpp"

namespace csrforge::cli {

using Words = std::vector<std::string>;
/// Each flag that was given, without its dashes, has its values. A switch has `true`.
using FlagValues = std::vector<std::pair<std::string, Words>>;
using Flags = boost::program_options::options_description;

/// The value of a flag, shown in the help as `placeholder`.
boost::program_options::value_semantic* takes(const char* placeholder);

/// A group of flags under a heading.
Flags flag_group(const char* heading);
/// The flags of the table's groups from `first` to `last`.
Flags option_flags(Group first, Group last);
Flags report_flags();

class Arguments {
 public:
  /// Nothing if the help was asked for, which has then been printed below `usage`.
  static std::optional<Arguments> parse(std::string_view command, const Words& words,
                                        std::string_view usage, const Flags& flags);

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
  /// The defaults, changed by the flags given of the groups from `first` to `last`.
  [[nodiscard]] ConvertOptions options(Group first, Group last) const;

 private:
  boost::program_options::variables_map values_;
  Words operands_;
};

}  // namespace csrforge::cli
