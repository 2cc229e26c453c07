#include "arguments.hpp"

#include <fmt/core.h>

#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <boost/program_options/parsers.hpp>
#include <iostream>

#include "csrforge/detail/front_ends.hpp"

namespace csrforge::cli {

namespace po = boost::program_options;

po::value_semantic* takes(const char* placeholder) {
  return po::value<std::string>()->value_name(placeholder);
}

po::value_semantic* takes_many(const char* placeholder) {
  return po::value<Words>()->value_name(placeholder);
}

Flags flag_group(const char* heading) {
  constexpr unsigned kHelpWidth = 100;
  return {heading, kHelpWidth};
}

Flags layout_flags() {
  Flags flags = flag_group("Layout of the graph");
  auto add = flags.add_options();
  add("rows", takes("END"),
      "destination (default): row v lists the sources of the edges into v\n"
      "source: row v lists the destinations of the edges out of v");
  add("order", takes("ORDER"), "inside a row: sorted (default; ties in input order) or input");
  add("edge-ids", "store each edge's position in the input, from 0");
  add("index-width", takes("BITS"), "auto (default; 32 where it fits), 32 or 64");
  return flags;
}

Flags resource_flags() {
  Flags flags = flag_group("Resources");
  auto add = flags.add_options();
  add("device", takes("DEVICE"), "auto (default), cpu, cuda or cuda:N; cuda never falls back");
  add("threads", takes("N"), "CPU threads (default: one for each core)");
  return flags;
}

Flags report_flags() {
  Flags flags = flag_group("Reporting");
  auto add = flags.add_options();
  add("json", "print the summary as JSON on standard output");
  add("timings", "print the time of each stage");
  add("quiet", "no summary and no progress bar; warnings still show");
  return flags;
}

std::optional<Arguments> Arguments::parse(const Words& words, std::string_view usage,
                                          const Flags& flags) {
  Flags all;
  all.add(flags).add_options()("help,h", "");
  // An abbreviation that works today would become ambiguous when a flag is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  po::parsed_options parsed(&all);
  try {
    parsed = po::command_line_parser(words).options(all).style(style).run();
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& flag : all.options()) known.push_back(flag->long_name());
    const std::string typed = error.get_option_name();
    const std::optional<std::string> nearest =
        detail::nearest_word(typed.substr(0, typed.find('=')), known);
    if (!nearest) throw;
    throw po::error(fmt::format("{} (did you mean '--{}'?)", error.what(), *nearest));
  }
  Arguments arguments;
  po::store(parsed, arguments.values_);
  arguments.operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  if (!arguments.has("help")) return arguments;
  std::cout << usage << '\n' << flags;
  return std::nullopt;
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return has(flag) ? std::optional(values_[flag].as<std::string>()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const std::string& flag, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  std::int64_t value = 0;
  if (!boost::conversion::try_lexical_convert(*given, value) || value < least || value > most)
    refuse(flag, fmt::format("a whole number from {} to {}", least, most));
  return value;
}

void Arguments::refuse(const std::string& flag, std::string_view takes) const {
  throw UsageError(fmt::format("--{} takes {}, not '{}'", flag, takes, text(flag).value_or("")));
}

std::string Arguments::output() const {
  std::string path = text("output").value_or("");
  if (path.empty()) throw UsageError("no output was named; add -o OUTPUT");
  return path;
}

FlagValues Arguments::values_in(const Flags& group) const {
  FlagValues given;
  for (const auto& flag : group.options()) {
    const std::string& name = flag->long_name();
    if (!has(name)) continue;
    const auto* const many = boost::any_cast<Words>(&values_[name].value());
    const bool is_switch = flag->semantic()->max_tokens() == 0;
    given[name] = many != nullptr ? *many : Words(is_switch ? 0 : 1, text(name).value_or(""));
  }
  return given;
}

ConvertOptions Arguments::options(std::initializer_list<Flags> groups) const {
  if (has("header") && has("no-header"))
    throw UsageError("--header and --no-header contradict each other");
  ConvertOptions options;
  for (const Flags& group : groups) {
    for (const auto& [name, values] : values_in(group)) {
      for (const std::string& value : values.empty() ? Words{"true"} : values)
        detail::set_option(options, name, value);
    }
  }
  return options;
}

}  // namespace csrforge::cli
