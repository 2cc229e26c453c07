// The names that mark a member as a graph, or as a note on one.
#include "io/bytes/members.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "io/text/words.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDocuments =
    ".md .html .pdf .bib .png .json .properties .v .offsets .md5sums";
constexpr std::string_view kTables =
    ".csv .tsv .mtx .el .wel .edges .edgelist .graph .gr .col .clq .npy";
// These hold prose as often as rows.
constexpr std::string_view kPlainText = ".txt .dat";

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(text::split_words(words, " "), word) > 0;
}

bool starts_with_any(std::string_view name, std::string_view starts) {
  return std::ranges::any_of(text::split_words(starts, " "),
                             [&](std::string_view start) { return name.starts_with(start); });
}

/// Judges a name that starts as those of metadata do. So do `citations.csv` and `licensees.txt`.
Claim claim_of_lookalike(std::string_view written, std::string_view extension) {
  const std::string name = text::lower_case(written);
  const std::string stem = name.substr(0, name.find('.'));
  if (is_among(extension, kTables)) {
    return is_among(stem, "readme license licence meta metadata") ? Claim::doubtful
                                                                  : Claim::possible;
  }
  const std::string word = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  if (name.starts_with("readme") || is_among(word, "license licence") ||
      starts_with_any(written, "CITATION LICENSE LICENCE METADATA"))
    return Claim::none;
  const bool is_text = extension.empty() || is_among(extension, kPlainText);
  if (is_among(stem, "citation metadata meta ent rel"))
    return is_text ? Claim::doubtful : Claim::none;
  return is_text ? Claim::possible : Claim::doubtful;
}

}  // namespace

Claim claim_of(std::string_view member) {
  const fs::path path = text::lower_case(member);
  const std::string name = path.filename();
  const std::string extension = without_compression(name).extension();
  if (path.string().starts_with("__macosx") || name.starts_with('.') ||
      is_among(extension, kDocuments))
    return Claim::none;
  // KONECT puts a network's name after `out.`, where any other program's output has an extension.
  const bool is_konect = name.starts_with("out.") && !is_among(extension, kTables) &&
                         !is_among(extension, kPlainText) && extension != ".log";
  if (is_konect || name.ends_with(".e") || name == "edge_index.npy" ||
      name == path.parent_path().filename().string() + ".mtx")
    return Claim::certain;
  if (name == "format.npy" || is_ogb_text(path) || is_ogb_arrays(path)) return Claim::likely;
  if (starts_with_any(name, "readme license licence citation metadata meta. ent. rel."))
    return claim_of_lookalike(fs::path(member).filename().string(), extension);
  return Claim::possible;
}

bool is_ogb_text(const fs::path& path) {
  return path.filename() == "edge.csv.gz" && path.parent_path().filename() == "raw";
}

bool is_ogb_arrays(const fs::path& path) {
  return path.filename() == "data.npz" && path.parent_path().filename() == "raw";
}

fs::path without_compression(fs::path path) {
  return is_among(text::lower_case(path.extension().string()), ".gz .zst .bz2 .xz")
             ? path.replace_extension()
             : path;
}

}  // namespace csrforge
