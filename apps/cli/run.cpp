#include "cli/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/messages.hpp"
#include "csrforge/version.hpp"
#include "shell/help_forms.hpp"
#include "shell/program.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kUsage =
    R"(csrforge turns edge lists into CSR graphs, on the GPU or the CPU.

Examples:
  csrforge convert edges.csv -o graph.csr
  csrforge stats edges.csv

Usage:
  csrforge convert INPUT... -o OUTPUT       build a graph from edge lists or graph files
  csrforge stats INPUT...                   degree and neighbour statistics
  csrforge info FILE.csr [--verify]         describe a graph file, or check it
  csrforge generate KIND -o OUTPUT          make a seeded synthetic graph
  csrforge fetch NAME | --list              download a public graph, or list them
  csrforge COMMAND --help                   list a command's options
  csrforge --help-as man|bash|zsh           print the man page, or a shell's completions
  csrforge --version

Exit status: 0 done, 1 bad input or failed I/O, 2 bad usage, 3 no GPU or too little memory.
)";

/// `fetch` is a program of its own. libcurl and the two dozen libraries that it needs would double
/// the time that every other command takes on a small file.
[[noreturn]] void become(const std::filesystem::path& program, Words words) {
  words.insert(words.begin(), program);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  (void)std::fflush(stdout);
  execv(program.c_str(), pointers.data());
  throw ResourceError(fmt::format("cannot start {}: {}; install csrforge again", program.string(),
                                  std::strerror(errno)));
}

// NOLINTNEXTLINE(misc-no-recursion): each command prints its own part of the help.
void dispatch(const Words& words, const std::filesystem::path& programs) {
  // The last one replaces this process.
  const Words commands{"convert", "stats", "info", "generate", "fetch"};
  if (words.empty()) throw UsageError("no command was given; try 'csrforge --help'");
  const std::string& command = words.front();
  const Words rest(words.begin() + 1, words.end());
  if (command == "convert") {
    run_convert(rest);
  } else if (command == "stats") {
    run_stats(rest);
  } else if (command == "info") {
    run_info(rest);
  } else if (command == "generate") {
    run_generate(rest);
  } else if (command == "fetch") {
    become(programs / "csrforge-fetch", rest);
  } else if (command == "--help" || command == "-h") {
    fmt::print("{}", kUsage);
  } else if (command == "--help-as" && rest.size() == 1) {
    print_top_as(rest[0], kUsage, commands);
    for (const std::string& own : commands) dispatch({own, command, rest[0]}, programs);
  } else if (command == "--version") {
    fmt::print(
        "csrforge {} ({})\n", version(),
        cuda_architectures().empty() ? "CPU only" : fmt::format("CUDA: {}", cuda_architectures()));
  } else {
    const std::optional<std::string> nearest = nearest_word(command, commands);
    throw UsageError(
        fmt::format("'{}' is no command{}; use convert, stats, info, generate or fetch", command,
                    nearest ? fmt::format(" (did you mean '{}'?)", *nearest) : ""));
  }
}

}  // namespace

int run(const Words& words, const std::filesystem::path& programs) {
  // CUDA starts and ends sooner with fewer queues. Only the command may ask for that, since a
  // library shares its process.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  return run_program([&] { dispatch(words, programs); });
}

}  // namespace csrforge::cli
