#include "fetch/catalogue.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/join.hpp>
#include <cctype>

#include "catalogue_json.hpp"
#include "csrforge/error.hpp"

namespace csrforge::cli {
namespace {

/// Without the letter case and punctuation that people misremember.
std::string simplified(std::string_view name) {
  std::string simple;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) simple += static_cast<char>(std::tolower(letter));
  }
  return simple;
}

bool resembles(std::string_view known, std::string_view given) {
  const std::string whole = simplified(known);
  const std::string part = simplified(given);
  return part.size() >= 2 && (whole.find(part) != std::string::npos || part.starts_with(whole));
}

}  // namespace

std::vector<Dataset> catalogue() { return nlohmann::json::parse(kCatalogueJson); }

Dataset find_dataset(std::string_view name) {
  std::vector<std::string> similar;
  for (const Dataset& dataset : catalogue()) {
    if (dataset.name == name) return dataset;
    if (resembles(dataset.name, name)) similar.push_back(dataset.name);
  }
  throw UsageError(
      fmt::format("'{}' is not in the catalogue; {}see 'csrforge fetch --list'", name,
                  similar.empty() ? "" : fmt::format("try {}, or ", boost::join(similar, " or "))));
}

}  // namespace csrforge::cli
