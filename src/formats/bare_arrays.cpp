// Offsets, indices and weights in files with no header. The output itself gives their sizes and
// types, as JSON.
#include "formats/bare_arrays.hpp"

#include <nlohmann/json.hpp>

#include "formats/binary.hpp"
#include "formats/export_manifest.hpp"

namespace csrforge {
namespace {
namespace bare {

constexpr const char* kKind = "set of bare arrays";

Array read_array(const Input& input, const Executor& host, const nlohmann::json& types,
                 const std::string& name, std::int64_t size) {
  ReadState state;
  Input file(with_suffix(input.path(), '.' + name), state, member_rules(), {}, nullptr, {}, true);
  BinaryReader reader(file, host, kKind);
  for (int place = 0;
       place <= static_cast<int>(name == "weights" ? ElementType::complex128 : ElementType::int64);
       ++place) {
    if (types.at(name) != name_of(static_cast<ElementType>(place))) continue;
    Array values = reader.array(size, static_cast<ElementType>(place));
    reader.require_end();
    return values;
  }
  reader.refuse("its type is unknown");
}

InputResult read_arrays(Input& input, const InputJob& job) try {
  const auto description = nlohmann::json::parse(input.peek(4096));
  const nlohmann::json& types = description.at("types");
  const Shape shape{description.at("num_sources"), description.at("num_destinations")};
  const std::int64_t entries = description.at("num_edges");
  if (!in_range(shape.sources, kMaxVertices + 1))
    refuse_damaged_graph(input, kKind, "it has too many vertices");
  const auto array = [&](const char* name, std::int64_t size) {
    return read_array(input, job.host(), types, name, size);
  };
  return take_built_graph(
      checked_rows(
          job.host(), input, kKind, shape, array("offsets", shape.sources + 1),
          array("indices", entries),
          types.contains("weights") ? std::optional(array("weights", entries)) : std::nullopt),
      input.name(), job);
} catch (const nlohmann::json::exception&) {
  refuse_damaged_graph(input, kKind, "it is not their description");
}

void write_description(const WriteJob& job) {
  nlohmann::json description{{"num_sources", job.graph.num_sources()},
                             {"num_destinations", job.graph.num_destinations()},
                             {"num_edges", job.graph.num_edges()}};
  for (const auto& [name, values] : bare_arrays_of(job.graph))
    description["types"][name] = name_of(values.type());
  job.output.write(description.dump(2) + '\n');
}

}  // namespace bare
}  // namespace

std::map<std::string, Array> bare_arrays_of(const Relation& graph) {
  std::map<std::string, Array> arrays{{"offsets", graph.offsets}, {"indices", graph.indices}};
  if (const std::optional<Array> weights = graph.weights()) arrays["weights"] = *weights;
  return arrays;
}

constinit const Format kBareArrays{.name = "arrays",
                                   .extensions = {".arrays"},
                                   .content = Content::built_graph,
                                   .input = InputFormat::arrays,
                                   .read = bare::read_arrays,
                                   .output = OutputFormat::arrays,
                                   .write = bare::write_description};

}  // namespace csrforge
