import numpy as np
import pytest

import pukeko
from pukeko.testing import checks_for


@pytest.mark.parametrize("check", checks_for("lle_smote"), ids=str)
def test_conformance(check):
    check()


def test_new_rows_stay_on_the_classs_curve():
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 5, 100)
    points = np.vstack(
        [np.column_stack([np.cos(angles), np.sin(angles)]), rng.normal(size=(400, 2))]
    )
    made, y = pukeko.build("lle_smote(dimensions=1)").fit_resample(points, [1] * 100 + [0] * 400)
    assert np.bincount(y).tolist() == [400, 400]
    np.testing.assert_allclose(np.linalg.norm(made[500:], axis=1), 1, atol=0.03)
    assert len(np.unique(made[500:], axis=0)) == 300
