"""An export and the files beside it belong together, and no others do."""

import io
import json
import zipfile

import numpy as np
import pytest

NAMED = "source,target,t\nann,bo,1\nbo,cy,2\n"


@pytest.fixture
def export(csrforge):
    def run(text, *words, status=0):
        return csrforge("convert", "-", *words, stdin=text, status=status)

    return run


@pytest.mark.parametrize("name", ["g.el", "g.sg", "g.csv"])
def test_a_format_that_says_it_all_gets_no_manifest(csrforge, name):
    csrforge("convert", "edges.txt", "-o", name)
    assert csrforge.files() == ["edges.txt", name]


@pytest.mark.parametrize("suffix", ["", ".labels.txt", ".t.npy", ".csrforge.json"])
def test_a_file_of_another_export_is_noticed(csrforge, export, suffix):
    export(NAMED, "--attribute=t", "-o", "g.sg")
    (csrforge.folder / "new").mkdir()
    export("source,target,t\ndi,al,5\ndi,ed,6\n", "--attribute=t", "-o", "new/g.sg")
    (csrforge.folder / f"new/g.sg{suffix}").replace(csrforge.folder / f"g.sg{suffix}")
    assert "g.sg.csrforge.json" in csrforge("convert", "g.sg", "-o", "g.csr", status=1).stderr


def test_a_new_export_removes_the_files_of_the_old_one_and_no_others(csrforge, export, stored):
    export(NAMED, "--attribute=t", "-o", "g.sg")
    np.save(csrforge.folder / "g.sg.ranks.npy", np.zeros(4))
    csrforge("convert", "edges.txt", "-o", "g.sg")
    assert csrforge.files() == ["edges.txt", "g.sg", "g.sg.csrforge.json", "g.sg.ranks.npy"]
    csrforge("convert", "g.sg", "-o", "g.csr")
    assert stored("g.csr").arrays.keys() == {"offsets", "indices"}


def test_an_export_may_be_renamed_with_its_files(csrforge, export, stored):
    export(NAMED, "--attribute=t", "-o", "g.mtx")
    for file in list(csrforge.folder.glob("g.mtx*")):
        file.rename(file.with_name("other" + file.name[1:]))
    csrforge("convert", "other.mtx", "--where=t > 1", "-o", "g.csr")
    assert stored("g.csr").written_edges == [("bo", "cy")]


def test_guarded_names_are_counted(export):
    summary = json.loads(
        export("source,target\n@ann,bo\n'=x,@ann\n", "--json", "-o", "g.csv").stdout
    )
    assert summary["names_guarded"] == 2


def test_standard_output_loses_no_labels(export):
    assert "no place for labels" in export(NAMED, "--output-format=el", "-o", "-", status=1).stderr


@pytest.mark.parametrize("form", ["csv", "el", "mtx"])
def test_standard_output_loses_no_edge_ids(csrforge, export, form):
    done = export("1 0\n0 1\n", "--edge-ids", f"--output-format={form}", "-o", "-", status=1)
    assert (done.stdout, "no place for the edge ids" in done.stderr) == ("", True)
    export("1 0\n0 1\n", "--edge-ids", "-o", f"g.{form}")
    assert np.load(csrforge.folder / f"g.{form}.edge_ids.npy").tolist() == [1, 0]


def test_a_graph_that_is_symmetric_in_fact_is_written_so(csrforge, export):
    for name in ("g.mtx", "g.sg"):
        export("from,to\n0,1\n1,0\n", "-o", name)
    assert (csrforge.folder / "g.mtx").read_text().split()[4:] == [
        "symmetric",
        "2",
        "2",
        "1",
        "2",
        "1",
    ]
    assert (csrforge.folder / "g.sg").read_bytes()[0] == 0


def test_a_generated_el_holds_only_edges(csrforge):
    csrforge("generate", "road", "--edges=9", "-o", "g.el")
    assert np.loadtxt(csrforge.folder / "g.el", comments=None).shape == (9, 2)


@pytest.mark.parametrize("name", ["a.csr", "a.npz", "a.npy", "a.sg", "a.gr"])
def test_an_empty_binary_file_is_refused(convert, name):
    assert "is empty" in convert({name: ""}, status=1)


def test_the_arrays_beside_an_edge_index(convert):
    np.savez(
        packed := io.BytesIO(),
        edge_index=[[0, 1, 2], [1, 2, 0]],
        edge_weight=[0.5, 2, 3],
        num_nodes=5,
    )
    graph = convert({"g.npz": packed.getvalue()})
    assert (graph.shape, graph.edges) == ((5, 5), [(0, 1, 0.5), (1, 2, 2), (2, 0, 3)])


def test_a_member_whose_name_is_damaged(convert):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("README", "notes")
        archive.writestr("edges.txt", "0 1\n")
    assert "damaged" in convert(
        {"a.zip": packed.getvalue().replace(b"README", b"READMF", 1)}, status=1
    )
