import json

import numpy as np
import pytest

from gcnformer.errors import InputError
from gcnformer.teaching.store import Store
from tests.teaching.acts import example

NAME = "../挥手 <b>&/con"


def test_every_change_is_on_disk_at_once(tmp_path):
    store, shown = Store(tmp_path / "taught"), example("flap")
    action, other = store.named("first"), store.named("second")
    paths = [store.save_example(action, one) for one in (example("rest"), shown)]
    store.delete_example(action, paths[0])
    store.rename(action, NAME)
    store.switch(action, is_on=False)
    store.switch_built_in("wave", is_on=False)
    store.delete(other)

    again = Store(tmp_path / "taught")
    (loaded,) = again.actions
    assert (loaded.name, loaded.is_on, again.off, again.problems) == (NAME, False, {"wave"}, [])
    (kept,) = loaded.examples.values()
    np.testing.assert_array_equal(kept.points, shown.points)
    assert kept.size == shown.size
    assert [path.name for path in tmp_path.iterdir()] == ["taught"]


def test_a_name_belongs_to_one_action(tmp_path):
    store = Store(tmp_path)
    first, second = store.named("a"), store.named("b")
    assert store.named(" a ") is first
    with pytest.raises(InputError, match="taught already"):
        store.rename(second, "a")


@pytest.mark.parametrize("content", [b"", b"PK\3\4 cut off", b"text"])
def test_a_damaged_example_is_named_and_costs_no_other(tmp_path, content):
    store = Store(tmp_path)
    action = store.named("a")
    damaged, whole = (store.save_example(action, example("flap")) for _ in range(2))
    damaged.write_bytes(content)
    again = Store(tmp_path)
    assert list(again.actions[0].examples) == [whole]
    assert [str(problem) for problem in again.problems] == [f"{damaged} is damaged or cannot be read"]


def test_a_newer_version_s_files_are_left_alone(tmp_path):
    newer = json.dumps({"version": 99})
    files = [Store(tmp_path).named("a").folder / "action.json", tmp_path / "off.json"]
    for path in files:
        path.write_text(newer)
    store = Store(tmp_path)
    assert not store.actions
    assert ["newer" in str(problem) for problem in store.problems] == [True, True]
    with pytest.raises(InputError, match="newer"):
        store.switch_built_in("wave", is_on=False)
    assert [path.read_text() for path in files] == [newer, newer]


def test_a_failed_write_changes_nothing(tmp_path):
    (tmp_path / "taught").write_text("a file, not a folder")
    store = Store(tmp_path / "taught")
    with pytest.raises(InputError, match="cannot be written"):
        store.named("a")
    assert not store.actions
