// Two small files list the sets and the relations, and each relation has a folder.
#include "formats/typed_ogb.hpp"

#include <fmt/format.h>

#include <memory>

#include "core/words.hpp"
#include "formats/binary.hpp"

namespace csrforge {
namespace {
namespace typed_ogb {

namespace fs = std::filesystem;

constexpr const char* kTypes = "triplet-type-list.csv.gz";

using Cells = std::vector<std::vector<std::string>>;

Claim claim_of_types(const fs::path& member) {
  return member.filename() == kTypes && !member.string().starts_with("__MACOSX") ? Claim::certain
                                                                                 : Claim::none;
}

/// Returns the list of relations, or null.
std::unique_ptr<Input> open_types(const fs::path& path, ReadState& state) {
  const MemberRules rules{claim_of_types, member_rules().stays_packed};
  std::error_code absent;
  for (const fs::path& file : {path / "raw" / kTypes, path / kTypes}) {
    if (fs::is_regular_file(file, absent)) return std::make_unique<Input>(file, state, rules);
  }
  if (extension_of(path) != ".zip" || !fs::is_regular_file(path, absent)) return nullptr;
  try {
    auto input = std::make_unique<Input>(path, state, rules);
    return input->member() ? std::move(input) : nullptr;
  } catch (const DataError&) {
    // It is some other archive, and its own reader will name any damage.
    return nullptr;
  }
}

Cells cells_in(Input* file) {
  constexpr std::size_t kEnough = std::size_t{1} << 20;
  Cells rows;
  for (const std::string_view line :
       split_words(file != nullptr ? file->peek(kEnough) : "", "\r\n")) {
    const std::vector<std::string_view> cells = split_words(line, ",");
    rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

}  // namespace typed_ogb
}  // namespace

std::optional<TypedOgb> open_typed_ogb(const std::filesystem::path& path) {
  using namespace typed_ogb;
  ReadState state;
  const std::unique_ptr<Input> types = open_types(path, state);
  if (!types) return std::nullopt;
  const auto require = [&](bool holds, std::string_view file) {
    if (!holds)
      refuse_damaged_graph(*types, "OGB set", fmt::format("its {} is missing or unreadable", file));
  };
  const Cells counts = cells_in(types->open_sibling("num-node-dict.csv.gz").get());
  if (counts.size() > 2)
    throw DataError(path,
                    "this OGB set holds several graphs, whose ids each start from 0; load it with "
                    "the ogb package, and build the graph that you want");
  require(counts.size() == 2 && counts[0].size() == counts[1].size(), "num-node-dict.csv.gz");
  TypedOgb set{{.file = path}, {}};
  for (std::size_t at = 0; at < counts[0].size(); ++at) {
    require(to_count(counts[1][at]).has_value(), "num-node-dict.csv.gz");
    set.schema.vertices.push_back({.name = counts[0][at], .count = to_count(counts[1][at])});
  }
  for (const std::vector<std::string>& names : cells_in(types.get())) {
    require(names.size() == 3, kTypes);
    const EdgeType type{names[0], names[1], names[2]};
    for (const std::string& name : names) require(!fault_in_type_name(name), kTypes);
    const fs::path folder =
        fmt::format("relations/{}___{}___{}", type.source, type.name, type.destination);
    const fs::path edges =
        fs::path(types->member().value_or(types->path())).replace_filename(folder / "edge.csv.gz");
    set.schema.edges.push_back(
        {type,
         {{types->member() ? path : edges}},
         {.source = 1,
          .target = 2,
          .header = false,
          .member = types->member() ? std::optional(edges.string()) : std::nullopt}});
    const Cells announced = cells_in(types->open_sibling(folder / "num-edge-list.csv.gz").get());
    require(announced.size() == 1 && announced[0].size() == 1,
            (folder / "num-edge-list.csv.gz").string());
    set.edges[type] = to_count(announced[0][0]).value_or(-1);
  }
  return set;
}

}  // namespace csrforge
