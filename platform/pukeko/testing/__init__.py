"""The checks that every component passes, for plugin authors' own tests.

@pytest.mark.parametrize("check", checks_for("my_component"), ids=str)
def test_conformance(check):
    check()
"""

from pukeko.testing.running import Check, check_plugin, checks_for
from pukeko.testing.subject import CheckFailure

__all__ = ["Check", "CheckFailure", "check_plugin", "checks_for"]
