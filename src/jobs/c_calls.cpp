// The C interface. No exception leaves it, and its options are rows of the table of options.
#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "core/host_device.hpp"
#include "core/messages.hpp"
#include "csrforge/csrforge.h"
#include "csrforge/view.hpp"
#include "formats/csr/contents.hpp"
#include "formats/csr/file.hpp"
#include "options/options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): C's name
struct csrforge_graph {
  csrforge::Graph graph;
};

namespace csrforge {
namespace {
namespace c_calls {

static_assert(CSRFORGE_UINT32 == static_cast<int>(ElementType::uint32));

std::string& last_error() {
  thread_local std::string message;
  return message;
}

csrforge_status fail(csrforge_status status, const char* message) noexcept try {
  last_error() = spell_options(message, FrontEnd::command);
  return status;
} catch (const std::exception&) {
  last_error().clear();
  return CSRFORGE_RESOURCE_ERROR;
}

template <class Work>
csrforge_status guarded(std::initializer_list<const void*> needed, Work work) noexcept try {
  if (std::ranges::count(needed, nullptr) > 0) throw UsageError("an argument is NULL");
  work();
  return CSRFORGE_OK;
} catch (const UsageError& error) {
  return fail(CSRFORGE_USAGE_ERROR, error.what());
} catch (const ResourceError& error) {
  return fail(CSRFORGE_RESOURCE_ERROR, error.what());
} catch (const std::bad_alloc&) {
  return fail(CSRFORGE_RESOURCE_ERROR, "there is too little memory");
} catch (const std::exception& error) {
  return fail(CSRFORGE_DATA_ERROR, error.what());
}

template <class Make>
csrforge_status give_graph(csrforge_graph** result, const void* first, const void* second,
                           Make make) {
  if (result != nullptr) *result = nullptr;
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new,cppcoreguidelines-owning-memory)
  return guarded({static_cast<const void*>(result), first, second},
                 [&] { *result = new csrforge_graph{make()}; });
}

/// An option that the call would ignore is refused.
ConvertOptions options_in(const char* const* words, bool has_files) {
  ConvertOptions options;
  for (; words != nullptr && *words != nullptr; ++words) {
    std::string_view word = *words;
    if (word.starts_with("--")) word.remove_prefix(2);
    const std::string_view name = word.substr(0, word.find('='));
    set_option(options, name, name == word ? "true" : word.substr(name.size() + 1));
    const Scope scope = std::ranges::find(option_table(), name, &Option::name)->scope;
    if (scope == Scope::output || (!has_files && options.read != ReadOptions{}))
      throw UsageError(fmt::format("the option {} does not apply to this call", excerpt(name)));
  }
  return options;
}

ArrayView view_of(const csrforge_array& array) {
  if (array.size < 0 || (array.size > 0 && array.data == nullptr) ||
      !in_range(array.type, CSRFORGE_UINT32 + 1))
    throw UsageError("an array has no data, a negative size or an unknown type");
  return {array.data, array.size, static_cast<ElementType>(array.type)};
}

csrforge_array array_of(ArrayView view) {
  return {view.data(), view.size(), static_cast<csrforge_type>(view.type())};
}

csrforge_status give_rows(const csrforge_graph* graph, Rows rows, csrforge_array* offsets,
                          csrforge_array* indices) {
  return guarded({graph, offsets, indices}, [&] {
    detail::require_direction(graph->graph, rows);
    *offsets = array_of(graph->graph.offsets);
    *indices = array_of(graph->graph.indices);
  });
}

}  // namespace c_calls
}  // namespace

// With C's linkage, these are the functions that the header declares outside the namespace.
#pragma GCC visibility push(default)
extern "C" {

const char* csrforge_error() { return c_calls::last_error().c_str(); }

csrforge_status csrforge_read(const char* path, const char* const* options,
                              csrforge_graph** graph) {
  return c_calls::give_graph(graph, path, path, [&] {
    const ConvertOptions parsed = c_calls::options_in(options, true);
    return read_to_host({path}, parsed.read, parsed.build, parsed.resources).graph;
  });
}

csrforge_status csrforge_build(const csrforge_array* sources, const csrforge_array* destinations,
                               const csrforge_array* weights, const char* const* options,
                               csrforge_graph** graph) {
  return c_calls::give_graph(graph, sources, destinations, [&] {
    const ConvertOptions parsed = c_calls::options_in(options, false);
    EdgeArrays edges{c_calls::view_of(*sources), c_calls::view_of(*destinations)};
    if (weights != nullptr) edges.weights = c_calls::view_of(*weights);
    return build_to_host(edges, parsed.build, parsed.resources).graph;
  });
}

csrforge_status csrforge_load(const char* path, csrforge_graph** graph) {
  return c_calls::give_graph(graph, path, path, [&] { return load_csr(Executor(), path); });
}

csrforge_status csrforge_save(const csrforge_graph* graph, const char* path) {
  return c_calls::guarded({graph, path}, [&] { write_graph(Executor(), graph->graph, path); });
}

void csrforge_free(csrforge_graph* graph) {
  delete graph;
}  // NOLINT(cppcoreguidelines-owning-memory)

int64_t csrforge_num_sources(const csrforge_graph* graph) { return graph->graph.num_sources; }
int64_t csrforge_num_destinations(const csrforge_graph* graph) {
  return graph->graph.num_destinations;
}
int64_t csrforge_num_edges(const csrforge_graph* graph) { return graph->graph.num_edges(); }

csrforge_status csrforge_successors(const csrforge_graph* graph, csrforge_array* offsets,
                                    csrforge_array* indices) {
  return c_calls::give_rows(graph, Rows::source, offsets, indices);
}

csrforge_status csrforge_predecessors(const csrforge_graph* graph, csrforge_array* offsets,
                                      csrforge_array* indices) {
  return c_calls::give_rows(graph, Rows::destination, offsets, indices);
}

csrforge_status csrforge_get_array(const csrforge_graph* graph, const char* name,
                                   csrforge_array* array) {
  return c_calls::guarded({graph, name, array}, [&] {
    std::vector<std::string> names;
    for (const csr::NamedArray& own : csr::contents_of(to_relation(graph->graph)).arrays) {
      if (names.emplace_back(own.name) != name) continue;
      *array = c_calls::array_of(own.values);
      return;
    }
    throw DataError(
        fmt::format("the graph has no array {}, only {}", excerpt(name), excerpts(names)));
  });
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace csrforge
