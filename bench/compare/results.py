"""What is measured, and how a measurement is kept."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

# Repeats stop once they have taken this long.
PATIENCE_SECONDS = 10
DEVICES = ("gpu", "cpu", "auto")


class BenchError(Exception):
    """A wrong result, or a program that failed."""


class Work(Enum):
    BUILD = "Edges in memory to sorted CSR, warm start"
    FILE = "The file to sorted CSR, warm start"
    COLD_START = "The whole convert command, cold start"
    COLD_CACHE = "The whole convert command, cold start and cold page cache"
    COMPONENTS = "The components of the symmetrized graph"
    TEN_CORE = "Its 10-core, as a graph"
    CORES = "All its core numbers"
    TRIANGLES = "The triangles at each of its vertices"

    @property
    def flag(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass
class Times:
    """In milliseconds."""

    median: float
    least: float
    most: float
    runs: int

    @staticmethod
    def of(milliseconds: Sequence[float]) -> "Times":
        median = statistics.median(milliseconds)
        return Times(median, min(milliseconds), max(milliseconds), len(milliseconds))


@dataclass
class Measurement:
    graph: str
    work: Work
    device: str
    contender: str
    times: Times
    peak_bytes: int | None = None
    # It only moves the bytes that any contender must.
    is_floor: bool = False

    @property
    def is_ours(self) -> bool:
        return self.contender == "csrforge"


@dataclass
class Results:
    machine: dict[str, Any]
    graphs: list[dict[str, Any]] = field(default_factory=list)
    measurements: list[Measurement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The least time that the bandwidth allows, by graph, work and device.
    floors_ms: dict[tuple[str, Work, str], float] = field(default_factory=dict)

    def of(self, work: Work) -> list[Measurement]:
        """By graph, then device, then time."""
        names = [graph["name"] for graph in self.graphs]
        return sorted(
            (one for one in self.measurements if one.work is work),
            key=lambda one: (names.index(one.graph), DEVICES.index(one.device), one.times.median),
        )

    def note(self, graph: str, text: str) -> None:
        self.notes.append(f"{graph}: {text}")


def repeat(timed_run: Callable[[], float], repeats: int) -> Times:
    """`timed_run` returns its own milliseconds."""
    milliseconds = [timed_run()]
    while len(milliseconds) < repeats and sum(milliseconds) < 1e3 * PATIENCE_SECONDS:
        milliseconds.append(timed_run())
    return Times.of(milliseconds)


def milliseconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def output_of(*words: object) -> str:
    """The program's errors and progress reach the terminal."""
    done = subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchError(f"{words[0]} ended with status {done.returncode}")
    return done.stdout
