"""The results as bars: a panel for each graph, work and device, each on its own linear scale."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from .results import Measurement, Results, Work
from .wording import describe_hardware, figure, printable

OURS, PEER, FLOOR = "#0b6bcb", "#9aa4b0", "#d9dee4"
# A bar longer than this many times csrforge's is cut off, so that the close ones can be compared.
LONGEST = 30
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "csrforge", "text.parse_math": False}


def panels_of(results: Results) -> dict[str, list[Measurement]]:
    panels: dict[str, list[Measurement]] = {}
    for work in Work:
        for one in results.of(work):
            place = f", {one.device.upper()}" if work in (Work.BUILD, Work.FILE) else ""
            panels.setdefault(f"{printable(one.graph)}{place}. {work.value}", []).append(one)
    return panels


def draw_panel(axes: Any, title: str, runs: list[Measurement]) -> None:
    runs = sorted(runs, key=lambda one: -one.times.median)
    ours = [one for one in runs if one.is_ours]
    limit = min(runs[0].times.median, LONGEST * ours[0].times.median)
    bars = axes.barh(
        [
            f"csrforge, {one.device}" if one.is_ours and len(ours) > 1 else one.contender
            for one in runs
        ],
        [min(one.times.median, limit) for one in runs],
        color=[OURS if one.is_ours else FLOOR if one.is_floor else PEER for one in runs],
    )
    labels = [
        f"{figure(one.times.median)} ms" + (" (cut off)" if one.times.median > limit else "")
        for one in runs
    ]
    axes.bar_label(bars, labels, padding=4)
    axes.set(xlim=(0, 1.3 * limit), xticks=[])
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def draw(results: Results, path: Path) -> None:
    panels = panels_of(results)
    heights = [len(runs) for runs in panels.values()]
    with matplotlib.rc_context(STYLE):
        page = Figure((9.5, 0.4 + 0.22 * sum(heights) + 0.4 * len(heights)), layout="constrained")
        page.supxlabel(describe_hardware(results.machine), fontsize=9)
        if panels:
            column = page.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
            for axes, (title, runs) in zip(column, panels.items(), strict=True):
                draw_panel(axes, title, runs)
        page.savefig(path, metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
