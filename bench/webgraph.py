#!/usr/bin/env python3
"""Time the decoding of a WebGraph, repeated to 100 million edges, with and without its offsets.

A row's codes count from its own vertex, so copies of the bits are disjoint copies of the graph.
"""

import argparse
import json
import re
import statistics
from pathlib import Path

import numpy as np
from compare.launching import launch


def bits_of(path: Path) -> np.ndarray:
    return np.unpackbits(np.fromfile(path, np.uint8))


def lengths(offsets: np.ndarray) -> tuple[int, int]:
    """Sum the offsets' gamma codes. Return the bits that the graph takes, and that they do."""
    digits, total, at = (offsets + ord("0")).tobytes(), 0, 0
    while (one := digits.find(b"1", at)) >= 0:
        at = 2 * one - at + 1
        total += int(digits[one:at], 2) - 1
    return total, at


def tile(graph: Path, copies_of_edges: float, tiled: Path) -> int:
    """Write the three files, and return the number of edges."""
    properties = graph.with_suffix(".properties").read_text()
    counts = {key: int(n) for key, n in re.findall(r"^(nodes|arcs)=(\d+)", properties, re.M)}
    copies = -int(-copies_of_edges // counts["arcs"])
    for key, count in counts.items():
        properties = re.sub(rf"^{key}=\d+", f"{key}={copies * count}", properties, flags=re.M)
    tiled.with_suffix(".properties").write_text(properties)
    offsets = bits_of(graph.with_suffix(".offsets"))
    graph_bits, offset_bits = lengths(offsets)
    np.packbits(np.tile(bits_of(graph)[:graph_bits], copies)).tofile(tiled)
    gaps = np.concatenate([offsets[:1], np.tile(offsets[1:offset_bits], copies)])
    np.packbits(gaps).tofile(tiled.with_suffix(".offsets"))
    return copies * counts["arcs"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path, help="a .graph with its .properties and .offsets")
    parser.add_argument("--edges", type=float, default=1e8)
    parser.add_argument("--program", type=Path, default="build/release/bin/csrforge")
    parser.add_argument("--data", type=Path, default="build/bench-data")
    given = parser.parse_args()
    given.data.mkdir(parents=True, exist_ok=True)
    tiled, output = given.data / "tiled.graph", given.data / "tiled.csr"
    edges = tile(given.graph, given.edges, tiled)
    command = [given.program.absolute(), "convert", tiled, "--rows=source", "--device=cpu"]
    for case in ("with offsets", "without"):
        runs = [launch(*command, "--json", "--timings", "-o", output) for _ in range(5)]
        reading = statistics.median(json.loads(run.output)["timings"]["read"] for run in runs)
        whole = statistics.median(run.milliseconds for run in runs) / 1e3
        print(
            f"{case}: {edges / reading / 1e6:.0f} M edges a second; the command takes {whole:.2f} s"
        )
        tiled.with_suffix(".offsets").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
