"""Adding edges to a stored graph, and taking a numbering from one."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest

OLD = "source,target,weight,kind\nmo,zed,1,x\nzed,mo,2,y\n"
NEW = "source,target,weight,kind\nzed,al,3,w\nbo,mo,4,x\n"


@pytest.fixture
def old(csrforge):
    (csrforge.folder / "old.csv").write_text(OLD)
    (csrforge.folder / "new.csv").write_text(NEW)
    csrforge("convert", "old.csv", "--attribute=kind", "-o", "g.csr")
    return csrforge.folder / "g.csr"


def test_old_vertices_keep_their_numbers(csrforge, stored, old, device):
    csrforge("convert", old, "new.csv", "--attribute=kind", "--device", device, "-o", old)
    graph = stored("g.csr")
    assert graph.labels() == ["mo", "zed", "al", "bo"]
    assert graph.edges == [(0, 1, 1), (1, 0, 2), (1, 2, 3), (3, 0, 4)]
    assert graph.attribute("kind") == ["y", "x", "x", "w"]


@pytest.mark.parametrize(
    "options",
    ["", "--rows=source", "--symmetrize", "--duplicates=last", "--memory-limit=4M --weight=none"],
)
def test_growing_gives_what_one_build_gives(csrforge, device, options):
    edges = np.random.default_rng(2).integers(0, 900, (60_000, 3))
    edges[-1, :2] = 950, 990
    for name, part in (("a.csv", edges[:55_000]), ("b.csv", edges[55_000:])):
        np.savetxt(csrforge.folder / name, part, "%d", ",", header="src,dst,weight", comments="")
    words = [*options.split(), "--device", device]
    csrforge("convert", "a.csv", *words, "-o", "a.csr")
    csrforge("convert", "a.csr", "b.csv", *words, "-o", "grown.csr")
    csrforge("convert", "a.csv", "b.csv", *words, "-o", "whole.csr")
    grown, whole = ((csrforge.folder / name).read_bytes() for name in ("grown.csr", "whole.csr"))
    assert grown == whole


def test_the_old_file_is_whole_after_any_failure(csrforge, old):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    before, files = old.read_bytes(), csrforge.files()
    assert "kind" in csrforge("convert", old, "edges.txt", "-o", old, status=1).stderr
    words = ["convert", old, "--attribute=kind", "-o", old]
    csrforge(*words, "-", stdin=NEW + "al,bo,many,x\n", status=1)
    csrforge(*words, "new.csv", status=1, preexec_fn=fill_the_disk)
    assert (old.read_bytes(), csrforge.files()) == (before, files)


def test_a_numbering_is_taken_from_another_graph(convert, csrforge, old):
    assert "lacks the vertex 'al'" in convert({"new.csv": NEW}, "--labels g.csr", status=1)
    assert convert({"new.csv": NEW}, "--labels g.csr --unknown append").labels() == [
        "mo",
        "zed",
        "al",
        "bo",
    ]
    csrforge("convert", "old.csv", "--bipartite", "-o", "two.csr")
    graph = convert({"new.csv": NEW}, "--bipartite --labels two.csr --unknown append")
    assert graph.labels("source_") == ["mo", "zed", "bo"]
    assert graph.labels("destination_") == ["mo", "zed", "al"]


def test_each_side_takes_its_own_file_of_labels(convert):
    graph = convert(
        {"new.csv": NEW, "users": "zed\nyu\n"}, "--bipartite --source-labels users --unknown append"
    )
    assert graph.labels("source_") == ["zed", "yu", "bo"]
    assert graph.labels("destination_") == ["al", "mo"]


def test_stored_entries_stand_for_no_reverse_of_a_later_edge(convert, tmp_path):
    convert({"a.txt": "# undirected\n0 1\n"})
    files = {"a.csr": (tmp_path / "out.csr").read_bytes(), "b.txt": "# undirected\n0 1\n1 2\n2 1\n"}
    assert convert(files, "b.txt").edges == [(0, 1), (0, 1), (1, 0), (1, 0), (1, 2), (2, 1)]


def test_two_commands_that_grow_one_file_both_count(csrforge, stored, old):
    os.mkfifo(csrforge.folder / "slow.csv")
    first = csrforge.start("convert", old, "slow.csv", "--quiet", "-o", old)
    with (csrforge.folder / "slow.csv").open("w") as pipe:
        second = csrforge.start("convert", old, "new.csv", "--quiet", "-o", old)
        with pytest.raises(subprocess.TimeoutExpired):
            second.wait(0.3)
        pipe.write(NEW)
    assert (first.wait(60), second.wait(60), len(stored("g.csr").edges)) == (0, 0, 6)


def test_a_graph_keeps_its_layout_when_it_is_filtered_in_place(csrforge, stored, old):
    layout = [
        "--symmetrize",
        "--rows=source",
        "--order-by=weight",
        "--edge-ids",
        "--index-width=64",
    ]
    csrforge("convert", "new.csv", *layout, "-o", old)
    before = old.read_bytes()
    csrforge("convert", old, "-o", old)
    assert old.read_bytes() == before
    csrforge("convert", old, "--where=weight > 3", "-o", old)
    graph = stored("g.csr")
    assert [graph.meta[key] for key in ("symmetric", "rows", "order_by")] == [
        "true",
        "source",
        "weight",
    ]
    assert (graph.arrays["edge_ids"].tolist(), graph.arrays["indices"].dtype) == ([1, 1], "i8")
    csrforge("convert", old, "--where=source == bo", "-o", old)
    assert stored("g.csr").meta["symmetric"] == "false"


def test_recorded_tests_hold_until_they_are_lifted(csrforge, stored, old):
    csrforge("convert", "old.csv", "--where=weight < 2", "-o", old)
    csrforge("convert", old, "new.csv", "-o", "same.csr")
    csrforge("convert", old, "new.csv", "--where=all", "-o", "all.csr")
    assert [len(stored(name).edges) for name in ("same.csr", "all.csr")] == [1, 3]


@pytest.mark.parametrize(
    ("first", "later", "words"),
    [
        ("--duplicates=mean", "", "means"),
        ("--min-degree=1", "", "--min-degree"),
        ("--weight=none", "--where=kind == x", "does not store 'kind'"),
    ],
)
def test_what_cannot_be_continued_is_refused(csrforge, old, first, later, words):
    csrforge("convert", "old.csv", first, "-o", old)
    assert (
        words
        in csrforge("convert", old, "new.csv", *filter(None, [later]), "-o", old, status=1).stderr
    )


@pytest.mark.parametrize("other", ["b.csr", "b.mtx", "b.csv", "b.npz"])
@pytest.mark.parametrize("turn", [0, 1, 2])
def test_any_inputs_are_joined_by_label(csrforge, stored, old, device, other, turn):
    (csrforge.folder / "c.csv").write_text("source,target,weight,kind\n@cy,mo,5,v\n")
    csrforge("convert", "c.csv", "--attribute=kind", "-o", other)
    inputs = [old, other, "new.csv"]
    csrforge("convert", *inputs[turn:], *inputs[:turn], "--device", device, "-o", "all.csr")
    graph = stored("all.csr")
    assert graph.written_edges == [
        ("@cy", "mo", 5),
        ("bo", "mo", 4),
        ("mo", "zed", 1),
        ("zed", "al", 3),
        ("zed", "mo", 2),
    ]
    kinds = dict(zip(graph.arrays["weights"].tolist(), graph.attribute("kind"), strict=True))
    assert kinds == {1: "x", 2: "y", 3: "w", 4: "x", 5: "v"}
