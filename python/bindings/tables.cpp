// Columns and tables from Python.
#include "read/tables.hpp"

#include <numeric>

#include "bindings.hpp"
#include "builder/conditions.hpp"
#include "jobs/route.hpp"
#include "layout/column_names.hpp"
#include "read/vertex_table.hpp"
#include "table/arrow.hpp"

namespace csrforge::python {
namespace {

/// Takes anything that has `__arrow_c_stream__`. A stream takes the GIL itself if it needs it, and
/// may wait for threads that do.
Table table_of(nb::handle source) {
  const nb::object capsule = source.attr("__arrow_c_stream__")();
  void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  const WithoutGil unlocked;
  return table_of_stream(*static_cast<ArrowArrayStream*>(stream), text::kSampleRows);
}

/// `rest` gives the stream of the columns that are chosen from the `top` of a frame. It is called,
/// and let go, without the GIL.
Table table_of_frame(nb::handle top, std::int64_t rows, nb::object rest) {
  const std::shared_ptr<nb::object> held(new nb::object(std::move(rest)),
                                         [](const nb::object* object) {
                                           if (!is_abandoned())
                                             with_gil([object] { delete object; });
                                         });
  Table table = table_of(top);
  table.group_rows = {rows};
  table.scan = [held, sample = table.scan](const Scan& scan) {
    if (scan.is_sample) return sample(scan);
    Table whole;
    with_gil([&] { whole = table_of((*held)(scan.columns)); });
    return whole.scan(scan);
  };
  return table;
}

/// The source has one column, in one batch.
TypedColumn column_of_stream(const std::string& name, nb::handle source) {
  const Table table = table_of(source);
  TypedColumn column = table.fields.at(0);
  if (const auto batch = table.scan({{column.name}, 0, 1, INT64_MAX, true})())
    column = batch->decode(Executor()).columns.at(0);
  column.name = name;
  return column;
}

/// Returns nothing unless each value is text, bytes, None or NaN, or if all are of the last two.
std::optional<TypedColumn> column_of_texts(const std::string& name, const nb::list& values) {
  const Executor host;
  TextBuilder texts;
  std::vector<std::int32_t> presence;
  for (const nb::handle value : values) {
    PyObject* const object = value.ptr();
    const bool is_missing =
        value.is_none() || (PyFloat_Check(object) && std::isnan(PyFloat_AsDouble(object)));
    presence.push_back(is_missing ? 0 : 1);
    Py_ssize_t size = 0;
    if (is_missing) {
      texts.add("");
    } else if (PyBytes_Check(object)) {
      texts.add({PyBytes_AsString(object), static_cast<std::size_t>(PyBytes_Size(object))});
    } else if (!PyUnicode_Check(object)) {
      return std::nullopt;
    } else if (const char* const text = PyUnicode_AsUTF8AndSize(object, &size)) {
      texts.add({text, static_cast<std::size_t>(size)});
    } else {
      // A graph's labels hold bytes that are not UTF-8 as surrogates.
      PyErr_Clear();
      const nb::bytes bytes(value.attr("encode")("utf-8", "surrogateescape"));
      texts.add({bytes.c_str(), bytes.size()});
    }
  }
  const auto missing = std::ranges::count(presence, 0);
  if (missing > 0 && missing == std::ssize(presence)) return std::nullopt;
  return TypedColumn{
      .name = name,
      .kind = ValueKind::text,
      .values = texts.finish(host),
      .presence = missing > 0 ? std::optional(copy_to_device(host, presence)) : std::nullopt};
}

struct PlannedTable {
  Table table;
  TablePlan plan;
};

PlannedTable planned(const Table& table, const ConvertOptions& options) {
  const WithoutGil unlocked;
  return {table, plan_table(table, request_of(Executor(),
                                              {.read = options.read, .build = options.build}))};
}

using NamedColumns = std::vector<std::tuple<std::string, TypedColumn>>;

Graph build(const Executor& executor, const PlannedTable* table, std::vector<TypedColumn> ends,
            std::optional<TypedColumn> weights, const NamedColumns& attributes,
            const NamedColumns& tested, const ConvertOptions& options) {
  const Executor host({.threads = executor.threads()});
  EdgeColumns given;
  if (table == nullptr) {
    if (text::Request{{}, options.build}.takes_incomplete() &&
        !ends.at(0).values.values.device().is_cuda()) {
      if (weights) ends.push_back(*weights);
      given.presence = fill_gaps(host, ends, options.read.base.value_or(0));
      if (weights) weights = ends.back();
      if (std::ranges::count(given.presence->as<std::int32_t>(), kIsWhole) ==
          given.presence->size())
        given.presence.reset();
    }
    given.sources = ids_of(host, ends.at(0), options.build.ids == Ids::names);
    given.destinations = ids_of(host, ends.at(1), options.build.ids == Ids::names);
  }
  if (weights) given.weights = weights_of(host, *weights, options.read.weight_type);
  for (const auto& [name, column] : attributes)
    given.attributes.push_back(attribute_of(host, column, {.attribute = name}));
  for (const auto& [name, column] : tested)
    given.tested.push_back(attribute_of(host, column, {.attribute = name}));
  const Source source =
      table != nullptr ? table_source(table->table, table->plan, given) : memory_source(given);
  return build_on(executor, {{source}, options.read, options.build, {}, false}).graph;
}

}  // namespace

void bind_tables(nb::module_& module) {
  nb::enum_<ValueKind>(module, "ValueKind").value("decimal", ValueKind::decimal);
  nb::class_<TypedColumn>(module, "Column")
      .def("__init__",
           [](TypedColumn* self, const std::string& name, const Array& values, bool is_time) {
             new (self) TypedColumn{.name = name,
                                    .kind = is_time ? ValueKind::time : ValueKind::number,
                                    .values = {values},
                                    .is_temporal = is_time};
           })
      .def_static("from_arrow", column_of_stream)
      .def_static("from_texts", column_of_texts)
      .def_rw("name", &TypedColumn::name)
      .def_rw("kind", &TypedColumn::kind)
      .def_rw("presence", &TypedColumn::presence)
      .def_rw("zone", &TypedColumn::zone)
      .def_rw("is_whole", &TypedColumn::is_whole)
      .def_rw("is_date", &TypedColumn::is_date)
      .def(
          "ids", [](const TypedColumn& self) { return ids_of(Executor(), self, false); },
          Unlocked())
      .def(
          "weights", [](const TypedColumn& self) { return weights_of(Executor(), self, {}); },
          Unlocked());
  nb::class_<Table>(module, "Table")
      .def_static("of_columns", table_of_columns)
      .def_static("of_frame", table_of_frame)
      .def_static("of_stream",
                  [](nb::handle source) {
                    // A stream's index is among its columns, or was left out.
                    Table table = table_of(source);
                    table.pandas.clear();
                    return table;
                  })
      .def("planned", planned);
  nb::class_<PlannedTable>(module, "PlannedTable");  // NOLINT(bugprone-unused-raii)
  module.attr("SAMPLE_ROWS") = text::kSampleRows;
  module.def("build", build, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), Unlocked());
  module.def(
      "numbering_from",
      [](const Table* table, const ConvertOptions& options) {
        ConvertOptions checked = options;
        if (table != nullptr) checked.read.vertex_table = "";
        require_valid(checked.read, checked.build);
        return numbering_from(Executor({.threads = options.resources.threads}),
                              table != nullptr ? std::optional(*table) : std::nullopt, options);
      },
      nb::arg().none(), nb::arg(), Unlocked());
  module.def("with_values_of", with_values_of, Unlocked());
  module.def("tested_column", [](std::string_view text) { return parse_condition(text).column; });
  module.def("names_two_ends", [](const std::vector<std::string>& names) {
    return text::best_pair_of(names) >= text::kWordedPair;
  });
}

}  // namespace csrforge::python
