"""What the peers share: csrforge's own results, and timing."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from compare.results import milliseconds_of
from safetensors.numpy import load_file

Result = TypeVar("Result")


@dataclass
class Reference:
    """csrforge's graph, with rows by destination, and its times by benchmark name."""

    offsets: Any
    indices: Any
    milliseconds: dict[str, float]
    program: Path

    @property
    def vertices(self) -> int:
        return len(self.offsets) - 1

    def report(self, group: str, peer: str, milliseconds: float, *, agrees: bool) -> None:
        if not agrees:
            raise SystemExit(f"{group}: {peer} and csrforge disagree")
        line = f"{group:<36}{peer:<26}{milliseconds:>10.3f} ms"
        if ours := self.milliseconds.get(f"{group}/csrforge"):
            line += f"  csrforge {ours:>9.3f} ms  speed {milliseconds / ours:.2f}x"
        print(line, flush=True)


def convert(program: Path, text: Path, *options: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(dir=text.parent) as folder:
        graph = Path(folder) / "graph.csr"
        command = [program, "convert", text, *options, "--quiet", "-o", graph]
        subprocess.run(list(map(str, command)), check=True)
        return dict(load_file(graph))


def load_reference(program: Path, text: Path, results: Path) -> Reference:
    with text.open() as lines:
        vertices = next(line for line in lines if line.startswith("# Nodes:")).split()[2]
    arrays = convert(program, text, "--vertices", vertices)
    runs = json.loads(results.read_text())["benchmarks"]
    times = {run["name"].split("/iterations")[0]: run["real_time"] for run in runs}
    return Reference(arrays["offsets"], arrays["indices"], times, program)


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
