from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcnformer.capture.landmark_table import write_landmarks
from gcnformer.capture.options import CaptureOptions
from gcnformer.capture.recording import Recording, find_recordings
from gcnformer.capture.table_layout import LANDMARK_NAMES
from gcnformer.errors import InputError
from gcnformer.skeleton.pose import PoseFrame, Skeleton

ROWS = 6
LANDMARKS = np.random.default_rng(0).uniform((0.2, 0.3, -1, 0), (0.8, 1.2, 1, 1), (ROWS, 33, 4))
LANDMARKS[:, :11, :2] = 0.3 + LANDMARKS[:, :11, :2] / 10  # a face is small
LANDMARKS = LANDMARKS.round(4).astype(np.float32)
CELLS = [[f"{value:.4f}" for value in row.ravel()] for row in LANDMARKS]
NAMES = [f"{axis}{number}" for number in range(1, 34) for axis in "xyzv"]
TIMES = [number / 20 for number in range(ROWS)]


def text_of(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def beside(first, rows=CELLS):
    return [[cell, *row] for cell, row in zip(first, rows, strict=True)]


def read(folder, text, name="a.csv", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(Recording(folder / name, CaptureOptions(**options)).poses())


SAVED = {
    "bare": text_of(CELLS),
    "header": text_of([NAMES, *CELLS]),
    "pandas": text_of([["", *range(132)], *beside(range(ROWS))]),
    "row number": text_of(beside(range(1, ROWS + 1))),
    "label last": text_of([*row, '"wave, twice"'] for row in CELLS),
    "numeric label last": text_of([*row, 1] for row in CELLS),
    "numeric label first": text_of(beside([0] * ROWS)),
    "tabs": text_of([NAMES, *CELLS], "\t"),
    "decimal commas": text_of([NAMES, *CELLS], ";").replace(".", ","),
    "numpy": "# made by savetxt\n" + text_of(CELLS, " "),
    "windows": "\ufeff" + text_of(CELLS).replace("\n", "\r\n\r\n"),
    "title": "Take 3, left camera\n\n" + text_of([NAMES, *CELLS]),
    "padded title": text_of([["Take 3", *[""] * 131], [""] * 132, NAMES, *CELLS]),
    "padded title, no header": text_of([["Take 3", *[""] * 131], [""] * 132, *CELLS]),
    "dashes for units": text_of([["time", *NAMES], ["-"] * 133, *beside(TIMES)]),
    "units": text_of([NAMES, ["fraction"] * 132, *CELLS]),
    "padding": text_of([NAMES, *CELLS, [""] * 132]),
    "header repeated": text_of([NAMES, *CELLS[:3], NAMES, *CELLS[3:]]),
    "columns sorted": text_of([row[column] for column in np.argsort(NAMES)] for row in [NAMES, *CELLS]),
    "anatomical names": text_of(
        row[::-1] for row in [[f"{name.upper()}.{axis}" for name in LANDMARK_NAMES for axis in "xyzv"], *CELLS]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_tables_as_people_save_them(tmp_path, way):
    frames = read(tmp_path, SAVED[way], "A.CSV" if len(way) % 2 else "a.txt", fps=20, size=(16, 9))
    assert [(frame.time, frame.size) for frame in frames] == [(time, (16, 9)) for time in TIMES]
    np.testing.assert_array_equal([frame.people[1].landmarks for frame in frames], LANDMARKS)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("time", [7 + time for time in TIMES]),
        ("timestamp_ms", [1000 * time for time in TIMES]),
        ("Timestamp", [1_700_000_000_000 + round(1000 * time) for time in TIMES]),
        ("time", [f"2026-03-01 12:00:{time:06.3f}" for time in TIMES]),
        ("time", [f"0:01:{time:05.2f}" for time in TIMES]),
        (None, TIMES),
    ],
)
def test_a_time_column_wins_over_the_frame_rate(tmp_path, name, cells):
    frames = read(tmp_path, text_of([[name, *NAMES]] * bool(name) + beside(cells)), fps=99)
    assert [frame.time for frame in frames] == pytest.approx(TIMES, abs=1e-4)
    np.testing.assert_array_equal(frames[-1].people[1].landmarks, LANDMARKS[-1])


@pytest.mark.parametrize("nobody", ["", "NaN", "0.0"])
def test_frames_with_nobody_keep_their_place(tmp_path, nobody):
    frames = read(tmp_path, text_of([[nobody] * 132, CELLS[1], [nobody] * 132, *CELLS[3:]]), fps=20)
    assert [(frame.time, len(frame.people)) for frame in frames] == list(zip(TIMES, [0, 1, 0, 1, 1, 1], strict=True))


def test_gaps_in_frame_numbers_are_time(tmp_path):
    frames = read(tmp_path, text_of([["frame", *NAMES], *beside([1, 2, 3, 11, 12, 13])]), fps=10)
    assert [frame.time for frame in frames] == [0, 0.1, 0.2, 1.0, 1.1, 1.2]


def test_a_person_column(tmp_path):
    rows = beside([0, 0, 1, 1, 2, 2], beside("abbaab"))
    frames = read(tmp_path, text_of([["frame", "person_id", *NAMES], *rows]))
    np.testing.assert_array_equal([frame.people[2].landmarks for frame in frames], LANDMARKS[[1, 2, 5]])


def test_a_missing_landmark_is_unseen(tmp_path):
    (frame,) = read(tmp_path, text_of([NAMES, CELLS[0][:60] + [""] * 4 + CELLS[0][64:]]))
    assert frame.people[1].landmarks[15, 3] == 0
    np.testing.assert_array_equal(frame.people[1].landmarks[16:], LANDMARKS[0, 16:])


def test_a_cut_off_table_gives_its_whole_rows(tmp_path):
    (tmp_path / "a.csv").write_text(text_of(CELLS)[:-300])
    recording = Recording(tmp_path / "a.csv", CaptureOptions(fps=10))
    assert (len(list(recording.poses())), recording.duration) == (5, 0.5)
    assert "a.csv is cut off" in recording.warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,age\nAnn,31\n", "not a landmark table"),
        (text_of(np.random.default_rng(0).random((9, 132))), "not a landmark table"),
        (text_of([NAMES]), "no rows"),
        (text_of(CELLS).encode("utf-16"), "not UTF-8"),
        ("1," * 60_000, "longer than the limit"),
        (text_of([NAMES, *(LANDMARKS * (640, 480, 1, 1)).reshape(ROWS, -1)]), "in pixels"),
        (text_of([NAMES, CELLS[0], CELLS[1][:70], CELLS[2]]), "line 3: has fewer"),
        (text_of([NAMES, CELLS[0], ["oops", *CELLS[1][1:]]]), "line 3: .*oops"),
        (text_of([["time", *NAMES], *beside([0, 0.1, 0.2, 0.05, 0.3, 0.4])]), "line 5: the time goes back"),
    ],
    ids=range(9),
)
def test_bad_tables_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"a\.csv.*{cause}"):
        read(tmp_path, text)


@given(st.integers(0, 999), st.lists(st.sets(st.integers(1, 4)), min_size=1, max_size=5), st.booleans())
def test_our_own_table_reads_back_exactly(tmp_path_factory, seed, present, from_kinect):
    random = np.random.default_rng(seed)

    def skeleton():
        points, world, landmarks = (random.random(shape, np.float32) for shape in ((25, 3), (25, 3), (33, 4)))
        return (
            Skeleton(points, world) if from_kinect else Skeleton.from_landmarks(landmarks, world if seed % 2 else None)
        )

    times = random.uniform(0.001, 3, len(present)).cumsum()
    frames = [
        PoseFrame(time, (1280, 700 + len(numbers)), {number: skeleton() for number in numbers})
        for time, numbers in zip(times, present, strict=True)
    ]
    path = tmp_path_factory.getbasetemp() / "ours.csv"
    write_landmarks(path, frames)
    for written, found in zip(frames, Recording(path, CaptureOptions()).poses(), strict=True):
        assert (found.time, found.size, set(found.people)) == (written.time, written.size, set(written.people))
        for number, person in written.people.items():
            for field in ("points", "world", "landmarks"):
                np.testing.assert_array_equal(getattr(found.people[number], field), getattr(person, field))


def test_a_newer_table_is_refused(tmp_path):
    write_landmarks(tmp_path / "a.csv", [PoseFrame(0.0, (4, 3), {})])
    with pytest.raises(InputError, match="newer"):
        read(tmp_path, (tmp_path / "a.csv").read_text().replace("\n1,", "\n2,"))


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from(sorted(SAVED)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 900), st.sampled_from([*',;\n"-e9 ', "inf", "1e999", ""]))),
)
def test_damage_gives_poses_or_a_message(tmp_path_factory, way, edits):
    text = SAVED[way]
    for place, length, insert in edits:
        start = int(place * len(text))
        text = text[:start] + insert + text[start + length % 2 * length :]
    with suppress(InputError):
        times = [frame.time for frame in read(tmp_path_factory.getbasetemp(), text)]
        assert times == sorted(set(times))


def test_folders_are_searched_in_natural_order(tmp_path):
    wanted = ["b/x.skeleton", "Take 2.MP4", "take 10.csv"]
    for name in [*wanted, "._take 1.mp4", "notes.pdf", ".git/a.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_recordings(tmp_path) == [tmp_path / name for name in wanted]
