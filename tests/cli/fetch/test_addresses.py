"""A graph with several addresses, and partial files that another address began."""

import bz2
import json
import random
import resource
import shlex
import subprocess

import pytest
from servers import FILE, GRAPH, NEWER, PAGE, PARTIAL, Mirror, file, reply, silence

# Its addresses have two paths, which stay apart on a mirror.
ROADS = "USA-road-d.USA"
ROADS_FILE = f"{ROADS}.gr.gz"
FIRST = f"/challenge9/data/USA-road-d/{ROADS_FILE}"
SECOND = f"/~challenge9/data/USA-road-d/{ROADS_FILE}"


def asked(mirror):
    return [(request.path, request.headers["Range"]) for request in mirror.requests]


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (reply(404), "status 404"),
        (reply(503), "status 503"),
        (reply(200, PAGE), "HTML"),
        (file(GRAPH[:-100]), "damaged"),
        (silence, "sent nothing"),
    ],
)
def test_the_next_address_follows_a_failure(mirror, answer, problem):
    mirror.serve(answer, file())
    done = mirror.fetch("--timeout", 1 if answer is silence else 60, name=ROADS)
    warning = done.stderr.splitlines()[0]
    assert warning.startswith(f"csrforge: warning: {mirror.url}{FIRST}: ")
    assert problem in warning
    assert asked(mirror) == [(FIRST, None), (SECOND, None)]
    assert mirror.cached() == {ROADS_FILE: GRAPH}


def test_a_fallback_is_quiet_on_request(mirror):
    mirror.serve(reply(404), file())
    done = mirror.fetch("--quiet", name=ROADS)
    assert (done.stdout, done.stderr) == (f"{mirror.cache / ROADS_FILE}\n", "")


def test_the_error_names_every_address_once(mirror):
    mirror.serve(reply(404), reply(403))
    error = mirror.fetch(name=ROADS, status=1).stderr
    assert f"{FIRST}: the server answered with HTTP status 404; " in error
    assert f"{SECOND}: the server answered with HTTP status 403; fetch again later" in error
    assert (len(mirror.requests), mirror.cached()) == (2, {})


def test_the_next_address_starts_over(mirror):
    mirror.serve(file(cut=1000), reply(404), file(NEWER))
    mirror.fetch(name=ROADS)
    assert asked(mirror) == [(FIRST, None), (FIRST, "bytes=1000-"), (SECOND, None)]
    assert mirror.cached() == {ROADS_FILE: NEWER}


@pytest.mark.parametrize(
    ("answers", "path"),
    [
        ([file(cut=1000), reply(404), reply(200, PAGE)], FIRST),
        ([reply(404), file(cut=1000), reply(404)], SECOND),
    ],
)
def test_a_later_fetch_resumes_where_the_bytes_came_from(mirror, answers, path):
    mirror.serve(*answers)
    assert "fetch again to resume" in mirror.fetch(name=ROADS, status=1).stderr
    mirror.serve(file())
    mirror.fetch(name=ROADS)
    assert (asked(mirror), mirror.cached()) == ([(path, "bytes=1000-")], {ROADS_FILE: GRAPH})


def test_two_mirrors_are_not_spliced_where_no_checksum_would_show_it(mirror, csrforge):
    def unchecked(seed):
        data = random.Random(seed).randbytes(5000)
        return subprocess.check_output(["zstd", "-c", "--no-check"], input=data)

    mirror.serve(file(unchecked(1), cut=1000), reply(404))
    mirror.fetch(status=1)
    with Mirror(csrforge) as other:
        other.serve(file(unchecked(2)))
        other.fetch()
        assert (other.cached(), other.ranges()) == ({FILE: unchecked(2)}, [None])


def test_another_mirror_that_fails_leaves_the_partial_file(stopped, csrforge):
    before = stopped.cached()
    with Mirror(csrforge) as other:
        other.serve(reply(404))
        assert "fetch again later" in other.fetch(status=1).stderr
    assert stopped.cached() == before


def test_a_partial_file_of_no_known_address_starts_over(stopped):
    (stopped.cache / f"{PARTIAL}.version").write_text('"one"')
    stopped.serve(file())
    stopped.fetch()
    assert (stopped.cached(), stopped.ranges()) == ({FILE: GRAPH}, [None])


def test_a_password_is_neither_stored_nor_shown(mirror):
    mirror.url = mirror.url.replace("//", "//ann:sesame@")
    mirror.serve(file(cut=1000), reply(404))
    assert "sesame" not in mirror.fetch(status=1).stderr
    assert not any(b"sesame" in content for content in mirror.cached().values())
    mirror.serve(file())
    mirror.fetch()
    assert mirror.ranges() == ["bytes=1000-"]
    assert mirror.requests[0].headers["Authorization"]


def test_a_host_that_asks_for_a_pause_is_not_asked_for_another_path(mirror):
    mirror.serve(reply(429, headers={"Retry-After": 3600}), file())
    mirror.fetch(name=ROADS, status=1)
    assert asked(mirror) == [(FIRST, None)]


def test_a_full_disk_is_no_fault_of_an_address(mirror):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "free some space" in mirror.fetch(name=ROADS, status=1, preexec_fn=limit_files).stderr
    assert asked(mirror) == [(FIRST, None)]


def test_another_publisher_follows_the_last_address(mirror, csrforge):
    mirror.serve(reply(403), file(bz2.compress(b"2 1\n2\n1\n")))
    done = mirror.fetch(name="europe_osm")
    assert "status 403" in done.stderr
    assert [request.path.rpartition("/")[2] for request in mirror.requests] == [
        "europe_osm.tar.gz",
        "europe.osm.graph.bz2",
    ]
    assert "2 vertices, 2 edges" in csrforge(*shlex.split(done.stderr.splitlines()[-1])[1:]).stderr
    entry = json.loads(mirror.fetch("--json", name="europe_osm").stdout)
    assert (entry["format"], entry["path"], len(mirror.requests)) == (
        "METIS",
        done.stdout.strip(),
        2,
    )


def test_a_file_system_without_locks(mirror, monkeypatch, tmp_path):
    source = "#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "no-locks.so"],
        input=source,
        text=True,
        check=True,
    )
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "no-locks.so"))
    mirror.serve(file(cut=1000), reply(404))
    mirror.fetch(status=1)
    assert mirror.cached() == {}
    mirror.serve(file(cut=1000), file())
    mirror.fetch()
    assert mirror.cached() == {FILE: GRAPH}
