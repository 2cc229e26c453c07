// The public graphs of datasets/catalogue.json, which is built into the command.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace csrforge::cli {

/// The same graph from another publisher, in another format.
struct Substitute {
  std::string url;
  std::string format;
  std::vector<std::string> options;
  std::vector<std::string> companion_urls;
};

struct Dataset {
  std::string name;
  std::string url;
  std::string format;
  /// The flags of `convert` that read it rightly.
  std::vector<std::string> options;
  /// As published.
  std::int64_t vertices = 0;
  std::int64_t edges = 0;
  /// What `convert` stores with `options`.
  std::int64_t entries = 0;
  std::string credit;
  /// Other addresses of the same file, to try in turn if `url` fails.
  std::vector<std::string> fallback_urls;
  /// The addresses of further files, which must lie beside it.
  std::vector<std::string> companion_urls;
  /// Tried in turn if all the addresses fail.
  std::vector<Substitute> substitutes;
};

/// From small to large.
std::vector<Dataset> catalogue();
/// An unknown name is a UsageError.
Dataset find_dataset(std::string_view name);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Substitute, url, format, options, companion_urls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dataset, name, url, format, options, vertices, edges, entries,
                                   credit, fallback_urls, companion_urls, substitutes)

}  // namespace csrforge::cli
