// The names that mark a member as a graph, or as a note on one.
#include <algorithm>
#include <string>
#include <vector>

#include "core/words.hpp"
#include "formats/format.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDocuments =
    ".md .html .pdf .bib .png .json .properties .v .offsets .md5sums";
constexpr std::string_view kTables =
    ".csv .tsv .mtx .el .wel .edges .edgelist .graph .gr .col .clq .npy";
// Files with these extensions hold prose as often as rows.
constexpr std::string_view kPlainText = ".txt .dat";

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split_words(words, " "), word) > 0;
}

bool starts_with_any(std::string_view name, std::string_view starts) {
  return std::ranges::any_of(split_words(starts, " "),
                             [&](std::string_view start) { return name.starts_with(start); });
}

/// Judges a name that starts as those of metadata do, as `citations.csv` and `licensees.txt` also
/// do.
Claim claim_of_lookalike(std::string_view written, std::string_view extension) {
  const std::string name = lower_case(written);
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

/// Returns what an archive is, if only one program's files have this member.
std::string_view project_with(const fs::path& member) {
  const std::string path = lower_case(member.string());
  if (path == "[content_types].xml" || path == "meta-inf/manifest.xml")
    return "this is an .xlsx spreadsheet or a document; save it as CSV";
  if (path == "project_xml" || (path.starts_with("workspace_") && path.ends_with("_xml")))
    return "this is a Gephi project; export its table of edges as CSV";
  if (path.starts_with("cytoscapesession"))
    return "this is a Cytoscape session; export its table of edges as CSV";
  if (path.ends_with("/data.pkl"))
    return "this is a PyTorch pickle; if you trust it, load it in Python and pass its edge_index "
           "to csrforge.build";
  return {};
}

Claim claim_of(const fs::path& member) {
  const fs::path path = lower_case(member.string());
  const std::string name = path.filename();
  const std::string extension = without_compression(name).extension();
  if (path.string().starts_with("__macosx") || name.starts_with('.') ||
      is_among(extension, kDocuments) || !project_with(member).empty())
    return Claim::none;
  Claim best = Claim::none;
  for (const Format* format : formats()) {
    if (format->members.claim != nullptr) best = std::max(best, format->members.claim(path));
  }
  if (best != Claim::none) return best;
  if (starts_with_any(name, "readme license licence citation metadata meta. ent. rel."))
    return claim_of_lookalike(member.filename().string(), extension);
  return Claim::possible;
}

bool stays_packed(const fs::path& member) {
  return std::ranges::any_of(formats(), [&](const Format* format) {
    return format->members.stays_packed != nullptr && format->members.stays_packed(member);
  });
}

std::string explain_archive(std::vector<std::string> members) {
  for (const std::string& member : members) {
    if (const std::string_view kind = project_with(member); !kind.empty()) return std::string(kind);
  }
  std::erase_if(members, [](const std::string& member) { return claim_of(member) == Claim::none; });
  for (const Format* format : formats()) {
    if (format->members.explain == nullptr) continue;
    if (std::string cause = format->members.explain(members); !cause.empty()) return cause;
  }
  return {};
}

}  // namespace

MemberRules member_rules() { return {claim_of, stays_packed, explain_archive}; }

bool has_common_extension(const fs::path& member) {
  const std::string extension = without_compression(member.filename()).extension();
  return is_among(extension, kTables) || is_among(extension, kPlainText) || extension == ".log";
}

}  // namespace csrforge
