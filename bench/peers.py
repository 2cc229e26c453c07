#!/usr/bin/env python3
"""Time the Python peers on the text file of a csrforge_bench run, and print the ratios to it.

Every peer's result is checked against the graph that the csrforge command builds from that file.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import scipy.io
import scipy.sparse
from safetensors.numpy import load_file

Result = TypeVar("Result")
COMMENT_LINES = 3  # What `csrforge generate` puts above the edges.


@dataclass
class Reference:
    """csrforge's graph, with rows by destination, and its times by benchmark name."""

    offsets: Any
    indices: Any
    milliseconds: dict[str, float]

    @property
    def vertices(self) -> int:
        return len(self.offsets) - 1

    def report(self, group: str, peer: str, milliseconds: float, *, agrees: bool) -> None:
        if not agrees:
            raise SystemExit(f"{group}: {peer} and csrforge disagree")
        line = f"{group:<18}{peer:<26}{milliseconds:>10.2f} ms"
        if ours := self.milliseconds.get(f"{group}/skewed148/csrforge"):
            line += f"  csrforge {ours:>9.3f} ms  speed {milliseconds / ours:.2f}x"
        print(line, flush=True)


def load_reference(program: Path, text: Path, results: Path) -> Reference:
    with text.open() as lines:
        vertices = next(line for line in lines if line.startswith("# Nodes:")).split()[2]
    with tempfile.TemporaryDirectory(dir=text.parent) as folder:
        graph = Path(folder) / "graph.csr"
        command = [program, "convert", text, "--vertices", vertices, "--quiet", "-o", graph]
        subprocess.run(list(map(str, command)), check=True)
        arrays = load_file(graph)
    runs = json.loads(results.read_text())["benchmarks"]
    times = {run["name"].split("/iterations")[0]: run["real_time"] for run in runs}
    return Reference(arrays["offsets"], arrays["indices"], times)


def median_time(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """Milliseconds after a warm-up, and the result."""
    result = work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), result


def read_edges(text: Path) -> Any:
    return pyarrow.csv.read_csv(
        text,
        pyarrow.csv.ReadOptions(skip_rows=COMMENT_LINES, column_names=["source", "target"]),
        pyarrow.csv.ParseOptions(delimiter="\t"),
        pyarrow.csv.ConvertOptions(column_types={"source": pa.int32(), "target": pa.int32()}),
    )


def time_pytorch(text: Path, reference: Reference) -> None:
    import torch  # Only a machine with a GPU needs it.

    def to_gpu(column: Any) -> Any:
        return torch.from_numpy(column.to_numpy()).cuda()

    def row_offsets(rows: Any) -> Any:
        offsets = torch.zeros(reference.vertices + 1, dtype=torch.int64, device="cuda")
        torch.cumsum(torch.bincount(rows, minlength=reference.vertices), 0, out=offsets[1:])
        torch.cuda.synchronize()
        return offsets

    def text_to_csr() -> Any:
        edges = read_edges(text)
        rows, columns = to_gpu(edges["target"]), to_gpu(edges["source"])
        keys = torch.sort((rows.long() << 32) | columns).values
        return (keys & 0xFFFFFFFF).int(), row_offsets(rows)

    rows = to_gpu(read_edges(text)["target"])
    milliseconds, offsets = median_time(lambda: row_offsets(rows), 9)
    agrees = np.array_equal(offsets.cpu().numpy(), reference.offsets)
    reference.report("row-offsets-gpu", "PyTorch bincount + cumsum", milliseconds, agrees=agrees)
    milliseconds, (indices, _) = median_time(text_to_csr, 3)
    agrees = np.array_equal(indices.cpu().numpy(), reference.indices)
    reference.report("text-gpu", "pyarrow + PyTorch", milliseconds, agrees=agrees)


def write_matrix_market(text: Path, path: Path, vertices: int) -> None:
    """The transpose, so that SciPy's rows are destinations too."""
    edges = read_edges(text)
    entries = pa.table({name: pyarrow.compute.add(edges[name], 1) for name in ("target", "source")})
    with path.open("wb") as file:
        file.write(b"%%MatrixMarket matrix coordinate pattern general\n")
        file.write(f"{vertices} {vertices} {len(edges)}\n".encode())
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ")
        pyarrow.csv.write_csv(entries, file, options)


def time_scipy(text: Path, reference: Reference) -> None:
    with tempfile.TemporaryDirectory(dir=text.parent) as folder:
        path = Path(folder) / "graph.mtx"
        write_matrix_market(text, path, reference.vertices)
        milliseconds, matrix = median_time(lambda: scipy.io.mmread(path).tocsr(), 1)
    # SciPy adds up repeated entries.
    ours = scipy.sparse.csr_matrix(
        (np.ones(len(reference.indices)), reference.indices.copy(), reference.offsets.copy()),
        shape=matrix.shape,
    )
    ours.sum_duplicates()
    parts = ("indptr", "indices", "data")
    agrees = all(np.array_equal(getattr(ours, part), getattr(matrix, part)) for part in parts)
    reference.report("text-cpu", "SciPy mmread + tocsr", milliseconds, agrees=agrees)


def main() -> None:
    peers = {"pytorch": time_pytorch, "scipy": time_scipy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the text file in the benchmark's data folder")
    parser.add_argument("results", type=Path, help="the run's --benchmark_out file")
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/csrforge"))
    parser.add_argument("--peer", action="append", choices=peers, help="default: all")
    args = parser.parse_args()
    reference = load_reference(args.program, args.text, args.results)
    for name in args.peer or peers:
        peers[name](args.text, reference)


if __name__ == "__main__":
    main()
