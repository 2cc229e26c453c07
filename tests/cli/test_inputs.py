"""Each input format gives the edges that it defines, or a message that names the cause."""

import bz2
import gzip
import io
import lzma
import re
import subprocess
import tarfile
import zipfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse

TRIANGLE = [(0, 2), (1, 0), (2, 1)]
TEXT = b"0 2\n2 1\n1 0\n"
BANNER = "%%MatrixMarket matrix coordinate "


def npy(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


def tar(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


PACKERS = {
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd,
    "zip": lambda data: zipped({"README.txt": b"hello", "a.txt": data, "__MACOSX/._a.txt": b"x"}),
    "tgz": lambda data: gzip.compress(tar({"a/a.txt": data, "a/LICENSE": b"free"})),
}


@pytest.mark.parametrize(
    ("name", "content", "options", "shape", "edges"),
    [
        ("a.txt", BANNER + "pattern general\n%c\n\n2 4 1\n2 3\n", "", (2, 4), [(1, 2)]),
        ("a.mtx", BANNER + "pattern general\n2 2 1\n1 2 7\n", "--weight 3", (2, 2), [(0, 1, 7)]),
        ("a.mtx", BANNER + "real general\n2 2 1\n1 2 .5\n", "--weight none", (2, 2), [(0, 1)]),
        ("a.mtx", BANNER + "pattern general\n2 2 1\n1 2\n", "--vertices 5", (5, 5), [(0, 1)]),
        ("a.mtx", BANNER + "unsigned-integer general\n2 2 1\n1 2 3\n", "", (2, 2), [(0, 1, 3)]),
        ("out.a", "% sym unweighted\n% 1 3 3\n1 2 1 99\n", "", (3, 3), [(0, 1), (1, 0)]),
        (
            "out.a",
            "% bip signed\n1 1 -2\n2 3 5 99\n",
            "--drop-self-loops",
            (2, 3),
            [(0, 0, -2), (1, 2, 5)],
        ),
        ("out.a", "% asym positive\n1,2\n", "", (2, 2), [(0, 1)]),
        (
            "a.gr",
            "c x\np sp 3 1\nc y\na 1 3 -9007199254740993\n",
            "",
            (3, 3),
            [(0, 2, -9007199254740993)],
        ),
        ("a.col", "p edge 3 2\nn 1 5\ne 1 2\ne 2 1\n", "", (3, 3), [(0, 1), (1, 0)]),
        (
            "a.graph",
            "%c\n3 1 111 2\n1 2 3 3 7\r\n1 2 3\n%c\n1 2 3 1 7",
            "",
            (3, 3),
            [(0, 2, 7), (2, 0, 7)],
        ),
        (
            "a.graph",
            "3 1\n2\n1\n\n\n",
            "--symmetrize --duplicates sum",
            (3, 3),
            [(0, 1, 1), (1, 0, 1)],
        ),
        ("a.wel", "0 1 3.0\n", "--weight-type int32", (2, 2), [(0, 1, 3)]),
        ("a.csv", "a,w,b\n0,inf,1\n", "--source a --target b --weight w", (2, 2), [(0, 1, np.inf)]),
        ("a.npy", npy(np.array(TRIANGLE, "u1")), "", (3, 3), TRIANGLE),
        ("a.npy", npy(np.array(TRIANGLE, ">i2").T), "", (3, 3), TRIANGLE),
        ("a.npy", npy(np.array(TRIANGLE).T.copy() + 1), "--base 1", (3, 3), TRIANGLE),
        ("a.npy", npy(np.array([[0, 1], [2, 3]])), "", (4, 4), [(0, 2), (1, 3)]),
        (
            "a.npz",
            zipped({"x.npy": b"x", "edge_index.npy": npy(np.array(TRIANGLE))}),
            "",
            (3, 3),
            TRIANGLE,
        ),
        ("a.bin", np.array(TRIANGLE, "<i8").tobytes(), "--input-format int64", (3, 3), TRIANGLE),
        (
            "a.tar",
            tar({"a/a_b.mtx": b"x", "a/a.mtx": (BANNER + "pattern general\n1 1 0\n").encode()}),
            "",
            (1, 1),
            [],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_formats(convert, name, content, options, shape, edges):
    graph = convert({name: content}, options)
    assert (graph.shape, graph.edges) == (shape, edges)


@pytest.mark.parametrize(
    ("symmetry", "unit"),
    [
        ("general", 1),
        ("symmetric", 0.1),
        ("skew-symmetric", 1),
        ("skew-symmetric", 0.1 + 1j),
        ("hermitian", 0.1 + 1j),
    ],
)
def test_matrix_market_as_scipy_reads_it(convert, tmp_path, symmetry, unit):
    lower = np.tril(np.random.default_rng(1).integers(-3, 4, (150, 150)), -1) * unit
    upper = {"general": 0, "symmetric": lower.T, "skew-symmetric": -lower.T}.get(
        symmetry, lower.T.conj()
    )
    scipy.io.mmwrite(tmp_path / "a.mtx", scipy.sparse.coo_array(lower + upper), symmetry=symmetry)
    theirs = scipy.io.mmread(tmp_path / "a.mtx", spmatrix=False).tocsr().tocoo()
    graph = convert({"a.mtx": (tmp_path / "a.mtx").read_bytes()})
    assert graph.edges == list(zip(theirs.row, theirs.col, theirs.data, strict=True))
    assert graph.meta["symmetric"] == str(symmetry == "symmetric").lower()


@pytest.mark.parametrize(
    ("text", "options", "labels", "edges"),
    [
        ("ash elm\nelm NA\n", "", ["NA", "ash", "elm"], [(1, 2), (2, 0)]),
        ("Ash, red\tElm tree\n", "--no-header", ["Ash, red", "Elm tree"], [(0, 1)]),
        ("to,from\n#a,#b\n# note\n", "", ["#a", "#b"], [(1, 0)]),
        ("#node1\tnode2\nb\ta\n", "", ["a", "b"], [(1, 0)]),
        ("x,y,score\nb,a,0.5\n", "", ["a", "b"], [(1, 0, 0.5)]),
        ("a likes b\n", "--source 3 --target 1 --no-header", ["a", "b"], [(1, 0)]),
        ("10 9\n9 x\n", "--ids names", ["10", "9", "x"], [(0, 1), (1, 2)]),
        ("from,to\nNaN,1\n1,2\n2,1\n", "--ids names", ["1", "2", "NaN"], [(0, 1), (1, 0), (2, 0)]),
        ("7 -1\n", "", [-1, 7], [(1, 0)]),
        ("18446744073709551615 4\n", "--ids compact", [4, 2**64 - 1], [(1, 0)]),
        (BANNER + "pattern general\n9 9 1\n9 4\n", "--ids compact", [4, 9], [(1, 0)]),
    ],
)
def test_labels_and_their_round_trip(convert, tmp_path, text, options, labels, edges):
    graph = convert({"a.txt": text}, options)
    assert (graph.labels(), graph.edges, graph.summary["warnings"]) == (labels, edges, [])
    first = (tmp_path / "out.csr").read_bytes()
    assert convert({"b.csr": first}, "--rows source").edges == edges
    convert({"c.csr": (tmp_path / "out.csr").read_bytes()}, "--rows destination")
    assert (tmp_path / "out.csr").read_bytes() == first


def test_each_side_of_a_bipartite_graph_has_its_own_kind_of_id(convert):
    graph = convert({"a.csv": "user,item\nbo,7000000000\nal,3\n"}, "--bipartite")
    assert (graph.labels("source_"), graph.labels("destination_")) == (
        ["al", "bo"],
        [3, 7000000000],
    )
    assert graph.edges == [(0, 0), (1, 1)]


def test_the_first_input_with_rows_decides_on_names(convert):
    graph = convert({"a": "", "b": "from,to\nx,10\n", "c": "10,9\n"}, "b c")
    assert (graph.labels(), graph.edges) == (["10", "9", "x"], [(0, 1), (2, 0)])
    assert "c:1:" in convert({"b": "1,2\n", "c": "x,10\n"}, "c", status=1)


def test_known_labels_come_first(convert):
    graph = convert(
        {"a.txt": "fir ash\nash box\n", "k": 'fir\r\n"e\nlm"\nash\n\n'},
        "--labels k --unknown append",
    )
    assert (graph.labels(), graph.edges) == (["fir", "e\nlm", "ash", "box"], [(0, 2), (2, 3)])
    graph = convert({"a.txt": "from,to\na::b,a\n", "k": ' a \n" a"\na::b\n'}, "--labels k")
    assert (graph.labels(), graph.edges) == (["a", " a", "a::b"], [(2, 0)])
    assert "k:3: label 3 repeats" in convert(
        {"a": "1 2\n", "k": "1\n2\n1\n"}, "--labels k", status=1
    )
    assert "k:2: a label is empty" in convert(
        {"a": "1 2\n", "k": "1\n\n2\n"}, "--labels k", status=1
    )


@pytest.mark.parametrize("packed", [False, True])
def test_graphalytics_reads_the_files_beside(convert, packed):
    files = {
        "g.e": b"10 30 .5\n",
        "g.v": b"10\n20\n30\n",
        "g.properties": b"graph.g.directed = false",
    }
    graph = convert(
        {"g.tar.xz": lzma.compress(tar({"g-BFS": b"1 2", **files}))} if packed else files
    )
    assert (graph.labels(), graph.edges) == ([10, 20, 30], [(0, 2, 0.5), (2, 0, 0.5)])


@pytest.mark.parametrize(
    ("edges", "vertices", "labels"),
    [
        ("10 30\n", '10 7 "a b"\n20\t8\n30\n', [10, 20, 30]),
        ("10\t30\n", "10 7\n20 8\n30 9\n", [10, 20, 30]),
        ("10|30\n", "10|7\n20|8\n30|9\n", [10, 20, 30]),
        ("a b\tz\n", "a b\t7\nm\t8\nz\t9\n", ["a b", "m", "z"]),
    ],
)
def test_graphalytics_vertices_with_further_columns(convert, edges, vertices, labels):
    graph = convert({"g.e": edges, "g.v": vertices})
    assert (graph.labels(), graph.edges) == (labels, [(0, 2)])


@pytest.mark.parametrize(
    ("name", "content", "values"),
    [
        ("a.graph", "2 1 010\n5 2\n6 1\n", {"weight": [5, 6]}),
        ("a.graph", "2 1 100\n5 2\n6 1\n", {"size": [5, 6]}),
        (
            "a.graph",
            "2 1 110 2\n1 5 7 2\n3 6 8 1\n",
            {"size": [1, 3], "weight": [5, 6], "weight_2": [7, 8]},
        ),
        ("a.graph", "2 1 000\n2\n1\n", {}),
        ("a.col", "p edge 2 1\ne 1 2\nn 2 6\nn 1 5\n", {"weight": [5, 6]}),
        ("a.col", "p edge 2 1\nn 1 5\ne 1 2\n", {"weight": [5, -(2**63)]}),
        ("a.col", "p edge 2 2\ne 1 2\n", {}),
        ("a.col", "p edge 2 1\ne 1 2\ne 2 1\n", {}),
        ("a.col", "p edge 2 2\ne 1 2\ne 2 1\n", {}),
    ],
)
def test_metis_and_dimacs_keep_the_weights_of_vertices(convert, name, content, values):
    graph = convert({name: content})
    assert (graph.edges, graph.summary["warnings"]) == ([(0, 1), (1, 0)], [])
    prefix = "vertex_attribute."
    assert values == {
        name.removeprefix(prefix): array.tolist()
        for name, array in graph.arrays.items()
        if name.startswith(prefix)
    }


@pytest.mark.parametrize(("kind", "dtype"), [("int32", "i4"), ("int64", "i8"), ("float32", "f4")])
def test_stored_weights_take_another_type(convert, tmp_path, kind, dtype):
    convert({"a.wel": "0 1 100000\n1 0 -3\n"})
    graph = convert({"b.csr": (tmp_path / "out.csr").read_bytes()}, f"--weight-type {kind}")
    assert (graph.edges, graph.arrays["weights"].dtype) == ([(0, 1, 100000), (1, 0, -3)], dtype)
    convert({"a.wel": "0 1 1e39\n"})
    too_large = {"b.csr": (tmp_path / "out.csr").read_bytes()}
    assert f"not all fit {kind}" in convert(too_large, f"--weight-type {kind}", status=1)


@pytest.mark.parametrize("kind", PACKERS)
def test_containers_whole_and_damaged(convert, kind):
    assert convert({"a": PACKERS[kind](TEXT)}).edges == TRIANGLE
    packed = PACKERS[kind](b"".join(b"%d %d\n" % (n, n * n % 1009) for n in range(50_000)))
    middle = len(packed) // 2
    assert re.search("damaged|truncated", convert({"a": packed[:middle]}, status=1))
    convert({"a": packed[:middle] + bytes([packed[middle] ^ 4]) + packed[middle + 1 :]}, status=1)


def test_an_archive_through_a_pipe(csrforge):
    for members, status in (({"README": b"x", "a": TEXT}, 0), ({"a": TEXT, "b": TEXT}, 1)):
        process = csrforge.start("convert", "-", "-o", "g.csr", stdin=subprocess.PIPE)
        process.communicate(tar(members))
        assert process.returncode == status


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.mtx", "3 3 2\n1 3\n2 3\n", "", ":1: .*banner"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n1 1\nx\n", "", ":3: .*not a number"),
        ("a.mtx", BANNER + "pattern general\n3 x 1\n", "", ":2: .*size"),
        ("a.mtx", BANNER + "pattern general\n4 4 900000000000\n1 2\n", "", "900000000000"),
        ("a.mtx", BANNER + "pattern general\n4 4 1\n1 2\n2 3\n", "", "announces 1"),
        ("a.mtx", BANNER + "pattern general\n4 4 1\n0 3\n", "", ":3: .*1 to 4"),
        ("a.mtx", BANNER + "pattern general\n4 4 1\n1 3 .5\n", "", ":3: .*--weight"),
        ("a.mtx", BANNER + "complex general\n4 4 1\n1 3 .5\n", "", ":3: .*no column 4"),
        ("a.mtx", BANNER + "real symmetric\n4 5 0\n", "", "square"),
        ("a.mtx", BANNER + "real skew-symmetric\n3 3 1\n3 1 2\n", "--symmetrize", "skew"),
        ("a.mtx", BANNER + f"integer skew-symmetric\n3 3 1\n3 1 {-(2**63)}\n", "", "negated"),
        ("a.mtx", BANNER + "pattern general\n3 3 0\n", "--source 2", "--source"),
        ("a.mtx", BANNER + "pattern general\n3 3 0\n", "--vertices 2", "--vertices"),
        ("out.a", "% sym unweighted\n1 2\n", "edges.txt", "not one list"),
        ("out.a", "% asym dynamic\n1 2 1 10\n", "", "dynamic"),
        ("out.a", "% bip unweighted\n1 2\n", "--symmetrize", "bipartite"),
        ("a.gr", "p sp 3 1\np sp 3 1\n", "", ":2: .*starts with 'a'"),
        ("a.gr", "p sp 3 1\na 1 2 1.5\n", "", ":2: .*int64"),
        ("a.gr", "p sp 3 2\na 1 2 1\n", "", "announces 2"),
        ("a.col", "p edge 3 3\ne 1 2\n", "", "announces 3"),
        ("a.graph", "3 1\n2\n1\n", "", "3 vertices but 2"),
        ("a.graph", "2 2\n2\n1\n", "", "2 edges"),
        ("a.graph", "3 1\n2\n3\n\n", "", "both its ends"),
        ("a.graph", "2 1\n2\n3\n", "", ":3: .*'3'"),
        ("a.wel", "0 1 1\n1 0 NaN\n", "", ":2: .*NaN"),
        ("a.wel", "0 1 1e39\n", "--weight-type float32", ":1: .*float32"),
        ("a.wel", "0 1 1e999\n", "", ":1: .*float64"),
        ("a.csv", "source;target;weight\n0;1;0,5\n", "", ":2: .*comma"),
        ("a.csv", "from,to\nash,elm\nfrom,to\n", "", ":3: .*header"),
        ("a.txt", "ash likes elm\n", "", ":1: .*--target"),
        ("a.txt", "ash elm\nNew York fir\n", "", ":2: .*3 fields"),
        ("a.tsv", "ash\telm\nelm\tfir\nNew York\n", "", ":3: .*no column 2"),
        ("a.txt", "0 1\n", "--weight-type int32", "--weight"),
        ("a.npy", npy(np.zeros((2, 3))), "", "integers"),
        (
            "a.npy",
            npy(np.array(TRIANGLE)).replace(b"(3, 2), }" + b" " * 12, b"(2, 9000000000000), }"),
            "",
            "truncated",
        ),
        ("a.npy", npy(-np.array(TRIANGLE)), "", "edge 0 has the id -2"),
        ("a.bin", bytes(12), "--input-format int32", "inside a pair"),
        ("a.zip", zipped({"a.txt": TEXT, "b.txt": TEXT}), "", "a.txt, b.txt"),
        ("a.tar", tar({"out.a": TEXT, "out.b": TEXT}), "", "one graph"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_refusals(convert, name, content, options, message):
    assert re.search(message, convert({name: content}, options, status=1))


@pytest.mark.parametrize(("name", "options"), [("g.npy", ""), ("g.bin", "--input-format int32")])
def test_generated_arrays_hold_the_generated_graph(csrforge, convert, tmp_path, name, options):
    for output in (name, "g.csr"):
        csrforge("generate", "web", "--scale", 14, "-o", output)
    convert({name: (tmp_path / name).read_bytes()}, f"{options} --vertices {1 << 14}")
    assert (tmp_path / "out.csr").read_bytes() == (tmp_path / "g.csr").read_bytes()
