"""Time csrforge beside every peer that is installed, and check that all give the same graph.

A GRAPH is a name from `csrforge fetch --list`, a file, or a kind of `csrforge generate`, which may
carry an edge count, as in kron24:1e6. Writes results.json, results.md and chart.svg.
With --figures it measures what the docs show, and writes figures.json and figures.md.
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
    add = parser.add_argument_group("the figures of the docs").add_argument
    add("--figures", nargs="*", metavar="SECTION", help="all, or those sections")
    add("--earlier", type=Path, metavar="PROGRAM", help="another build, to time beside this one")
    add("--webgraph", type=Path, metavar="FILE", help="a .graph with .properties and .offsets")
    add("--scratch", type=Path, help="a folder for outputs and spills (default: --data)")
    add("--shrink", type=int, default=1, metavar="N", help="make every workload N times smaller")
    args = parser.parse_args()
    if min(args.repeats, args.shrink) < 1 or (args.tile is not None and not 1 <= args.tile < 2**31):
        parser.error("--repeats and --shrink must be at least 1, and --tile from 1 to below 2^31")
    return args


def subjects_of(graph: str, maker: SubjectMaker, tile: float | None) -> Iterator[Subject]:
    subject = maker.make(graph)
    if tile is None:
        yield subject
    else:
        yield from maker.tile(subject, int(tile))


def measure(subject: Subject, flags: list[str], args: argparse.Namespace, results: Results) -> None:
    works = {work for work in Work if work.flag in flags} or {*Work} - {*structure.WORKS}
    print(f"{printable(subject.name)}: {subject.entries:,} entries", file=sys.stderr)
    results.graphs.append(subject.describe())
    if subject.entries == 0 or max(subject.entries, *subject.shape) >= 2**31:
        results.note(subject.name, "the peers take from 1 to 2^31 - 1 edges and vertices")
        works -= {Work.BUILD, Work.FILE}
    copy_ms = native.measure(subject, works, args.repeats, results)
    commands.measure(subject, works, args.repeats, copy_ms, results)
    peers.measure(subject, works, args.repeats, args.skip, results)
    structure.measure(subject, works, args.repeats, args.skip, results)


def measure_figures(program: Path, data: Path, args: argparse.Namespace, results: Results) -> None:
    # Only the figures need pyarrow.
    from .figures import SECTIONS
    from .figures.inputs import Inputs
    from .figures.sheet import EARLIER, Sheet

    if unknown := set(args.figures) - SECTIONS.keys():
        raise BenchError(f"{min(unknown)} is none of the sections {', '.join(SECTIONS)}")

    def compare(subject: Subject, flags: list[str]) -> None:
        measure(subject, flags, args, results)
        report.write(results, args.out)

    programs = {"csrforge": program} | ({EARLIER: args.earlier.absolute()} if args.earlier else {})
    inputs = Inputs(program, data.absolute() / f"inputs-{args.shrink}", args.shrink)
    inputs.folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=args.scratch or data) as scratch:
        sheet = Sheet(
            programs,
            inputs,
            results,
            args.repeats,
            Path(scratch),
            args.webgraph,
            args.skip,
            compare,
        )
        for name in args.figures or SECTIONS:
            print(f"measuring {name}", file=sys.stderr)
            sheet.section = name
            SECTIONS[name](sheet)
            # After each section, so that a later failure loses nothing.
            text = sheet.write(args.out)
    print(text, end="")


def main() -> None:
    args = parse_arguments()
    program = Path(os.environ["CSRFORGE_PROGRAM"]).absolute()
    data = args.data or args.out
    for folder in (args.out, data):
        folder.mkdir(parents=True, exist_ok=True)
    results = Results(native.describe_machine(program, args.repeats))
    results.machine["versions"] |= peers.versions(args.skip)
    if args.figures is not None:
        measure_figures(program, data, args, results)
        return
    for graph in args.graphs:
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            maker = SubjectMaker(program, Path(scratch), shlex.split(args.options), args.mirror)
            for subject in subjects_of(graph, maker, args.tile):
                measure(subject, args.work or [], args, results)
                # After each graph, so that a later failure loses nothing.
                report.write(results, args.out)
    print(report.markdown(results), end="")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench/run: {printable(str(error))}")
