"""The contenders in csrforge_bench, which itself checks that their graphs agree."""

import json
import os
import platform
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from .results import BenchError, Measurement, Results, Times, Work, output_of
from .subjects import Subject, flags_of

NAMES = {
    "cub": "CUB radix sort",
    "cub-segmented": "atomics, CUB segmented sort",
    "thrust": "Thrust",
    "cusparse": "cuSPARSE",
}
ONLY_INFLATING = "only inflating, with ISA-L"


def run_bench(program: Path, pattern: str, *flags: str) -> tuple[Any, dict[str, Any]]:
    """The context, and the runs by name."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.json"
        bench = str(program.with_name("csrforge_bench"))
        words = [bench, f"--benchmark_filter={pattern}", f"--benchmark_out={out}", *flags]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise BenchError(done.stderr.strip().rpartition("\n")[2] or "csrforge_bench was killed")
        # The file stays empty if no benchmark matches.
        report = json.loads(out.read_text() or '{"context": {}, "benchmarks": []}')
    runs = {run["name"].partition("/iterations")[0]: run for run in report["benchmarks"]}
    return report["context"], runs


def times_of(run: Any) -> Times:
    return Times(run["real_time"], run["min_ms"], run["max_ms"], int(run["runs"]))


def describe_machine(program: Path, repeats: int) -> dict[str, Any]:
    context, runs = run_bench(program, "^copy-", f"--repeats={repeats}")
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    toolkit = {
        name: context[name] for name in ("CUDA", "CUB and Thrust", "cuSPARSE") if name in context
    }
    return {
        "cpu": model[1] if model else platform.machine(),
        "threads": len(os.sched_getaffinity(0)),
        "memory_bytes": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        "gpu": context.get("gpu"),
        "copy_gb_per_second": {name[5:8]: run["GB/s"] for name, run in runs.items()},
        "versions": {"csrforge": output_of(program, "--version").split()[1], **toolkit},
    }


def measure_builds(subject: Subject, repeats: int, results: Results) -> None:
    path = subject.scratch / "edges.bin"
    with path.open("wb") as file:
        for side in subject.edges:
            np.ascontiguousarray(side, np.int32).tofile(file)
    flags = f"--edges={path}", "--shape={}x{}".format(*subject.shape), f"--repeats={repeats}"
    runs = run_bench(subject.program, "^build-.pu/given/", *flags)[1]
    path.unlink()
    # Two ids in, one out, and an offset for each row.
    least_bytes = 12 * subject.entries + 4 * subject.shape[1]
    for name, run in runs.items():
        add(subject, Work.BUILD, name, run, results)
    for device, speed in results.machine["copy_gb_per_second"].items():
        results.floors_ms[subject.name, Work.BUILD, device] = least_bytes / speed / 1e6


def add(subject: Subject, work: Work, name: str, run: Any, results: Results) -> None:
    group, _, contender = name.split("/")
    peak = round(run["bytes_per_edge"] * subject.entries)
    results.measurements.append(
        Measurement(
            subject.name, work, group[-3:], NAMES.get(contender, contender), times_of(run), peak
        )
    )


def measure(subject: Subject, works: set[Work], repeats: int, results: Results) -> float:
    """Returns the milliseconds that copying the file to the GPU takes, where that is needed."""
    if Work.BUILD in works:
        measure_builds(subject, repeats, results)
    has_gpu = results.machine["gpu"] is not None
    if Work.FILE not in works and not (has_gpu and Work.COLD_START in works):
        return 0
    flags = [f"--file-{name}={value}" for name, value in flags_of(subject.options).items()]
    pattern = "^text-.pu/given/" + ("" if Work.FILE in works else "copy")
    runs = run_bench(
        subject.program, pattern, f"--file={subject.file}", f"--repeats={repeats}", *flags
    )[1]
    copies = [times_of(runs.pop(name)) for name in list(runs) if "/copy-" in name]
    copy = min(copies, key=lambda times: times.median, default=None)
    if inflating := runs.pop("text-cpu/given/isal", None):
        results.measurements.append(
            Measurement(
                subject.name, Work.FILE, "cpu", ONLY_INFLATING, times_of(inflating), is_floor=True
            )
        )
    for name, run in runs.items():
        add(subject, Work.FILE, name, run, results)
    moved = subject.file.stat().st_size + subject.result_bytes
    speed = results.machine["copy_gb_per_second"]["cpu"]
    results.floors_ms[subject.name, Work.FILE, "cpu"] = moved / speed / 1e6
    if copy and Work.FILE in works:
        results.floors_ms[subject.name, Work.FILE, "gpu"] = copy.median
        results.measurements.append(
            Measurement(
                subject.name, Work.FILE, "gpu", "only copying the bytes", copy, is_floor=True
            )
        )
    return copy.median if copy else 0
