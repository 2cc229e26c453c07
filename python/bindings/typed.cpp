// Typed graphs, and the calls that build, read, load and save them.
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>

#include "bindings.hpp"
#include "bytes/patterns.hpp"
#include "formats/csr/file.hpp"
#include "jobs/job.hpp"
#include "jobs/typed_route.hpp"
#include "options/schema.hpp"

namespace csrforge::python {
namespace {

/// A set's name, the texts of its keys, and its table if that is in memory. A relation has no name.
using Entry = std::tuple<std::string, std::vector<std::pair<std::string, std::vector<nb::bytes>>>,
                         std::optional<Table>>;

std::vector<SchemaEntry> entries_of(const std::vector<Entry>& given) {
  std::vector<SchemaEntry> entries;
  for (const auto& [name, keys, table] : given) {
    SchemaEntry& entry = entries.emplace_back(SchemaEntry{name, {}, table.has_value()});
    for (const auto& [key, texts] : keys) {
      SchemaKey& own = entry.keys.emplace_back(SchemaKey{key, {}});
      for (const nb::bytes& text : texts) own.texts.emplace_back(text.c_str(), text.size());
    }
  }
  return entries;
}

std::tuple<TypedGraph, std::string> built(const Executor* executor, const TypedJob& job,
                                          const Resources& resources) {
  const TypedResult result =
      executor != nullptr ? build_typed_on(*executor, job) : build_typed_to_host(job, resources);
  return {result.graph, summary_json(result.summary)};
}

auto build_described(const std::vector<Entry>& vertices, const std::vector<Entry>& edges,
                     const ConvertOptions& options, nb::handle progress) {
  TypedJob job{.schema = schema_of({entries_of(vertices), entries_of(edges)}),
               .progress = reporting_to(progress)};
  for (const auto& [name, keys, table] : vertices) {
    if (table) job.tables.vertices[name] = *table;
  }
  for (std::size_t at = 0; const auto& [name, keys, table] : edges) {
    const EdgeType& type = job.schema.edges.at(at++).type;
    if (table) job.tables.edges[type] = *table;
  }
  job.layout = options.build;
  const WithoutGil unlocked;
  return built(nullptr, job, options.resources);
}

void bind_typed_graph(nb::module_& module) {
  nb::class_<Vertices>(module, "Vertices")
      .def_ro("count", &Vertices::count)
      .def_ro("labels", &Vertices::labels, nb::rv_policy::copy)
      .def_ro("attributes", &Vertices::attributes, nb::rv_policy::copy);
  using Relations = std::vector<std::pair<std::array<std::string, 3>, Graph>>;
  nb::class_<TypedGraph>(module, "TypedGraph")
      .def_ro("vertices", &TypedGraph::vertices, nb::rv_policy::copy)
      .def_prop_ro("relations",
                   [](const TypedGraph& self) {
                     Relations relations;
                     for (const auto& [type, graph] : self.relations)
                       relations.emplace_back(std::array{type.source, type.name, type.destination},
                                              graph);
                     return relations;
                   })
      .def("with_relations",
           [](TypedGraph graph, const Relations& relations) {
             for (const auto& [names, own] : relations)
               graph.relations[{names[0], names[1], names[2]}] = own;
             return graph;
           })
      .def(
          "moved",
          [](const TypedGraph& self, const Executor& executor, const Executor& target) {
            return copy_into(executor, self, target);
          },
          Unlocked())
      .def(
          "encode",
          [](const TypedGraph& self, const Executor& executor) {
            return encode_csr(executor, self);
          },
          Unlocked())
      .def(
          "save",
          [](const TypedGraph& self, const Executor& executor, const Path& path,
             nb::handle progress) { save_csr(executor, self, path, reporting_to(progress)); },
          nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
}

}  // namespace

void bind_typed(nb::module_& module) {
  bind_typed_graph(module);
  module.def("build_typed", build_described, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "read_typed",
      [](const Executor* executor, const std::vector<Path>& inputs, const ConvertOptions& options,
         nb::handle progress) -> std::optional<std::tuple<TypedGraph, std::string>> {
        std::optional<TypedJob> job =
            whole_typed_job(expand_patterns(inputs), options.read, options.build);
        if (!job) return std::nullopt;
        job->progress = reporting_to(progress);
        return built(executor, *job, options.resources);
      },
      nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "load_typed",
      [](const Executor& executor, const Path& path, bool verify) -> std::optional<TypedGraph> {
        if (read_csr_info(path).relations.empty()) return std::nullopt;
        return load_typed(executor, path, {verify});
      },
      Unlocked());
}

}  // namespace csrforge::python
