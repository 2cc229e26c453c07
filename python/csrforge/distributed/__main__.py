"""Build a folder of shards on a Dask cluster. Graph options are those of `csrforge convert`."""

import argparse
import json
import sys
from typing import Any

from .. import _core
from .._errors import Error, ResourceError, UsageError, for_command
from .._options import ReadOptions
from ._convert import run_job

_SWITCHES = {
    "symmetrize",
    "drop_self_loops",
    "edge_ids",
    "bipartite",
    "header",
    "no_header",
    "largest_component",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m csrforge.distributed", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="text or Parquet files")
    parser.add_argument("-o", "--output", dest="output_dir", required=True, metavar="FOLDER")
    parser.add_argument(
        "--scheduler", dest="client", metavar="ADDRESS", help="default: a local cluster"
    )
    parser.add_argument(
        "--shards", type=int, help="default: one for each worker thread, or 2^26 edges"
    )
    parser.add_argument(
        "--part-bytes", type=int, default=argparse.SUPPRESS, help="of input for each task"
    )
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    parser.add_argument("--quiet", action="store_true", help="no summary; warnings still show")
    for name in sorted(ReadOptions.__optional_keys__ - {"attributes"}):
        kind: dict[str, Any] = (
            {"action": "store_true", "default": None} if name in _SWITCHES else {}
        )
        if name in ("attribute", "where"):
            kind["action"] = "append"
        if name in ("source", "target", "weight"):
            kind["type"] = lambda text: int(text) if text.isdecimal() else text
        parser.add_argument("--" + name.replace("_", "-"), **kind)
    return parser


def main() -> int:
    arguments = vars(_parser().parse_args())
    as_json, quiet = arguments.pop("json"), arguments.pop("quiet")
    try:
        summary = run_job(**arguments)
    except (Error, ImportError, OSError) as error:
        print(f"csrforge: {for_command(error)}", file=sys.stderr)
        return (
            2
            if isinstance(error, UsageError)
            else 3
            if isinstance(error, ResourceError | ImportError)
            else 1
        )
    summary["warnings"] = [
        _core.spell_options(warning, _core.FrontEnd.command) for warning in summary["warnings"]
    ]
    for warning in summary["warnings"]:
        print(f"csrforge: warning: {warning}", file=sys.stderr)
    if as_json:
        print(json.dumps(summary))
    elif not quiet:
        print(f"{summary['num_edges']:,} edges in {summary['shards']} shards", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
