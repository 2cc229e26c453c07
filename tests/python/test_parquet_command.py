"""The command that pip installs, which reads and writes Parquet."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import csrforge
import pandas as pd
import pytest

TABLE = pd.DataFrame(
    {
        "source": ["ann", "ann", "bo"],
        "target": ["bo", "cy", "=cy"],
        "weight": [1.5, 2.0, 3.0],
        "kind": pd.Categorical(["x", "y", "x"]),
        "when": pd.to_datetime([5, 7, 1], unit="D", utc=True).as_unit("us"),
    }
)
KEPT = ["--attribute=kind", "--attribute=when"]


def command(*words, status=0, **options):
    program = [sys.executable, "-m", "_csrforge_command"]
    done = subprocess.run([*program, *words], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def test_a_table_comes_back_as_it_went_in(device):
    TABLE.to_parquet("in.parquet")
    words = ["convert", "in.parquet", *KEPT, "--device", device, "--json"]
    summary = json.loads(command(*words, "-o", "out.parquet"))
    assert (summary["num_edges"], summary["first_edge"]) == (3, ["ann", "bo"])
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), TABLE)
    csrforge.read("in.parquet", attributes=["kind", "when"]).save("saved.parquet")
    assert Path("saved.parquet").read_bytes() == Path("out.parquet").read_bytes()


def test_a_folder_takes_the_options_and_limits_of_any_input():
    TABLE.to_parquet("parts", partition_cols=["kind"])
    TABLE.to_csv("same.csv", index=False)
    options = ["--where", "kind == x", "--source=source", "--target=2", "--memory-limit=8M"]
    for name in ("parts", "same.csv"):
        command("convert", name, *options, "-o", f"{name}.csr")
    assert Path("parts.csr").read_bytes() == Path("same.csv.csr").read_bytes()
    assert "| parts | directed | 4 | 3 |" in command("stats", "parts", "--each")


def test_errors_are_the_commands_own():
    TABLE.assign(weight=[1, None, 3]).to_parquet("in.parquet")
    message = command("convert", "in.parquet", "-o", "g.csr", status=1)
    assert message.startswith("csrforge: in.parquet: row 1 ")
    assert "--ids" in command(
        "convert", "in.parquet", "--ids=keep", "--weight=none", "-o", "g.csr", status=1
    )
    assert "is for text" in command("convert", "in.parquet", "--header", "-o", "g.csr", status=2)
    words = ["convert", "in.parquet", "--weight=none", "-o", "g.parquet"]
    command(
        *words, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert [path.name for path in Path().iterdir()] == ["in.parquet"]


@pytest.mark.parametrize("size", [0, 1_500_000])
def test_a_table_of_any_length_has_the_inputs_own_ids(size):
    ids = list(range(1, size + 1))
    csrforge.build(ids, ids[::-1], base=1).save("g.parquet")
    assert pd.read_parquet("g.parquet").to_dict("list") == {"source": ids, "target": ids[::-1]}
