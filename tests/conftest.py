import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import pukeko
from pukeko.cli.main import cli


@pytest.fixture(autouse=True)
def notes():
    """What the test's work had to say."""
    said = []
    with pukeko.monitored(on_note=said.append):
        yield said


@pytest.fixture(scope="session")
def data():
    """Find a public data set by the stem of its name."""
    if "PUKEKO_DATA" not in os.environ:
        pytest.skip("PUKEKO_DATA is not set")
    folder = Path(os.environ["PUKEKO_DATA"])
    return lambda name: next(path for path in folder.iterdir() if name in (path.stem, path.name))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder, and insist on its exit status."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, status=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run_command


@pytest.fixture
def file_of(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(autouse=True)
def only_the_installed_plugins():
    """Forget any plugin that the test loaded."""
    before = list(pukeko.registry().plugins)
    yield
    for plugin in pukeko.registry().plugins[len(before) :]:
        pukeko.registry().remove(plugin.name, plugin.package)


@pytest.fixture
def declare():
    """Register classes as a plugin would, for one test."""

    def add(name, cls, handles=pukeko.Handles.ANY_TABLE):
        declarations = [pukeko.Declaration(name, cls, "For a test.", handles)]
        hook = staticmethod(pukeko.hookimpl(lambda: declarations))
        pukeko.registry().add(type("Plugin", (), {f"pukeko_{cls.role}s": hook}), name)

    return add
