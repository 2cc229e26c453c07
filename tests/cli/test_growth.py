"""Adding edges to a stored graph, and taking a numbering from one."""

import resource
import signal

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
    assert "'kind' (category)" in csrforge("convert", old, "new.csv", "-o", old, status=1).stderr
    words = ["convert", old, "--attribute=kind", "-o", old]
    csrforge(*words, "-", stdin=NEW + "al,bo,many,x\n", status=1)
    csrforge(*words, "new.csv", status=1, preexec_fn=fill_the_disk)
    assert (old.read_bytes(), csrforge.files()) == (before, files)


def test_a_numbering_is_taken_from_another_graph(convert, csrforge, old):
    assert convert({"new.csv": NEW}, "--labels g.csr").labels() == ["mo", "zed", "al", "bo"]
    csrforge("convert", "old.csv", "--bipartite", "-o", "two.csr")
    graph = convert({"new.csv": NEW}, "--bipartite --labels two.csr")
    assert graph.labels("source_") == ["mo", "zed", "bo"]
    assert graph.labels("destination_") == ["mo", "zed", "al"]


def test_each_side_takes_its_own_file_of_labels(convert):
    graph = convert({"new.csv": NEW, "users": "zed\nyu\n"}, "--bipartite --source-labels users")
    assert graph.labels("source_") == ["zed", "yu", "bo"]
    assert graph.labels("destination_") == ["al", "mo"]


def test_stored_entries_stand_for_no_reverse_of_a_later_edge(convert, tmp_path):
    convert({"a.txt": "# undirected\n0 1\n"})
    files = {"a.csr": (tmp_path / "out.csr").read_bytes(), "b.txt": "# undirected\n0 1\n1 2\n2 1\n"}
    assert convert(files, "b.txt").edges == [(0, 1), (0, 1), (1, 0), (1, 0), (1, 2), (2, 1)]
