"""Whatever happens to a file, reading it gives something usable or an InputError, and prints nothing."""

import json
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import example as also
from hypothesis import strategies as st

from app.session.settings import Settings
from gcnformer.capture.addresses import public_name
from gcnformer.capture.video import VideoFile
from gcnformer.datasets.index import FALL_COLUMNS, falls, read_index
from gcnformer.errors import InputError
from gcnformer.model.config import ModelSpec
from gcnformer.model.ensemble import Model
from gcnformer.model.storage import load_model, save_model
from gcnformer.skeleton.streams import Stream
from gcnformer.teaching.store import Store
from gcnformer.training.paper.recipe import Recipe
from tests.capture.clips import numbered, write_clip
from tests.teaching.acts import example
from tests.teaching.conftest import SMALL

pytestmark = pytest.mark.filterwarnings("error")
sharing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

# Places are shares of the length. A header comes first and an index last, so the ends are hit most.
places = st.one_of(st.floats(0, 1), st.floats(0, 0.05), st.floats(0.95, 1))
damage = st.tuples(st.lists(st.tuples(places, st.binary(min_size=1, max_size=4)), max_size=6), st.just(1) | places)
values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


def damaged(content, harm):
    edits, kept = harm
    content = bytearray(content)
    for place, patch in edits:
        start = int(place * len(content))
        content[start : start + len(patch)] = patch
    return content[: int(kept * len(content))]


@pytest.fixture(scope="module", params=["a.mp4", "a.mkv", "a.avi", "a.ts"])
def clip(request, tmp_path_factory):
    path = write_clip(tmp_path_factory.mktemp("damage") / request.param, numbered(20))
    return path, path.read_bytes()


@sharing_files
@given(harm=damage, start=st.floats(0, 3))
@also(harm=([], 0.9375), start=2.0)  # the AVI ends just after a keyframe
def test_videos(clip, capfd, harm, start):
    path, whole = clip
    path.write_bytes(damaged(whole, harm))
    with suppress(InputError), VideoFile(path) as video:
        times = [frame.time for frame in video.frames()]
        assert times
        assert times[0] >= 0
        assert all(earlier < later for earlier, later in pairwise(times))
        assert next(video.frames(start), None)
    assert capfd.readouterr().err == ""


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("taught"))
    store.switch_built_in("wave", is_on=False)
    paths = [store.save_example(store.named(name), example("flap", 0.6)) for name in ("harmed", "spared")]
    files = [paths[0], paths[0].with_name("action.json"), store.folder / "off.json"]
    return store.folder, {path: path.read_bytes() for path in files}


@given(st.lists(damage, min_size=3, max_size=3))
def test_taught_examples(taught, harms):
    folder, files = taught
    for (path, whole), harm in zip(files.items(), harms, strict=True):
        path.write_bytes(damaged(whole, harm))
    actions = Store(folder).actions
    assert (actions[-1].name, len(actions[-1].examples)) == ("spared", 1)
    assert all(np.isfinite(one.track.points).all() for action in actions for one in action.examples.values())


@given(values, values, values)
def test_a_taught_action_s_fields_are_taken_as_they_are_or_not_at_all(taught, name, is_on, off):
    folder, (_, description, switches) = taught
    description.write_text(json.dumps({"version": 1, "name": name, "on": is_on}))
    switches.write_text(json.dumps({"version": 1, "off": off}))
    store = Store(folder)
    assert all(action.is_on is is_on for action in store.actions[:-1])
    assert not store.off or (isinstance(off, list) and store.off == set(map(str, off)))


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "a.safetensors"
    save_model(Model(ModelSpec(architecture=SMALL, fusion={Stream.JOINT: 1.0})), path)
    return path, path.read_bytes()


@given(damage)
def test_models(model_file, harm):
    path, whole = model_file
    path.write_bytes(damaged(whole, harm))
    with suppress(InputError):
        assert all(weights.isfinite().all() for weights in load_model(path, "cpu").parameters())


def test_a_loaded_model_no_longer_needs_its_file(model_file):
    path, whole = model_file
    path.write_bytes(whole)
    model = load_model(path, "cpu")
    with path.open("r+b") as file:
        file.write(b"\xff" * len(whole))
    assert all(weights.isfinite().all() for weights in model.parameters())


@given(st.dictionaries(st.sampled_from(["version", *vars(Settings())]), values))
def test_settings(tmp_path_factory, fields):
    path = tmp_path_factory.getbasetemp() / "settings.json"
    path.write_text(json.dumps({"version": 1} | fields))
    with suppress(InputError):
        assert list(map(type, vars(Settings.load(path)).values())) == list(map(type, vars(Settings()).values()))


@given(
    st.sampled_from([*vars(Recipe()), *vars(Recipe().architecture)]),
    st.text("0123456789,.-e", max_size=6) | st.sampled_from(["nan", "inf", "true", "[]", '"no"', "se"]),
)
def test_a_recipe_s_settings(name, text):
    with suppress(InputError):
        recipe = Recipe().with_settings([f"{name}={text}"])
        assert 0 <= recipe.rate(recipe.epochs - 1) <= 1
        assert recipe.spec(("a", "b"), 1.0).preprocessing.frames == recipe.frames


ADDRESSES = ["rtsp://ann:{}@cam/live", "http://cam/video?pwd={}", "http://cam:81/video?user=ann@home&p={}"]


@given(st.text("a1@/#?:=&%", max_size=8), st.sampled_from(ADDRESSES))
def test_no_part_of_a_password_is_shown(middle, address):
    assert "Z" not in public_name(address.format(f"Z{middle}Z"))


@given(st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "Falls\n\n"]), st.booleans())
def test_an_index_that_a_spreadsheet_has_saved(delimiter, newline, title, decimal_commas):
    rows = [["File", *FALL_COLUMNS], ["a.mp4", "1.5", "2"], ["", "", ""], ["b.mp4", "", ""]]
    rows[1][1] = '"1,5"' if decimal_commas else "1.5"
    index = read_index(title + newline.join(map(delimiter.join, rows)), "file", *FALL_COLUMNS)
    assert {row["file"]: falls(row) for row in index} == {"a.mp4": (("fall", 1.5, 2.0),), "b.mp4": ()}
