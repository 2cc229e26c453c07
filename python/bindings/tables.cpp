// Columns and tables from Python, and the Parquet that pyarrow reads and writes for the library.
#include "read/tables.hpp"

#include <numeric>

#include "bindings.hpp"
#include "builder/conditions.hpp"
#include "formats/parquet.hpp"
#include "jobs/route.hpp"
#include "layout/column_names.hpp"
#include "read/batch_sink.hpp"
#include "table/arrow.hpp"

namespace csrforge::python {
namespace {

using Shared = std::shared_ptr<nb::object>;

/// The last holder is a call that has given up the GIL.
Shared shared(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            if (!is_abandoned()) with_gil([held] { delete held; });
          }};
}

/// Takes anything that has `__arrow_c_stream__`. The stream may run Python code until it goes.
std::shared_ptr<ArrowReader> reader_of(nb::handle table) {
  const nb::object capsule = table.attr("__arrow_c_stream__")();
  void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  return {new ArrowReader(*static_cast<ArrowArrayStream*>(stream), Executor()),
          [](const ArrowReader* held) {
            if (!is_abandoned()) with_gil([held] { delete held; });
          }};
}

/// Runs pyarrow's work with the GIL. The command too must get its failures as the library's own.
void with_pyarrow(const std::function<void()>& work) {
  with_gil([&] {
    try {
      work();
    } catch (const nb::python_error& error) {
      if (error.matches(PyExc_ImportError))
        throw ResourceError("Parquet needs pyarrow; run pip install pyarrow");
      if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
      if (!error.matches(PyExc_Exception)) throw;
      throw DataError("cannot read it as Parquet: " + printable(nb::repr(error.value()).c_str()));
    }
  });
}

/// `source` is one of the classes of _tables.py. `call` runs its methods with the GIL.
Table table_of(const nb::object& source, void (*call)(const std::function<void()>&)) {
  const auto empty = reader_of(source.attr("empty")());
  const auto scan = [call, held = shared(source)](const Scan& wanted) -> TypedBatches {
    std::shared_ptr<ArrowReader> reader;
    call([&] {
      reader = reader_of(held->attr("scan")(wanted.columns, wanted.first_group, wanted.end_group,
                                            wanted.top_rows));
    });
    return [reader] {
      std::optional<TypedBatch> batch;
      answer_signals();
      with_gil([&] { batch = reader->next(); });
      return batch;
    };
  };
  return {empty->fields(), empty->metadata("pandas"),
          nb::cast<std::vector<std::int64_t>>(source.attr("group_rows")), scan};
}

Table open_parquet(const Path& path) {
  Table table;
  with_pyarrow([&] {
    table = table_of(nb::module_::import_("csrforge._parquet").attr("ParquetTable")(decoded(path)),
                     with_pyarrow);
  });
  return table;
}

void write_parquet(const Graph& graph, const std::function<void(std::string_view)>& write) {
  Shared pieces;
  with_pyarrow([&] {
    pieces = shared(nb::module_::import_("csrforge._parquet").attr("pieces_of")(Graph(graph)));
  });
  for (bool has_more = true; has_more;) {
    std::string bytes;
    with_pyarrow([&] {
      const nb::object piece = nb::steal(PyIter_Next(pieces->ptr()));
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      has_more = piece.is_valid();
      if (has_more) bytes.assign(nb::bytes(piece).c_str(), nb::bytes(piece).size());
    });
    write(bytes);
  }
}

struct PlannedTable {
  Table table;
  TablePlan plan;
};

/// Returns the table's batches, each with its stretch of the `given` weights and attributes.
Source source_of(const Executor& host, const PlannedTable& planned, const EdgeColumns& given) {
  const auto& [table, plan] = planned;
  const std::int64_t rows = std::reduce(plan.group_rows.begin(), plan.group_rows.end());
  const auto is_misfit = [&](const Attribute& attribute) {
    return attribute.values.size() != rows;
  };
  if ((given.weights && given.weights->size() != rows) ||
      std::ranges::any_of(given.attributes, is_misfit))
    throw UsageError("the weights and attributes need one value for each of the table's " +
                     std::to_string(rows) + " rows");
  const BatchReader next = table_batches(host, table, plan, 0, std::ssize(plan.group_rows));
  return table_source(table, plan, [=, done = std::int64_t{0}]() mutable {
    std::optional<EdgeColumns> batch = next();
    if (!batch) return batch;
    const EdgeColumns more = slice(given, done, batch->sources.size());
    done += batch->sources.size();
    if (more.weights) batch->weights = more.weights;
    batch->attributes.insert(batch->attributes.end(), more.attributes.begin(),
                             more.attributes.end());
    return batch;
  });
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
  const Source source = table != nullptr ? source_of(host, *table, given) : memory_source(given);
  return build_on(executor, {{source}, options.read, options.build, {}, false}).graph;
}

}  // namespace

void bind_tables(nb::module_& module) {
  parquet_library() = {open_parquet, write_parquet};
  nb::class_<TypedColumn>(module, "Column")
      .def("__init__",
           [](TypedColumn* self, const std::string& name, const Array& values, bool is_time) {
             new (self) TypedColumn{.name = name,
                                    .kind = is_time ? ValueKind::time : ValueKind::number,
                                    .values = {values},
                                    .is_temporal = is_time};
           })
      .def_static("from_arrow",
                  [](const std::string& name, nb::handle table) {
                    const auto reader = reader_of(table);
                    TypedColumn column =
                        reader->next().value_or(TypedBatch{0, reader->fields()}).columns.at(0);
                    column.name = name;
                    return column;
                  })
      .def(
          "ids", [](const TypedColumn& self) { return ids_of(Executor(), self, false); },
          Unlocked())
      .def(
          "weights", [](const TypedColumn& self) { return weights_of(Executor(), self, {}); },
          Unlocked());
  nb::class_<PlannedTable>(module, "Table")
      .def("__init__",
           [](PlannedTable* self, const nb::object& source, const ConvertOptions& options) {
             const Table table = table_of(source, with_gil);
             new (self) PlannedTable{table, plan_table(table, options.read, options.build)};
           });
  module.attr("SAMPLE_ROWS") = text::kSampleRows;
  module.def("build", build, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), Unlocked());
  module.def("tested_column", [](std::string_view text) { return parse_condition(text).column; });
  module.def("names_two_ends", [](const std::vector<std::string>& names) {
    return text::best_pair_of(names) >= text::kWordedPair;
  });
}

}  // namespace csrforge::python
