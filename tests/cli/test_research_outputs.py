"""The outputs for research code, byte for byte, and our own shards and compressed files."""

import gzip
import json
import struct
import subprocess

import numpy as np
import pytest

WEIGHTED = "0 1 5\n2 1 7\n0 2 6\n"
OFFSETS, INDICES = (0, 2, 2, 3), (1, 2, 1)
BLOCK = "3q4q3I"


@pytest.fixture
def written(csrforge, device):
    def write(name, *words, text=WEIGHTED, status=0):
        done = csrforge(
            "convert", "-", "-o", name, *words, "--device", device, stdin=text, status=status
        )
        return done.stderr if status else (csrforge.folder / name).read_bytes()

    return write


@pytest.mark.parametrize(
    ("words", "layout", "numbers"),
    [
        ("g.egr --weight=none", "9i", (3, 3, *OFFSETS, *INDICES)),
        ("g.egr", "12i", (3, 3, *OFFSETS, *INDICES, 5, 6, 7)),
        ("g.csr --output-format=gunrock", "10i3f", (3, 3, 3, *OFFSETS, *INDICES, 5, 6, 7)),
        ("g.gunrock --weight=none", "10i3f", (3, 3, 3, *OFFSETS, *INDICES, 1, 1, 1)),
        (
            "g --output-format=gbbs --weight=none",
            2 * BLOCK,
            (3, 3, 68, *OFFSETS, *INDICES, 3, 3, 68, 0, 0, 2, 3, 0, 2, 0),
        ),
        ("g.gbbs --weight=none --symmetrize", "7q6I", (3, 6, 80, 0, 2, 4, 6, 1, 2, 0, 2, 0, 1)),
        ("g.bin --weight=none", "6i", (0, 1, 0, 2, 2, 1)),
    ],
)
def test_the_bytes_and_the_way_back(written, csrforge, stored, words, layout, numbers):
    name, *flags = words.split()
    assert written(name, *flags) == struct.pack(f"<{layout}", *numbers)
    csrforge("convert", name, "-o", "back.csr")
    written("direct.csr", *(flag for flag in flags if "format" not in flag))
    assert stored("back.csr").edges == stored("direct.csr").edges


@pytest.mark.parametrize("name", ["g.egr", "g.gbbs", "g.gunrock"])
def test_a_damaged_file_is_refused(written, csrforge, name):
    whole = written(name, "--weight=none")
    for damaged in (
        whole[:-2],
        whole[: len(whole) // 2],
        whole + b"\0",
        b"\xff" * 4 + whole[4:],
        whole[:24] + b"\x7f" * 4 + whole[28:],
    ):
        (csrforge.folder / f"bad-{name}").write_bytes(damaged)
        assert f"bad-{name}" in csrforge("stats", f"bad-{name}", status=1).stderr


def test_what_these_programs_cannot_read_is_refused(written):
    assert "0.1" in written("g.egr", text="0 1 0.1\n", status=1)
    assert "--weight-type float32" in written("g.gunrock", text="0 1 0.1\n", status=1)
    assert ".adj" in written("g.gbbs", status=1)
    assert "--weight none" in written("g.npy", status=1)
    assert "--output-format arrays" in written("g.egr", "--offset-width=64", status=2)


@pytest.mark.parametrize(
    ("words", "types"),
    [
        ([], "i4 i4"),
        (["--offset-width=64"], "i8 i4"),
        (["--index-width=64"], "i8 i8"),
        (["--index-width=64", "--offset-width=32"], "i4 i8"),
    ],
)
def test_bare_arrays(written, csrforge, words, types):
    description = json.loads(written("g", "--output-format=arrays", *words))
    for name, kind, values in zip(
        ("offsets", "indices", "weights"),
        [*types.split(), "f8"],
        (OFFSETS, INDICES, (5, 6, 7)),
        strict=True,
    ):
        assert (csrforge.folder / f"g.{name}").read_bytes() == np.array(values, kind).tobytes()
        assert description["types"][name] == np.dtype(kind).name


def test_text_and_numpy(written, csrforge):
    assert written("g.txt") == b"# Nodes: 3 Edges: 3\n# source target weight\n0 1 5\n0 2 6\n2 1 7\n"
    written("g.npy", "--weight=none")
    assert np.load(csrforge.folder / "g.npy").tolist() == [[0, 1], [0, 2], [2, 1]]


def test_a_compressed_csr_is_the_plain_one_and_grows(written, csrforge, stored):
    plain = written("g.csr", "--rows=source")
    assert gzip.decompress(written("g.csr.gz", "--rows=source")) == plain
    packed = written("g.csr.zst", "--rows=source")
    assert subprocess.check_output(["zstd", "-d"], input=packed) == plain
    assert json.loads(csrforge("info", "g.csr.zst", "--verify", "--json").stdout)["num_edges"] == 3
    csrforge("convert", "g.csr.zst", "-", "-o", "g.csr.zst", "--temp-dir=.", stdin="3 0 8\n")
    csrforge("convert", "g.csr.zst", "-o", "g.csr")
    assert (stored("g.csr").edges[-1], stored("g.csr").meta["rows"]) == ((3, 0, 8), "source")
    (csrforge.folder / "g.csr.zst").write_bytes(packed[:-5])
    assert "g.csr.zst" in csrforge("info", "g.csr.zst", status=1).stderr
    assert csrforge.files() == ["edges.txt", "g.csr", "g.csr.gz", "g.csr.zst"]


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--rows=source --index-width=64 --edge-ids",
        "--bipartite --order-by=weight",
        "--symmetrize --memory-limit=2M",
    ],
)
@pytest.mark.parametrize(("edges", "count"), [(1, 3), (30_000, 1), (30_000, 7)])
def test_shards_from_one_machine_join_into_its_file(csrforge, device, flags, edges, count):
    rows = np.random.default_rng(1).integers(900, size=(edges, 3))
    text = "".join(f"v{a},v{b},{w},k{w % 3}\n" for a, b, w in rows.tolist())
    (csrforge.folder / "a.csv").write_text("source,target,weight,kind\n" + text)
    words = [
        "a.csv",
        "--attribute=kind",
        "--weight=weight",
        *flags.split(),
        "--device",
        device,
        "--json",
    ]
    summary = json.loads(csrforge("convert", *words, "--shards", count, "-o", "shards").stdout)
    whole = json.loads(csrforge("convert", *words, "-o", "whole.csr").stdout)
    csrforge("convert", "shards", "-o", "joined.csr")
    assert (csrforge.folder / "joined.csr").read_bytes() == (
        csrforge.folder / "whole.csr"
    ).read_bytes()
    info = json.loads(csrforge("info", "shards", "--verify", "--json").stdout)
    assert info["fingerprint"] == summary["fingerprint"] == whole["fingerprint"]
    sizes = [shard["num_edges"] for shard in info["shards"]]
    assert edges == 1 or (len(sizes) == count and max(sizes) < 1.05 * min(sizes))


def test_shards_replace_only_shards_that_are_not_read(csrforge):
    for count in (3, 2):
        csrforge("convert", "edges.txt", "--shards", count, "-o", "shards/")
    assert len(list((csrforge.folder / "shards").iterdir())) == 3
    assert (
        "is an input"
        in csrforge("convert", "shards", "--shards=1", "-o", "shards", status=2).stderr
    )
    csrforge("convert", "-", "--shards=1", "-o", "shards", stdin="0 1\n2\n", status=1)
    (csrforge.folder / "shards/notes.txt").write_text("mine")
    assert (
        "more than shards"
        in csrforge("convert", "edges.txt", "--shards=1", "-o", "shards", status=1).stderr
    )
    assert (csrforge.files(), len(list((csrforge.folder / "shards").iterdir()))) == (
        ["edges.txt", "shards"],
        4,
    )
