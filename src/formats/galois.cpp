// Galois's binary .gr. Version 1 is written, and version 2 is read too.
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "formats/binary.hpp"
#include "formats/writing.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"
#include "table/columns.hpp"

namespace csrforge {
namespace {
namespace galois {

constexpr const char* kKind = "Galois graph";

/// The file gives only the size of a weight. As a float, an integer of any usual size is denormal,
/// NaN or tiny, and a float of any usual size would be an integer in a narrow band near 2^30.
template <class Float, class Integer>
ElementType tell_weight_type(const Input& input, const Array& bytes, const InputJob& job) {
  const std::span values(static_cast<const Float*>(bytes.data()), bytes.size() / sizeof(Float));
  const auto any = [&](auto holds) {
    const auto at = [=](std::int64_t index) { return values[index] != 0 && holds(values[index]); };
    return reduce_items(Cpu{job.host()}, std::ssize(values), FirstWhere<decltype(at)>{at}) !=
           kNowhere;
  };
  constexpr ElementType kFloat = element_type_of<Float>();
  constexpr ElementType kInteger = element_type_of<Integer>();
  const std::optional<ElementType> stated = job.request.stored_weights;
  if (stated && size_of(*stated) == sizeof(Float)) return *stated;
  if (!any([](Float value) { return std::isnormal(value) || std::isinf(value); })) return kInteger;
  const std::optional<ElementType> asked = job.request.read.weight_type;
  if (asked && size_of(*asked) == sizeof(Float)) return *asked;
  if (any([](Float value) { return !std::isnormal(value) && !std::isinf(value); })) return kInteger;
  constexpr Float kUsual = sizeof(Float) == 4 ? 1e8 : std::numeric_limits<Float>::max();
  if (!any([](Float value) {
        return !std::isinf(value) && (std::abs(value) > kUsual || std::abs(value) < 1 / kUsual);
      }))
    return kFloat;
  throw DataError(input.name(),
                  fmt::format("the file does not give its weights' type, and their bits fit two; "
                              "pass `.weight_type = ElementType::{}` or `ElementType::{}`",
                              name_of(kInteger), name_of(kFloat)));
}

bool is_galois(Input& input) {
  const std::string_view top = input.peek(sizeof(std::int64_t));
  std::int64_t version = 0;
  if (top.size() == sizeof version) std::memcpy(&version, top.begin(), sizeof version);
  // Galois's own tools mark symmetric, transposed and cleaned graphs by the extension.
  return Pattern(R"(^\.(c?s|t|c)?gr$)").is_in(input.extension()) && version > 0 && version < '\t';
}

InputResult read_galois(Input& input, const InputJob& job) {
  const Executor& host = job.host();
  BinaryReader reader(input, host, kKind);
  const auto version = reader.number<std::int64_t>();
  const auto weight_bytes = reader.number<std::int64_t>();
  const auto vertices = reader.number<std::int64_t>();
  const auto entries = reader.number<std::int64_t>();
  if (version != 1 && version != 2)
    throw DataError(
        input.name(),
        fmt::format("this is version {} of Galois's format, and only 1 and 2 are read", version));
  if (!in_range(weight_bytes, 1024)) reader.refuse("its header is not Galois's");
  const Array ends = reader.array(vertices, ElementType::int64);
  const Array offsets(host, vertices + 1, ElementType::int64);
  offsets.as<std::int64_t>()[0] = 0;
  copy(host, ends, slice(offsets, 1, vertices));
  const Array indices = as_signed(
      host, reader.array(entries, version == 1 ? ElementType::uint32 : ElementType::int64));

  // An odd count is padded in version 1. Galois's own code pads version 2 in some places only.
  Array rest = reader.rest();
  const std::int64_t padding = rest.size() - (entries * weight_bytes);
  const std::int64_t usual_padding = 4 * version * (entries % 2);
  if (padding != usual_padding && (padding != 0 || (version == 1 && weight_bytes > 0)))
    reader.refuse("its size is not the one that its header announces");
  std::optional<Array> weights;

  if (weight_bytes > 0 && !job.request.read.drop_weights) {
    if (weight_bytes != 4 && weight_bytes != 8 && weight_bytes != 16)
      throw DataError(
          input.name(),
          fmt::format("its edges have {} bytes of data each, which is no type of weight; pass "
                      "`.drop_weights = true`",
                      weight_bytes));
    // The copy is aligned, whatever the padding.
    if (padding > 0) rest = copy_to_device(host, slice(rest, padding, rest.size() - padding));
    ElementType type = ElementType::complex128;
    if (weight_bytes == 4) type = tell_weight_type<float, std::int32_t>(input, rest, job);
    if (weight_bytes == 8) type = tell_weight_type<double, std::int64_t>(input, rest, job);
    weights = {{rest.data(), entries, type}, std::make_shared<Array>(rest)};
  }
  return take_built_graph(
      checked_rows(host, input, kKind, {vertices, vertices}, offsets, indices, weights),
      input.name(), job);
}

/// Galois's programs take each weight for 4 bytes, and mostly for an integer.
std::optional<ElementType> type_for_galois(const Executor& host, const Relation& graph) {
  if (!graph.weights()) return std::nullopt;
  const ElementType type = weights_of(graph).type();
  if (!is_real(type))
    throw DataError("Galois's programs read no complex weights; pass `.drop_weights = true`");
  const std::optional<std::string> misfit = first_beyond_int32(host, weights_of(graph));
  if (!misfit) return ElementType::int32;
  if (type == ElementType::float32) return type;
  throw DataError(
      fmt::format("Galois's programs, such as sssp, take each weight for 4 bytes, and {} is no "
                  "int32; scale the weights to whole numbers, or pass `.weight_type = "
                  "ElementType::float32` for a program that reads floats",
                  *misfit));
}

void write_galois(const WriteJob& job) {
  const Relation& graph = job.graph;
  // Galois's own readers disagree about version 2, which larger graphs would need.
  require_square(graph, "Galois's format", std::numeric_limits<std::uint32_t>::max());
  const std::optional<ElementType> type = type_for_galois(job.executor, graph);
  const std::uint64_t weight_bytes = type ? size_of(*type) : 0;
  job.output.write(Bytes()
                       .binary(std::uint64_t{1})
                       .binary(weight_bytes)
                       .binary(graph.num_sources())
                       .binary(graph.num_edges())
                       .content);
  write_as(job.output, shared_slice(graph.offsets, 1, graph.num_sources()), ElementType::int64);
  write_as(job.output, graph.indices, ElementType::int32);
  if (graph.num_edges() % 2 == 1) job.output.write(Bytes().binary(std::int32_t{0}).content);
  if (type)
    write_elements(job.output, type == ElementType::int32 ? int32_weights(job, kKind, INT32_MIN)
                                                          : weights_of(graph));
}

}  // namespace galois
}  // namespace

constinit const Format kGalois{.name = "gr",
                               .extensions = {".gr"},
                               .content = Content::built_graph,
                               .input = InputFormat::gr,
                               .recognize = galois::is_galois,
                               .read = galois::read_galois,
                               .output = OutputFormat::gr,
                               .write = galois::write_galois,
                               .weights_read_as = galois::type_for_galois,
                               .omits_weight_type = true};

}  // namespace csrforge
