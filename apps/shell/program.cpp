#include "shell/program.hpp"

#include <csignal>
#include <cstdio>
#include <new>

#include "options/options.hpp"
#include "shell/monitor.hpp"

namespace csrforge::cli {
namespace {

enum ExitStatus : std::uint8_t { kDone, kBadInput, kBadUsage, kMissingResource };

ExitStatus fail(ExitStatus status, std::string_view message) {
  std::fputs(("csrforge: " + printable(spell_options(message, FrontEnd::command)) + "\n").c_str(),
             stderr);
  return status;
}

}  // namespace

int run_program(const std::function<void()>& work) {
  // A file past `ulimit -f` then fails like one on a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    work();
    if (std::fflush(stdout) != 0) throw DataError("cannot write to standard output");
    return kDone;
  } catch (const Interrupted& interrupt) {
    interrupt.end_process();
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
