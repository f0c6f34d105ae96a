import pytest

from pukeko.core.files import written_whole


def test_a_failed_write_leaves_the_old_file_and_no_draft(file_of):
    path = file_of("old")
    with pytest.raises(KeyboardInterrupt), written_whole(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]
