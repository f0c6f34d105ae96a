import pytest

from tests import fuzzing


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_spoilt_input_is_refused_or_read(tmp_path, target):
    assert list(fuzzing.faults(target, range(150), tmp_path)) == []
