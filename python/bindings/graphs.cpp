// Graphs, and the calls that build, read, load and save them.
#include "bindings.hpp"
#include "formats/csr/file.hpp"
#include "graph/validate.hpp"
#include "jobs/job.hpp"
#include "read/record.hpp"

namespace csrforge::python {
namespace {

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
      .def("__sizeof__",
           [](const Labels& self) {
             return self.values.bytes() + self.name_offsets.value_or(Array{}).bytes();
           })
      .def("__reduce__",
           [](const Labels& self) {
             return nb::make_tuple(
                 nb::type<Labels>(),
                 nb::make_tuple(Array(self.values), std::optional(self.name_offsets)));
           })
      .def_prop_ro("size", &Labels::size)
      .def_ro("values", &Labels::values, nb::rv_policy::copy)
      .def_ro("name_offsets", &Labels::name_offsets, nb::rv_policy::copy);
  nb::class_<Attribute>(module, "Attribute")
      .def_ro("name", &Attribute::name)
      .def_ro("values", &Attribute::values, nb::rv_policy::copy)
      .def_ro("is_time", &Attribute::is_time)
      .def_ro("zone", &Attribute::zone)
      .def_ro("is_nullable", &Attribute::is_nullable)
      .def_ro("categories", &Attribute::categories, nb::rv_policy::copy);
  with_copies(nb::class_<Graph>(module, "Graph"))
      .def_ro("attributes", &Graph::attributes, nb::rv_policy::copy)
      .def_ro("vertex_attributes", &Graph::vertex_attributes, nb::rv_policy::copy)
      .def_ro("destination_attributes", &Graph::destination_attributes, nb::rv_policy::copy)
      .def_ro("order_by", &Graph::order_by)
      .def_ro("options", &Graph::options)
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
            // Other weights are no longer the counts or the draws that the graph records.
            if (weights.value_or(Array{}).data() != graph.weights.value_or(Array{}).data()) {
              graph.options.erase(kCounts);
              graph.options.erase("random-weights");
            }
            graph.weights = weights;
            graph.edge_ids = edge_ids;
            return graph;
          },
          nb::arg().none(), nb::arg().none())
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

void bind_graphs(nb::module_& module) {
  bind_graph(module);
  bind_figures(module);
  module.def(
      "subgraph",
      [](const Executor& executor, const Graph& graph, const Array& vertices) {
        return subgraph(executor, graph, vertices);
      },
      Unlocked());
  module.def("recheck", recheck, Unlocked());

  module.def("duplicate_edges", duplicate_edges, Unlocked());
  module.def("fingerprint", fingerprint, Unlocked());
  module.def("components", components, Unlocked());
  module.def("core_numbers", core_numbers, Unlocked());
  module.def("triangles", triangles, Unlocked());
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
      "convert",
      [](const std::vector<Path>& inputs, const Path& output, ConvertOptions options,
         nb::handle progress) {
        options.fingerprint = true;
        const ConvertSummary summary = convert(inputs, output, options, reporting_to(progress));
        return std::tuple(summary_json(summary), summary.device.name());
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "save",
      [](const Executor& executor, const Graph& graph, const Path& path,
         const ConvertOptions& options, nb::handle progress) {
        return write_graph(executor, graph, path, options.output_format, reporting_to(progress),
                           options.exact_labels);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def("encode_csr", nb::overload_cast<const Executor&, const Graph&>(encode_csr),
             Unlocked());
  module.def(
      "load",
      [](const Executor& executor, const Path& path, bool verify) {
        return load_csr(executor, path, {verify});
      },
      Unlocked());
}

}  // namespace csrforge::python
