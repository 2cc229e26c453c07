// This file binds graphs, and the calls that build, read, load and save them.
#include "bindings.hpp"
#include "csrforge/detail/recheck.hpp"

namespace csrforge::python {
namespace {

using Path = std::filesystem::path;

/// Puts a pickled graph together again. `properties` has those of GraphProperties, by their names.
void assemble_graph(Graph* self, const nb::dict& properties, const Array& offsets,
                    const Array& indices, const std::optional<Array>& weights,
                    const std::optional<Array>& edge_ids,
                    const std::optional<Labels>& source_labels,
                    const std::optional<Labels>& destination_labels,
                    const std::vector<Attribute>& attributes) {
  const auto text = [&](const char* name) { return nb::cast<std::string>(properties[name]); };
  const auto count = [&](const char* name) { return nb::cast<std::int64_t>(properties[name]); };
  const auto holds = [&](const char* name) { return nb::cast<bool>(properties[name]); };
  Order order = Order::sorted;
  for (const Order other : {Order::input, Order::attribute})
    order = name_of(other) == text("order") ? other : order;
  const GraphProperties known{count("num_sources"),
                              count("num_destinations"),
                              text("rows") == "source" ? Rows::source : Rows::destination,
                              order,
                              count("base"),
                              holds("bipartite"),
                              holds("symmetric"),
                              holds("unique"),
                              text("order_by")};
  new (self) Graph{
      known, offsets, indices, weights, edge_ids, source_labels, destination_labels, attributes};
}

Direction direction_called(std::string_view name) {
  if (name != "in" && name != "out") throw UsageError(R"(the direction must be "in" or "out")");
  return name == "in" ? Direction::in : Direction::out;
}

void bind_figures(nb::module_& module) {
  module.def(
      "degrees",
      [](const Executor& executor, const Graph& graph, std::string_view direction) {
        return degrees(executor, graph, direction_called(direction));
      },
      Unlocked());
  module.def(
      "vertex_statistics",
      [](const Executor& executor, const Graph& graph, std::string_view direction) {
        const auto [degree, distinct, strength, of_neighbors] =
            vertex_statistics(executor, graph, direction_called(direction));
        std::vector<std::optional<Array>> columns{degree, distinct, strength};
        if (of_neighbors)
          columns.insert(columns.end(), {of_neighbors->mean, of_neighbors->min, of_neighbors->max});
        return columns;
      },
      Unlocked());
  module.def(
      "to_coo",
      [](const Executor& executor, const Graph& graph) {
        const EdgeList edges = to_coo(executor, graph);
        return std::tuple(edges.sources, edges.destinations);
      },
      Unlocked());
}

void bind_graph(nb::module_& module) {
  nb::class_<Labels>(module, "Labels")
      .def(nb::init<Array, std::optional<Array>>(), nb::arg("values"),
           nb::arg("name_offsets") = nb::none())
      .def_ro("values", &Labels::values, nb::rv_policy::copy)
      .def_ro("name_offsets", &Labels::name_offsets, nb::rv_policy::copy);
  nb::class_<Attribute>(module, "Attribute")
      .def(nb::init<std::string, Array, bool, std::optional<Labels>>(), nb::arg("name"),
           nb::arg("values"), nb::arg("is_time") = false, nb::arg("categories") = nb::none())
      .def_ro("name", &Attribute::name)
      .def_ro("values", &Attribute::values, nb::rv_policy::copy)
      .def_ro("is_time", &Attribute::is_time)
      .def_ro("categories", &Attribute::categories, nb::rv_policy::copy);
  nb::class_<EdgeColumns>(module, "EdgeColumns")
      .def(nb::init<Labels, Labels, std::optional<Array>, std::vector<Attribute>,
                    std::vector<Attribute>>(),
           nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  with_copies(nb::class_<Graph>(module, "Graph"))
      .def_ro("attributes", &Graph::attributes, nb::rv_policy::copy)
      .def_ro("order_by", &Graph::order_by)
      .def("__init__", assemble_graph, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def_ro("offsets", &Graph::offsets, nb::rv_policy::copy)
      .def_ro("indices", &Graph::indices, nb::rv_policy::copy)
      .def_ro("weights", &Graph::weights, nb::rv_policy::copy)
      .def_ro("edge_ids", &Graph::edge_ids, nb::rv_policy::copy)
      .def_ro("source_labels", &Graph::source_labels, nb::rv_policy::copy)
      .def_ro("destination_labels", &Graph::destination_labels, nb::rv_policy::copy)
      .def_ro("num_sources", &Graph::num_sources)
      .def_ro("num_destinations", &Graph::num_destinations)
      .def_ro("base", &Graph::base)
      .def_ro("bipartite", &Graph::bipartite)
      .def_ro("symmetric", &Graph::symmetric)
      .def_ro("unique", &Graph::unique)
      .def_prop_ro("rows", [](const Graph& self) { return name_of(self.rows); })
      .def_prop_ro("order", [](const Graph& self) { return name_of(self.order); })
      .def(
          "with_columns",
          [](Graph graph, const std::optional<Array>& weights,
             const std::optional<Array>& edge_ids) {
            graph.weights = weights;
            graph.edge_ids = edge_ids;
            return graph;
          },
          nb::arg().none(), nb::arg().none())
      .def(
          "recheck",
          [](const Graph& self, const Executor& executor) {
            return detail::recheck(executor, self);
          },
          Unlocked())
      .def(
          "transpose",
          [](const Graph& self, const Executor& executor) { return transpose(executor, self); },
          Unlocked())
      .def(
          "rebuild",
          [](const Graph& self, const Executor& executor, const ConvertOptions& options) {
            return build_csr(executor, self, options.build);
          },
          Unlocked())
      .def(
          "duplicate_edges",
          [](const Graph& self, const Executor& executor) {
            return duplicate_edges(executor, self);
          },
          Unlocked())
      .def(
          "stats",
          [](const Graph& self, const Executor& executor, bool with_structure) {
            GraphStatistics statistics = graph_statistics(executor, self);
            if (with_structure) statistics.structure = structure_statistics(executor, self);
            return to_json(statistics);
          },
          Unlocked());
}

auto with_summary(const ReadResult& result) {
  return std::tuple(result.graph, to_json(result.summary));
}

}  // namespace

BatchReader reading_from(nb::handle batches) {
  return [batches] {
    std::optional<EdgeColumns> columns;
    answer_signals();
    with_gil([&] {
      const nb::object batch = nb::steal(PyIter_Next(batches.ptr()));
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      if (batch) columns = nb::cast<EdgeColumns>(batch);
    });
    return columns;
  };
}

void bind_graphs(nb::module_& module) {
  bind_graph(module);
  bind_figures(module);
  module.def(
      "subgraph",
      [](const Executor& executor, const Graph& graph, const Array& vertices) {
        return subgraph(executor, graph, vertices);
      },
      Unlocked());
  module.def("components", components, Unlocked());
  module.def("core_numbers", core_numbers, Unlocked());
  module.def("triangles", triangles, Unlocked());
  module.def(
      "build",
      [](const Executor& executor, const Array& sources, const Array& destinations,
         const std::optional<Array>& weights, const std::vector<Attribute>& attributes,
         const ConvertOptions& options) {
        return build_graph(executor, {sources, destinations, weights, attributes}, options.build)
            .graph;
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), Unlocked());
  module.def(
      "read",
      [](const Executor* executor, const std::vector<Path>& inputs, const ConvertOptions& options,
         nb::handle progress) {
        const ReadOptions& read = options.read;
        const BuildOptions& build = options.build;
        return with_summary(
            executor != nullptr
                ? read_graph(*executor, inputs, read, build, reporting_to(progress))
                : read_to_host(inputs, read, build, options.resources, reporting_to(progress)));
      },
      nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "read_batches",
      [](const Executor& executor, nb::handle batches, const ConvertOptions& options,
         nb::handle progress) {
        return with_summary(read_batches(executor, reading_from(batches), options.read,
                                         options.build, reporting_to(progress)));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "load",
      [](const Executor& executor, const Path& path, bool verify) {
        return load_csr(executor, path, {verify});
      },
      Unlocked());
}

}  // namespace csrforge::python
