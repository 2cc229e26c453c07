"""The results as JSON and as Markdown."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from . import chart
from .results import Measurement, Results, Work
from .wording import describe_hardware, figure, printable


def ceiling_share(results: Results, one: Measurement) -> float | None:
    floor = results.floors_ms.get((one.graph, one.work, one.device))
    return floor / one.times.median if floor and not one.is_floor else None


def as_json(results: Results) -> dict[str, Any]:
    return {
        "machine": results.machine,
        "graphs": results.graphs,
        "measurements": [
            {**asdict(one), "work": one.work.flag, "ceiling_share": ceiling_share(results, one)}
            for one in results.measurements
        ],
        "notes": results.notes,
    }


def escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", printable(text))


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def table(results: Results, runs: list[Measurement]) -> list[str]:
    ours = {(one.graph, one.device): one.times.median for one in runs if one.is_ours}
    lines = [
        row(
            "Graph",
            "Device",
            "Contender",
            "ms",
            "Spread",
            "Runs",
            "Time over csrforge's",
            "Peak MB",
            "Of the ceiling",
        ),
        row(*["---"] * 3, *["--:"] * 6),
    ]
    for one in runs:
        times, share = one.times, ceiling_share(results, one)
        ratio = times.median / ours[one.graph, one.device]
        lines.append(
            row(
                escaped(one.graph),
                one.device,
                one.contender,
                figure(times.median),
                f"{figure(times.least)} to {figure(times.most)}",
                times.runs,
                "" if one.is_ours else f"{figure(ratio)}x",
                "" if one.peak_bytes is None else figure(one.peak_bytes / 1e6),
                "" if share is None else f"{figure(100 * share)}%",
            )
        )
    return lines


def markdown(results: Results) -> str:
    machine = results.machine
    copies = (
        f"{device} {speed:,.0f} GB/s" for device, speed in machine["copy_gb_per_second"].items()
    )
    lines = [
        "# Benchmark results",
        "",
        f"- Hardware: {escaped(describe_hardware(machine))}",
        f"- A copy in memory, counting reads and writes: {', '.join(copies)}",
        "- Versions: " + "; ".join(map(" ".join, machine["versions"].items())),
        "",
        row("Graph", "Sources", "Destinations", "Entries", "File bytes", "Counts checked"),
        row("---", *["--:"] * 4, "---"),
    ]
    for graph in results.graphs:
        counts = (f"{graph[key]:,}" for key in ("sources", "destinations", "entries", "file_bytes"))
        lines.append(
            row(escaped(graph["name"]), *counts, "yes" if graph["counts_checked"] else "no")
        )
    for work in Work:
        if runs := results.of(work):
            lines += ["", f"## {work.value}", "", *table(results, runs)]
    if results.notes:
        lines += ["", "## Not measured", "", *(f"- {escaped(note)}" for note in results.notes)]
    return "\n".join(lines) + "\n"


def write(results: Results, folder: Path) -> None:
    (folder / "results.json").write_text(json.dumps(as_json(results), indent=1) + "\n")
    (folder / "results.md").write_text(markdown(results), encoding="utf-8")
    chart.draw(results, folder / "chart.svg")
