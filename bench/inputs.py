#!/usr/bin/env python3
"""Time the whole command on other inputs and outputs than plain integer text, beside that text."""

import argparse
import json
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from compare.launching import launch

EDGES = 148_151_720
VERTICES = 9_805_926
TABLE_ROWS = 60_000_000
ROWS_AT_ONCE = 1 << 21
ROWS_FOR_EACH_BREAK = 10_000
CLEANING = ("--symmetrize", "--drop-self-loops")
PREPARING = ("--largest-component", "--random-weights=1:255", "--reorder=degree")
Columns = Callable[[np.ndarray], list[object]]


def weighted(pairs: np.ndarray) -> list[object]:
    return [*pairs.T, (pairs[:, 0] + pairs[:, 1]) % 1_000_000 / 1e6]


def sparse(pairs: np.ndarray) -> list[object]:
    return list(((pairs.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15) >> 1).T)


def urls(pairs: np.ndarray) -> list[object]:
    ends = [pc.cast(pa.array(ids), pa.string()) for ids in pairs.T]
    return [pc.binary_join_element_wise("https://example.org/wiki/Page_", e, "") for e in ends]


def noted(rare_note: str) -> Columns:
    def columns(pairs: np.ndarray) -> list[object]:
        is_rare = np.arange(len(pairs)) % ROWS_FOR_EACH_BREAK == ROWS_FOR_EACH_BREAK - 1
        return [*pairs.T, pc.if_else(is_rare, rare_note, "a note")]

    return columns


@dataclass
class Case:
    input: str
    options: tuple[str, ...] = ()
    output: str = "graph.csr"
    devices: tuple[str, ...] = ("cpu", "cuda")
    # This is a second input.
    further: str | None = None


CASES = {
    "plain": Case("plain.txt"),
    "npy-rows": Case("rows.npy"),
    "npy-pairs": Case("pairs.npy"),
    "raw": Case("pairs.bin", ("--input-format=int32",)),
    "metis": Case("symmetric.graph"),
    "adjlist": Case("symmetric.adjlist"),
    "from-csr": Case("stored.csr"),
    "from-sg": Case("stored.sg"),
    "from-gr": Case("stored.gr"),
    "from-npz": Case("stored.npz", ("--weight=none",)),
    "from-csr-weights": Case("weighted.csr"),
    "from-npz-weights": Case("stored.npz"),
    "grown": Case("stored.csr", further="one-per-cent.txt"),
    "symmetrized": Case("plain.txt", CLEANING, "graph.sg"),
    "prepared": Case("plain.txt", (*CLEANING, *PREPARING), "graph.wsg"),
    "notes": Case("notes.csv", devices=("cuda",)),
    "line-breaks": Case("breaks.csv", devices=("cuda",)),
    "weights": Case("weighted.csv"),
    "sparse": Case("sparse.csv", ("--ids=compact",)),
    "names": Case("plain.txt", ("--ids=names",)),
    "urls": Case("urls.csv"),
    "compact": Case("plain.txt", ("--ids=compact",)),
    "compact-2G": Case("plain.txt", ("--ids=compact", "--memory-limit=2G"), devices=("cpu",)),
    "npz": Case("plain.txt", output="graph.npz", devices=("cuda",)),
    "sg": Case("plain.txt", output="graph.sg", devices=("cuda",)),
}


@dataclass
class Files:
    """Makes each input on first use. All have the edges of skewed148, or its first ones."""

    program: Path
    data: Path
    shrink: int

    def get(self, name: str) -> Path:
        if not (path := self.data / name).exists():
            self.make(partial := path.with_stem(f"partial-{path.stem}"), name)
            partial.rename(path)
        return path

    def make(self, path: Path, name: str) -> None:
        rows = TABLE_ROWS // self.shrink
        tables: dict[str, tuple[str, Columns, int | None]] = {
            "weighted.csv": ("source,target,weight", weighted, None),
            "sparse.csv": ("source,target", sparse, None),
            "urls.csv": ("source,target", urls, rows),
            "notes.csv": ("source,target,note", noted("two lines"), rows),
            "breaks.csv": ("source,target,note", noted("two\nlines"), rows),
        }
        if name in tables:
            header, columns, count = tables[name]
            with path.open("wb") as file:
                file.write(f"{header}\n".encode())
                file.writelines(self.format_rows(columns, count))
        elif name == "rows.npy":
            np.save(path, np.ascontiguousarray(np.load(self.get("pairs.npy")).T, np.int64))
        elif name.startswith("stored.") or name == "weighted.csr":
            source = self.get("stored.npz" if name == "weighted.csr" else "pairs.npy")
            launch(self.program, "convert", source, "--quiet", "-o", path)
        elif name == "one-per-cent.txt":
            sizes = (
                f"--vertices={VERTICES // self.shrink}",
                f"--edges={EDGES // self.shrink // 100}",
            )
            launch(self.program, "generate", "skewed148", *sizes, "--seed=2", "--quiet", "-o", path)
        elif name == "symmetric.adjlist":
            with self.get("symmetric.graph").open("rb") as metis, path.open("wb") as file:
                next(metis)
                file.writelines(b"%d %s" % row for row in enumerate(metis, 1))
        elif name == "symmetric.graph":
            # Half of the edges, mirrored, give about as many entries as the other inputs have.
            np.save(half := self.data / "half.npy", np.load(self.get("pairs.npy"))[::2])
            launch(self.program, "convert", half, *CLEANING, "--quiet", "-o", path)
            half.unlink()
        else:
            size = f"--edges={EDGES // self.shrink}"
            launch(self.program, "generate", "skewed148", size, "--quiet", "-o", path)

    def format_rows(self, columns: Columns, count: int | None) -> Iterator[pa.Buffer]:
        pairs = np.load(self.get("pairs.npy"), mmap_mode="r")[:count]

        def format_some(first: int) -> pa.Buffer:
            arrays = columns(pairs[first : first + ROWS_AT_ONCE])
            table = pa.table({str(place): array for place, array in enumerate(arrays)})
            text = pa.BufferOutputStream()
            pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=False))
            return text.getvalue()

        with ThreadPoolExecutor() as pool:
            yield from pool.map(format_some, range(0, len(pairs), ROWS_AT_ONCE))


def convert(
    program: Path, files: Files, case: Case, device: str, repeats: int
) -> tuple[float, str]:
    """Return the median seconds, and a note of the last run's stages and of the output's size."""
    output = files.data / case.output
    inputs = [files.get(name) for name in (case.input, case.further) if name]
    words = [*inputs, *case.options, "--device", device, "--temp-dir", files.data]
    runs = []
    for _ in range(repeats):
        runs.append(launch(program, "convert", *words, "--json", "--timings", "-o", output))
        size = output.stat().st_size
        for written in output.parent.glob(f"{output.name}*"):
            written.unlink()
    stages = json.loads(runs[-1].output)["timings"]
    seconds = statistics.median(run.milliseconds for run in runs) / 1e3
    times = " ".join(f"{stage} {taken:.2f}" for stage, taken in stages.items())
    return seconds, f"{times}; {inputs[0].stat().st_size / 1e6:.0f} to {size / 1e6:.0f} MB"


def time_copy(files: Files, case: Case) -> float:
    times = []
    for _ in range(3):
        copy = files.data / case.output
        script = 'cp --reflink=never "$0" "$1" && sync "$1"'
        times.append(launch("/bin/sh", "-c", script, files.get(case.input), copy).milliseconds)
        copy.unlink()
    return statistics.median(times) / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--device", action="append", choices=["cpu", "cuda"], help="default: both")
    parser.add_argument("--program", type=Path, default="build/release/bin/csrforge")
    parser.add_argument("--earlier", type=Path, help="another build, to time once beside this one")
    parser.add_argument("--data", type=Path, default="build/bench-data/inputs")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--shrink", type=int, default=1)
    given = parser.parse_args()
    if unknown := set(given.cases) - set(CASES):
        parser.error(f"there is no case {', '.join(sorted(unknown))}")
    files = Files(given.program.absolute(), given.data / str(given.shrink), given.shrink)
    files.data.mkdir(parents=True, exist_ok=True)
    plain: dict[str, float] = {}
    for name in dict.fromkeys(["plain", *(given.cases or CASES)]):
        case = CASES[name]
        for device in (each for each in case.devices if each in (given.device or case.devices)):
            seconds, stages = convert(files.program, files, case, device, given.repeats)
            ratio = seconds / plain.setdefault(device, seconds)
            line = f"{name:<18}{device:<5}{seconds:6.2f} s {ratio:6.2f}x plain  ({stages})"
            if given.earlier:
                line += f"; earlier {convert(given.earlier, files, case, device, 1)[0]:.2f} s"
            print(line, flush=True)
        if case.further:
            print(f"{'':<18}copying and syncing: {time_copy(files, case):.2f} s", flush=True)


if __name__ == "__main__":
    main()
