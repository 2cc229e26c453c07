"""Write the stubs of the built module and of the keywords. Run it in the module's folder."""

import importlib
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

sys.path.insert(0, ".")
core = importlib.import_module("_core")

stub = StubGen(core, include_private=False, quiet=True)
stub.put(core)
Path("_core.pyi").write_text(stub.get())

lines = [
    "from collections.abc import Sequence",
    "from os import PathLike",
    "from typing import Any, Literal, TypedDict",
]
for scope in core.Scope:
    lines.append(f"class {scope.name.title().replace('_', '')}Options(TypedDict, total=False):")
    lines += [f"    {name}: {option.annotation}" for name, option in core.keywords(scope).items()]
Path("_keywords.pyi").write_text("\n".join(lines) + "\n")
