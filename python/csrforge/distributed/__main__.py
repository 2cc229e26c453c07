"""Build a folder of shards on a Dask cluster. The flags are parsed as the command's are."""

import json
import os
import sys
from typing import Any

from .. import _core
from .._errors import Error, ResourceError, UsageError, for_command
from ._convert import run_job


def _run() -> None:
    if not (flags := _core.parse_distributed(list(map(os.fsencode, sys.argv[1:])))):
        return
    inputs, as_json, quiet = flags.pop("inputs"), flags.pop("json", None), flags.pop("quiet", None)
    options: dict[str, Any] = {
        name.replace("-", "_"): words if len(words) > 1 else words[0]
        for name, words in flags.items()
    }
    counts = {name: int(options.pop(name)) for name in options.keys() & {"shards", "part_bytes"}}
    output, scheduler = options.pop("output"), options.pop("scheduler", None)
    summary = run_job(inputs, output, scheduler, options, **counts)
    summary["warnings"] = [
        _core.spell_options(warning, _core.FrontEnd.command) for warning in summary["warnings"]
    ]
    for warning in summary["warnings"]:
        print(f"csrforge: warning: {warning}", file=sys.stderr)
    if as_json:
        print(json.dumps(summary))
    elif not quiet:
        print(f"{summary['num_edges']:,} edges in {summary['shards']} shards", file=sys.stderr)


def main() -> int:
    try:
        _run()
    except (Error, ImportError, OSError) as error:
        print(f"csrforge: {for_command(error)}", file=sys.stderr)
        is_lacking = isinstance(error, ResourceError | ImportError)
        return 2 if isinstance(error, UsageError) else 3 if is_lacking else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
