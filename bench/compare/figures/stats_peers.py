"""Peers that reduce arrays, and that work out the figures of `csrforge stats`."""

import json
import math
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .peer_support import Reference, median_time, on_gpu

SHAPE = (512, 256, 256)


def time_cupy(_text: Path, reference: Reference) -> None:
    import cupy

    def finished(reduce: Any, axes: tuple[int, ...]) -> None:
        reduce(axis=axes)
        cupy.cuda.Stream.null.synchronize()

    for kind in ("int64", "float32", "float64", "complex64", "complex128"):
        array = (1000 * cupy.random.rand(*SHAPE)).astype(kind)
        for name, axes in (("last", (2,)), ("last-two", (1, 2))):
            for reduction in ("sum", "min", "max"):
                taken, _ = median_time(partial(finished, getattr(array, reduction), axes), 25)
                reference.report(f"axes-gpu/{kind}-{reduction}-{name}", "CuPy", taken, agrees=True)


def describe(degrees: Any, counts: Any, top: Any) -> dict[str, Any]:
    """From NumPy arrays of the distinct degrees, their counts, and the top vertices."""
    vertices = counts.sum()
    mean = (degrees * counts).sum() / vertices
    ranks = np.searchsorted(counts.cumsum(), [-(-vertices * p // 100) for p in (50, 90, 99)])
    return {
        "stddev": math.sqrt(((degrees - mean) ** 2 * counts).sum() / vertices),
        **dict(zip(("median", "p90", "p99"), degrees[ranks].tolist(), strict=True)),
        "histogram": np.stack([degrees, counts], axis=1).tolist(),
        "top": top.tolist(),
    }


def agrees(found: Any, ours: Any) -> bool:
    if isinstance(found, dict):
        return all(agrees(value, ours[key]) for key, value in found.items())
    return math.isclose(found, ours, rel_tol=1e-7) if isinstance(found, float) else found == ours


def our_summary(text: Path, reference: Reference) -> Any:
    command = [reference.sheet.program, "stats", text, f"--vertices={reference.vertices}", "--json"]
    summary = json.loads(subprocess.check_output(list(map(str, command))))
    for key in ("in_degree", "out_degree"):
        summary[key]["top"] = [top["vertex"] for top in summary[key]["top"]]
    return summary


def torch_summary(offsets: Any, columns: Any) -> dict[str, Any]:
    import torch

    in_degree = offsets.diff().long()
    vertices = len(in_degree)
    out_degree = torch.bincount(columns, minlength=vertices)
    rows = torch.repeat_interleave(offsets.diff(), output_size=len(columns))
    pairs = torch.unique_consecutive((rows.long() << 32) | columns)
    links = pairs[(pairs >> 32) != (pairs & 0xFFFFFFFF)]
    # Sorting the reverses first makes the search cheaper than the sort costs.
    reverses = ((links << 32) | (links >> 32)).sort().values
    places = torch.searchsorted(links, reverses).clamp_(max=len(links) - 1)
    x, y = out_degree.double()[columns], in_degree.double()[rows]
    x -= x.mean()
    y -= y.mean()

    def distribution(degree: Any) -> dict[str, Any]:
        top = torch.topk(degree * vertices - torch.arange(vertices, device="cuda"), 10).indices
        return describe(*(a.cpu().numpy() for a in (*degree.unique(return_counts=True), top)))

    return {
        "self_loops": int(torch.count_nonzero(rows == columns)),
        "duplicate_edges": len(columns) - len(pairs),
        "isolated_vertices": int(torch.count_nonzero(in_degree + out_degree == 0)),
        "reciprocity": int(torch.count_nonzero(links[places] == reverses)) / len(links),
        "assortativity": float(x @ y / ((x @ x) * (y @ y)).sqrt()),
        "in_degree": distribution(in_degree),
        "out_degree": distribution(out_degree),
    }


def time_pytorch(text: Path, reference: Reference) -> None:
    import torch

    arrays = [torch.from_numpy(array).cuda() for array in (reference.offsets, reference.indices)]
    taken, found = on_gpu(lambda: torch_summary(*arrays), 9)
    same = agrees(found, our_summary(text, reference))
    reference.report("stats-gpu/skewed148", "PyTorch", taken, agrees=same)


def scipy_summary(matrix: Any) -> dict[str, Any]:
    """Merges the matrix's repeats in place."""
    vertices, entries = matrix.shape[0], matrix.nnz
    in_degree = np.diff(matrix.indptr).astype(np.int64)
    out_degree = np.bincount(matrix.indices, minlength=vertices)
    x, y = (degree - (degree @ degree) / entries for degree in (out_degree, in_degree))
    assortativity = y @ (matrix @ x) / math.sqrt((out_degree @ x**2) * (in_degree @ y**2))
    matrix.sum_duplicates()
    diagonal = matrix.diagonal()
    looped = np.count_nonzero(diagonal)

    def distribution(degree: Any) -> dict[str, Any]:
        keys = np.arange(vertices) - degree * vertices
        top = np.sort(np.partition(keys, 10)[:10]) % vertices
        counts = np.bincount(degree)
        return describe(counts.nonzero()[0], counts[counts > 0], top)

    return {
        "self_loops": int(diagonal.sum()),
        "duplicate_edges": entries - matrix.nnz,
        "isolated_vertices": np.count_nonzero(in_degree + out_degree == 0),
        "reciprocity": (matrix.multiply(matrix.T).nnz - looped) / (matrix.nnz - looped),
        "assortativity": assortativity,
        "in_degree": distribution(in_degree),
        "out_degree": distribution(out_degree),
    }


def time_scipy(text: Path, reference: Reference) -> None:
    """One run, since it takes many seconds."""
    import scipy.sparse

    arrays = (np.ones(len(reference.indices)), reference.indices, reference.offsets)
    matrix = scipy.sparse.csr_array(arrays, shape=(reference.vertices,) * 2, copy=True)
    start = time.perf_counter()
    found = scipy_summary(matrix)
    taken = 1e3 * (time.perf_counter() - start)
    same = agrees(found, our_summary(text, reference))
    reference.report("stats-cpu/skewed148", "SciPy + NumPy", taken, agrees=same)
