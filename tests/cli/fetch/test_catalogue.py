"""The catalogue, and the flags and output of fetch."""

import io
import json
import shlex
import tarfile
import zipfile
from urllib.parse import urlsplit

import pytest
from servers import FILE, GRAPH, NAME, PAGE, file, zstd


def test_the_list_is_the_catalogue(csrforge, catalogue):
    assert json.loads(csrforge("fetch", "--list", "--json").stdout) == {"graphs": catalogue}
    rows = csrforge("fetch", "--list").stdout.splitlines()[1:]
    for row, graph in zip(rows, catalogue, strict=True):
        assert row.split()[:3] == [graph["name"], f"{graph['vertices']:,}", f"{graph['edges']:,}"]
        assert row.endswith(" ".join(graph["options"]))


def test_the_catalogue_is_consistent(csrforge, catalogue):
    assert len({graph["name"] for graph in catalogue}) == len(catalogue)
    assert len({graph["url"].rpartition("/")[2] for graph in catalogue}) == len(catalogue)
    for graph in catalogue:
        assert graph["url"].endswith((".gz", ".zst", ".zip", ".bz2", ".graph"))
        assert bool(graph["companion_urls"]) == (graph["format"] == "WebGraph")
        urls = [graph["url"], *graph["fallback_urls"]]
        assert len(set(urls)) == len(urls)
        assert all(url.startswith(("https://", "http://")) for url in urls)
        assert len({url.rpartition("/")[2] for url in urls}) == 1
        assert graph["entries"] in (graph["edges"], 2 * graph["edges"])
        assert graph["credit"]
    for options in {tuple(graph["options"]) for graph in catalogue}:
        done = csrforge("convert", "-", *options, "-o", "g.csr", "--json", stdin="1 2 3\n")
        assert json.loads(done.stdout)["edges_read"] == 1


def test_the_road_graph_is_at_its_new_host(catalogue):
    (graph,) = (graph for graph in catalogue if graph["name"] == "USA-road-d.USA")
    urls = [graph["url"], *graph["fallback_urls"]]
    assert {urlsplit(url).netloc for url in urls} == {"www.diag.uniroma1.it"}
    # Mirrors that were laid out for release 0.1 have it there.
    assert urlsplit(graph["url"]).path == "/challenge9/data/USA-road-d/USA-road-d.USA.gr.gz"


def test_a_fetch_prints_the_path_and_how_to_read_it(mirror, csrforge):
    done = mirror.fetch("--cache-dir", "Zoë's graphs")
    path = csrforge.folder / "Zoë's graphs" / FILE
    assert done.stdout == f"{path}\n"
    assert [(found, found.read_bytes()) for found in path.parent.iterdir()] == [(path, GRAPH)]
    assert "SNAP" in done.stderr
    words = shlex.split(done.stderr.splitlines()[-1])
    assert words == ["csrforge", "convert", str(path), "-o", f"{NAME}.csr"]
    assert "4,000 edges" in csrforge(*words[1:]).stderr


def test_the_advice_has_the_entrys_options(mirror):
    assert " --symmetrize -o " in mirror.fetch(name="facebook_combined").stderr


def test_a_cached_file_needs_no_server(mirror, catalogue):
    assert mirror.fetch("--quiet").stderr == ""
    entry = next(graph for graph in catalogue if graph["name"] == NAME)
    assert json.loads(mirror.fetch("--json").stdout) == {**entry, "path": str(mirror.cache / FILE)}
    assert len(mirror.requests) == 1


def test_the_cache_falls_back_to_the_home_folder(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert mirror.fetch().stdout == f"{tmp_path}/home/.cache/csrforge/{FILE}\n"
    monkeypatch.delenv("HOME")
    assert "--cache-dir" in mirror.fetch(status=2).stderr


def test_a_mirror_keeps_each_path_below_its_own(mirror, catalogue):
    mirror.url += "/graphs/"
    for graph in catalogue:
        mirror.fetch(name=graph["name"])
    urls = [url for graph in catalogue for url in (*graph["companion_urls"], graph["url"])]
    paths = [f"/graphs{urlsplit(url).path}" for url in urls]
    assert [request.path for request in mirror.requests] == paths


def test_a_webgraph_comes_with_its_properties(mirror, csrforge, root):
    files = [(root / f"tests/golden/crawl.{end}").read_bytes() for end in ("properties", "graph")]
    mirror.serve(file(PAGE))
    assert "HTML" in mirror.fetch(name="cnr-2000", status=1).stderr
    mirror.serve(file(files[0]), file(files[1], cut=50), file(files[1]))
    advice = mirror.fetch(name="cnr-2000").stderr.splitlines()[-1]
    assert "60 vertices" in csrforge(*shlex.split(advice)[1:]).stderr


def test_a_zip_is_checked_before_it_is_kept(mirror):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("arxiv/raw/edge.csv.gz", GRAPH)
    mirror.serve(file(packed.getvalue().replace(GRAPH[500:510], bytes(10))))
    assert "damaged" in mirror.fetch(name="ogbn-arxiv", status=1).stderr
    mirror.serve(file(packed.getvalue()))
    assert mirror.fetch(name="ogbn-arxiv").stdout.endswith("arxiv.zip\n")


def test_a_graphalytics_archive_is_read_as_it_comes(mirror, csrforge):
    members = {"e": "3 7\n7 90\n", "v": "3\n7\n90\n", "properties": "graph.g.directed = false\n"}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for extension, text in members.items():
            member = tarfile.TarInfo(f"graph500-22.{extension}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    mirror.serve(file(zstd(packed.getvalue())))
    advice = mirror.fetch(name="graph500-22").stderr.splitlines()[-1]
    assert "3 vertices, 4 edges" in csrforge(*shlex.split(advice)[1:]).stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "one name or --list"),
        (f"{NAME} --list", 2, "one name or --list"),
        (f"{NAME} ca-GrQc", 2, "one name or --list"),
        ("atlantis", 2, "csrforge fetch --list"),
        ("wiki_vote", 2, f"try {NAME},"),
        (f"{NAME} --timeout 0", 2, "--timeout"),
        (f"{NAME} --cache-dir edges.txt/graphs", 1, "cannot make the folder"),
    ],
)
def test_bad_words_ask_nothing_of_the_server(mirror, csrforge, words, status, message):
    done = csrforge("fetch", *words.split(), "--mirror", mirror.url, status=status)
    assert message in done.stderr
    assert (mirror.requests, csrforge.files()) == ([], ["edges.txt"])


def test_a_mirror_is_an_http_address(mirror, tmp_path):
    for url in ("", "http://", mirror.url[7:], f"{mirror.url}?a", tmp_path.as_uri()):
        mirror.url = url
        assert "--mirror takes" in mirror.fetch(status=2).stderr
