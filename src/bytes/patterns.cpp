// Expanding patterns with the system's glob.
#include "bytes/patterns.hpp"

#include <glob.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "csrforge/error.hpp"

namespace csrforge {

std::vector<std::filesystem::path> expand_patterns(
    const std::vector<std::filesystem::path>& inputs) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& input : inputs) {
    const std::size_t before = files.size();
    if (std::error_code absent; input.native().find_first_of("*?[") != std::string::npos &&
                                !std::filesystem::exists(input, absent)) {
      // Other programs take it for any depth, and one level would lose files without a word.
      if (input.native().find("**") != std::string::npos)
        throw DataError(input,
                        "** is no wildcard here; name the folder, or give a * for each level");
      glob_t found{};
      const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
      const auto stops = [](const char* /*path*/, int error) {
        return error == ENOENT || error == ENOTDIR ? 0 : 1;
      };
      if (const int status = glob(input.c_str(), GLOB_NOSORT, stops, &found);
          status != 0 && status != GLOB_NOMATCH)
        throw DataError(input, "a folder that it names cannot be listed");
      files.insert(files.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
      std::sort(files.begin() + static_cast<std::ptrdiff_t>(before), files.end());
    }
    if (files.size() == before) files.push_back(input);
  }
  return files;
}

}  // namespace csrforge
