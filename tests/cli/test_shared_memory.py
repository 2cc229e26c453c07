"""Outputs on tmpfs, which several threads fill through a mapping."""

import resource
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

NAMES = ["g.csr", "g.gr", "g.npz", "g.wsg", "g.csv", "g.wel.zst", "g.parquet"]
CLEANING = ["--drop-self-loops", "--duplicates=first", "--random-weights=1:9"]


@pytest.fixture
def shared(csrforge):
    csrforge("generate", "uniform24", "--scale=17", *CLEANING, "-o", "in.csr")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.mark.parametrize("name", NAMES)
def test_many_threads_write_what_one_does(csrforge, shared, name):
    csrforge("convert", "in.csr", "-o", name, "--threads=1")
    csrforge("convert", "in.csr", "-o", shared / name, "--threads=7")
    assert (shared / name).read_bytes() == (csrforge.folder / name).read_bytes()
    if name == "g.npz":
        assert zipfile.ZipFile(shared / name).testzip() is None


@pytest.mark.parametrize("name", NAMES[:3])
@pytest.mark.parametrize("cleaning", [[], ["--duplicates=first"]])
def test_space_that_was_made_ahead_leaves_no_trace(csrforge, shared, name, cleaning, device):
    (csrforge.folder / "a.txt").write_text("".join(f"{at} {at % 7}\n" for at in range(99)) * 9000)
    words = ["convert", *["a.txt"] * 4, *cleaning, "--device", device]
    csrforge(*words, "-o", name, "--threads=1")
    csrforge(*words, "-o", shared / name, "--threads=7")
    assert (shared / name).read_bytes() == (csrforge.folder / name).read_bytes()
    assert 512 * (shared / name).stat().st_blocks < (shared / name).stat().st_size + (4 << 20)
    assert not list(shared.glob(".*"))


def test_a_kill_while_reading_leaves_nothing(csrforge, shared):
    words = [csrforge.program, "convert", "in.csr", "-", "-o", shared / "g.csr", "--threads=7"]
    with subprocess.Popen(words, cwd=csrforge.folder, stdin=subprocess.PIPE) as command:
        command.stdin.write(b"source,target,weight\n" + b"1,2,3\n" * 3_000_000)
        command.kill()
    assert command.returncode == -9
    assert not list(shared.iterdir())


@pytest.mark.parametrize("name", NAMES[:3])
def test_a_quota_is_an_error(csrforge, shared, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6 << 20, 6 << 20))

    words = ["convert", "in.csr", "-o", shared / name, "--threads=7"]
    assert "cannot write" in csrforge(*words, status=1, preexec_fn=limit_files).stderr
    assert not list(shared.iterdir())


@pytest.mark.parametrize("name", NAMES[:3])
def test_a_full_file_system_is_an_error(csrforge, shared, name):
    def in_small_tmpfs(*words):
        script = 'mount -t tmpfs -o size=6M none "$0" && "$@"; status=$?; ls -A "$0"; exit $status'
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, shared, *words]
        return subprocess.run(command, cwd=csrforge.folder, capture_output=True, text=True)

    if in_small_tmpfs("true").returncode != 0:
        pytest.skip("this user cannot mount a tmpfs")
    done = in_small_tmpfs(csrforge.program, "convert", "in.csr", "-o", shared / name, "--threads=7")
    assert (done.returncode, done.stdout) == (1, "")
    assert "No space left on device; free some space" in done.stderr
