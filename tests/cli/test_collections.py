"""WebGraph, the Open Graph Benchmark, adjacency lists, and members of archives."""

import gzip
import io
import random
import re
import shlex
import tarfile
import zipfile

import networkx as nx
import numpy as np
import pytest
from bv_writer import webgraph


def crawl(seed, vertices):
    """Rows that resemble the ones before them, with runs of consecutive entries."""
    draw, rows = random.Random(seed), [[]]
    for _ in range(vertices - 1):
        row = {entry for entry in draw.choice(rows[-3:]) if draw.random() < 0.8}
        start = draw.randrange(vertices)
        row |= {*range(start, min(start + draw.randrange(9), vertices)), draw.randrange(vertices)}
        rows.append(sorted(row) if draw.random() < 0.9 else [])
    return rows


def edges_of(rows):
    return [(vertex, entry) for vertex, row in enumerate(rows) for entry in row]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("has_offsets", [True, False])
@pytest.mark.parametrize(
    ("vertices", "window", "shortest", "k"),
    [(1, 7, 4, 3), (300, 0, 0, 1), (300, 3, 2, 5), (30_000, 7, 4, 3)],
)
def test_webgraph(convert, has_offsets, vertices, window, shortest, k):
    rows, draw = crawl(k, vertices), random.Random(1)
    files = webgraph(rows, lambda most: draw.randint(0, most), window, shortest, k)
    if not has_offsets:
        del files["g.offsets"]
    graph = convert(files, "--memory-limit 8M" if has_offsets else "")
    assert (graph.shape, graph.edges) == ((vertices, vertices), edges_of(rows))


def test_a_webgraph_whose_rows_all_copy_the_one_before(convert):
    rows = [list(range(0, 600, 2))] * 2000
    files = webgraph(rows, lambda most: min(most, 1))
    assert convert({"g.zip": zipped(files)}).edges == edges_of(rows)


def test_a_webgraph_that_starts_as_gzip_does(convert):
    # The degree 14 with no reference is 0x1f, and some first entry then gives 0x8b.
    for first in range(1, 200):
        rows = [list(range(first, first + 28, 2))] + [[]] * 300
        for k in range(1, 8):
            if (files := webgraph(rows, lambda most: 0, k=k))["g.graph"].startswith(b"\x1f\x8b"):
                assert convert(files).edges == edges_of(rows)
                return
    pytest.fail("no such graph was found")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("compressionflags=", "compressionflags=RESIDUALS_DELTA", "RESIDUALS_DELTA"),
        ("version=0", "version=1", "version '1'"),
        ("version=0", "endianness=little", "little"),
        ("webgraph.BVGraph", "webgraph.EFGraph", "EFGraph"),
        ("nodes=300", "nodes=299", "damaged"),
        ("nodes=300", "nodes=200000000000", "damaged"),
        ("arcs=", "arcs=1", "damaged"),
        ("graphclass", "other", ".properties"),
    ],
)
def test_a_webgraph_is_refused_by_name(convert, old, new, words):
    files = webgraph(crawl(1, 300), lambda most: most)
    files["g.properties"] = files["g.properties"].replace(old, new)
    assert words in convert(files, status=1)


def npz(save=np.savez, **arrays):
    save(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def ogb_text(nodes=b"5\n", edges=b"3\n"):
    members = {"edge": b"0,2\n2,1\n1,0\n", "num-node-list": nodes, "num-edge-list": edges}
    return {f"raw/{name}.csv.gz": gzip.compress(text) for name, text in members.items()}


def ogb_arrays(save=np.savez, nodes=(5,)):
    pairs = [[0, 2, 1], [2, 1, 0]]
    arrays = npz(save, node_feat=np.eye(5), edge_index=pairs, num_nodes_list=nodes)
    return {"raw/data.npz": arrays, "raw/node-label.npz": npz(label=[1])}


@pytest.fixture(params=["zip", "folder"])
def ogb(request, csrforge, stored, device):
    def read(members, *words, status=0):
        packed = zipped({f"toy/{name}": data for name, data in (members | {"V1.txt": "a"}).items()})
        (csrforge.folder / "toy.zip").write_bytes(packed)
        zipfile.ZipFile(io.BytesIO(packed)).extractall(csrforge.folder)
        name = "toy.zip" if request.param == "zip" else "toy"
        done = csrforge("convert", name, *words, "--device", device, "-o", "g.csr", status=status)
        return done.stderr if status else stored("g.csr")

    return read


@pytest.mark.parametrize(
    "members",
    [ogb_text(), ogb_arrays(), ogb_arrays(np.savez_compressed)],
    ids=["text", "npz", "packed"],
)
def test_ogb_declares_its_vertices(ogb, members):
    graph = ogb(members)
    assert (graph.shape, graph.edges) == ((5, 5), [(0, 2), (1, 0), (2, 1)])
    assert ogb(members, "--ids=compact", "--symmetrize").shape == (3, 3)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        (ogb_text(nodes=b"3\n2\n"), "several graphs"),
        (ogb_arrays(nodes=(3, 2)), "several graphs"),
        (ogb_text(edges=b"4\n"), "announces 4 edges"),
        (ogb_text(nodes=b"2\n"), "2"),
        (
            {f"raw/relations/a___{r}___b/edge.csv.gz": gzip.compress(b"0,1\n") for r in "xy"},
            "edge types",
        ),
        (ogb_text() | {"raw/edge_reltype.csv.gz": gzip.compress(b"0\n1\n")}, "2 values of reltype"),
    ],
    ids=range(6),
)
def test_ogb_is_refused_by_name(ogb, members, words):
    assert words in ogb(members, status=1)


def test_ogb_keeps_the_kinds_of_a_knowledge_graph(ogb):
    graph = ogb(ogb_text() | {"raw/edge_reltype.csv.gz": gzip.compress(b"7\n8\n9\n")})
    assert graph.attribute("reltype") == [9, 8, 7]


def typed_ogb(announced=b"2\n"):
    members = {
        "triplet-type-list": b"author,writes,paper\npaper,cites,paper\n",
        "num-node-dict": b"author,paper\n2,4\n",
        "relations/author___writes___paper/edge": b"1,0\n0,2\n",
        "relations/author___writes___paper/num-edge-list": announced,
        "relations/paper___cites___paper/edge": b"2,1\n",
        "relations/paper___cites___paper/num-edge-list": b"1\n",
    }
    return {f"raw/{name}.csv.gz": gzip.compress(text) for name, text in members.items()}


def test_a_typed_ogb_set_opens_as_it_is_published(ogb):
    writes = ogb(typed_ogb(), "--edge-type=author:writes:paper")
    assert (writes.shape, writes.edges) == ((2, 4), [(0, 2), (1, 0)])
    cites = ogb(typed_ogb(), "--edge-type=paper:cites:paper")
    assert (cites.shape, cites.edges) == ((4, 4), [(2, 1)])
    assert "announces 3 edges" in ogb(typed_ogb(b"3\n"), status=1)


def test_following_the_advice_reads_each_member(convert):
    tables = {"my set/a's.csv": "0,1\n", "./b.csv": "1,2\n", "c d.txt": "2 3\n"}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, text in tables.items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    for files in ({"a.zip": zipped(tables)}, {"a.tgz": packed.getvalue()}):
        advice = re.findall(r"--member (\S+|'[^']+')(?: or|$)", convert(files, status=1))
        assert [convert(files, f"--member {word}").edges for word in advice] == [[(1, 2)], [(2, 3)]]
        graph = convert(files, "--member " + shlex.quote("my set/a's.csv"))
        assert (graph.edges, graph.summary["member"]) == ([(0, 1)], "my set/a's.csv")
        assert "--member ./b.csv" in convert(files, "--member e.csv", status=1)
    assert convert({"a.zip": zipped({"b.csv": "0,1\n"})}).summary["member"] == "b.csv"
    assert "no tar or zip" in convert({"a.txt": "0 1\n"}, "--member b.csv", status=1)


@pytest.mark.parametrize("options", ["--ids compact", "--memory-limit 2M --ids compact", "names"])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_networkx_adjacency_lists(convert, options, delimiter):
    graph = nx.gnm_random_graph(3000, 4000, seed=1, directed=True)
    graph.add_edges_from((5, other) for other in range(4000, 6000))
    name = ("a{}" if delimiter == " " else "a {}").format if options == "names" else (7).__mul__
    graph = nx.relabel_nodes(graph, name)
    nx.write_adjlist(graph, text := io.BytesIO(), delimiter=delimiter)
    read = convert({"g.adjlist": text.getvalue()}, options.replace("names", "--memory-limit 3M"))
    assert read.labels() == sorted(graph)
    assert read.written_edges == sorted((str(a), str(b)) for a, b in graph.edges)


@pytest.mark.parametrize(
    ("text", "options", "shape", "edges"),
    [
        ("\ufeff0 1 2 # a note\r\n\r\n% more\r7\r\n", "", (8, 8), [(0, 1), (0, 2)]),
        ("1 2\n5\n", "--bipartite --base 1", (5, 2), [(0, 1)]),
        ("user items\n0,1,,\n1;2\n", "--skip-rows 2 --delimiter ;", (3, 3), [(1, 2)]),
    ],
)
def test_adjacency_lists_as_people_save_them(convert, text, options, shape, edges):
    graph = convert({"a.txt": text}, f"--input-format adjlist {options}")
    assert (graph.shape, graph.edges) == (shape, edges)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("vertex neighbours\n0 1 2\n1 2\n", "--skip-rows"),
        ("0: 1 2\n1: 2\n", "signs among its ids"),
        ("a: b c\nb: c\n", "colon"),
        ("0 1\n\n1 2 x\n", "g.adjlist:3: 'x'"),
        ("0 1\n1 2.5\n", "g.adjlist:2:"),
        ("a b #c\n", "'#c'"),
        ("a\xa0b c\nb c\n", "no-break space"),
    ],
)
def test_doubtful_adjacency_lists_are_refused(convert, text, words):
    assert words in convert({"g.adjlist": text}, status=1)


@pytest.mark.parametrize("delimiter", [" ", "\t", ",", ";", "|", ":", "/", "::", " -> ", "--"])
@pytest.mark.parametrize(
    "names",
    [("a", "b", "c"), ("Lee,K", "Wu,X", "Roe"), ("New York", "Rome", "%c"), ("7", "07", "8")],
)
def test_networkx_lists_are_read_rightly_or_refused(csrforge, stored, names, delimiter):
    edges = sorted([names[:2], names[1:], names[::2]])
    nx.write_adjlist(nx.DiGraph(edges), csrforge.folder / "g.adjlist", delimiter=delimiter)
    is_plain = len(delimiter) == 1 and delimiter not in "".join(names)
    done = csrforge("convert", "g.adjlist", "-o", "g.csr", status=0 if is_plain else None)
    assert done.returncode == 1 or stored("g.csr").written_edges == edges


def test_a_multiline_list_is_refused(csrforge):
    nx.write_multiline_adjlist(nx.DiGraph(["ab", "ac"]), csrforge.folder / "g.adjlist")
    assert "multiline" in csrforge("convert", "g.adjlist", "-o", "g.csr", status=1).stderr
