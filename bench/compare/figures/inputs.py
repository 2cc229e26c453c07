"""The input files of the figures. Each is made on first use, and then kept."""

import re
import subprocess
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..results import output_of

EDGES = 148_151_720
VERTICES = 9_805_926
TABLE_ROWS = 60_000_000
PARTS = 5000
ROWS_AT_ONCE = 1 << 21
ROWS_FOR_EACH_BREAK = 10_000
CLEANING = ("--symmetrize", "--drop-self-loops")
# GAP's files hold no loops and no repeats.
SIMPLE = ("--drop-self-loops", "--duplicates=first")
# Each text is a workload with that many edges.
TEXTS = {
    "plain.txt": ("skewed148", EDGES),
    "tenfold.txt": ("skewed148", 10 * EDGES),
    "medium.txt": ("skewed148", 60_000_000),
    "small.txt": ("skewed148", 12_000_000),
    "road.txt": ("road", 120_000_000),
    "kron26.txt": ("kron24", 2**30),
}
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


def by_program(*words: str) -> Callable[[Path, Path], None]:
    def pack(text: Path, packed: Path) -> None:
        with packed.open("wb") as file:
            subprocess.run([*words, text.name], cwd=text.parent, stdout=file, check=True)

    return pack


def by_zipfile(text: Path, packed: Path) -> None:
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(text, text.name)


def with_fixed_codes(text: Path, packed: Path) -> None:
    """No block of this stream can be found without decoding it, so the GPU declines it."""
    stream = zlib.compressobj(1, wbits=31, strategy=zlib.Z_FIXED)
    packed.write_bytes(stream.compress(text.read_bytes()) + stream.flush())


PACKERS = {
    "gz": by_program("gzip", "-6c"),
    "tar.gz": by_program("tar", "-czf-"),
    "zip": by_zipfile,
    "zst": by_program("zstd", "-qc"),
    "bz2": by_program("bzip2", "-c"),
    "xz": by_program("xz", "-cT8"),
    "fixed.gz": with_fixed_codes,
}


@dataclass
class Inputs:
    """All but the TEXTS have the edges of skewed148, or its first ones."""

    program: Path
    folder: Path
    shrink: int

    def get(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            self.make(partial := path.with_name(f"partial-{name}"), name)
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
        text, _, form = name.partition(".txt.")
        if form:
            PACKERS[form](self.get(f"{text}.txt"), path)
        elif name in tables:
            header, columns, count = tables[name]
            with path.open("wb") as file:
                file.write(f"{header}\n".encode())
                file.writelines(self.format_rows(columns, count))
        elif name.endswith("parts"):
            self.write_parts(path, name.startswith("gzip"))
        elif name == "rows.npy":
            np.save(path, np.ascontiguousarray(np.load(self.get("pairs.npy")).T, np.int64))
        elif name.startswith("stored.") or name == "weighted.csr":
            source = self.get("stored.npz" if name == "weighted.csr" else "pairs.npy")
            flags = SIMPLE if path.suffix == ".sg" else ()
            output_of(self.program, "convert", source, *flags, "--quiet", "-o", path)
        elif name == "one-per-cent.txt":
            sizes = (
                f"--vertices={VERTICES // self.shrink}",
                f"--edges={EDGES // self.shrink // 100}",
            )
            output_of(
                self.program, "generate", "skewed148", *sizes, "--seed=2", "--quiet", "-o", path
            )
        elif name == "symmetric.adjlist":
            with self.get("symmetric.graph").open("rb") as metis, path.open("wb") as file:
                next(metis)
                file.writelines(b"%d %s" % row for row in enumerate(metis, 1))
        elif name == "symmetric.graph":
            # Half of the edges, mirrored, give about as many entries as the other inputs have.
            np.save(half := self.folder / "half.npy", np.load(self.get("pairs.npy"))[::2])
            output_of(self.program, "convert", half, *CLEANING, "--quiet", "-o", path)
            half.unlink()
        else:
            self.generate(path, *TEXTS.get(name, TEXTS["plain.txt"]))

    def generate(self, path: Path, workload: str, edges: int) -> Path:
        size = f"--edges={edges // self.shrink}"
        output_of(self.program, "generate", workload, size, "--quiet", "-o", path)
        return path

    def write_parts(self, folder: Path, is_packed: bool) -> None:
        """Cut the plain text into files, of which only the first has its comments."""
        text, count = self.get("plain.txt").read_bytes(), max(PARTS // self.shrink, 2)
        cuts = [0, *(text.index(b"\n", len(text) * at // count) + 1 for at in range(1, count))]

        def write(begin: int, end: int) -> None:
            part = zlib.compress(text[begin:end], 6, 31) if is_packed else text[begin:end]
            (folder / f"{begin:012}.txt{'.gz' if is_packed else ''}").write_bytes(part)

        folder.mkdir()
        with ThreadPoolExecutor() as pool:
            list(pool.map(write, cuts, [*cuts[1:], len(text)]))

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


def bits_of(path: Path) -> np.ndarray:
    return np.unpackbits(np.fromfile(path, np.uint8))


def gamma_sums(offsets: np.ndarray) -> tuple[int, int]:
    """Sum the offsets' gamma codes. Return the bits that the graph takes, and that they do."""
    digits, total, at = (offsets + ord("0")).tobytes(), 0, 0
    while (one := digits.find(b"1", at)) >= 0:
        at = 2 * one - at + 1
        total += int(digits[one:at], 2) - 1
    return total, at


def tile_webgraph(graph: Path, copies_of_edges: float, tiled: Path) -> int:
    """Write the three files, and return the number of edges.

    A row's codes count from its own vertex, so copies of the bits are disjoint copies of the graph.
    """
    properties = graph.with_suffix(".properties").read_text()
    counts = {key: int(n) for key, n in re.findall(r"^(nodes|arcs)=(\d+)", properties, re.M)}
    copies = -int(-copies_of_edges // counts["arcs"])
    for key, count in counts.items():
        properties = re.sub(rf"^{key}=\d+", f"{key}={copies * count}", properties, flags=re.M)
    tiled.with_suffix(".properties").write_text(properties)
    offsets = bits_of(graph.with_suffix(".offsets"))
    graph_bits, offset_bits = gamma_sums(offsets)
    np.packbits(np.tile(bits_of(graph)[:graph_bits], copies)).tofile(tiled)
    gaps = np.concatenate([offsets[:1], np.tile(offsets[1:offset_bits], copies)])
    np.packbits(gaps).tofile(tiled.with_suffix(".offsets"))
    return copies * counts["arcs"]
