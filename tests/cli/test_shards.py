"""Reading folders of shards. The golden one was written by version 1, and must open for good."""

import json
import shutil

import pytest
from safetensors.numpy import load_file

EDGES = "source,target,weight\nann,bo,1.5\nbo,cy,2\ncy,ann,3\nann,cy,4\ndi,di,5\n"


@pytest.fixture
def shards(csrforge, root):
    (csrforge.folder / "names.csv").write_text(EDGES)
    return shutil.copytree(root / "tests/golden/shards-version1", csrforge.folder / "shards")


@pytest.mark.parametrize(
    ("options", "meaning", "output"),
    [
        ([], ["--rows=source"], "g.csr"),
        (["--rows=destination"], [], "g.csr"),
        (["--weight=none"], ["--weight=none", "--rows=source"], "g.csr"),
        ([], [], "g.mtx"),
    ],
)
def test_joining(csrforge, stored, shards, options, meaning, output):
    csrforge("convert", "shards", *options, "-o", output)
    csrforge("convert", "names.csv", "--edge-ids", *meaning, "-o", f"direct-{output}")
    if output == "g.csr":
        assert stored(output).content == stored(f"direct-{output}").content
    else:
        assert (csrforge.folder / output).read_text() == (
            csrforge.folder / "direct-g.mtx"
        ).read_text()


@pytest.mark.parametrize("version", [2, 3])
def test_the_golden_shards_join_into_the_golden_file(csrforge, root, version):
    csrforge("convert", root / f"tests/golden/shards-version{version}", "-o", "g.csr")
    csrforge("convert", root / f"tests/golden/version{version}.csr", "-o", "file.csr")
    assert (csrforge.folder / "g.csr").read_bytes() == (csrforge.folder / "file.csr").read_bytes()


def test_info_and_stats(csrforge, shards):
    info = json.loads(csrforge("info", "shards", "--json", "--verify").stdout)
    assert (info["num_edges"], info["rows"], len(info["shards"])) == (5, "source", 2)
    for shard in info["shards"]:
        assert len(load_file(shards / shard["file"])["indices"]) == shard["num_edges"]
    assert "shard-00001.csr" in csrforge("info", "shards").stdout
    assert json.loads(csrforge("stats", "shards", "--json").stdout)["self_loops"] == 1


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda f: (f / "shard-00001.csr").unlink(), "No such file"),
        (lambda f: shutil.copy(f / "shard-00000.csr", f / "shard-00001.csr"), "manifest lists"),
        (lambda f: edit(f / "labels.csr", b"ann", b"Ann"), "checksum"),
        (lambda f: edit(f / "manifest.json", b'"source"', b'"destination"'), "checksum"),
        (lambda f: edit(f / "manifest.json", b'"version": 1', b'"version": 4'), "update csrforge"),
        (lambda f: (f / "manifest.json").write_text("[" * 100_000), "damaged"),
        (lambda f: (f / "manifest.json").unlink(), "manifest.json"),
    ],
)
def test_damage_is_found(csrforge, shards, damage, words):
    damage(shards)
    assert words in csrforge("convert", "shards", "-o", "g.csr", status=1).stderr
    assert words in csrforge("info", "shards", "--verify", status=1).stderr
    assert "g.csr" not in csrforge.files()
