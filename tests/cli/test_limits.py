"""Memory limits, as the operating system sees them."""

import gzip
import os
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

MIB = 1 << 20
# From a small parent, since a child's peak starts at its parent's.
PEAK = """import resource, subprocess, sys
assert subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL).returncode == int(sys.argv[1])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


@pytest.fixture
def large(csrforge):
    csrforge("generate", "star", "--vertices=200000", "--edges=6000000", "-o", "large.txt")
    (csrforge.folder / "spill").mkdir()
    return csrforge


def peak_of(csrforge, *words, status=0):
    command = [sys.executable, "-S", "-c", PEAK, str(status), csrforge.program, *words]
    return int(subprocess.check_output(command, cwd=csrforge.folder))


def keeps_to(most, csrforge, *words):
    """A busy machine can hold up the thread that drops mapped pages, so one run in three must."""
    return any(peak_of(csrforge, *words) <= most for _ in range(3))


@pytest.mark.parametrize("words", ["convert -o g.csr --edge-ids", "convert -o g.el", "stats"])
def test_resident_memory_keeps_to_the_limit(large, words):
    idle = peak_of(large, *words.split(), "edges.txt", "--device=cpu")
    words = [*words.split(), "large.txt", "--device=cpu", "--temp-dir=spill"]
    assert keeps_to(idle + 48 * MIB, large, *words, "--memory-limit=48M")
    assert peak_of(large, *words) > idle + 48 * MIB
    assert not list((large.folder / "spill").iterdir())


@pytest.mark.parametrize(
    "words",
    [
        "convert weighted.txt -o g.wsg --duplicates min --drop-self-loops",
        "convert large.txt -o g.npz",
        "convert large.txt -o g.graph --symmetrize --drop-self-loops",
        "convert large.txt -o g.csr --labels labels.txt --unknown append",
        "convert large.txt -o g.el --ids names",
        "stats weighted.txt --per-vertex vertices.csv",
    ],
)
def test_resident_memory_keeps_to_any_limit(large, words):
    folder = large.folder
    if "weighted" in words:
        rows = (folder / "large.txt").read_bytes().split(b"\n", 3)[3]
        (folder / "weighted.txt").write_bytes(b"from\tto\tweight\n" + rows.replace(b"\n", b"\t7\n"))
    (folder / "labels.txt").write_text("".join(f"{label}\n" for label in range(200_000, 0, -1)))
    idle = peak_of(large, "convert", "edges.txt", "-o", "idle.csr")
    seeded = random.Random(words)
    for limit in (seeded.randrange(48, 80), seeded.randrange(80, 200)):
        options = ["--device=cpu", f"--memory-limit={limit}M"]
        assert keeps_to(idle + limit * MIB, large, *words.split(), *options), limit


@pytest.mark.parametrize("names", [False, True])
def test_parquet_of_several_times_the_limit_keeps_to_it(csrforge, names):
    """The file is one group of rows, and is written again as Parquet."""
    ids = np.random.default_rng(1).integers(20_000, size=(2, 3_000_000 if names else 10_000_000))
    labels = pa.array([f"{'a long name ' * 2}{at}" for at in range(20_000)])
    table = pa.table([labels.take(side) if names else side for side in ids], ["source", "target"])
    options = {"compression": "none", "use_dictionary": False, "row_group_size": len(table)}
    pq.write_table(table, csrforge.folder / "a.parquet", **options)
    assert (csrforge.folder / "a.parquet").stat().st_size > 3 * 48 * MIB
    words = ["convert", "-o", "g.parquet", "--device=cpu", "--memory-limit=48M"]
    assert keeps_to(
        peak_of(csrforge, *words, "edges.txt") + 48 * MIB, csrforge, *words, "a.parquet"
    )
    assert pq.read_metadata(csrforge.folder / "g.parquet").num_rows == len(table)


def test_many_attributes_keep_to_the_limit(csrforge):
    header = ",".join(["source", "target", *(f"a{at}" for at in range(256))])
    rows = (f"{at % 4999},{at * 7 % 4993}" + ",1" * 256 for at in range(50_000))
    (csrforge.folder / "a.csv").write_text("\n".join([header, *rows]))
    words = ["convert", "-o", "g.csr", "--device=cpu", "--memory-limit=64M"]
    idle = peak_of(csrforge, *words, "edges.txt")
    assert keeps_to(idle + 64 * MIB, csrforge, *words, "a.csv", "--attribute=all")


def test_writing_long_names_keeps_to_the_limit(csrforge):
    names = [letter * 30_000 for letter in "abcdefgh"]
    (csrforge.folder / "g.el.labels.txt").write_text("\n".join(names))
    (csrforge.folder / "g.el").write_text("0 1\n2 3\n4 5\n6 7\n" * 1000)
    words = ["convert", "-o", "g.csv.zst", "--device=cpu", "--memory-limit=64M"]
    assert keeps_to(peak_of(csrforge, *words, "edges.txt") + 64 * MIB, csrforge, *words, "g.el")


def test_many_inputs_keep_to_the_limit(csrforge):
    names = [f"{part}" for part in range(10_000)]
    for name in names:
        (csrforge.folder / name).write_text(f"{name} 1\n" * 300)
    words = ["convert", "-o", "g.csr", "--device=cpu", "--memory-limit=48M"]
    assert keeps_to(peak_of(csrforge, *words, "edges.txt") + 48 * MIB, csrforge, *words, *names)


@pytest.mark.parametrize(
    ("parts", "options", "status"),
    [
        ([(b"0 1\n", 1), (b"\n", 16_000_000), (b"1 2\n", 1)], [], 0),
        ([(b"from,to\n", 1), (b"#\n", 7_000_000), (b"1,2\n", 1)], [], 0),
        ([(b"0 1", 1), (b" 7", 7_000_000), (b"\n", 1)], [], 1),
        ([(b"0 1", 1), (b" 7", 7_000_000), (b"\n", 1)], ["--source=1", "--target=2"], 0),
        ([(b"0,1,", 1), (b"x", 14_000_000), (b"\n1,2,y\n", 1)], [], 0),
    ],
    ids=["blank lines", "comments", "many fields", "many fields with named ends", "long field"],
)
def test_telling_the_layout_keeps_to_the_limit(csrforge, parts, options, status):
    text = b"".join(piece * times for piece, times in parts)
    (csrforge.folder / "a.gz").write_bytes(gzip.compress(text, 1))
    words = ["convert", "-o", "g.csr", "--device=cpu", "--memory-limit=64M"]
    peak = peak_of(csrforge, *words, "a.gz", *options, status=status)
    assert peak - peak_of(csrforge, *words, "edges.txt") <= 64 * MIB


def test_a_pipe_and_an_array_give_the_same_file(large, device):
    limits = ["--memory-limit=32M", "--device-memory-limit=16M", "--device", device]
    large("convert", "large.txt", "-o", "whole.csr")
    large(
        "convert", "-", "-o", "piped.csr", *limits, stdin=(large.folder / "large.txt").read_text()
    )
    large("generate", "star", "--vertices=200000", "--edges=6000000", "-o", "pairs.npy")
    np.save(large.folder / "rows.npy", np.load(large.folder / "pairs.npy").T.copy())
    large("convert", "rows.npy", "-o", "array.csr", *limits)
    assert len({path.read_bytes() for path in large.folder.glob("*.csr")}) == 1


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_spill_files_vanish_however_it_ends(large, ending):
    words = ["convert", "-", "-o", "g.csr", "--memory-limit=4M", "--temp-dir=spill"]
    process = large.start(
        *words,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdin.write(b"0 1\n" * 1_000_000)
    process.stdin.flush()
    while not any(
        "/spill/" in os.path.realpath(f) for f in Path(f"/proc/{process.pid}/fd").iterdir()
    ):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(ending)
    assert process.wait(60) == -ending
    process.stdin.close()
    assert not list((large.folder / "spill").iterdir())


def test_a_full_or_missing_temporary_disk_is_named(large):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB // 2, MIB // 2))

    words = ["convert", "large.txt", "-o", "g.csr", "--memory-limit=8M"]
    message = large(*words, "--temp-dir=spill", status=1, preexec_fn=limit_files).stderr
    assert message.startswith("csrforge: spill: cannot write")
    assert "--temp-dir" in message
    assert "no folder" in large(*words, "--temp-dir=missing", status=1).stderr
    assert large.files() == ["edges.txt", "large.txt", "spill"]
