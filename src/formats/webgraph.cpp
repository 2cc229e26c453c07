// WebGraph's BV format. Once each row's first bit is known, from the .offsets file or from a pass
// that keeps only degrees, ranges of rows are decoded side by side. The few rows that copy from an
// earlier range wait, and are decoded in turn at the end.
#include <fmt/format.h>

#include <map>
#include <ranges>
#include <vector>

#include "core/messages.hpp"
#include "core/parallel.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/webgraph_codes.hpp"
#include "primitives/scan.hpp"

namespace csrforge {
namespace {
namespace bv {

using namespace webgraph;
using Properties = std::map<std::string, std::string, std::less<>>;

constexpr const char* kKind = "WebGraph";
constexpr std::string_view kDefaultCodes =
    "OUTDEGREES_GAMMA BLOCKS_GAMMA BLOCK_COUNT_GAMMA REFERENCES_UNARY RESIDUALS_ZETA "
    "INTERVALS_GAMMA OFFSETS_GAMMA";

std::unique_ptr<Input> open_companion(const Input& input, const char* extension) {
  return input.open_sibling(without_compression(input.filename()).replace_extension(extension));
}

Properties properties_in(Input& file) {
  Properties properties;
  for (const std::string_view line : split_words(file.peek(std::size_t{1} << 20), "\r\n")) {
    const std::size_t sign = std::min(line.size(), line.find_first_of("=:"));
    const std::vector<std::string_view> key = split_words(line.substr(0, sign), " \t\xef\xbb\xbf");
    std::string value(line.substr(std::min(line.size(), sign + 1)));
    std::erase_if(value, text::is_blank);
    if (key.size() == 1) properties[std::string(key[0])] = value;
  }
  return properties;
}

void require_readable(const Input& input, Properties& properties) {
  const auto refuse = [&](const char* key, std::string_view value, std::string_view known) {
    throw DataError(input.name(), fmt::format("this WebGraph has the {} {}, and only {} is read; "
                                              "recompress it with WebGraph's defaults",
                                              key, excerpt(value), known));
  };
  if (!properties["graphclass"].ends_with("BVGraph"))
    refuse("graphclass", properties["graphclass"], "BVGraph");
  if (properties["endianness"] == "little") refuse("endianness", "little", "big");
  if (const std::string& version = properties["version"]; !version.empty() && version != "0")
    refuse("version", version, "0");
  for (const std::string_view flag : split_words(properties["compressionflags"], "|")) {
    if (std::ranges::count(split_words(kDefaultCodes, " "), flag) == 0)
      refuse("compressionflags", flag, "the default code");
  }
}

/// The rows' places in the stream and among the entries.
struct RowPlaces {
  std::span<const std::uint8_t> bytes;
  Coding coding;
  std::int64_t* positions;
  std::int64_t* offsets;

  [[nodiscard]] std::int64_t degree(std::int64_t vertex) const {
    return offsets[vertex + 1] - offsets[vertex];
  }
};

void locate_by_scanning(const RowPlaces& rows, const Input& input, std::int64_t arcs) {
  const auto ignore = [](auto...) {};
  BitReader bits(rows.bytes, 0);
  rows.positions[0] = rows.offsets[0] = 0;
  for (std::int64_t vertex = 0; vertex < rows.coding.vertices; ++vertex) {
    if (vertex % kGrain == 0) input.end_if_abandoned();
    std::int64_t missing = bits.gamma();
    require((rows.offsets[vertex + 1] = rows.offsets[vertex] + missing) <= arcs);
    if (const std::int64_t distance = missing > 0 ? read_reference(bits, rows.coding, vertex) : 0)
      missing -= read_blocks(bits, rows.degree(vertex - distance), missing, ignore);
    read_own_entries(bits, rows.coding, vertex, missing, ignore, ignore);
    rows.positions[vertex + 1] = bits.position();
  }
}

void locate_by_offsets(const RowPlaces& rows, const Executor& host, const Array& gaps,
                       const Array& offsets) {
  BitReader bits(gaps.as<std::uint8_t>(), 0);
  for (std::int64_t vertex = 0, position = 0; vertex <= rows.coding.vertices; ++vertex)
    require((rows.positions[vertex] = position += bits.gamma()) <= 8 * std::ssize(rows.bytes));
  require(rows.positions[0] == 0 && bits.has_ended());
  parallel_ranges(
      host.threads(), rows.coding.vertices, kGrain, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t vertex = begin; vertex < end; ++vertex)
          require((rows.offsets[vertex] = BitReader(rows.bytes, rows.positions[vertex]).gamma()) <=
                  rows.coding.vertices);
      });
  require(scan(Cpu{host}, slice(offsets, 0, rows.coding.vertices), offsets));
}

template <class Id>
class RowDecoder {
 public:
  RowDecoder(const RowPlaces& rows, Id* indices) : rows_(rows), indices_(indices) {}

  /// Returns false, and leaves the row for later, if it copies from one that is not `is_ready`.
  template <class IsReady>
  bool decode(std::int64_t vertex, IsReady is_ready) {
    BitReader bits(rows_.bytes, rows_.positions[vertex]);
    const std::int64_t degree = bits.gamma();
    const std::int64_t distance = degree > 0 ? read_reference(bits, rows_.coding, vertex) : 0;
    if (distance > 0 && !is_ready(vertex - distance)) return false;
    Id* const row = indices_ + rows_.offsets[vertex];
    Id* end = row;
    if (distance > 0) {
      const Id* const earlier = indices_ + rows_.offsets[vertex - distance];
      read_blocks(bits, rows_.degree(vertex - distance), degree,
                  [&](std::int64_t first, std::int64_t last) {
                    end = std::copy(earlier + first, earlier + last, end);
                  });
    }
    Id* const copied_end = end;
    Id* intervals_end = end;
    read_own_entries(
        bits, rows_.coding, vertex, degree - (end - row),
        [&](std::int64_t first, std::int64_t last) {
          while (first < last) *end++ = static_cast<Id>(first++);
          intervals_end = end;
        },
        [&](std::int64_t entry) { *end++ = static_cast<Id>(entry); });
    require(bits.position() == rows_.positions[vertex + 1]);
    merge(copied_end, intervals_end, end);
    merge(row, copied_end, end);
    return true;
  }

 private:
  /// Merges two ascending stretches from their ends, so that only the second needs a copy.
  void merge(Id* begin, Id* middle, Id* end) {
    if (begin == middle || middle == end || middle[-1] < *middle) return;
    later_.assign(middle, end);
    for (const Id entry : std::views::reverse(later_)) {
      while (middle > begin && middle[-1] > entry) *--end = *--middle;
      require(middle == begin || middle[-1] != entry);
      *--end = entry;
    }
  }

  RowPlaces rows_;
  Id* indices_;
  std::vector<Id> later_;
};

template <class Id>
void decode_rows(const RowPlaces& rows, const Executor& host, const Input& input, Id* indices) {
  // A range has this many entries and rows together.
  constexpr std::int64_t kSteps = std::int64_t{1} << 18;
  const std::int64_t vertices = rows.coding.vertices;
  const auto first_row_of = [&](std::int64_t range) {
    return *std::ranges::partition_point(
        std::views::iota(std::int64_t{0}, vertices),
        [&](std::int64_t row) { return row + rows.offsets[row] < range * kSteps; });
  };
  const Array flags = Array(host, vertices, ElementType::uint8);
  const std::span<std::uint8_t> is_decoded = flags.as<std::uint8_t>();
  parallel_tasks(host.threads(), ceil_div(vertices + rows.offsets[vertices], kSteps),
                 [&](std::int64_t range, int /*thread*/) {
                   input.end_if_abandoned();
                   RowDecoder decoder(rows, indices);
                   const std::int64_t first = first_row_of(range);
                   const auto is_ready = [&](std::int64_t row) {
                     return row >= first && is_decoded[row] != 0;
                   };
                   for (std::int64_t row = first, end = first_row_of(range + 1); row < end; ++row)
                     is_decoded[row] = decoder.decode(row, is_ready) ? 1 : 0;
                 });
  RowDecoder decoder(rows, indices);
  for (auto row = is_decoded.begin();
       (row = std::find(row, is_decoded.end(), 0)) != is_decoded.end(); ++row)
    decoder.decode(row - is_decoded.begin(), [](std::int64_t) { return true; });
}

Relation decode(const Executor& host, Input& input, const Coding& coding, std::int64_t arcs,
                Input* offsets_file) {
  const Array bytes = BinaryReader(input, host, kKind).rest();
  // Each row takes at least one bit.
  require(coding.vertices <= 8 * bytes.size());
  Relation graph(GraphProperties{.num_sources = coding.vertices,
                                 .num_destinations = coding.vertices,
                                 .rows = Rows::source,
                                 .unique = true});
  graph.offsets = {host, coding.vertices + 1, ElementType::int64};
  const Array positions(host, coding.vertices + 1, ElementType::int64);
  const RowPlaces rows{bytes.as<std::uint8_t>(), coding, positions.as<std::int64_t>().data(),
                       graph.offsets.as<std::int64_t>().data()};
  if (offsets_file != nullptr) {
    locate_by_offsets(rows, host, BinaryReader(*offsets_file, host, kKind).rest(), graph.offsets);
  } else {
    locate_by_scanning(rows, input, arcs);
  }
  require(rows.offsets[coding.vertices] == arcs &&
          BitReader(rows.bytes, rows.positions[coding.vertices]).has_ended());
  graph.indices = {host, arcs, integer_type_for(host, coding.vertices - 1)};
  with_integers(graph.indices, [&](auto* indices) { decode_rows(rows, host, input, indices); });
  return graph;
}

bool is_webgraph_file(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::path beside = std::filesystem::path(path).replace_extension(".properties");
  if (path.extension() != ".graph" || !std::filesystem::is_regular_file(beside, absent))
    return false;
  ReadState state;
  Input file(beside, state, member_rules());
  return properties_in(file).contains("graphclass");
}

Paths companions(const std::filesystem::path& input) {
  if (extension_of(without_compression(input)) != ".graph") return {};
  return {paths_beside(input, ".properties")[0], paths_beside(input, ".offsets")[0]};
}

bool is_webgraph(Input& input) {
  if (input.extension() != ".graph" || (input.member() && input.file_size() == 0)) return false;
  const std::unique_ptr<Input> file = open_companion(input, ".properties");
  return file && properties_in(*file).contains("graphclass");
}

InputResult read_webgraph(Input& input, const InputJob& job) {
  const std::unique_ptr<Input> file = open_companion(input, ".properties");
  if (!file)
    throw DataError(input.name(), "a WebGraph needs its .properties file; put that beside it");
  Properties properties = properties_in(*file);
  require_readable(input, properties);
  const auto count = [&](const char* key, std::int64_t least, std::int64_t most) {
    const std::int64_t value = to_count(properties[key]).value_or(-1);
    if (value < least || value > most)
      refuse_damaged_graph(
          input, kKind,
          fmt::format("its .properties give {} as its {}", excerpt(properties[key]), key));
    return value;
  };
  constexpr std::int64_t kMostArcs = std::int64_t{1} << 56;
  constexpr int kMostZetaK = 16;
  properties.emplace("zetak", "3");
  const Coding coding{count("nodes", 0, kMaxVertices), count("windowsize", 0, kMaxVertices),
                      count("minintervallength", 0, kMaxVertices),
                      static_cast<int>(count("zetak", 1, kMostZetaK))};
  const std::unique_ptr<Input> offsets = open_companion(input, ".offsets");
  try {
    return take_built_graph(
        decode(job.host(), input, coding, count("arcs", 0, kMostArcs), offsets.get()), input.name(),
        job);
  } catch (const Damage&) {
    refuse_damaged_graph(input, kKind,
                         offsets ? "its bits do not fit its .properties and .offsets"
                                 : "its bits do not fit its .properties");
  }
}

}  // namespace bv
}  // namespace

constinit const Format kWebGraph{.name = "webgraph",
                                 .content = Content::built_graph,
                                 .input = InputFormat::webgraph,
                                 .recognize = bv::is_webgraph,
                                 .read = bv::read_webgraph,
                                 .is_bare = bv::is_webgraph_file,
                                 .companions = bv::companions};

}  // namespace csrforge
