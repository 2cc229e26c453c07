"""Times the whole convert command, each time in a new process, beside the least that it must do."""

import os
from pathlib import Path

from .launching import Run, launch
from .results import (
    PATIENCE_SECONDS,
    BenchError,
    Measurement,
    Results,
    Times,
    Work,
    milliseconds_of,
)
from .subjects import Subject

DEVICE_FLAGS = {"gpu": "cuda", "cpu": "cpu", "auto": "auto"}
START, WRITE = "an empty CUDA process", "writing and syncing as many bytes"


def write_and_sync(path: Path, size: int) -> Run:
    piece = memoryview(os.urandom(min(size, 1 << 22)))

    def write() -> None:
        with path.open("wb", buffering=0) as file:
            left = size
            while left > 0:
                left -= file.write(piece[:left])
            os.fsync(file.fileno())

    taken = milliseconds_of(write)
    path.unlink()
    return Run(taken)


def drop_from_page_cache(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def convert(subject: Subject, device: str, headers: set[bytes]) -> Run:
    run = subject.convert(f"--device={DEVICE_FLAGS[device]}")
    headers.add(run.header)
    if len(headers) > 1:
        raise BenchError(f"{subject.name}: --device {DEVICE_FLAGS[device]} gives another graph")
    return run


def take_turns(subject: Subject, work: Work, has_gpu: bool, repeats: int) -> dict[str, list[Run]]:
    """Runs everything once a round, so that changes in the disk's speed fall on all alike. The
    result is empty if the page cache was to be cold and is not."""
    runs: dict[str, list[Run]] = {}
    headers: set[bytes] = set()
    for _ in range(repeats):
        for device in DEVICE_FLAGS if has_gpu else ["cpu"]:
            if work is Work.COLD_CACHE:
                drop_from_page_cache(subject.file)
            run = convert(subject, device, headers)
            if work is Work.COLD_CACHE and 2 * run.bytes_from_storage < subject.file.stat().st_size:
                return {}
            runs.setdefault(device, []).append(run)
        if work is Work.COLD_START:
            written = write_and_sync(subject.scratch / "floor.bin", subject.result_bytes)
            runs.setdefault(WRITE, []).append(written)
            if has_gpu:
                empty = subject.program.with_name("csrforge_empty_cuda_process")
                runs.setdefault(START, []).append(launch(empty))
        if sum(run.milliseconds for run in runs["cpu"]) > 1e3 * PATIENCE_SECONDS:
            break
    return runs


def measure(
    subject: Subject, works: set[Work], repeats: int, copy_ms: float, results: Results
) -> None:
    for work in (work for work in (Work.COLD_START, Work.COLD_CACHE) if work in works):
        runs = take_turns(subject, work, results.machine["gpu"] is not None, repeats)
        if not runs:
            results.note(subject.name, "its file system does not let the page cache be emptied")
        times = {name: Times.of([run.milliseconds for run in runs[name]]) for name in runs}
        for name in runs:
            peak = max(run.peak_bytes for run in runs[name])
            results.measurements.append(
                Measurement(subject.name, work, name, "csrforge", times[name], peak)
                if name in DEVICE_FLAGS
                else Measurement(
                    subject.name,
                    work,
                    "gpu" if name == START else "cpu",
                    name,
                    times[name],
                    is_floor=True,
                )
            )
        if WRITE in times:
            results.floors_ms[subject.name, work, "cpu"] = times[WRITE].median
        if START in times:
            # The output's space is made while the input is read, so the two times do not add up.
            floor = max(times[START].median + copy_ms, times[WRITE].median)
            results.floors_ms[subject.name, work, "gpu"] = floor
