// Finding Parquet files, and the columns that their folders' names hold.
#include "formats/parquet/folders.hpp"

#include <fmt/format.h>

#include <set>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"

namespace csrforge {
namespace parquet {
namespace {

namespace fs = std::filesystem;

/// Lists them in order of name, but not those that writers hide with a dot or an underscore.
void list_files(const fs::path& folder, Paths above, Paths& files) {
  std::error_code error;
  above.push_back(fs::canonical(folder, error));
  if (std::ranges::count(above, above.back()) > 1) return;
  Paths paths(fs::directory_iterator(folder, error), {});
  if (error) throw DataError(folder, "cannot list it: " + error.message());
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    const std::string name = path.filename();
    const bool is_folder = fs::is_directory(path, error);
    if (name[0] == '.' || (name[0] == '_' && (!is_folder || name.find('=') == std::string::npos)))
      continue;
    is_folder ? list_files(path, above, files) : files.push_back(path);
  }
}

/// Returns the name of the table format that keeps its log in the folder, if one does.
std::optional<std::string> log_in(const fs::path& folder) {
  std::error_code absent;
  if (fs::is_directory(folder / "_delta_log", absent)) return "a Delta";
  if (fs::is_directory(folder / ".hoodie", absent)) return "a Hudi";
  for (const fs::path& file : Paths(fs::directory_iterator(folder / "metadata", absent), {})) {
    if (file.string().ends_with(".metadata.json")) return "an Iceberg";
  }
  return std::nullopt;
}

/// Only the log of such a table says which of its files and rows still count.
void refuse_logged_tables(const Paths& files) {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    for (fs::path folder = fs::absolute(file).lexically_normal().parent_path();
         seen.insert(folder).second; folder = folder.parent_path()) {
      if (const std::optional<std::string> kind = log_in(folder))
        throw DataError(
            folder,
            fmt::format("it is {} table, whose files also hold rows that were deleted; export it "
                        "as plain Parquet, or pass a query's result to csrforge.build",
                        *kind));
    }
  }
}

Paths parts_in(const fs::path& folder) {
  const Pattern note(R"(^(readme|licen[cs]e|notice)|\.(md|crc|md5|sha\d+|csrforge\.json)$)", true);
  // Such a file may repeat the rows of a finished part.
  const Pattern leftover(R"((~|\.(_COPYING_|bak|inprogress|old|orig|part|tmp))$)");
  Paths files;
  list_files(folder, {}, files);
  Paths parts;
  Paths others;
  for (const fs::path& file : files) {
    if (!leftover.is_in(file.filename().string()) && is_parquet(file)) {
      parts.push_back(file);
    } else if (std::error_code error;
               !note.is_in(file.filename().string()) && fs::file_size(file, error) > 0) {
      others.push_back(file);
    }
  }
  refuse_logged_tables(parts);
  if (parts.empty() || others.empty()) return parts;
  throw DataError(others[0],
                  "it is no finished Parquet file, and may hold edges that the others lack; move "
                  "it out of the folder, or start its name with _");
}

}  // namespace
}  // namespace parquet

bool is_parquet(const std::filesystem::path& path) try {
  if (path.extension() == ".parquet") return true;
  std::string top(5, '\0');
  // A pipe would lose the bytes that were looked at.
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent) && path != "-")
    File::open_to_read(path).read_at(0, top);
  return top == "PAR1\x15" || top == "PARE\x15";
} catch (const DataError&) {
  return false;
}

std::vector<ParquetPart> parquet_parts(const Paths& inputs) {
  namespace fs = std::filesystem;
  std::vector<ParquetPart> parts;
  // The folders that all the inputs share say only where the table is.
  std::optional<Paths> shared;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const fs::path& path = inputs[input];
    std::error_code absent;
    Paths files = fs::is_directory(path, absent) ? parquet::parts_in(path) : Paths{};
    if (files.empty() && !is_parquet(path)) continue;
    const fs::path folder = (files.empty() ? fs::absolute(path) : fs::absolute(path) / "")
                                .lexically_normal()
                                .parent_path();
    if (!shared) shared.emplace(folder.begin(), folder.end());
    shared->erase(std::mismatch(shared->begin(), shared->end(), folder.begin(), folder.end()).first,
                  shared->end());
    for (const fs::path& file : files.empty() ? Paths{path} : files) parts.push_back({file, input});
  }
  // One file of such a table may be meant as it is.
  Paths files(parts.size() > 1 ? parts.size() : 0);
  for (std::size_t at = 0; at < files.size(); ++at) files[at] = parts[at].path;
  parquet::refuse_logged_tables(files);
  for (ParquetPart& part : parts) {
    const fs::path folder = fs::absolute(part.path).lexically_normal().parent_path();
    for (auto step = std::next(folder.begin(), std::ssize(shared.value_or(Paths{})));
         step != folder.end(); ++step) {
      const std::string name = *step;
      const std::size_t sign = name.find('=');
      if (sign == 0 || sign == std::string::npos) continue;
      const std::string value = name.substr(sign + 1);
      const std::string key = unescaped(name.substr(0, sign));
      std::erase_if(part.keys, [&](const auto& outer) { return outer.first == key; });
      part.keys.emplace_back(key, value == "__HIVE_DEFAULT_PARTITION__"
                                      ? std::nullopt
                                      : std::optional(unescaped(value)));
    }
  }
  return parts;
}

}  // namespace csrforge
