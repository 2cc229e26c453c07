#include "shell/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/program_options/parsers.hpp>
#include <iostream>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "shell/help_forms.hpp"

namespace csrforge::cli {

namespace po = boost::program_options;

po::value_semantic* takes(const char* placeholder) {
  return po::value<std::string>()->value_name(placeholder);
}

Flags flag_group(const char* heading) {
  constexpr unsigned kHelpWidth = 100;
  return {heading, kHelpWidth};
}

Flags option_flags(Group first, Group last) {
  constexpr std::array kHeadings{"Form of the output",
                                 "Input (detected unless given)",
                                 "Vertices",
                                 "Cleaning, in this order",
                                 "Preparing, in this order",
                                 "Layout of the graph",
                                 "Resources",
                                 "Memory (a graph that does not fit is built in ranges)"};
  Flags all = flag_group("");
  for (int group = static_cast<int>(first); group <= static_cast<int>(last); ++group) {
    Flags flags = flag_group(kHeadings.at(group));
    for (const Option& option : option_table()) {
      if (option.group != static_cast<Group>(group)) continue;
      const std::string name(option.name);
      const std::string placeholder(option.placeholder);
      std::string help(option.help);
      if (!option.choices.empty())
        help = fmt::format("{}\n{}", fmt::join(option.choices, ", "), help);
      if (option.binding.repeats) {
        flags.add_options()(name.c_str(), po::value<Words>()->value_name(placeholder),
                            (help + "; may be repeated").c_str());
      } else if (option.binding.kind == Kind::flag) {
        flags.add_options()(name.c_str(), help.c_str());
      } else {
        flags.add_options()(name.c_str(), takes(placeholder.c_str()), help.c_str());
      }
    }
    all.add(flags);
  }
  return all;
}

Flags report_flags() {
  Flags flags = flag_group("Reporting");
  auto add = flags.add_options();
  add("json", "print the summary as JSON on standard output");
  add("timings", "print the time of each stage");
  add("quiet", "no summary and no progress bar; warnings still show");
  return flags;
}

namespace {

/// Takes a run of operands at once. Boost moves all the later words for each, which thousands of
/// inputs would feel. It also tries a flag's value here by itself, and that is to be left alone.
std::vector<po::option> take_operands(Words& words) {
  const auto end =
      std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  if (end - words.begin() < 2) return {};
  std::vector<po::option> operands;
  for (const std::string& word : std::span(words.begin(), end))
    operands.emplace_back("", Words{word}).original_tokens = {word};
  words.erase(words.begin(), end);
  return operands;
}

}  // namespace

std::optional<Arguments> Arguments::parse(std::string_view command, const Words& words,
                                          std::string_view usage, const Flags& flags) {
  Flags all;
  all.add(flags).add_options()("help,h", "")("help-as", takes(""), "");
  // An abbreviation that works today would become ambiguous when a flag is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  Arguments arguments;
  try {
    const po::parsed_options parsed = po::command_line_parser(words)
                                          .options(all)
                                          .style(style)
                                          .extra_style_parser(take_operands)
                                          .run();
    po::store(parsed, arguments.values_);
    arguments.operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::error& error) {
    std::optional<std::string> nearest;
    if (const auto* const unknown = dynamic_cast<const po::unknown_option*>(&error)) {
      Words known;
      for (const auto& flag : all.options()) known.push_back(flag->long_name());
      const std::string typed = unknown->get_option_name();
      nearest = nearest_word(typed.substr(0, typed.find('=')), known);
    }
    throw UsageError(fmt::format("{}{}; try '{} --help'", error.what(),
                                 nearest ? fmt::format(" (did you mean '--{}'?)", *nearest) : "",
                                 command));
  }
  if (const std::optional<std::string> form = arguments.text("help-as")) {
    print_command_as(*form, command, usage, flags);
    return std::nullopt;
  }
  if (!arguments.has("help")) return arguments;
  std::cout << usage << '\n' << flags << std::flush;
  return std::nullopt;
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return has(flag) ? std::optional(values_[flag].as<std::string>()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const std::string& flag, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  const std::optional<std::int64_t> value = whole_number(*given);
  if (!value || *value < least || *value > most)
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
    given.emplace_back(
        name, many != nullptr ? *many : Words{is_switch ? "true" : text(name).value_or("")});
  }
  return given;
}

ConvertOptions Arguments::options(Group first, Group last) const {
  ConvertOptions options;
  for (const auto& [name, values] : values_in(option_flags(first, last))) {
    for (const std::string& value : values) set_option(options, name, value);
  }
  return options;
}

}  // namespace csrforge::cli
