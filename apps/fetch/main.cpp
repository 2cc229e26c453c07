#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "csrforge/error.hpp"
#include "fetch/catalogue.hpp"
#include "fetch/download.hpp"
#include "fetch/http.hpp"
#include "shell/arguments.hpp"
#include "shell/program.hpp"
#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsage = R"usage(Usage: csrforge fetch NAME [options]
       csrforge fetch --list

Example:
  csrforge stats "$(csrforge fetch wiki-Vote)"

Downloads a public graph into the cache, unless it is there, and prints the file's path.
A download that stopped is resumed. The file appears whole or not at all.
)usage";

constexpr std::int64_t kDefaultTimeout = 60;

Flags fetch_flags() {
  Flags flags = flag_group("Options");
  auto add = flags.add_options();
  add("list", "show the catalogue");
  add("cache-dir", takes("DIR"), "default: $XDG_CACHE_HOME/csrforge, else ~/.cache/csrforge");
  add("mirror", takes("URL"), "replaces each address's scheme and host; may end in a path");
  add("timeout", takes("SECONDS"), "the longest wait for a silent or busy server (default: 60)");
  add("json", "print the catalogue's entry and the path as JSON");
  add("quiet", "print only the path");
  return flags;
}

fs::path cache_folder(const Arguments& arguments) {
  if (const std::optional<std::string> given = arguments.text("cache-dir")) {
    if (given->empty()) arguments.refuse("cache-dir", "a folder");
    return fs::absolute(*given);
  }
  // The XDG specification has a relative path ignored.
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/')
    return fs::path(cache) / "csrforge";
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != 0)
    return fs::absolute(home) / ".cache/csrforge";
  throw UsageError("neither XDG_CACHE_HOME nor HOME is set; add --cache-dir DIR");
}

std::vector<std::string> addresses(std::vector<std::string> urls, const Arguments& arguments) {
  const std::optional<std::string> given = arguments.text("mirror");
  if (!given) return urls;
  const std::string mirror = given->substr(0, given->find_last_not_of('/') + 1);
  const bool is_http = mirror.starts_with("http://") || mirror.starts_with("https://");
  if (!is_http || mirror.find_first_of("?# ") != std::string::npos)
    arguments.refuse("mirror", "an address such as https://HOST or http://HOST:PORT/PATH");
  std::vector<std::string> mirrored;
  for (const std::string& url : urls) {
    const std::string moved = mirror + UrlParts(url).path;
    if (std::ranges::find(mirrored, moved) == mirrored.end()) mirrored.push_back(moved);
  }
  return mirrored;
}

/// One word for a shell.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-").find(letter) != std::string::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

void print_catalogue() {
  const auto print_row = [](const auto&... cells) {
    const std::string row = fmt::format("{:<20} {:>11} {:>14}  {:<13}  {}", cells...);
    fmt::print("{}\n", row.substr(0, row.find_last_not_of(' ') + 1));
  };
  print_row("Name", "Vertices", "Edges", "Format", "Options for convert");
  for (const Dataset& dataset : catalogue()) {
    print_row(dataset.name, grouped(dataset.vertices), grouped(dataset.edges), dataset.format,
              boost::join(dataset.options, " "));
  }
}

void print_advice(const Dataset& dataset, const fs::path& path) {
  Words command{"csrforge", "convert", shell_word(printable(path.string()))};
  command.insert(command.end(), dataset.options.begin(), dataset.options.end());
  fmt::print(stderr, "{}: {}, {}\n  credit: {}\n  {} -o {}.csr\n", dataset.name,
             counted(dataset.vertices, "vertex", "vertices"),
             counted(dataset.edges, "edge", "edges"), dataset.credit, boost::join(command, " "),
             dataset.name);
}

fs::path fetch_file(const Words& listed, const Arguments& arguments) {
  const std::vector<std::string> urls = addresses(listed, arguments);
  const std::chrono::seconds timeout(
      arguments.integer("timeout", 1, kLongestTimeout.count()).value_or(kDefaultTimeout));
  const fs::path folder = cache_folder(arguments);
  fs::path path = folder / fs::path(listed.front()).filename();
  std::error_code error;
  if (fs::is_regular_file(path, error)) return path;
  fs::create_directories(folder, error);
  if (error) {
    throw DataError(folder, fmt::format("cannot make the folder: {}; choose another --cache-dir",
                                        error.message()));
  }
  const bool quiet = arguments.has("quiet");
  std::vector<std::string> warnings;
  {
    // A signal ends the process at once: the partial file is meant to stay.
    Monitor monitor({.quiet = quiet, .writes_file = false});
    warnings = download(urls, path, timeout, monitor);
  }
  if (quiet) return path;
  for (const std::string& warning : warnings)
    fmt::print(stderr, "csrforge: warning: {}; the file came from another address\n", warning);
  return path;
}

/// The graph's own file comes last, so that it never stands there without the others.
fs::path fetch(const Dataset& dataset, const Arguments& arguments) {
  for (const std::string& url : dataset.companion_urls) fetch_file({url}, arguments);
  Words urls{dataset.url};
  urls.insert(urls.end(), dataset.fallback_urls.begin(), dataset.fallback_urls.end());
  return fetch_file(urls, arguments);
}

/// Returns the entry and the file of the first form of the graph that is in the cache, or else that
/// can be had.
std::pair<Dataset, fs::path> fetch_any_form(const Dataset& dataset, const Arguments& arguments) {
  std::vector<Dataset> forms{dataset};
  for (const Substitute& other : dataset.substitutes) {
    Dataset& form = forms.emplace_back(dataset);
    std::tie(form.url, form.format, form.options, form.companion_urls) =
        std::tie(other.url, other.format, other.options, other.companion_urls);
    form.fallback_urls.clear();
  }
  std::ranges::stable_partition(forms, [&](const Dataset& form) {
    std::error_code absent;
    return fs::is_regular_file(cache_folder(arguments) / fs::path(form.url).filename(), absent);
  });
  Words failures;
  for (const Dataset& form : forms) {
    try {
      const fs::path path = fetch(form, arguments);
      if (!failures.empty() && !arguments.has("quiet"))
        fmt::print(stderr, "csrforge: warning: {}; the graph came as {} from another publisher\n",
                   boost::join(failures, "; "), form.format);
      return {form, path};
    } catch (const DataError& error) {
      // An error with a path is this machine's, and another address would not help.
      if (!error.path().empty()) throw;
      failures.emplace_back(error.what());
    }
  }
  throw DataError(boost::join(failures, "; "));
}

void run_fetch(const Words& words) {
  const std::optional<Arguments> arguments =
      Arguments::parse("csrforge fetch", words, kUsage, fetch_flags());
  if (!arguments) return;
  if (arguments->operands().size() != (arguments->has("list") ? 0 : 1))
    throw UsageError("fetch takes either one name or --list, which shows the names");
  if (arguments->has("list"))
    return arguments->has("json") ? print_json({{"graphs", nlohmann::json(catalogue())}})
                                  : print_catalogue();
  const auto [dataset, path] =
      fetch_any_form(find_dataset(arguments->operands().front()), *arguments);
  if (arguments->has("json")) {
    Json json = nlohmann::json(dataset);
    json["path"] = printable(path.string());
    return print_json(json);
  }
  if (!arguments->has("quiet")) print_advice(dataset, path);
  fmt::print("{}\n", path.string());
}

}  // namespace
}  // namespace csrforge::cli

int main(int argc, char** argv) {
  return csrforge::cli::run_program([&] { csrforge::cli::run_fetch({argv + 1, argv + argc}); });
}
