"""The member that is read from an archive is its graph, and no damage hides a rival."""

import gzip
import io
import json
import os
import subprocess
import tarfile
import zipfile

import pytest
from test_inputs import TEXT, TRIANGLE, tar, zipped

YEARS = b"0 1999\n"


@pytest.fixture(params=["file", "pipe"])
def route(request):
    return request.param


@pytest.fixture
def read(csrforge, stored, route):
    """Gives the edges and the warnings of an archive, or else the message as a string."""

    def run(data, **environment):
        (csrforge.folder / "input").write_bytes(data)
        name = "-" if route == "pipe" else "input"
        words = ["convert", name, "-o", "g.csr", "--device=cpu", "--ids=keep", "--json"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = csrforge.start(*words, **pipes, env=os.environ | environment)
        output, message = process.communicate(data if route == "pipe" else b"", timeout=120)
        assert process.returncode in (0, 1), message
        if process.returncode:
            return message.decode()
        return stored("g.csr").edges, " ".join(json.loads(output)["warnings"])

    return run


@pytest.mark.parametrize("pack", [zipped, tar])
def test_a_table_is_no_metadata_for_how_its_name_starts(read, pack):
    names = "citations.csv citation.tsv citation_network.txt licensees.txt metadata_links.csv.gz"
    for name in [*names.split(), "rel.csv", "readme_links.csv", "out.csv"]:
        content = gzip.compress(TEXT) if name.endswith(".gz") else TEXT
        assert read(pack({"README": b"hello", name: content})) == (TRIANGLE, ""), name
        assert f"{name}, years.csv" in read(pack({name: content, "years.csv": YEARS}))


def test_notes_are_passed_over(read):
    notes = "README.1st readme_first.txt LICENSE-MIT license.txt CITATION CITATION.txt citation.cff"
    members = dict.fromkeys([*notes.split(), "metadata.yaml", "meta.a", "ent.a.name"], b"hello")
    assert read(zipped({**members, "a.txt": TEXT})) == (TRIANGLE, "")


@pytest.mark.parametrize("name", ["citation.txt", "metadata.csv", "rel.txt", "citations.cites"])
def test_a_member_that_could_be_either(read, route, name):
    edges, warnings = read(zipped({name: YEARS, "a.txt": TEXT}))
    assert edges == TRIANGLE
    assert f"read 'a.txt' and took '{name}' for metadata" in warnings
    assert read(zipped({name: YEARS, "out.a": TEXT})) == (TRIANGLE, "")
    alone = read(zipped({name: TEXT, "README": b"hello"}))
    assert alone == (TRIANGLE, "") if route == "file" else "give it as a file" in alone


def test_a_name_that_marks_a_graph_outweighs_its_start(read):
    matrix = b"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n"
    assert read(tar({"citation/citation.mtx": matrix, "citation/a.txt": YEARS})) == ([(0, 1)], "")


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "absent_LOCALE.ISO-8859-1"])
@pytest.mark.parametrize("pack", [zipped, tar])
def test_names_outside_ascii_in_any_locale(read, pack, locale):
    members = {"größe/README.md": b"hello", "größe/東京.wel": b"0 1 7\n"}
    assert read(pack(members), LC_ALL=locale) == ([(0, 1, 7)], "")
    assert "größe/東京.wel, é" in read(pack({**members, "é": TEXT}), LC_ALL=locale)


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_name_that_is_not_utf8_in_a_tar(read, form):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", format=form) as archive:
        for name, content in {"\udce9.md": b"hello", "\udce9.wel": b"0 1 7\n"}.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    assert read(data.getvalue()) == ([(0, 1, 7)], "")


def test_a_name_that_is_not_utf8_in_a_zip(read):
    data = zipped({"ab.md": b"hello", "ab.wel": b"0 1 7\n"})
    assert read(data.replace(b"ab.", b"\x94\xe1.")) == ([(0, 1, 7)], "")


@pytest.mark.parametrize("pack", [zipped, tar, lambda members: gzip.compress(tar(members))])
def test_joined_archives_are_refused(read, pack):
    assert "several are joined" in read(pack({"a.txt": TEXT}) + pack({"b.txt": TEXT}))


# The second size puts the damage where the reader's first chunk ends.
@pytest.mark.parametrize("size", [512, (256 << 10) - 1024])
def test_a_blank_header_does_not_end_a_tar(read, size):
    data = tar({"a.txt": TEXT.ljust(size), "b.txt": TEXT})
    assert "damaged" in read(data[: 512 + size] + bytes(512) + data[1024 + size :])


def test_stale_bytes_after_the_end_of_a_tar(read):
    assert read(tar({"a.txt": TEXT})[:2048] + b"stale" * 500) == (TRIANGLE, "")


@pytest.mark.parametrize("order", [1, -1])
def test_a_damaged_signature_does_not_hide_a_zip_member(read, order):
    tables = [("a.txt", TEXT), ("years.csv", YEARS)][::order]
    data = bytearray(zipped({"README": b"hello", **dict(tables)}))
    data[data.index(b"a.txt") - 30] ^= 1
    assert "damaged" in read(bytes(data))


def test_a_member_that_the_directory_lacks_is_not_lost(read):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.txt", TEXT)
        archive.writestr("b.txt", TEXT)
        del archive.filelist[0]
    assert "'a.txt, b.txt'" in read(data.getvalue())


@pytest.mark.parametrize("method", ["-0", "-9"])
@pytest.mark.parametrize("names", [["a.txt"], ["README", "a.txt"]])
def test_a_zip_with_a_password(read, tmp_path, method, names):
    for name in names:
        (tmp_path / name).write_bytes(TEXT * 99)
    subprocess.run(["zip", "-q", method, "-P", "word", "a.zip", *names], cwd=tmp_path, check=True)
    assert "encrypted" in read((tmp_path / "a.zip").read_bytes())
