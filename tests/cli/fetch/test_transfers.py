"""Downloads from one address that are cut, resumed or refused."""

import gzip
import os
import pty
import resource
import signal
import socket

import pytest
from servers import (
    DATE,
    FILE,
    GRAPH,
    NAME,
    NEWER,
    PAGE,
    PARTIAL,
    edge_list,
    file,
    redirect,
    reply,
    silence,
    zstd,
)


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


def test_only_fetch_needs_libcurl(mirror, csrforge, monkeypatch, tmp_path):
    mirror.fetch()
    (tmp_path / "libcurl.so.4").write_text("no library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    csrforge("convert", "edges.txt", "-o", "g.csr")
    assert "libcurl.so.4" in mirror.fetch(name="ca-GrQc", status=127).stderr
    assert mirror.cached() == {FILE: GRAPH}
