import os
import stat
from pathlib import Path

import pytest

from gcnformer import files
from gcnformer.errors import InputError
from gcnformer.files import replacing, writing


def save(path, text):
    with writing(path), replacing(path) as draft:
        draft.write_text(text)


def test_a_link_and_private_permissions_stay(tmp_path):
    real, link = tmp_path / ("n" * 255), tmp_path / "link"
    save(real, "old")
    real.chmod(0o600)
    link.symlink_to(real)
    save(link, "new")
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode), link.is_symlink()) == ("new", 0o600, True)
    assert set(tmp_path.iterdir()) == {real, link}


def test_only_a_file_is_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe cannot be written: it is a folder or a device"):
        save(pipe, "new")
    assert pipe.is_fifo()


def test_a_file_that_windows_holds_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    refusals, replace = [], Path.replace

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", held)
    refusals += [PermissionError(13, "Access is denied")] * 2
    save(tmp_path / "a", "first")
    refusals += [PermissionError(13, "Access is denied")] * 3
    with pytest.raises(InputError, match="Access is denied"):
        save(tmp_path / "a", "second")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]
