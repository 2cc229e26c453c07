#include "run.hpp"

#include <fmt/core.h>

#include <boost/program_options/errors.hpp>
#include <csignal>
#include <cstdio>
#include <new>

#include "commands.hpp"
#include "csrforge/detail/front_ends.hpp"
#include "csrforge/error.hpp"
#include "csrforge/version.hpp"
#include "monitor.hpp"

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
  csrforge --version

Exit status: 0 done, 1 bad input or failed I/O, 2 bad usage, 3 no GPU, no libcurl or too little memory.
)";

enum ExitStatus : std::uint8_t { kDone, kBadInput, kBadUsage, kMissingResource };

void dispatch(const Words& words, const TableSupport& tables) {
  if (words.empty()) throw UsageError("no command was given; try 'csrforge --help'");
  const std::string& command = words.front();
  const Words rest(words.begin() + 1, words.end());
  if (command == "convert") {
    run_convert(rest, tables);
  } else if (command == "stats") {
    run_stats(rest, tables);
  } else if (command == "info") {
    run_info(rest);
  } else if (command == "generate") {
    run_generate(rest);
  } else if (command == "fetch") {
    run_fetch(rest);
  } else if (command == "--help" || command == "-h" || command == "help") {
    fmt::print("{}", kUsage);
  } else if (command == "--version") {
    fmt::print(
        "csrforge {} ({})\n", version(),
        cuda_architectures().empty() ? "CPU only" : fmt::format("CUDA: {}", cuda_architectures()));
  } else {
    const std::optional<std::string> nearest =
        detail::nearest_word(command, {"convert", "stats", "info", "generate", "fetch"});
    throw UsageError(
        fmt::format("'{}' is no command{}; use convert, stats, info, generate or fetch", command,
                    nearest ? fmt::format(" (did you mean '{}'?)", *nearest) : ""));
  }
  if (std::fflush(stdout) != 0) throw DataError("cannot write to standard output");
}

ExitStatus fail(ExitStatus status, std::string_view message) {
  std::fputs(
      ("csrforge: " + printable(detail::spell_options(message, detail::FrontEnd::command)) + "\n")
          .c_str(),
      stderr);
  return status;
}

}  // namespace

int run(const Words& words, const TableSupport& tables) {
  // A file past `ulimit -f` then fails like one on a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(words, tables);
    return kDone;
  } catch (const Interrupted& interrupt) {
    interrupt.end_process();
  } catch (const boost::program_options::error& error) {
    return fail(kBadUsage,
                fmt::format("{}; try 'csrforge {} --help'", error.what(), words.front()));
  } catch (const UsageError& error) {
    return fail(kBadUsage, error.what());
  } catch (const ResourceError& error) {
    return fail(kMissingResource, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kMissingResource, "out of host memory; free some, or raise the process's limit");
  } catch (const std::exception& error) {
    return fail(kBadInput, error.what());
  }
}

}  // namespace csrforge::cli
