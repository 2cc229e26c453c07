"""Each output format, read by its consumer or by its published layout."""

import gzip
import shutil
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


@pytest.fixture
def refusal_of(csrforge, device):
    """Gives the message if the output is refused, and else nothing."""

    def run(output, options, text):
        words = ["convert", "-", *options.split(), "--device", device, "--quiet", "-o", output]
        done = csrforge(*words, stdin=text, status=None)
        assert bool(done.stderr) == bool(done.returncode)
        return done.stderr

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
    assert scipy.sparse.load_npz(write("g.npz", "--weight none")).toarray().tolist() == [
        [0, 1, 1],
        [0, 0, 0],
        [1, 0, 0],
    ]


def test_text_formats(write):
    assert write("g.el", "--weight none").read_text() == "0 1\n0 2\n2 0\n"
    assert gzip.decompress(write("g.wel.gz", "--weight 3").read_bytes()) == b"0 1 3\n0 2 5\n2 0 7\n"
    assert gzip.decompress(write("none.el.gz", text="").read_bytes()) == b""
    assert write("g.adj", "--weight 3").read_text().split() == [
        "WeightedAdjacencyGraph",
        *"33022120357",
    ]


def test_zstd_reads_our_frames(write):
    assert (
        subprocess.check_output(["zstd", "-dc", write("g.el.zst", "--weight none")])
        == b"0 1\n0 2\n2 0\n"
    )


def test_gap_has_the_transpose_only_when_directed(write):
    directed = struct.pack(
        "<?2q4q6i4q6i", 1, 3, 3, 0, 2, 2, 3, 1, 3, 2, 5, 0, 7, 0, 1, 2, 3, 2, 7, 0, 3, 0, 5
    )
    assert write("g.wsg", "--weight 3").read_bytes() == directed
    assert write("g.sg", "--weight none --symmetrize").read_bytes() == struct.pack(
        "<?2q4q4i", 0, 4, 3, 0, 2, 3, 4, 1, 2, 0, 0
    )


def test_galois_pads_an_odd_edge_count(write):
    expected = struct.pack("<4Q3Q4I3i", 1, 4, 3, 3, 2, 2, 3, 1, 2, 0, 0, 3, 5, 7)
    assert write("g.gr", "--weight 3 --weight-type int32").read_bytes() == expected


@pytest.mark.parametrize("kind", ["float32", "float64"])
@pytest.mark.parametrize("output", ["g.wel", "g.mtx"])
def test_whole_weights_have_no_exponent(write, output, kind):
    weights = ["100000", "-2000000000", "-0"] + ["0.5", "1e+30", "inf"] * (output == "g.mtx")
    text = "".join(f"0 {at} {weight}\n" for at, weight in enumerate(weights))
    lines = write(output, f"--weight 3 --weight-type {kind}", text).read_text().splitlines()
    assert [line.split()[2] for line in lines[-len(weights) :]] == weights


def test_weights_that_end_the_list_for_gap(refusal_of, tmp_path):
    assert not refusal_of("g.wel", "--weight 3", "0 1 100000\n")
    for weight in ("0.5", "3000000000", "inf"):
        assert f"at {weight};" in refusal_of("g.wel", "--weight 3", f"0 1 {weight}\n")
    assert "write .csv" in refusal_of("g.wel", "--weight 3", "0 1 0.5\n")
    assert not refusal_of("g.el", "--weight none", "from,to,weight\n0,1,0.5\n")
    assert (tmp_path / "g.el").read_text() == "0 1\n"


@pytest.mark.parametrize(
    ("text", "option", "weight"),
    [
        ("from,to,weight\n0,1,7\n", "", struct.pack("<i", 7)),
        ("p sp 2 1\na 1 2 7\n", "", struct.pack("<i", 7)),
        ("from,to,weight\n0,1,0.5\n", "--weight-type float32", struct.pack("<f", 0.5)),
        ("%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 7 1", "--weight none", b""),
    ],
    ids=["whole", "int64", "fraction", "complex"],
)
def test_galois_reads_weights_of_4_bytes(refusal_of, tmp_path, text, option, weight):
    assert not option or f"pass {option}" in refusal_of("g.gr", "", text)
    assert not refusal_of("g.gr", option, text)
    expected = struct.pack("<4Q2Q2I", 1, len(weight), 2, 1, 1, 1, 1, 0) + weight
    assert (tmp_path / "g.gr").read_bytes() == expected


@pytest.mark.parametrize(("output", "weight"), [("g.sg", "--weight none"), ("g.wsg", "--weight 3")])
@pytest.mark.parametrize(
    ("text", "order", "finding"),
    [
        (WEIGHTED + "1 1 4\n", "", "has self-loops, which"),
        ("0 2 9\n" + WEIGHTED, "", "has repeated edges, which"),
        ("0 1 9\n0 1 3\n0 2 5\n2 0 7\n", "--order input", "has repeated edges, which"),
        (WEIGHTED + "0 2 9\n1 1 4\n", "--order input", "loops and repeated edges"),
    ],
)
def test_what_gap_never_stores(refusal_of, tmp_path, output, weight, text, order, finding):
    assert not refusal_of(output, weight, WEIGHTED)
    clean = (tmp_path / output).read_bytes()
    cause, advice = refusal_of(output, f"{weight} {order}", text).split("; pass ")
    assert finding in cause
    assert not refusal_of(output, f"{weight} {advice.split(', or')[0]}", text)
    assert (tmp_path / output).read_bytes() == clean
    assert not refusal_of(output, f"{weight} {order}", WEIGHTED)
    assert (tmp_path / output).read_bytes() == clean


def test_graphchk_accepts_metis(write):
    path = write("g.graph", "--weight 3 --symmetrize --duplicates first --vertices 4")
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
        ("g.wsg", "--weight none", WEIGHTED, "needs weights"),
        ("g.el", "--weight 3", WEIGHTED, "--weight none"),
        ("g.sg", "--bipartite --ids names", WEIGHTED, "bipartite"),
    ],
)
def test_a_graph_that_the_format_cannot_hold(csrforge, write, output, options, text, message):
    assert message in write(output, options, text, status=1)
    assert csrforge.files() == ["edges.txt"]


@pytest.mark.parametrize(
    ("command", "link", "target"),
    [
        ("convert g.el.labels.txt --ids compact -o g.el", "", ""),
        ("convert edges.txt --labels g.el.labels.txt -o ./g.el", "", ""),
        ("convert edges.txt --ids compact -o h.npz", "h.npz.labels.txt", "edges.txt"),
        ("convert edges.txt --edge-ids -o h.el", "h.el.edge_ids.npy", "edges.txt"),
        ("convert a.e --bipartite --ids compact -o h.mtx", "h.mtx.source_labels.txt", "a.e"),
        ("convert a.e -o h.el", "h.el.labels.txt", "a.v"),
        ("convert a.e --output-format el -o a.v", "", ""),
        ("convert a.e -o h.csr", "h.csr", "a.properties"),
        ("convert shards -o shards/shard-00001.csr", "", ""),
        ("stats a.e --per-vertex a.v", "", ""),
        ("stats a.e --plot d.svg", "d.svg", "a.v"),
        ("stats edges.txt --labels a.v --per-vertex a.v", "", ""),
        ("stats shards --per-vertex shards/manifest.json", "", ""),
    ],
)
def test_no_file_that_is_read_is_overwritten(csrforge, root, tmp_path, command, link, target):
    shutil.copytree(root / "tests/golden/shards-version1", tmp_path / "shards")
    files = {"a.e": "0 1\n", "a.v": "0\n1\n", "a.properties": "graph.a.directed = true\n"}
    files["g.el.labels.txt"] = "2\n1\n0\n" if "--labels" in command else "5 7\n"
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    if link:
        (tmp_path / link).symlink_to(target)

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    assert "is an input" in csrforge(*command.split(), status=2).stderr
    assert contents() == before


def test_an_input_may_be_named_like_a_file_that_is_not_written(csrforge, tmp_path):
    (tmp_path / "g.el.labels.txt").write_text("0 1\n")
    csrforge("convert", "g.el.labels.txt", "-o", "g.el")
    assert (tmp_path / "g.el").read_text() == (tmp_path / "g.el.labels.txt").read_text() == "0 1\n"
