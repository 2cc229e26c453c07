// The one table of options. The command's flags and help, Python's keywords and their stub, and
// Dask's flags and refusals are all made from it.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/export.hpp"
#include "csrforge/convert.hpp"
#include "csrforge/read.hpp"

namespace csrforge {

/// The heading that an option stands under in the help. A command takes whole groups.
enum class Group : std::uint8_t {
  output,
  input,
  vertices,
  cleaning,
  preparing,
  layout,
  resources,
  memory
};

/// What a call must work on for an option to apply. It takes its own scope and all the later ones.
enum class Scope : std::uint8_t {
  output,
  limits,
  files,
  tables,
  arrays,
  graph,
  whole_graph  ///< As `graph`, but Dask refuses it.
};

/// What an option's text holds, which decides its type in Python.
enum class Kind : std::uint8_t {
  flag,
  choice,
  integer,
  text,
  path,
  labels,
  column,
  shape,
  range,
  size,
  object,
  table
};

struct Option;
struct OptionValue;

/// How an option's text gets into its field.
struct Binding {
  Kind kind;
  void (*set)(ConvertOptions& options, const OptionValue& value);
  /// Each use adds a value.
  bool repeats = false;
  /// Returns the texts that would set the field as it is, which are none for its default. Null for
  /// a field that text cannot give back.
  std::vector<std::string> (*get)(const ConvertOptions& options, const Option& option) = nullptr;
};

struct Option {
  /// The flag, without its dashes.
  std::string_view name;
  Group group;
  Scope scope;
  Binding binding;
  /// What the help calls the value.
  std::string_view placeholder;
  std::string_view help;
  /// Each stands at the place of its enumerator.
  std::vector<std::string_view> choices{};
};

CSRFORGE_EXPORT const std::vector<Option>& option_table();

/// Sets an option as the command's flag `--name` does. A switch takes `true` or `false`.
CSRFORGE_EXPORT void set_option(ConvertOptions& options, std::string_view name,
                                std::string_view text);

/// Returns those of the options that are set, with their texts escaped for JSON.
OptionRecord spelled_options(const ConvertOptions& options,
                             std::span<const std::string_view> names);

enum class FrontEnd : std::uint8_t { command, python };

/// The library's errors and warnings name options as C++ spells them. This respells them.
CSRFORGE_EXPORT std::string spell_options(std::string_view message, FrontEnd front_end);

/// Throws UsageError unless the options could read some input.
CSRFORGE_EXPORT void require_valid(const ReadOptions& options, const BuildOptions& build);
void require_valid(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options,
                   const BuildOptions& build);

}  // namespace csrforge
