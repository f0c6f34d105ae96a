import pytest

READ = '[steps.loans]\ndo = "read"\nfile = "sample:credit"\n'


@pytest.fixture
def flow_of(tmp_path):
    """Write a flow, in a folder of its own, that starts by reading `loans`."""

    def write(text, start=READ):
        path = tmp_path / "project" / "flow.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(start + text)
        return path

    return write
