"""Work inside a running process: the benchmarks of csrforge_bench, and their Python peers."""

import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from ..subjects import SubjectMaker
from . import build_peers, ratings_peers, stats_peers
from .inputs import EDGES
from .peer_support import Reference, load_reference
from .sheet import Sheet

Peer = Callable[[Path, Reference], None]
# The benchmarks of csrforge_bench, by their section.
BENCHMARKS = {
    "text": "^(text|gzip)[^/]*/",
    "attributes": "^ratings-",
    "structure": "^(prepare|structure)-",
    "build": "^(build|shapes|small|row-offsets|unique)-",
    "reductions": "^(copy|axes|edge-rates|row-rates|row-sums|stats)-",
    "limits": "^batches-",
}
ON_GPU = {"torch", "torch_geometric", "cupy"}


def time_peers(sheet: Sheet, needs: dict[Peer, str]) -> None:
    """Each peer comes with the libraries that it needs."""
    unusable = {*sheet.skipped, *(() if sheet.devices("cuda") else ON_GPU)}
    reference = None
    for peer, libraries in needs.items():
        if lacking := [
            name for name in libraries.split() if name in unusable or not find_spec(name)
        ]:
            sheet.leave_out(f"{peer.__name__} needs {' and '.join(lacking)}")
            continue
        text = sheet.inputs.folder / f"skewed148-{sheet.inputs.shrink}.txt"
        if not text.exists():
            sheet.time_kernels("^text-cpu/skewed148/")
        reference = reference or load_reference(sheet, text)
        peer(text, reference)


def compare_on_skewed148(sheet: Sheet, *works: str) -> None:
    """Make the comparison of a plain bench/run, and copy its times."""
    before = len(sheet.results.measurements)
    with tempfile.TemporaryDirectory(dir=sheet.scratch) as scratch:
        maker = SubjectMaker(sheet.program, Path(scratch), [], None)
        shrink = sheet.inputs.shrink
        graph = maker.make("skewed148" + (f":{EDGES // shrink}" if shrink > 1 else ""))
        sheet.compare(graph, list(works))
    for one in sheet.results.measurements[before:]:
        sheet.add(f"{one.work.flag} on {one.device}", one.contender, one.times.median)


def text(sheet: Sheet) -> None:
    compare_on_skewed148(sheet, "build", "file", "cold-start")
    sheet.time_kernels(BENCHMARKS[sheet.section])
    time_peers(sheet, {build_peers.time_names: "pyarrow torch"})


def attributes(sheet: Sheet) -> None:
    sheet.time_kernels(BENCHMARKS[sheet.section])
    time_peers(
        sheet, {ratings_peers.time_pytorch: "pyarrow torch", ratings_peers.time_pandas: "pandas"}
    )


def structure(sheet: Sheet) -> None:
    compare_on_skewed148(sheet, "components", "ten-core", "cores", "triangles")
    sheet.time_kernels(BENCHMARKS[sheet.section])


def build(sheet: Sheet) -> None:
    sheet.time_kernels(BENCHMARKS[sheet.section])
    time_peers(
        sheet,
        {
            build_peers.time_row_offsets: "pyarrow torch",
            build_peers.time_unique: "pyarrow torch",
            build_peers.time_coalesce: "pyarrow torch torch_geometric",
            build_peers.time_package: "csrforge pyarrow torch torch_geometric",
        },
    )


def reductions(sheet: Sheet) -> None:
    sheet.time_kernels(BENCHMARKS[sheet.section])
    time_peers(
        sheet,
        {
            stats_peers.time_cupy: "cupy",
            stats_peers.time_pytorch: "torch",
            stats_peers.time_scipy: "scipy",
        },
    )
