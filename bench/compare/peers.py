"""Timing and checking whichever Python libraries are installed."""

import importlib.metadata
import importlib.util
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import recipes
from .results import Measurement, Results, Work, milliseconds_of, repeat
from .subjects import Subject

LIBRARIES = ("torch", "torch_geometric", "cupy", "scipy", "pyarrow", "duckdb", "igraph")


class HostMeter:
    """Counts what NumPy's arrays hold."""

    device = "cpu"

    def is_usable(self) -> bool:
        return True

    def finish(self, job: recipes.Job) -> Any:
        return job()

    def with_peak(self, job: recipes.Job) -> tuple[Any, int]:
        tracemalloc.start()
        try:
            return job(), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    def to_numpy(self, array: Any) -> Any:
        return array

    def release(self) -> None:
        """Gives the next contender the memory that is kept for reuse."""


class TorchMeter(HostMeter):
    device = "gpu"

    def __init__(self) -> None:
        self.cuda = importlib.import_module("torch").cuda

    def is_usable(self) -> bool:
        return bool(self.cuda.is_available())

    def finish(self, job: recipes.Job) -> Any:
        result = job()
        self.cuda.synchronize()
        return result

    def with_peak(self, job: recipes.Job) -> tuple[Any, int]:
        self.cuda.reset_peak_memory_stats()
        held = self.cuda.memory_allocated()
        return self.finish(job), self.cuda.max_memory_allocated() - held

    def to_numpy(self, array: Any) -> Any:
        return array.cpu().numpy()

    def release(self) -> None:
        self.cuda.empty_cache()


class CupyMeter(HostMeter):
    device = "gpu"

    def __init__(self) -> None:
        self.cupy = importlib.import_module("cupy")
        self.pool = self.cupy.get_default_memory_pool()

    def is_usable(self) -> bool:
        return bool(self.cupy.cuda.is_available())

    def finish(self, job: recipes.Job) -> Any:
        result = job()
        self.cupy.cuda.Stream.null.synchronize()
        return result

    def with_peak(self, job: recipes.Job) -> tuple[Any, int]:
        """The pool's growth."""
        self.release()
        held = self.pool.total_bytes()
        return self.finish(job), self.pool.total_bytes() - held

    def to_numpy(self, array: Any) -> Any:
        return array.get()

    def release(self) -> None:
        self.pool.free_all_blocks()


@dataclass
class Peer:
    name: str
    work: Work
    libraries: tuple[str, ...]
    meter: Callable[[], HostMeter]
    recipe: Callable[[Subject], recipes.Job]


PEERS = (
    Peer("PyTorch", Work.BUILD, ("torch",), TorchMeter, recipes.pytorch),
    Peer("PyG", Work.BUILD, ("torch", "torch_geometric"), TorchMeter, recipes.pyg),
    Peer("CuPy", Work.BUILD, ("cupy",), CupyMeter, recipes.cupy),
    Peer("SciPy", Work.BUILD, ("scipy",), HostMeter, recipes.scipy),
    Peer("pyarrow, PyTorch", Work.FILE, ("pyarrow", "torch"), TorchMeter, recipes.pyarrow_pytorch),
    Peer("DuckDB", Work.FILE, ("duckdb", "pyarrow"), HostMeter, recipes.duckdb),
    Peer("SciPy mmread", Work.FILE, ("pyarrow", "scipy"), HostMeter, recipes.scipy_mmread),
)


def installed(skipped: list[str]) -> list[str]:
    return [name for name in LIBRARIES if name not in skipped and importlib.util.find_spec(name)]


def versions(skipped: list[str]) -> dict[str, str]:
    packages = importlib.metadata.packages_distributions()
    names = [packages[name][0] for name in ("numpy", *installed(skipped)) if name in packages]
    return {name: importlib.metadata.version(name) for name in names}


def as_rows(result: Any, meter: HostMeter) -> tuple[Any, ...]:
    """Offsets and indices, with any repeats that the peer summed put back."""
    if isinstance(result, tuple):
        return tuple(map(meter.to_numpy, result))
    offsets, indices, sums = map(meter.to_numpy, (result.indptr, result.indices, result.data))
    repeats = sums.astype(np.int64)
    return np.concatenate([[0], repeats.cumsum()])[offsets], np.repeat(indices, repeats)


def time_peer(peer: Peer, meter: HostMeter, subject: Subject, repeats: int) -> Measurement:
    job = peer.recipe(subject)
    result, peak = meter.with_peak(job)
    subject.require_same(peer.name, *as_rows(result, meter))
    del result
    times = repeat(partial(milliseconds_of, partial(meter.finish, job)), repeats)
    return Measurement(subject.name, peer.work, meter.device, peer.name, times, peak)


def measure(
    subject: Subject, works: set[Work], repeats: int, skipped: list[str], results: Results
) -> None:
    for peer in PEERS:
        if peer.work not in works or not set(peer.libraries) <= set(installed(skipped)):
            continue
        meter = peer.meter()
        if not meter.is_usable():
            results.note(subject.name, f"{peer.name} finds no GPU")
            continue
        try:
            results.measurements.append(time_peer(peer, meter, subject, repeats))
        except recipes.UnsuitedError:
            results.note(subject.name, f"{peer.name} is given only plain lists of integer pairs")
        except (MemoryError, RuntimeError) as error:
            results.note(subject.name, f"{peer.name} failed: {str(error).partition(chr(10))[0]}")
        meter.release()
