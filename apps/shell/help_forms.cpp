#include "shell/help_forms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "csrforge/version.hpp"

namespace csrforge::cli {
namespace {

/// Puts a backslash before each of the signs.
std::string with_backslashes(std::string_view text, std::string_view signs) {
  std::string escaped;
  for (const char letter : text)
    escaped += (signs.find(letter) != std::string_view::npos ? "\\" : "") + std::string{letter};
  return escaped;
}

/// The empty escape keeps a line that starts with a dot or a quote from being a request.
std::string as_roff(std::string_view text, const char* line_break = "\n") {
  return "\\&" + boost::replace_all_copy(with_backslashes(text, "\\-"), "\n",
                                         line_break + std::string("\\&"));
}

std::string choices_of(const std::string& flag) {
  const auto option = std::ranges::find(option_table(), flag, &Option::name);
  return option == option_table().end() ? "" : fmt::to_string(fmt::join(option->choices, " "));
}

void print_man_section(std::string_view command, std::string_view usage, const Flags& flags) {
  fmt::print(".SH \"{}\"\n.nf\n{}\n.fi\n", command, as_roff(usage));
  for (const auto& flag : flags.options())
    fmt::print(".TP\n\\fB{}\\fR {}\n{}\n", as_roff(flag->format_name()),
               as_roff(flag->format_parameter()), as_roff(flag->description(), "\n.br\n"));
}

void print_bash_function(std::string_view name, const Flags& flags) {
  std::string all;
  fmt::print("_csrforge_{}() {{\n  case $2 in\n", name);
  for (const auto& flag : flags.options()) {
    all += " --" + flag->long_name();
    if (const std::string choices = choices_of(flag->long_name()); !choices.empty())
      fmt::print("    --{}) echo '{}' ;;\n", flag->long_name(), choices);
  }
  fmt::print("    *) [[ $1 != -* ]] || echo '--help{}' ;;\n  esac\n}}\n", all);
}

void print_zsh_case(std::string_view name, const Flags& flags) {
  fmt::print(
      "if [[ $words[2] == {} ]]; then\n  shift words\n  ((CURRENT--))\n  _arguments "
      "'*:file:_files'",
      name);
  for (const auto& flag : flags.options()) {
    const std::string& help = flag->description();
    const std::string choices = choices_of(flag->long_name());
    const bool is_switch = flag->semantic()->max_tokens() == 0;
    const std::string value = choices.empty() ? ":value:_files" : ":value:(" + choices + ')';
    fmt::print(" \\\n    '*--{}{}[{}]{}'", flag->long_name(), is_switch ? "" : "=",
               boost::replace_all_copy(with_backslashes(help.substr(help.rfind('\n') + 1), "[]"),
                                       "'", "'\\''"),
               is_switch ? "" : value);
  }
  fmt::print("\n  return\nfi\n");
}

}  // namespace

void print_top_as(std::string_view form, std::string_view usage, const Words& commands) {
  const std::string names = fmt::to_string(fmt::join(commands, " "));
  if (form == "man") {
    fmt::print(
        ".TH CSRFORGE 1 \"\" \"csrforge {}\"\n.SH NAME\ncsrforge \\- turn edge lists into CSR "
        "graphs\n.SH SYNOPSIS\n.nf\n{}\n.fi\n",
        version(), as_roff(usage));
  } else if (form == "bash") {
    fmt::print(R"(_csrforge() {{
  local words='{}' own=_csrforge_${{COMP_WORDS[1]}}
  if ((COMP_CWORD > 1)); then words=$(declare -F "$own" >/dev/null && "$own" "$2" "$3"); fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _csrforge csrforge
)",
               names);
  } else if (form == "zsh") {
    fmt::print("#compdef csrforge\nif ((CURRENT == 2)); then\n  compadd {}\n  return\nfi\n", names);
  } else {
    throw UsageError("--help-as takes man, bash or zsh");
  }
}

void print_command_as(std::string_view form, std::string_view command, std::string_view usage,
                      const Flags& flags) {
  const std::string_view name = command.substr(command.rfind(' ') + 1);
  if (form == "man") print_man_section(command, usage, flags);
  if (form == "bash") print_bash_function(name, flags);
  if (form == "zsh") print_zsh_case(name, flags);
}

}  // namespace csrforge::cli
