// NumPy's .npy: its header, its values, and an array of edges as an input.
#include "formats/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/id_pairs.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

bool is_npy(std::string_view top) { return top.starts_with("\x93NUMPY"); }

IdPairs layout_of_edges(const Input& input, const NpyHeader& header, bool is_export) {
  const auto& [text, type, shape, is_by_column] = header;
  if (!Pattern("^[<>|=][iu][1248]$").is_in(type) || shape.size() != 2 ||
      (shape[0] != 2 && shape[1] != 2)) {
    throw DataError(
        input.name(),
        fmt::format("the array {} is not integers of shape (2, m) or (m, 2); save it so",
                    excerpt(text)));
  }
  const bool has_two_rows = shape[0] == 2 && !is_export;
  return {.id_bytes = type[2] - '0',
          .is_signed = type[1] == 'i',
          .is_big_endian = type[0] == '>',
          .edges = shape[has_two_rows ? 1 : 0],
          .is_interleaved = has_two_rows == is_by_column};
}

/// A complex number is read as its two parts.
template <class From, class To>
Array read_values_as(BinaryReader& reader, const Executor& host, std::int64_t count,
                     bool is_swapped) {
  if constexpr (std::is_same_v<From, To>) {
    if (!is_swapped) return reader.array(count, element_type_of<To>());
  }
  const Array bytes = reader.array(count * std::int64_t{sizeof(From)}, ElementType::uint8);
  Array values(host, count, element_type_of<To>());
  for_each(Cpu{host}, count,
           [is_swapped, from = static_cast<const char*>(bytes.data()),
            into = values.as<To>().data()](std::int64_t at) {
             std::array<char, sizeof(From)> word{};
             std::memcpy(word.data(), from + (at * sizeof(From)), sizeof(From));
             if (is_swapped) std::ranges::reverse(word);
             // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
             into[at] = std::bit_cast<From>(word);
           });
  return values;
}

using ValueReader = Array (*)(BinaryReader&, const Executor&, std::int64_t, bool);

constexpr auto kValueReaders = std::to_array<std::pair<std::string_view, ValueReader>>({
    {"b1", read_values_as<std::uint8_t, std::int32_t>},
    {"i1", read_values_as<std::int8_t, std::int32_t>},
    {"u1", read_values_as<std::uint8_t, std::int32_t>},
    {"i2", read_values_as<std::int16_t, std::int32_t>},
    {"u2", read_values_as<std::uint16_t, std::int32_t>},
    {"i4", read_values_as<std::int32_t, std::int32_t>},
    {"u4", read_values_as<std::uint32_t, std::int64_t>},
    {"i8", read_values_as<std::int64_t, std::int64_t>},
    {"u8", read_values_as<std::int64_t, std::int64_t>},
    {"M8[us]", read_values_as<std::int64_t, std::int64_t>},
    {"f4", read_values_as<float, float>},
    {"f8", read_values_as<double, double>},
    {"c8", read_values_as<float, double>},
    {"c16", read_values_as<double, double>},
});

}  // namespace

NpyHeader read_npy_header(Input& input) {
  constexpr std::size_t kLongestHeader = 10'000;  // NumPy's own reader has this limit.
  const std::string_view top = input.peek(kLongestHeader);
  const std::size_t start = top.size() > 6 && top[6] == 1 ? 10 : 12;
  std::uint32_t length = 0;
  if (top.size() >= start) std::memcpy(&length, top.begin() + 8, start - 8);
  if (!is_npy(top) || start + length > top.size()) {
    throw DataError(input.name(),
                    "the NumPy header is damaged or truncated; save or copy the array again");
  }
  NpyHeader header{std::string(top.substr(start, length))};
  input.skip(start + length);
  std::string& text = header.text;
  std::erase(text, ' ');
  auto found = Pattern(R"('descr':'([<>|=][\w\[\]]{2,9})')").search(text);
  if (!found.empty()) header.type = found[1];
  header.is_by_column = text.find("'fortran_order':True") != std::string::npos;
  found = Pattern(R"('shape':\(((\d{1,17}L?,){0,9}(\d{1,17}L?)?)\))").search(text);
  if (found.empty())
    throw DataError(input.name(),
                    "the NumPy header is damaged or truncated; save or copy the array again");
  const std::string axes(found[1]);
  header.shape = to_counts(split_words(axes, "L,"));
  return header;
}

Array read_npy_values(Input& input, const Executor& host, const NpyHeader& header) {
  const std::string type = header.type.empty() ? "" : header.type.substr(1);
  const auto* const row =
      std::ranges::find(kValueReaders, type, [](const auto& known) { return known.first; });
  const std::string subject =
      fmt::format("the array {} in {}", excerpt(header.text), excerpt(input.filename().string()));
  if (row == kValueReaders.end() || header.shape.size() != 1)
    throw DataError(
        input.name(),
        subject + " is not a list of integers, float32, float64 or complex numbers; save it so");
  BinaryReader reader(input, host, "NumPy array");
  const bool is_complex = type[0] == 'c';
  Array values =
      row->second(reader, host, header.shape[0] * (is_complex ? 2 : 1), header.type[0] == '>');
  reader.require_end();
  if (type == "u8" && id_range(host, values).min < 0)
    throw DataError(input.name(),
                    subject + " has a value that does not fit int64; save it as float64");
  if (!is_complex) return values;
  return {{values.data(), header.shape[0], ElementType::complex128},
          std::make_shared<Array>(values)};
}

std::string_view npy_type(ElementType type) {
  constexpr std::array kTypes{"<i4", "<i8", "<f4", "<f8", "<c16", "<u8", "|u1"};
  return kTypes.at(static_cast<std::size_t>(type));
}

std::string npy_header(std::string_view type, const std::vector<std::int64_t>& shape) {
  // The magic, version 1.0, and the length of the rest, which makes 128 bytes in all.
  constexpr std::string_view kOpening("\x93NUMPY\x01\x00\x76\x00", 10);
  const std::string fields =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  return fmt::format("{}{:<117}\n", kOpening, fields);
}

namespace {

/// Returns the values of the array of that name in the archive of an `edge_index`, if it has one.
std::optional<Array> array_beside(const Input& input, const Executor& host, const char* name) {
  const bool has_siblings =
      input.member() && input.filename() == "edge_index.npy" && input.file_size() > 0;
  const std::unique_ptr<Input> member = has_siblings ? input.open_sibling(name) : nullptr;
  if (!member) return std::nullopt;
  NpyHeader header = read_npy_header(*member);
  if (header.shape.empty() || (header.shape.size() == 2 && header.shape[1] == 1))
    header.shape.resize(1, 1);
  return read_npy_values(*member, host, header);
}

InputResult read_npy(Input& input, const InputJob& given) {
  InputJob job = given;
  BuildOptions& build = job.request.build;
  if (const std::optional<Array> count = array_beside(input, job.host(), "num_nodes.npy");
      count && !build.vertices && !renumbers(build.ids)) {
    if (count->size() != 1 || !is_integer(count->type()) ||
        !in_range(IntegerReader(*count)[0], kMaxVertices + 1))
      throw DataError(input.name(), "its num_nodes is not one count; save it as an integer");
    build.vertices = {IntegerReader(*count)[0], IntegerReader(*count)[0]};
  }
  const std::optional<Array> weights = job.request.read.drop_weights
                                           ? std::nullopt
                                           : array_beside(input, job.host(), "edge_weight.npy");
  return with_weights(input, job, weights, [&](const InputJob& own) {
    return read_id_pairs(input, own,
                         layout_of_edges(input, read_npy_header(input), job.request.is_export));
  });
}

void write_npy(const WriteJob& job) {
  job.output.write(
      npy_header(npy_type(type_of_pairs(job.graph.properties())), {job.graph.num_edges(), 2}));
  write_id_pairs(job);
}

/// PyG and OGB call the array of edges so.
Claim claim_of_array(const std::filesystem::path& member) {
  return member.filename() == "edge_index.npy" ? Claim::certain : Claim::none;
}

}  // namespace

constinit const Format kNpy{.name = "npy",
                            .extensions = {".npy"},
                            .content = Content::id_pairs,
                            .input = InputFormat::npy,
                            .takes = kTakesBase,
                            .detect = is_npy,
                            .read = read_npy,
                            .members = {claim_of_array},
                            .output = OutputFormat::npy,
                            .write = write_npy,
                            .omits_vertex_count = true};

}  // namespace csrforge
