"""Looking a table over before learning from it."""

from pukeko.reports.profile import Profile
from pukeko.workbench.reading import Data, as_table


def profile(data: Data) -> Profile:
    """Give each column's type, role and statistics."""
    table = as_table(data)
    return Profile(table, table.notes)
