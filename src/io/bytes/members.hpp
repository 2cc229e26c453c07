// Telling an archive's graph from its other members, by their names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace csrforge {

/// How likely a member of an archive is to be its graph. A `doubtful` one is named like metadata
/// but could be a table, so it is taken only if there is no other. A `likely` one leads a format
/// that has several members, and yields only to a `certain` one.
enum class Claim : std::uint8_t { none, doubtful, possible, likely, certain };

Claim claim_of(std::string_view member);

/// These two say whether a path is that of the edges of an Open Graph Benchmark set, as text or as
/// arrays.
bool is_ogb_text(const std::filesystem::path& path);
bool is_ogb_arrays(const std::filesystem::path& path);

/// Returns the path less a last `.gz`, `.zst`, `.bz2` or `.xz`.
std::filesystem::path without_compression(std::filesystem::path path);

}  // namespace csrforge
