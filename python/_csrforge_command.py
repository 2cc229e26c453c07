"""The csrforge command that pip installs.

It stands outside the package, since importing that takes ten times as long as converting a small
file.
"""

import os
import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def main() -> int:
    package = PathFinder.find_spec("csrforge")
    spec = package and PathFinder.find_spec("csrforge._core", package.submodule_search_locations)
    if not spec or not spec.loader:
        sys.exit("csrforge: the package is not installed whole; install it again")
    core = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(core)
    # Python changes these two, and the command expects what a shell gives it.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    words = [os.fsencode(word) for word in sys.argv[1:]]
    return int(core.run_command(words, os.path.dirname(core.__file__ or "")))  # noqa: PTH120


if __name__ == "__main__":
    sys.exit(main())
