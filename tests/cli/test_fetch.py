"""fetch, against a server on this machine that misbehaves as each test tells it to."""

import gzip
import io
import json
import os
import pty
import random
import resource
import shlex
import signal
import socket
import subprocess
import tarfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

NAME = "wiki-Vote"
FILE = "wiki-Vote.txt.gz"
PARTIAL = f"{FILE}.partial"
PAGE = b"\n<!DOCTYPE html><title>\x1b[2JSign in</title>"
DATE = "Mon, 02 Jan 2023 03:04:05 GMT"


def edge_list(seed, edges=4000):
    draw = random.Random(seed).randrange
    return "".join(f"{draw(10**6)} {draw(10**6)}\n" for _ in range(edges)).encode()


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


GRAPH = gzip.compress(edge_list(1))
NEWER = gzip.compress(edge_list(2))


def file(body=GRAPH, version=None, ranges="heed", cut=None, stall=False, framing="length"):
    """An answer that serves `body`, or its next `cut` bytes, and then closes or stalls."""
    version = {"ETag": '"one"'} if version is None else version

    def answer(request):
        status, start, headers = 200, 0, dict(version)
        is_current = request.headers["If-Range"] in version.values() or ranges == "unconditional"
        if request.headers["Range"] and ranges != "ignore" and is_current:
            start = int(request.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            if start >= len(body):
                return reply(416, headers={"Content-Range": f"bytes */{len(body)}"})(request)
            status, start = 206, start + {"early": -7, "late": 7}.get(ranges, 0)
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        sent = body[start:][:cut]
        if framing == "length":
            headers["Content-Length"] = len(body) - start
        elif framing == "chunks":
            headers["Transfer-Encoding"] = "chunked"
            pieces = [sent[:1], sent[1:3], sent[3:], *([b""] if sent == body[start:] else [])]
            sent = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)
        request.send(status, headers, sent)
        if stall:
            request.server.released.wait()
            request.wfile.write(body[start + len(sent) :])

    return answer


def reply(status, body=b"", headers=None):
    headers = {"Content-Length": len(body), **(headers or {})}
    return lambda request: request.send(status, headers, body)


def redirect(location):
    return reply(302, PAGE, {"Location": location, "ETag": '"of the redirect"'})


def silence(request):
    request.server.released.wait()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.requests.append(self)
        answers = self.server.answers
        with suppress(ConnectionError):
            (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def send(self, status, headers, body):
        self.send_response_only(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


class Mirror(ThreadingHTTPServer):
    """Gives its answers in turn, and the last one from then on."""

    def __init__(self, csrforge):
        super().__init__(("127.0.0.1", 0), Handler)
        self.csrforge = csrforge
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.cache = csrforge.folder / "xdg/csrforge"
        self.released = threading.Event()
        self.serve(file())

    def serve(self, *answers):
        self.answers, self.requests = list(answers), []

    def fetch(self, *words, name=NAME, **options):
        return self.csrforge("fetch", name, "--mirror", self.url, *words, **options)

    def start(self, **options):
        return self.csrforge.start("fetch", NAME, "--mirror", self.url, **options)

    def ranges(self):
        return [request.headers["Range"] for request in self.requests]

    def cached(self):
        return {path.name: path.read_bytes() for path in self.cache.iterdir()}

    def wait_for_partial(self, size):
        deadline = time.monotonic() + 30
        while not ((path := self.cache / PARTIAL).exists() and path.stat().st_size == size):
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def mirror(csrforge, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(csrforge.folder / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(csrforge.folder / "xdg"))
    with Mirror(csrforge) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def stopped(mirror):
    """The mirror, after a fetch that got 1000 bytes."""
    mirror.serve(file(cut=1000), reply(404))
    assert "fetch again to resume" in mirror.fetch(status=1).stderr
    assert mirror.cached()[PARTIAL] == GRAPH[:1000]
    assert FILE not in mirror.cached()
    return mirror


@pytest.fixture
def catalogue(root):
    return json.loads((root / "datasets/catalogue.json").read_text())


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
        assert graph["url"].endswith((".gz", ".zst"))
        assert graph["entries"] in (graph["edges"], 2 * graph["edges"])
        assert graph["credit"]
    for options in {tuple(graph["options"]) for graph in catalogue}:
        done = csrforge("convert", "-", *options, "-o", "g.csr", "--json", stdin="1 2 3\n")
        assert json.loads(done.stdout)["edges_read"] == 1


def test_a_fetch_prints_the_path_and_how_to_read_it(mirror, csrforge):
    done = mirror.fetch("--cache-dir", "Zoë's graphs")
    path = csrforge.folder / "Zoë's graphs" / FILE
    assert done.stdout == f"{path}\n"
    assert [(found, found.read_bytes()) for found in path.parent.iterdir()] == [(path, GRAPH)]
    assert "SNAP" in done.stderr
    words = shlex.split(done.stderr.splitlines()[-1])
    assert words[:5] == ["csrforge", "convert", str(path), "--ids", "compact"]
    assert "4,000 edges" in csrforge(*words[1:]).stderr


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
    paths = [f"/graphs{urlsplit(graph['url']).path}" for graph in catalogue]
    assert [request.path for request in mirror.requests] == paths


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


@pytest.mark.parametrize("framing", ["length", "chunks", "close"])
@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_a_transfer_that_is_cut_off_goes_on(mirror, framing, pack):
    body = pack(edge_list(1))
    mirror.serve(file(body, cut=4000, framing=framing))
    mirror.fetch()
    assert mirror.cached() == {FILE: body}
    assert mirror.ranges() == [None, *(f"bytes={at}-" for at in range(4000, len(body), 4000))]


@pytest.mark.parametrize("cut", [5, 12, len(GRAPH) - 8, len(GRAPH) - 1])
def test_a_cut_shows_without_a_stated_length(mirror, cut):
    mirror.serve(file(cut=cut, framing="close"), reply(404))
    mirror.fetch(status=1)
    assert mirror.cached()[PARTIAL] == GRAPH[:cut]
    assert FILE not in mirror.cached()


@pytest.mark.parametrize(
    "body",
    [GRAPH + NEWER + bytes(100), gzip.compress(bytes(3 << 20)), 2 * zstd(bytes(2 << 20))],
    ids=["padded members", "large gzip", "large zstd frames"],
)
def test_whole_streams_pass_without_a_stated_length(mirror, body):
    mirror.serve(file(body, framing="close"))
    mirror.fetch()
    assert mirror.cached() == {FILE: body}


@pytest.mark.parametrize(
    "body",
    [GRAPH[:-100], GRAPH[:-8] + bytes(8), GRAPH + PAGE, zstd(edge_list(1))[:-1]],
    ids=["truncated", "checksum", "trailer", "truncated zstd"],
)
def test_a_bad_copy_on_the_server_is_not_kept(mirror, body):
    mirror.serve(file(body))
    assert "damaged or truncated" in mirror.fetch(status=1).stderr
    assert mirror.cached() == {}


def test_retries_end_when_they_get_no_further(mirror):
    mirror.serve(file(cut=1000, ranges="ignore"))
    mirror.fetch(status=1)
    assert len(mirror.requests) == 4
    assert FILE not in mirror.cached()


def test_a_busy_server_is_asked_again_after_progress(mirror):
    mirror.serve(file(cut=1000), reply(503, PAGE), file())
    mirror.fetch()
    assert mirror.cached() == {FILE: GRAPH}


def test_a_stalled_transfer_goes_on(mirror):
    mirror.serve(file(cut=1000, stall=True), file())
    mirror.fetch("--timeout", 1)
    assert (mirror.cached(), mirror.ranges()) == ({FILE: GRAPH}, [None, "bytes=1000-"])


def test_a_silent_server_is_given_up(mirror):
    mirror.serve(silence)
    assert "sent nothing for 1 s" in mirror.fetch("--timeout", 1, status=1).stderr
    assert mirror.cached() == {}


def test_a_refused_connection(mirror):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        mirror.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert mirror.fetch(status=1).stderr.startswith(f"csrforge: {mirror.url}/data/{FILE}: ")
    assert mirror.cached() == {}


@pytest.mark.parametrize(
    ("answers", "body", "ranges"),
    [
        pytest.param([file()], GRAPH, [True], id="resumed"),
        pytest.param([redirect("/moved"), file()], GRAPH, [True, True], id="redirected"),
        pytest.param([file(ranges="ignore")], GRAPH, [True], id="no ranges"),
        pytest.param([file(ranges="early")], GRAPH, [True, False], id="early range"),
        pytest.param([file(ranges="late")], GRAPH, [True, False], id="late range"),
        pytest.param([reply(206, PAGE), file()], GRAPH, [True, False], id="unnamed range"),
        pytest.param([reply(416), file()], GRAPH, [True, False], id="416"),
        pytest.param([file(NEWER, {"ETag": '"two"'})], NEWER, [True], id="changed"),
        pytest.param(
            [file(NEWER, {"ETag": '"two"'}, "unconditional")],
            NEWER,
            [True, False],
            id="no If-Range",
        ),
        pytest.param([file(NEWER)], NEWER, [True, False], id="changed under the same tag"),
    ],
)
def test_a_later_fetch_ends_with_the_servers_file(stopped, answers, body, ranges):
    stopped.serve(*answers)
    stopped.fetch()
    assert stopped.cached() == {FILE: body}
    assert stopped.ranges() == ["bytes=1000-" if asked else None for asked in ranges]


@pytest.mark.parametrize(
    ("version", "condition"),
    [({"ETag": 'W/"weak"', "Last-Modified": DATE}, DATE), ({"ETag": 'W/"weak"'}, None), ({}, None)],
)
def test_only_a_known_version_is_resumed(mirror, version, condition):
    mirror.serve(file(version=version, cut=1000), file(version=version))
    mirror.fetch()
    assert mirror.cached() == {FILE: GRAPH}
    assert mirror.requests[1].headers["If-Range"] == condition
    assert mirror.ranges() == [None, condition and "bytes=1000-"]


def test_a_partial_file_that_lacks_nothing(stopped):
    (stopped.cache / PARTIAL).write_bytes(GRAPH)
    stopped.serve(file())
    stopped.fetch()
    assert (stopped.cached(), stopped.ranges()) == ({FILE: GRAPH}, [f"bytes={len(GRAPH)}-"])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply(404, PAGE), "status 404"),
        (reply(403, GRAPH), "status 403"),
        (reply(500, PAGE), "status 500"),
        (reply(204), "status 204"),
        (reply(302), "status 302"),
        (reply(200), "an empty file"),
        (reply(200, PAGE, {"Content-Type": "application/gzip"}), "HTML"),
        (reply(200, b'{"error": "quota"}'), "quota"),
        (redirect("/again"), "redirects"),
    ],
)
def test_an_error_page_changes_nothing(stopped, answer, message):
    before = stopped.cached()
    stopped.serve(answer)
    for name in (NAME, "ca-GrQc"):
        done = stopped.fetch(name=name, status=1)
        assert message in done.stderr
        assert "\x1b" not in done.stderr
        assert (done.stdout, stopped.cached()) == ("", before)


def test_a_redirect_leads_only_to_http(mirror, tmp_path):
    (tmp_path / FILE).write_bytes(GRAPH)
    mirror.serve(redirect((tmp_path / FILE).as_uri()))
    assert "protocol" in mirror.fetch(status=1).stderr.lower()
    assert mirror.cached() == {}


def test_content_is_never_decoded(mirror):
    mirror.serve(reply(200, GRAPH, {"Content-Encoding": "gzip", "Content-Type": "text/html"}))
    mirror.fetch()
    assert mirror.cached() == {FILE: GRAPH}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_keeps_what_has_arrived(mirror, ending):
    mirror.serve(file(cut=1000, stall=True), file())
    process = mirror.start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    mirror.wait_for_partial(1000)
    process.send_signal(ending)
    assert process.wait(30) == -ending
    assert FILE not in mirror.cached()
    mirror.fetch()
    assert (mirror.cached(), mirror.ranges()) == ({FILE: GRAPH}, [None, "bytes=1000-"])


@pytest.mark.parametrize("limit", [0, 1000])
def test_a_download_that_finds_no_room(mirror, limit):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "free some space" in mirror.fetch(status=1, preexec_fn=limit_files).stderr
    assert mirror.cached().get(PARTIAL, b"") == GRAPH[:limit]
    assert FILE not in mirror.cached()
    mirror.fetch()
    assert mirror.cached() == {FILE: GRAPH}


def test_a_second_fetch_waits_for_the_first(mirror):
    mirror.serve(file(cut=1000, stall=True))
    ours, theirs = pty.openpty()
    first = mirror.start(stderr=theirs)
    mirror.wait_for_partial(1000)
    second = mirror.start(stderr=theirs)
    os.close(theirs)
    shown = b""
    while b"waiting" not in shown:
        shown += os.read(ours, 1000)
    mirror.released.set()
    while shown.count(b"credit") < 2:
        shown += os.read(ours, 1000)
    assert (first.wait(30), second.wait(30)) == (0, 0)
    os.close(ours)
    assert b"fetching  [#" in shown
    assert (mirror.cached(), mirror.ranges()) == ({FILE: GRAPH}, [None])


def test_only_a_download_needs_libcurl(mirror, csrforge, monkeypatch, tmp_path):
    mirror.fetch()
    (tmp_path / "libcurl.so.4").write_text("no library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    csrforge("convert", "edges.txt", "-o", "g.csr")
    mirror.fetch()
    assert "needs libcurl" in mirror.fetch(name="ca-GrQc", status=3).stderr
    assert mirror.cached() == {FILE: GRAPH}
