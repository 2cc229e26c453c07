"""Time csrforge beside every peer that is installed, and check that all give the same graph.

A GRAPH is a name from `csrforge fetch --list`, a file, or a kind of `csrforge generate`, which may
carry an edge count, as in kron24:1e6. Writes results.json, results.md and chart.svg.
"""

import argparse
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import commands, native, peers, report, structure
from .results import BenchError, Results, Work
from .subjects import Subject, SubjectMaker
from .wording import printable


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "bench/run", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("graphs", nargs="*", metavar="GRAPH", default=["skewed148"], help="default: skewed148")
    add("--out", type=Path, default=Path("build/bench-results"), help="default: %(default)s")
    add("--data", type=Path, help="a folder for the large temporary files (default: --out)")
    add("--options", default="", help="convert's flags for files: --options='--symmetrize'")
    add("--tile", type=float, metavar="EDGES", help="time copies of each graph, side by side")
    add("--mirror", help="for csrforge fetch")
    add(
        "--work",
        action="append",
        choices=[work.flag for work in Work],
        help="default: the first four",
    )
    add("--skip", action="append", default=[], choices=peers.LIBRARIES, help="leave out a peer")
    add("--repeats", type=int, default=9, help="default: %(default)s, and fewer for slow work")
    args = parser.parse_args()
    if args.repeats < 1 or (args.tile is not None and not 1 <= args.tile < 2**31):
        parser.error("--repeats must be at least 1, and --tile from 1 to below 2^31")
    return args


def subjects_of(graph: str, maker: SubjectMaker, tile: float | None) -> Iterator[Subject]:
    subject = maker.make(graph)
    if tile is None:
        yield subject
    else:
        yield from maker.tile(subject, int(tile))


def measure(subject: Subject, args: argparse.Namespace, results: Results) -> None:
    works = {work for work in Work if work.flag in (args.work or [])} or {*Work} - {
        *structure.WORKS
    }
    print(f"{printable(subject.name)}: {subject.entries:,} entries", file=sys.stderr)
    results.graphs.append(subject.describe())
    if subject.entries == 0 or max(subject.entries, *subject.shape) >= 2**31:
        results.note(subject.name, "the peers take from 1 to 2^31 - 1 edges and vertices")
        works -= {Work.BUILD, Work.FILE}
    copy_ms = native.measure(subject, works, args.repeats, results)
    commands.measure(subject, works, args.repeats, copy_ms, results)
    peers.measure(subject, works, args.repeats, args.skip, results)
    structure.measure(subject, works, args.repeats, args.skip, results)


def main() -> None:
    args = parse_arguments()
    program = Path(os.environ["CSRFORGE_PROGRAM"]).absolute()
    data = args.data or args.out
    for folder in (args.out, data):
        folder.mkdir(parents=True, exist_ok=True)
    results = Results(native.describe_machine(program, args.repeats))
    results.machine["versions"] |= peers.versions(args.skip)
    for graph in args.graphs:
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            maker = SubjectMaker(program, Path(scratch), shlex.split(args.options), args.mirror)
            for subject in subjects_of(graph, maker, args.tile):
                measure(subject, args, results)
                # After each graph, so that a later failure loses nothing.
                report.write(results, args.out)
    print(report.markdown(results), end="")


try:
    main()
except (BenchError, OSError) as error:
    sys.exit(f"bench/run: {printable(str(error))}")
