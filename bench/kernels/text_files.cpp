#include "text_files.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>
#include <future>
#include <vector>

#include "harness.hpp"

namespace csrforge::bench {
namespace {

namespace fs = std::filesystem;

std::int64_t scatter(std::uint64_t id) {
  return static_cast<std::int64_t>((id * 0x9e3779b97f4a7c15) & INT64_MAX);
}
std::int64_t millionths_of(std::int64_t edge) { return (scatter(edge) >> 20) % 1'000'000; }

/// Shaped like a UUID, and in the order of the scattered ids.
char* write_name(char* at, std::int64_t id, char after) {
  const std::int64_t high = scatter(id);
  const std::int64_t low = scatter(high + 1ULL);
  return fmt::format_to(at, FMT_COMPILE("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}{}"), high >> 32,
                        (high >> 16) & 0xffff, high & 0xffff, low >> 48, low & 0xffffffffffff,
                        after);
}

std::string format_rows(TextKind kind, const EdgeList& edges, std::int64_t begin,
                        std::int64_t end) {
  constexpr std::int64_t kLongestRow = 74;
  std::string text((end - begin) * kLongestRow, '\0');
  char* at = text.data();
  const auto sources = edges.sources.as<std::int32_t>();
  const auto destinations = edges.destinations.as<std::int32_t>();
  for (std::int64_t edge = begin; edge < end; ++edge) {
    if (kind == TextKind::matrix_market) {
      at = fmt::format_to(at, FMT_COMPILE("{} {} 0.{:06}\n"), sources[edge] + 1,
                          destinations[edge] + 1, millionths_of(edge));
    } else if (kind == TextKind::sparse_ids) {
      at = fmt::format_to(at, FMT_COMPILE("{}\t{}\n"), scatter(sources[edge]),
                          scatter(destinations[edge]));
    } else {
      at = write_name(write_name(at, sources[edge], ','), destinations[edge], '\n');
    }
  }
  text.resize(at - text.data());
  return text;
}

void write_rows(TextKind kind, const fs::path& path) {
  const Workload workload = text_workload();
  const EdgeList edges = generate_edges(cpu(), workload);
  std::string header = kind == TextKind::names ? "source,target\n" : "";
  if (kind == TextKind::matrix_market) {
    header = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n",
                         workload.vertices, workload.edges);
  }
  made_once(path.filename(), header, workload.edges, [&](std::int64_t begin, std::int64_t end) {
    return format_rows(kind, edges, begin, end);
  });
}

}  // namespace

fs::path made_once(const std::string& name, const std::string& header, std::int64_t rows,
                   const RowFormat& format) {
  constexpr std::int64_t kPiece = 1 << 18;
  fs::path path = settings().data_folder / name;
  if (fs::exists(path)) return path;
  fs::create_directories(settings().data_folder);
  const fs::path partial = fs::path(path) += ".partial";
  std::ofstream file(partial, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << header;
  std::deque<std::future<std::string>> pieces;
  for (std::int64_t begin = 0; begin < rows || !pieces.empty(); pieces.pop_front()) {
    for (; begin < rows && std::ssize(pieces) < cpu().threads(); begin += kPiece)
      pieces.push_back(
          std::async(std::launch::async, format, begin, std::min(rows, begin + kPiece)));
    file << pieces.front().get();
  }
  file.close();
  fs::rename(partial, path);
  return path;
}

Workload text_workload() { return shrunk(named_workload("skewed148")); }

fs::path text_file(TextKind kind) {
  constexpr std::array kEndings{".txt", ".mtx", ".sparse.txt", ".names.csv"};
  fs::path path = settings().data_folder / fmt::format("skewed148-{}{}", settings().shrink,
                                                       kEndings.at(static_cast<std::size_t>(kind)));
  fs::create_directories(settings().data_folder);
  if (fs::exists(path)) return path;
  if (kind == TextKind::snap) {
    generate_file(cpu(), text_workload(), path);
  } else {
    write_rows(kind, path);
  }
  return path;
}

Array sparse_ids(const Array& ids) {
  Array sparse(cpu(), ids.size(), ElementType::int64);
  std::ranges::transform(ids.as<std::int32_t>(), sparse.as<std::int64_t>().begin(), scatter);
  return sparse;
}

Graph graph_in(const Executor& executor, TextKind kind) {
  const Workload workload = text_workload();
  const EdgeList edges = generate_edges(cpu(), workload);
  const BuildOptions declared{.vertices = Shape{workload.vertices, workload.vertices}};
  if (kind == TextKind::snap)
    return build_csr(executor, edges.sources, edges.destinations, declared);
  if (kind != TextKind::matrix_market)
    return build_csr(executor, sparse_ids(edges.sources), sparse_ids(edges.destinations),
                     {.ids = Ids::compact});
  std::vector<double> weights(workload.edges);
  for (std::int64_t edge = 0; edge < workload.edges; ++edge)
    weights[edge] = static_cast<double>(millionths_of(edge)) / 1e6;
  return build_csr(executor, edges.sources, edges.destinations, weights, declared);
}

}  // namespace csrforge::bench
