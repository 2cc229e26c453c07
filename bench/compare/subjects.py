"""The graphs to measure, each as a file, as edges in memory, and as csrforge converts it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from .launching import Conversion, convert, stored_arrays
from .results import BenchError, output_of

KINDS = ("skewed148", "kron24", "kron24-sorted", "uniform24", "road", "web", "star")
# Every contender builds plain sorted rows by destination, with the whole machine.
FIXED_FLAGS = (
    "rows",
    "order",
    "index-width",
    "edge-ids",
    "device",
    "threads",
    "memory-limit",
    "device-memory-limit",
)


def flags_of(options: list[str]) -> dict[str, str]:
    """By name, with `true` for a switch."""
    flags = {}
    for word, following in zip(options, [*options[1:], "--"], strict=False):
        if word.startswith("--"):
            name, sign, value = word[2:].partition("=")
            flags[name] = value if sign else "true" if following.startswith("--") else following
    return flags


@dataclass
class Subject:
    name: str
    program: Path
    scratch: Path
    file: Path
    options: list[str]
    # The vertex and entry counts that its publisher or maker gives.
    expected: tuple[int, int] | None = None
    # Gives the sources and destinations, where they are known without reading the file.
    known_edges: Callable[[], tuple[Any, ...]] | None = None

    def __post_init__(self) -> None:
        first = self.convert("--json")
        self.summary, self.result_bytes = first.summary, first.output_bytes
        self.shape: tuple[int, int] = self.summary["num_sources"], self.summary["num_destinations"]
        self.entries: int = self.summary["num_edges"]
        if self.expected not in (None, (self.shape[0], self.entries)):
            raise BenchError(
                f"{self.name} should have (vertices, entries) {self.expected}, "
                f"and has {(self.shape[0], self.entries)}"
            )

    @property
    def output(self) -> Path:
        return self.scratch / "graph.csr"

    def convert(self, *more: str) -> Conversion:
        return convert(self.program, self.output, self.file, *self.options, *more)

    @cached_property
    def graph(self) -> dict[str, Any]:
        more = [] if self.known_edges else ["--edge-ids"]
        return stored_arrays(self.program, self.output, self.file, *self.options, *more)

    @cached_property
    def edges(self) -> tuple[Any, ...]:
        """The entries' int32 sources and destinations, in the order of the file."""
        if self.known_edges:
            return self.known_edges()
        ids = self.graph["edge_ids"]
        rows = np.repeat(np.arange(self.shape[1], dtype=np.int32), np.diff(self.graph["offsets"]))
        order = np.argsort(ids, kind="stable")
        return self.graph["indices"][order], rows[order]

    def require_same(self, contender: str, offsets: Any, indices: Any) -> None:
        ours = self.graph
        if not (
            np.array_equal(offsets, ours["offsets"]) and np.array_equal(indices, ours["indices"])
        ):
            raise BenchError(f"{self.name}: {contender} and csrforge give different graphs")

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "sources": self.shape[0],
            "destinations": self.shape[1],
            "entries": self.entries,
            "file_bytes": self.file.stat().st_size,
            "options": self.options,
            "counts_checked": self.expected is not None,
        }


def write_pairs(path: Path, header: str, first: Any, second: Any, delimiter: str) -> None:
    try:
        import pyarrow.csv
    except ImportError:
        raise BenchError("writing a graph as text needs pyarrow") from None
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
    with path.open("wb") as file:
        file.write(header.encode())
        pyarrow.csv.write_csv(pyarrow.table({"first": first, "second": second}), file, options)


@dataclass
class SubjectMaker:
    program: Path
    scratch: Path
    options: list[str]
    mirror: str | None

    def make(self, graph: str) -> Subject:
        if Path(graph).is_file():
            if refused := [name for name in flags_of(self.options) if name in FIXED_FLAGS]:
                raise BenchError(
                    f"--{refused[0]} would make the work differ; leave it out of --options"
                )
            return self.subject(Path(graph).name, Path(graph).absolute(), self.options)
        if graph.partition(":")[0] in KINDS:
            return self.generate(graph)
        catalogue = json.loads(output_of(self.program, "fetch", "--list", "--json"))["graphs"]
        if all(entry["name"] != graph for entry in catalogue):
            raise BenchError(
                f"{graph!r} is no file, not in `csrforge fetch --list`, "
                f"and none of {', '.join(KINDS)}"
            )
        mirror = ["--mirror", self.mirror] if self.mirror else []
        entry = json.loads(output_of(self.program, "fetch", graph, "--json", *mirror))
        expected = entry["vertices"], entry["entries"]
        return self.subject(graph, Path(entry["path"]), entry["options"], expected)

    def subject(self, name: str, *arguments: Any) -> Subject:
        return Subject(name, self.program, self.scratch, *arguments)

    def generate(self, graph: str) -> Subject:
        kind, _, count = graph.partition(":")
        try:
            size = [f"--edges={int(float(count))}"] if count else []
        except (ValueError, OverflowError):
            raise BenchError(f"{count!r} is no edge count; write it as in {kind}:1e6") from None
        text, pairs = self.scratch / "edges.txt", self.scratch / "edges.npy"
        command = self.program, "generate", kind, *size, "--json", "--quiet", "-o"

        def edges() -> tuple[Any, ...]:
            output_of(*command, pairs)
            return tuple(np.load(pairs, mmap_mode="r").T)

        made = json.loads(output_of(*command, text))
        expected = made["num_sources"], made["num_edges"]
        return self.subject(graph, text, [f"--vertices={expected[0]}"], expected, edges)

    def tile(self, one: Subject, least_edges: int) -> Iterator[Subject]:
        """Disjoint copies as a SNAP file: one after another, and then with the lines shuffled."""
        copies, step = -(-least_edges // max(one.entries, 1)), max(one.shape)
        expected = copies * step, copies * one.entries
        if max(expected) >= 2**31:
            raise BenchError(f"{copies:,} copies of {one.name} pass 2^31 edges or vertices")
        firsts = step * np.arange(copies, dtype=np.int32)[:, None]
        edges = tuple((firsts + side).ravel() for side in one.edges)
        for suffix in ("", ", shuffled"):
            if suffix:
                order = np.random.default_rng(1).permutation(expected[1])
                edges = tuple(side[order] for side in edges)
            text = self.scratch / "tiled.txt"
            write_pairs(text, "", edges[0], edges[1], "\t")
            name = f"{one.name} x {copies}{suffix}"
            yield self.subject(
                name, text, [f"--vertices={expected[0]}"], expected, partial(tuple, edges)
            )
