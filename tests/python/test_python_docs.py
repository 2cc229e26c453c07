"""What the docs show of the package, and their list of the options."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import csrforge
import numpy as np
import pytest
from csrforge import _core


@pytest.mark.parametrize("needs_gpu", [False, True])
def test_the_docs_snippets_run(root, request, needs_gpu):
    if needs_gpu:
        request.getfixturevalue("gpu")
    Path("datasets").symlink_to(root / "datasets")
    csrforge.read("datasets/karate.txt").save("karate.csr")
    # The guide and each recipe have a test of their own, which makes their inputs.
    pages = {root / "README.md", *root.glob("docs/*.md")} - {
        root / "docs/recipes.md",
        root / "docs/guide.md",
    }
    text = "".join(page.read_text() for page in sorted(pages))
    snippets = re.findall(r"```python\n(.*?)```", text, re.S)
    snippets = [snippet for snippet in snippets if ('"cuda"' in snippet) == needs_gpu]
    assert snippets
    for snippet in snippets:
        exec(snippet, {"csrforge": csrforge, "np": np})


def test_the_guide(root):
    page = (root / "docs/guide.md").read_text()
    folders = [os.environ["PATH"], Path(sys.executable).parent, root / "build/release/bin"]
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
    environment = os.environ | {"PATH": ":".join(map(str, folders[::-1]))}
    printed = subprocess.run(
        ["bash", "-ec", commands], env=environment, capture_output=True, text=True, check=True
    ).stderr
    assert re.search(r"```\npay.csr: .*?\n(.*?)```", page, re.S)[1] in printed
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})


def test_the_page_of_the_command_agrees_with_the_table_of_options(root):
    page = (root / "docs/command.md").read_text().split("\n## convert\n")[1].split("\n### ")[0]
    values = {}
    for flags, shown in re.findall(r"^\| (`-.*?) \|(.*?)\|", page, re.M):
        values |= dict.fromkeys(re.findall(r"--([a-z-]+)", flags), re.findall(r"`(\w+)`", shown))
    table = {option.name: option for option in _core.keywords(_core.Scope.output).values()}
    assert values.keys() - {"output", "json", "timings", "quiet"} == table.keys()
    for name, option in table.items():
        # The page gives the values of these two in words, or elsewhere.
        if option.choices and name not in ("output-format", "reorder"):
            assert (values[name][0], set(values[name])) == (option.choices[0], set(option.choices))


def test_every_name_that_the_page_lists_exists(root):
    page = (root / "docs/python.md").read_text()

    def listed(heading):
        table = page.split(f"| {heading} |")[1].split("\n\n")[0]
        return set(re.findall(r"`(\w+)", " ".join(re.findall(r"^\| (.*?) \|", table, re.M))))

    assert len(listed("Call")) > 9
    assert listed("Call") | listed("Exception") <= set(csrforge.__all__)
    assert listed("Member") <= set(dir(csrforge.build([0], [1])))


@pytest.mark.parametrize("call", [csrforge.read, csrforge.convert])
def test_help_lists_the_options(call):
    assert {"drop_self_loops", "memory_limit", "attributes"} <= set(
        inspect.signature(call).parameters
    )
