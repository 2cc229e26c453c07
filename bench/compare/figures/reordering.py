"""Reverse Cuthill-McKee beside SciPy's. Both give the renumbered graph with sorted rows."""

import math
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from .peer_support import median_time, timed_once
from .sheet import Sheet

GRID_VERTICES = 50_000_000


def grid(vertices: int) -> Any:
    numbers = np.arange(math.isqrt(vertices) ** 2, dtype=np.int32).reshape(math.isqrt(vertices), -1)
    return np.concatenate(
        [[rows[:-1].ravel(), rows[1:].ravel()] for rows in (numbers, numbers.T)], 1
    )


def with_scipy(matrix: Any) -> tuple[float, float, Any]:
    """Return the time to find the order, the time with renumbering, and the result."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    finding, order = timed_once(partial(reverse_cuthill_mckee, matrix, symmetric_mode=True))
    moving, result = timed_once(lambda: matrix[order][:, order].sorted_indices())
    return finding, finding + moving, result


def gaps_in(matrix: Any) -> str:
    gaps = np.abs(np.subtract(*matrix.tocoo().coords))
    return f"bandwidth {gaps.max()}, mean gap {gaps.mean():.1f}"


def reordering(sheet: Sheet) -> None:
    if not find_spec("csrforge") or not find_spec("scipy") or "scipy" in sheet.skipped:
        sheet.leave_out("it needs the csrforge package and SciPy")
        return
    import csrforge

    for name in ("skewed148", "grid"):
        ends = (
            grid(GRID_VERTICES // sheet.inputs.shrink)
            if name == "grid"
            else np.load(sheet.inputs.get("pairs.npy"))
        )
        graph = csrforge.build(ends, symmetrize=True, rows="source")
        for device in sheet.devices("cuda", "cpu"):
            reorder = partial(csrforge.build, graph.to(device), reorder="rcm")
            taken, ours = median_time(reorder, min(sheet.repeats, 3))
            sheet.add(f"rcm of {name} on {device}", "csrforge", taken, gaps_in(ours.to_scipy()))
        finding, taken, theirs = with_scipy(graph.to_scipy().astype(bool))
        sheet.add(f"rcm of {name} on cpu", "SciPy, only finding the order", finding)
        sheet.add(f"rcm of {name} on cpu", "SciPy", taken, gaps_in(theirs))
