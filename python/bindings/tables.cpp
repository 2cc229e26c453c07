// This file binds the jobs that may read or write Parquet, for which they call
// csrforge._parquet_job.
#include <nanobind/stl/array.h>

#include <memory>

#include "bindings.hpp"
#include "run.hpp"

namespace csrforge::python {
namespace {

using Path = std::filesystem::path;
using Shared = std::shared_ptr<nb::object>;

nb::module_ parquet_job() { return nb::module_::import_("csrforge._parquet_job"); }

/// The last holder is a call that has given up the GIL.
Shared shared(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            if (!is_abandoned()) with_gil([held] { delete held; });
          }};
}

nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

std::string encoded(nb::handle bytes) {
  return {nb::bytes(bytes).c_str(), nb::bytes(bytes).size()};
}

/// Runs Python code for a job. The command gets its exceptions as the library's own.
struct Caller {
  bool is_command = false;

  template <class Work>
  auto operator()(const Work& work) const {
    try {
      return work();
    } catch (const nb::python_error& error) {
      if (!is_command) throw;
      int status = 1;
      std::string message;
      with_gil([&] {
        const nb::object failure = parquet_job().attr("failure_of")(error.value());
        status = nb::cast<int>(failure[0]);
        message = encoded(failure[1]);
      });
      if (status == 2) throw UsageError(message);
      if (status == 3) throw ResourceError(message);
      throw DataError(message);
    }
  }
};

detail::TableReader reader_of(const Shared& reader, Caller call) {
  const auto place = [reader] {
    std::string path;
    with_gil([&] { path = encoded(reader->attr("place")()); });
    return path;
  };
  const auto complete = [reader](ReadSummary& summary) {
    with_gil([&] {
      const nb::object found = reader->attr("summary")();
      summary.unused_columns = nb::cast<std::vector<int>>(found["unused_columns"]);
      summary.warnings = nb::cast<std::vector<std::string>>(found["warnings"]);
      if (!nb::cast<nb::dict>(found).contains("first_edge")) return;
      summary.source_column = nb::cast<int>(found["source_column"]);
      summary.target_column = nb::cast<int>(found["target_column"]);
      summary.first_edge = nb::cast<std::array<std::string, 2>>(found["first_edge"]);
    });
  };
  return {[reader, call] { return call(reading_from(*reader)); }, place, complete};
}

void write_table(const Graph& graph, const std::function<void(std::string_view)>& write) {
  Shared pieces;
  with_gil([&] { pieces = shared(parquet_job().attr("pieces_of")(Graph(graph))); });
  for (bool has_more = true; has_more;) {
    std::string bytes;
    with_gil([&] {
      const nb::object piece = nb::steal(PyIter_Next(pieces->ptr()));
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      has_more = piece.is_valid();
      if (has_more) bytes = encoded(piece);
    });
    write(bytes);
  }
}

/// `open` is called with the GIL, and returns the reader or None.
detail::Tables tables_from(const std::function<nb::object()>& open, Caller call = {}) {
  const auto open_reader = [=] {
    std::optional<detail::TableReader> reader;
    with_gil([&] {
      if (const nb::object opened = open(); !opened.is_none())
        reader = reader_of(shared(opened), call);
    });
    return reader;
  };
  return {[=] { return call(open_reader); },
          [=](const Graph& graph, const auto& write) { call([&] { write_table(graph, write); }); }};
}

detail::Tables tables_for_command(const cli::Words& inputs, const cli::FlagValues& flags) {
  const auto open = [=] {
    const auto listed = [](const cli::Words& words) {
      nb::list list;
      for (const std::string& word : words) list.append(decoded(word));
      return list;
    };
    const nb::dict given;
    for (const auto& [name, values] : flags) given[name.c_str()] = listed(values);
    return parquet_job().attr("open_for_command")(listed(inputs), given);
  };
  return tables_from(open, {.is_command = true});
}

void bind_layouts(nb::module_& module) {
  module.def("find_table_layout", [](const std::vector<std::string>& names,
                                     const std::vector<std::vector<std::string>>& rows,
                                     const ConvertOptions& options) {
    const detail::TableLayout layout = detail::find_table_layout(names, rows, options);
    std::vector<std::tuple<int, std::string, bool, std::string_view, bool>> attributes;
    attributes.reserve(layout.attributes.size());
    for (const auto& [column, name, is_stored, type, is_type_given] : layout.attributes)
      attributes.emplace_back(column, name, is_stored, name_of(type), is_type_given);
    return std::tuple(layout.source, layout.target, layout.weight, layout.warnings, attributes);
  });
  module.def(
      "parse_texts",
      [](const Labels& texts, std::string_view type_name) {
        int type = 0;
        while (name_of(static_cast<AttributeType>(type)) != type_name) ++type;
        const auto [values, fault] = detail::parse_texts(texts, static_cast<AttributeType>(type));
        return std::tuple(values, fault);
      },
      Unlocked());
}

}  // namespace

void bind_tables(nb::module_& module) {
  bind_layouts(module);
  module.def(
      "convert",
      [](const std::vector<Path>& inputs, const Path& output, const ConvertOptions& options,
         nb::handle open, nb::handle progress) {
        const ConvertSummary summary =
            detail::convert_with(tables_from([open] { return open(); }), inputs, output, options,
                                 reporting_to(progress));
        return std::tuple(detail::summary_json(summary), summary.device.name());
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "save",
      [](const Executor& executor, const Graph& graph, const Path& path,
         const ConvertOptions& options, nb::handle progress) {
        return detail::write_with({{}, write_table}, executor, graph, path, options,
                                  reporting_to(progress));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def("run_command", [](const nb::list& arguments) {
    cli::Words words;
    for (const nb::handle word : arguments) words.push_back(encoded(word));
    const WithoutGil unlocked;
    return cli::run(words, tables_for_command);
  });
}

}  // namespace csrforge::python
