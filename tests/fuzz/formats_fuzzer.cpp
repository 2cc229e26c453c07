// Any bytes give an error or a sound graph, in the formats that hold whole arrays or bit streams.
// The first byte picks the format. For WebGraph the next three give its properties.
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "csrforge/csrforge.hpp"
#include "graph/validate.hpp"

namespace csrforge::fuzz {
namespace {

namespace fs = std::filesystem;

class Folder {
 public:
  Folder() { fs::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path file_with(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  fs::path path_ = fs::temp_directory_path() / ("csrforge-fuzz-" + std::to_string(getpid()));
};

std::string webgraph_properties(std::string_view choices) {
  const auto choice = [&](int at) { return static_cast<unsigned char>(choices[at]); };
  return "graphclass=BVGraph\nnodes=" + std::to_string(choice(0)) +
         "\narcs=" + std::to_string(choice(1)) + "\nwindowsize=" + std::to_string(choice(2) & 7) +
         "\nminintervallength=" + std::to_string((choice(2) >> 3) & 3) +
         "\nzetak=" + std::to_string(1 + (choice(2) >> 5));
}

void check(unsigned choice, std::string_view bytes) try {
  static const Executor executor({.threads = 1});
  static const Folder folder;
  constexpr std::array kNames{"g.sg",  "g.wsg",  "g.gr",        "g.npz",
                              "g.adj", "g.zip",  "plain.graph", "located.graph",
                              "g.egr", "g.gbbs", "g.gunrock"};
  const std::string name = kNames.at(choice % kNames.size());
  if (name.ends_with(".graph")) {
    std::ignore = folder.file_with(fs::path(name).replace_extension(".properties"),
                                   webgraph_properties(bytes));
    bytes.remove_prefix(3);
    if (name == "located.graph") {
      std::ignore = folder.file_with("located.offsets", bytes.substr(0, bytes.size() / 2));
      bytes.remove_prefix(bytes.size() / 2);
    }
  }
  // Renumbering keeps a huge id or count from asking for huge arrays.
  const Graph graph =
      read_graph(executor, {folder.file_with(name, bytes)}, {}, {.ids = Ids::compact}).graph;
  if (structure_fault(executor, to_relation(graph))) std::abort();
} catch (const DataError&) {
  return;
}

}  // namespace
}  // namespace csrforge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size > 4) csrforge::fuzz::check(static_cast<unsigned char>(data[0]), {data + 1, size - 1});
  return 0;
}
