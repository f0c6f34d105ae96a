import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pukeko
from pukeko.core.registry import Registry


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["evaluate", "--help"]])
def test_light_commands_import_no_numerical_library(arguments):
    script = (
        "import sys; from pukeko.cli.main import cli;"
        f"cli({arguments}, standalone_mode=False);"
        "print({'numpy', 'pandas', 'sklearn', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def imports_under(folder):
    """Yield (importing package, imported module) for our own packages."""
    root = Path(__file__).parents[2] / folder
    for path in root.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            package = path.relative_to(root).parts[0]
            yield from ((package, name) for name in names if name.startswith("pukeko"))


def test_the_platform_imports_no_plugin():
    assert {name.partition(".")[0] for _, name in imports_under("platform")} == {"pukeko"}


def test_plugins_import_only_public_names_and_themselves():
    for package, name in imports_under("plugins"):
        assert name in ("pukeko", package) or name.startswith(("pukeko.toolkit", f"{package}.")), (
            package
        )


def plugin_declaring(*names):
    class Plugin:
        @pukeko.hookimpl
        def pukeko_classifiers(self):
            return [pukeko.Declaration(name, "nowhere:Nothing", "") for name in names]

    return Plugin()


def test_a_plugin_that_clashes_adds_nothing():
    registry = Registry()
    registry.add(plugin_declaring("a"), "first")
    with pytest.raises(pukeko.SpecError, match="belongs to the plugin 'first'"):
        registry.add(plugin_declaring("b", "a"), "second")
    assert [entry.name for entry in registry.entries()] == ["a"]


def test_code_that_cannot_load_is_blamed_on_its_plugin():
    registry = Registry()
    registry.add(plugin_declaring("a"), "first")
    with pytest.raises(pukeko.SpecError, match=r"'first' could not load a.*nowhere"):
        registry.find("a").load()


def test_a_plugins_class_is_imported_by_name():
    from pukeko_c45 import C45

    assert str(C45(min_leaf=5)) == "c45(min_leaf=5)"
