// The table of options as Python's keywords, and the command line.
#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <array>

#include "bindings.hpp"
#include "cli/run.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"

namespace csrforge::python {
namespace {

std::string annotation_of(const Option& option) {
  // The types stand in the order of Kind's enumerators.
  constexpr std::array kTypes{"bool",
                              "",
                              "int",
                              "str",
                              "str | PathLike[str]",
                              "Any",
                              "int | str",
                              "int | tuple[int, int]",
                              "tuple[int, int] | str",
                              "int | str",
                              "Any",
                              "Any"};
  std::string type = kTypes.at(static_cast<std::size_t>(option.binding.kind));
  if (option.binding.kind == Kind::choice) {
    for (const std::string_view choice : option.choices)
      type += whole_number(choice) ? fmt::format("{}, ", choice) : fmt::format("'{}', ", choice);
    type = fmt::format("Literal[{}]", type.substr(0, type.size() - 2));
  }
  return (option.binding.repeats ? fmt::format("{0} | Sequence[{0}]", type) : type) + " | None";
}

std::map<std::string, Option> keywords(Scope scope) {
  std::map<std::string, Option> options;
  for (const Option& option : option_table()) {
    if (option.scope < scope) continue;
    std::string keyword(option.name);
    std::ranges::replace(keyword, '-', '_');
    options.emplace(keyword, option);
    // The field is a list, and has a plural name.
    if (keyword.ends_with("attribute")) options.emplace(keyword + 's', option);
  }
  return options;
}

cli::Words words_of(const std::vector<nb::bytes>& arguments) {
  cli::Words words;
  words.reserve(arguments.size());
  for (const nb::bytes& word : arguments) words.emplace_back(word.c_str(), word.size());
  return words;
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::enum_<FrontEnd>(module, "FrontEnd")
      .value("command", FrontEnd::command)
      .value("python", FrontEnd::python);
  nb::enum_<Scope>(module, "Scope")
      .value("output", Scope::output)
      .value("limits", Scope::limits)
      .value("files", Scope::files)
      .value("tables", Scope::tables)
      .value("arrays", Scope::arrays)
      .value("graph", Scope::graph)
      .value("whole_graph", Scope::whole_graph);
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("choices", &Option::choices)
      .def_prop_ro("annotation", annotation_of)
      .def_prop_ro("repeats", [](const Option& self) { return self.binding.repeats; })
      .def_prop_ro("takes_labels",
                   [](const Option& self) { return self.binding.kind == Kind::labels; })
      .def_prop_ro("joiner",
                   [](const Option& self) { return self.binding.kind == Kind::range ? ":" : "x"; });
  nb::class_<ConvertOptions>(module, "Options")
      .def(nb::init<>())
      .def("set",
           [](ConvertOptions& self, std::string_view name, const nb::bytes& text) {
             set_option(self, name, {text.c_str(), text.size()});
           })
      .def("set_labels",
           [](ConvertOptions& self, const Labels& labels, bool of_sources, bool of_destinations) {
             const auto shared = std::make_shared<const Labels>(labels);
             if (of_sources) self.read.source_labels = shared;
             if (of_destinations) self.read.destination_labels = shared;
           })
      .def("set_order",
           [](ConvertOptions& self, const Labels& labels) {
             self.build.reorder_by = std::make_shared<const Labels>(labels);
           })
      .def("set_numbering",
           [](ConvertOptions& self, const Graph& graph) {
             self.read.numbering = std::make_shared<const Graph>(graph);
           })
      .def_prop_ro("device",
                   [](const ConvertOptions& self) {
                     return self.resources.device ? std::optional(self.resources.device->name())
                                                  : std::nullopt;
                   })
      .def_prop_ro("threads", [](const ConvertOptions& self) { return self.resources.threads; });
  module.def("keywords", keywords);
  module.def("spell_options", spell_options);
  module.def("nearest_word", nearest_word);
  module.def("run_command", [](const std::vector<nb::bytes>& arguments, const Path& programs) {
    const cli::Words words = words_of(arguments);
    const WithoutGil unlocked;
    return cli::run(words, programs);
  });
  module.def("parse_distributed", [](const std::vector<nb::bytes>& arguments) {
    std::map<std::string, std::vector<nb::str>> given;
    if (auto parsed = cli::parse_distributed(words_of(arguments))) {
      parsed->second.emplace_back("inputs", parsed->first);
      for (const auto& [name, words] : parsed->second)
        std::ranges::transform(words, std::back_inserter(given[name]), decoded);
    }
    return given;
  });
}

}  // namespace csrforge::python
