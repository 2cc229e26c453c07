"""Components, cores and triangles of the symmetrized graph, beside SciPy and igraph."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from . import native, peers
from .launching import stored_arrays
from .results import BenchError, Measurement, Results, Work, milliseconds_of, output_of, repeat
from .subjects import Subject

# Each has this name in csrforge_bench.
WORKS = {
    Work.COMPONENTS: "components",
    Work.TEN_CORE: "10-core",
    Work.CORES: "cores",
    Work.TRIANGLES: "triangles",
}
# A job gives one figure of its result, which must be csrforge's.
Jobs = Iterator[tuple[Work, Callable[[], int]]]


def scipy_jobs(offsets: Any, indices: Any) -> Jobs:
    from scipy.sparse import csgraph, csr_array

    matrix = csr_array((np.ones(len(indices)), indices, offsets), shape=(len(offsets) - 1,) * 2)
    # On a symmetric graph these are the same components, and SciPy finds them with no transposing.
    yield Work.COMPONENTS, lambda: csgraph.connected_components(matrix, connection="strong")[0]


def igraph_jobs(offsets: Any, indices: Any) -> Jobs:
    import igraph

    rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    graph = igraph.Graph(len(offsets) - 1, np.column_stack([rows, indices])[rows < indices])
    degrees = np.diff(offsets).astype(np.float64)
    wedges = degrees * (degrees - 1) / 2
    yield Work.COMPONENTS, lambda: len(graph.connected_components())
    yield Work.TEN_CORE, lambda: graph.k_core(10).ecount()
    yield Work.CORES, lambda: max(graph.coreness(), default=0)
    yield (
        Work.TRIANGLES,
        lambda: round(graph.transitivity_local_undirected(mode="zero") @ wedges / 3),
    )


def measure(
    subject: Subject, works: set[Work], repeats: int, skipped: list[str], results: Results
) -> None:
    if not (works := works & WORKS.keys()):
        return
    if subject.shape[0] != subject.shape[1] or "--bipartite" in subject.options:
        results.note(subject.name, "only a square graph can be symmetrized")
        return
    cleaning = ["--symmetrize", "--drop-self-loops", "--duplicates=first"]
    own = [word for word in subject.options if word not in cleaning]
    path = subject.scratch / "symmetric.csr"
    arrays = stored_arrays(subject.program, path, subject.file, *own, *cleaning)
    pattern = f"^prepare-.pu/({'|'.join(WORKS[work] for work in works)})/"
    runs = native.run_bench(subject.program, pattern, f"--graph={path}", f"--repeats={repeats}")[1]
    for name, run in runs.items():
        group, work_name, contender = name.split("/")
        work = next(work for work in works if WORKS[work] == work_name)
        times = native.times_of(run)
        results.measurements.append(Measurement(subject.name, work, group[-3:], contender, times))

    stats = partial(output_of, subject.program, "stats", path, "--json")
    figures = json.loads(stats("--structure"))["structure"]
    expected = {
        Work.COMPONENTS: figures["components"],
        Work.TEN_CORE: json.loads(stats("--min-degree=10"))["num_edges"] // 2,
        Work.CORES: figures["max_core"],
        Work.TRIANGLES: figures["triangles"],
    }

    def check(name: str, work: Work, job: Callable[[], int]) -> None:
        if job() != expected[work]:
            raise BenchError(f"{subject.name}: {name} and csrforge disagree on the {WORKS[work]}")

    for name, jobs in (("SciPy", scipy_jobs), ("igraph", igraph_jobs)):
        if name.lower() not in peers.installed(skipped):
            continue
        for work, job in jobs(arrays["offsets"], arrays["indices"]):
            if work in works:
                times = repeat(partial(milliseconds_of, partial(check, name, work, job)), repeats)
                results.measurements.append(Measurement(subject.name, work, "cpu", name, times))
