"""The shape of the package: what imports what, and what is public."""

import ast
import importlib.util
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import fuzrulekit as frk
from fuzrulekit import course, rules

PACKAGE = Path(frk.__file__).parent
LAYERS = ["rules", "methods", "comparison", "plots", "widgets", "course"]
METHODS = {"anchors", "dfr", "fuzred", "idrf", "paes_rcs", "rfnn", "sucrage", "surrogate"}
COMMAND = {"cli", "compare_command", "__main__"}


def imports():
    """(importer, imported) for each import within the package, as lists of names below fuzrulekit."""
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), ".".join(own[:-1])
                )
                names = [f"{module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            yield from ((own[1:], name.split(".")[1:]) for name in names if name.startswith("fuzrulekit."))


def test_imports_run_one_way():
    def level(name):  # data and the small shared modules come below the layers
        return len(LAYERS) if name in COMMAND else LAYERS.index(name) if name in LAYERS else -1

    pairs = list(imports())
    assert len(pairs) > 100
    assert [(own, other) for own, other in pairs if level(other[0]) > level(own[0])] == []
    assert [own for own, other in pairs if own[0] in ("rules", "methods") and other[0] == "data"] == []


def test_no_method_imports_anothers_insides():
    crossings = [
        (own, other)
        for own, other in imports()
        if own[0] == other[0] == "methods" and other[1] in METHODS and other[1] != own[1]
    ]
    assert [pair for pair in crossings if pair[1][-1] not in frk.__all__] == []


def test_heavy_libraries_wait_until_they_are_used():
    heavy = {"shap", "anchor", "platypus", "numba", "matplotlib", "ipywidgets", "dask"}
    script = (
        "import sys, fuzrulekit as frk\n"
        "[getattr(frk, name) for name in frk.__all__ if name != 'save_report']\n"
        f"print(sorted({heavy} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("module", "name"),
    [(module, name) for module in (frk, rules, course) for name in module.__all__],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_every_public_name_has_an_example_and_is_in_the_manual(module, name):
    assert ">>>" in inspect.getdoc(getattr(module, name))
    assert f"`{name}" in (PACKAGE.parent / "docs" / "calls.md").read_text("utf-8")
