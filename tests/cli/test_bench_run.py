"""bench/run measures every kind of input, and refuses a wrong graph. No time is asserted."""

import bz2
import gzip
import json
import os
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def bench(csrforge, root, tmp_path):
    def run(*words, path=None):
        environment = os.environ | {
            "PYTHON": sys.executable,
            "CSRFORGE_PROGRAM": str(csrforge.program),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "PYTHONPATH": str(path or ""),
        }
        command = [root / "bench/run", "--repeats=2", "--out=out", *words]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def results_of(done, tmp_path):
    assert done.returncode == 0, done.stderr
    assert done.stdout == (tmp_path / "out/results.md").read_text()
    return json.loads((tmp_path / "out/results.json").read_text())


def contenders(results, graph, work):
    chosen = (
        one for one in results["measurements"] if (one["graph"], one["work"]) == (graph, work)
    )
    return {one["contender"] for one in chosen if one["device"] == "cpu"}


def test_a_workload_and_a_file(bench, tmp_path):
    name = "a|b <i> $x$ & c.csv"
    (tmp_path / name).write_text("source,target\nann,bob\nbob,cy\nann,bob\n")
    results = results_of(bench("web:2e4", name, "--options=--symmetrize"), tmp_path)
    counts = [(graph["entries"], graph["counts_checked"]) for graph in results["graphs"]]
    assert counts == [(20_000, True), (4, False)]
    assert contenders(results, "web:2e4", "build") == {"csrforge", "SciPy"}
    assert contenders(results, "web:2e4", "file") == {"csrforge", "SciPy mmread", "DuckDB"}
    assert contenders(results, name, "build") == {"csrforge", "SciPy"}
    assert contenders(results, name, "file") == {"csrforge"}
    assert any("only plain lists" in note for note in results["notes"])
    assert "csrforge" in contenders(results, name, "cold-start")
    assert contenders(results, name, "cold-cache") or "page cache" in str(results["notes"])
    assert {"csrforge", "scipy"} <= results["machine"]["versions"].keys()
    for one in results["measurements"]:
        assert 0 < one["times"]["least"] <= one["times"]["median"] <= one["times"]["most"]
        if one["work"] == "build":
            assert one["peak_bytes"] > 0
            assert one["ceiling_share"] > 0

    assert r"| a\|b \<i\> \$x\$ \& c.csv |" in (tmp_path / "out/results.md").read_text()
    texts = list(ElementTree.parse(tmp_path / "out/chart.svg").getroot().itertext())
    assert any(text.startswith(name) for text in texts)
    left = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert left == ["chart.svg", "results.json", "results.md"]


def test_tiling(bench, root, tmp_path):
    done = bench(root / "datasets/karate.txt", "--tile=1000", "--work=build")
    graphs = results_of(done, tmp_path)["graphs"]
    assert [(graph["name"], graph["sources"], graph["entries"]) for graph in graphs] == [
        ("karate.txt x 13", 13 * 34, 13 * 78),
        ("karate.txt x 13, shuffled", 13 * 34, 13 * 78),
    ]


@pytest.mark.parametrize("missing", [0, 1])
def test_a_catalogue_graph_must_have_its_published_counts(bench, tmp_path, missing):
    cached = tmp_path / "cache/csrforge/p2p-Gnutella08.txt.gz"
    cached.parent.mkdir(parents=True)
    lines = (f"{edge % 6301}\t{edge // 7}\n" for edge in range(20_777 - missing))
    cached.write_bytes(gzip.compress("".join(lines).encode()))
    # The file is in the cache, so no request is made; the mirror only makes sure of it.
    done = bench("p2p-Gnutella08", "--work=file", "--mirror=http://127.0.0.1:0")
    if missing:
        assert done.returncode == 1
        assert "(6301, 20777), and has (6301, 20776)" in done.stderr
    else:
        assert results_of(done, tmp_path)["graphs"][0]["counts_checked"]


def test_a_peer_that_disagrees_ends_the_run(bench, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from scipy.sparse import coo_matrix\n"
        "right = coo_matrix.tocsr\n"
        "coo_matrix.tocsr = lambda self: right(self.T)\n"
    )
    done = bench("road:1000", "--work=build", path=tmp_path)
    assert done.returncode == 1
    assert "SciPy and csrforge give different graphs" in done.stderr


@pytest.mark.parametrize(
    ("word", "cause"), [("kron42", "is no file"), ("kron24:many", "no edge count")]
)
def test_an_unknown_graph(bench, word, cause):
    done = bench(word)
    assert done.returncode == 1
    assert cause in done.stderr


def test_a_parquet_file(bench, tmp_path):
    ends = {"source": [at % 97 for at in range(5000)], "target": [at % 89 for at in range(5000)]}
    pq.write_table(pa.table(ends), tmp_path / "a.parquet")
    results = results_of(bench("a.parquet", "--work=file"), tmp_path)
    assert results["graphs"][0]["entries"] == 5000
    assert {"csrforge", "DuckDB"} <= contenders(results, "a.parquet", "file")


def test_compressed_files(bench, tmp_path):
    text = b"".join(b"%d %d\n" % (at % 97, at % 89) for at in range(5000))
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text))
    (tmp_path / "a.txt.bz2").write_bytes(bz2.compress(text))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", text)
    results = results_of(bench("a.txt.gz", "a.txt.bz2", "a.zip", "--work=file"), tmp_path)
    assert [graph["entries"] for graph in results["graphs"]] == [5000] * 3
    peers = {"csrforge", "SciPy mmread"}
    assert contenders(results, "a.txt.gz", "file") == peers | {
        "DuckDB",
        "only inflating, with ISA-L",
    }
    assert contenders(results, "a.txt.bz2", "file") == peers
    assert contenders(results, "a.zip", "file") == {"csrforge"}
