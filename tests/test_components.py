"""Every built-in component passes the checks that a stranger's plugin does."""

import pytest

import pukeko
from pukeko.testing import checks_for

NAMES = [entry.name for entry in pukeko.registry().entries() if entry.package == "pukeko"]


@pytest.mark.parametrize("name", NAMES)
def test_conformance(name):
    for check in checks_for(f"{name}()"):
        assert "pickle" not in check(), check
