"""Each output format, read by its consumer or by its published layout."""

import gzip
import struct
import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse

WEIGHTED = "2 0 7\n0 2 5\n0 1 3\n"


@pytest.fixture
def write(csrforge, device):
    def run(output, options="", text=WEIGHTED, status=0):
        words = ["convert", "-", *options.split(), "--device", device, "-o", output]
        done = csrforge(*words, stdin=text, status=status)
        return done.stderr if status else csrforge.folder / output

    return run


@pytest.mark.parametrize("output", ["g.npz", "g.mtx", "g.mtx.gz"])
def test_scipy_reads_entry_source_destination(write, output):
    random = np.random.default_rng(1)
    matrix = scipy.sparse.random_array((900, 700), density=0.5, rng=random, format="coo")
    rows = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
    text = "".join(f"{i} {j} {value!r}\n" for i, j, value in rows)
    path = write(output, "--weight 3 --vertices 900x700 --rows destination", text)
    theirs = (
        scipy.sparse.load_npz(path) if output == "g.npz" else scipy.io.mmread(path, spmatrix=False)
    )
    assert (theirs != matrix).nnz == 0


def test_npz_of_a_plain_graph_holds_ones(write):
    assert scipy.sparse.load_npz(write("g.npz")).toarray().tolist() == [
        [0, 1, 1],
        [0, 0, 0],
        [1, 0, 0],
    ]


def test_text_formats(write):
    assert write("g.el").read_text() == "0 1\n0 2\n2 0\n"
    assert gzip.decompress(write("g.wel.gz", "--weight 3").read_bytes()) == b"0 1 3\n0 2 5\n2 0 7\n"
    assert gzip.decompress(write("none.el.gz", text="").read_bytes()) == b""
    assert write("g.adj", "--weight 3").read_text().split() == [
        "WeightedAdjacencyGraph",
        *"33022120357",
    ]


def test_zstd_reads_our_frames(write):
    assert subprocess.check_output(["zstd", "-dc", write("g.el.zst")]) == b"0 1\n0 2\n2 0\n"


def test_gap_has_the_transpose_only_when_directed(write):
    directed = struct.pack(
        "<?2q4q6i4q6i", 1, 3, 3, 0, 2, 2, 3, 1, 3, 2, 5, 0, 7, 0, 1, 2, 3, 2, 7, 0, 3, 0, 5
    )
    assert write("g.wsg", "--weight 3").read_bytes() == directed
    assert write("g.sg", "--symmetrize").read_bytes() == struct.pack(
        "<?2q4q4i", 0, 4, 3, 0, 2, 3, 4, 1, 2, 0, 0
    )


def test_galois_pads_an_odd_edge_count(write):
    expected = struct.pack("<4Q3Q4I3i", 1, 4, 3, 3, 2, 2, 3, 1, 2, 0, 0, 3, 5, 7)
    assert write("g.gr", "--weight 3 --weight-type int32").read_bytes() == expected


def test_graphchk_accepts_metis(write):
    path = write("g.graph", "--weight 3 --symmetrize --vertices 4")
    assert path.read_text() == "4 2 001\n2 3 3 7\n1 3\n1 7\n\n"
    assert "format of the graph is correct" in subprocess.check_output(
        ["graphchk", path], text=True
    )


def test_labels_and_edge_ids_go_beside(write, convert, tmp_path):
    text = 'from,to\nz,"two\nlines"\n"""q",z\n'
    assert write("g.el", "--edge-ids", text).read_text() == "0 2\n2 1\n"
    assert np.load(tmp_path / "g.el.edge_ids.npy").tolist() == [1, 0]
    again = convert({"a.csv": "from,to\nz,z\n"}, "--labels g.el.labels.txt")
    assert again.labels() == ['"q', "two\nlines", "z"]


@pytest.mark.parametrize(
    ("output", "options", "text", "message"),
    [
        ("g.graph", "", WEIGHTED, "--symmetrize"),
        ("g.graph", "--symmetrize", "0 1\n1 1\n", "--drop-self-loops"),
        ("g.graph", "--symmetrize --duplicates keep", WEIGHTED, "repeated"),
        ("g.graph", "--symmetrize --weight 3", "0 1 0\n", "from 1"),
        ("g.wsg", "--weight 3", "0 1 0.5\n", "not 0.5"),
        ("g.wsg", "", WEIGHTED, "needs weights"),
        ("g.el", "--weight 3", WEIGHTED, "--weight none"),
        ("g.sg", "--bipartite --ids names", WEIGHTED, "bipartite"),
    ],
)
def test_a_graph_that_the_format_cannot_hold(csrforge, write, output, options, text, message):
    assert message in write(output, options, text, status=1)
    assert csrforge.files() == ["edges.txt"]
