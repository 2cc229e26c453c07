"""What the peers share: csrforge's own results, and timing."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..launching import stored_arrays
from ..results import BenchError, milliseconds_of
from .sheet import Sheet

Result = TypeVar("Result")


@dataclass
class Reference:
    """csrforge's graph, with rows by destination."""

    offsets: Any
    indices: Any
    sheet: Sheet

    @property
    def vertices(self) -> int:
        return len(self.offsets) - 1

    def report(self, group: str, peer: str, milliseconds: float, *, agrees: bool) -> None:
        if not agrees:
            raise BenchError(f"{group}: {peer} and csrforge disagree")
        self.sheet.add(group, peer, milliseconds)

    def arrays_of(self, text: Path, *options: str) -> dict[str, Any]:
        return stored_arrays(self.sheet.program, self.sheet.scratch / "graph.csr", text, *options)


def load_reference(sheet: Sheet, text: Path) -> Reference:
    with text.open() as lines:
        vertices = next(line for line in lines if line.startswith("# Nodes:")).split()[2]
    arrays = stored_arrays(sheet.program, sheet.scratch / "graph.csr", text, "--vertices", vertices)
    return Reference(arrays["offsets"], arrays["indices"], sheet)


def timed_once(work: Callable[[], Result]) -> tuple[float, Result]:
    """For work so long that a warm-up would change nothing."""
    start = time.perf_counter()
    result = work()
    return 1e3 * (time.perf_counter() - start), result


def median_time(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """Milliseconds after a warm-up, and the result."""
    result = work()
    return statistics.median(milliseconds_of(work) for _ in range(repeats)), result


# PyTorch is imported where it is used, since only a machine with a GPU needs it.


def on_gpu(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    import torch

    def finished() -> Result:
        result = work()
        torch.cuda.synchronize()
        return result

    return median_time(finished, repeats)


def same(tensor: Any, array: Any) -> bool:
    return np.array_equal(tensor.cpu().numpy(), array)
