#!/usr/bin/env python3
"""Time Python peers on what bench/run leaves out, and print the ratios to a csrforge_bench run.

Every peer's result is checked against the graph that the csrforge command builds from that
run's text file.
"""

import argparse
from pathlib import Path

import build_peers
import ratings_peers
import stats_peers
from peer_support import load_reference


def main() -> None:
    peers = {
        "row-offsets": build_peers.time_row_offsets,
        "unique": build_peers.time_unique,
        "coalesce": build_peers.time_coalesce,
        "names": build_peers.time_names,
        "package": build_peers.time_package,
        "pytorch-ratings": ratings_peers.time_pytorch,
        "pandas-ratings": ratings_peers.time_pandas,
        "cupy": stats_peers.time_cupy,
        "pytorch-stats": stats_peers.time_pytorch,
        "scipy-stats": stats_peers.time_scipy,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the text file in the benchmark's data folder")
    parser.add_argument("results", type=Path, help="the run's --benchmark_out file")
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/csrforge"))
    parser.add_argument("--peer", action="append", choices=peers, help="default: all")
    args = parser.parse_args()
    reference = load_reference(args.program, args.text, args.results)
    for name in args.peer or peers:
        peers[name](args.text, reference)


if __name__ == "__main__":
    main()
