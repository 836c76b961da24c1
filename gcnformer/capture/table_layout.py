"""Works out what the columns of a landmark table hold, from their names where they have any, or else their values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path

import numpy as np

from gcnformer.capture.table_rows import Row, is_remark, read_rows, to_moment
from gcnformer.errors import InputError
from gcnformer.skeleton.landmarks import HIPS, LANDMARK_COUNT, NOSE
from gcnformer.skeleton.layout import Floats, Joint

VERSION_COLUMN = "gcnformer_format"
_LIMBS = ("shoulder", "elbow", "wrist", "pinky", "index", "thumb", "hip", "knee", "ankle", "heel", "foot_index")
LANDMARK_NAMES = (
    "nose",
    *(f"{side}_eye{part}" for side in ("left", "right") for part in ("_inner", "", "_outer")),
    *("left_ear", "right_ear", "mouth_left", "mouth_right"),
    *(f"{side}_{limb}" for limb in _LIMBS for side in ("left", "right")),
)
POINT_COLUMNS = [f"joint_{joint.name.lower()}_{value}" for joint in Joint for value in ("x", "y", "confidence")]
WORLD_COLUMNS = [f"world_{joint.name.lower()}_{value}" for joint in Joint for value in "xyz"]

_CHANNELS = {"x": 0, "y": 1, "z": 2, "v": 3, "vis": 3, "visibility": 3}
_HOLISTIC_COUNTS = (75, 501, 543, 553)  # the pose, then hands, the face or both
_FRAME_NAME = re.compile(r"(frame|row)?_?(|number|num|no|nr|id|index|idx|count)|unnamed_0")
_TIME_NAME = re.compile(r"t|ts|ms|sec(ond)?s?|milliseconds|(\w*_)?(date)?time(stamp)?(_\w+)?|t_m?s|elapsed\w*")
_PERSON_NAME = re.compile(r"person(_(id|index|number))?|(track|pose)_(id|index)")
_UNITS = {"ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3, "us": 1e-6, "ns": 1e-9, "s": 1.0, "sec": 1.0, "seconds": 1.0}
_MAX_EXTRA = 12  # columns beside the landmarks, where names do not tell them apart
_SAMPLE = 60  # rows


@dataclass(frozen=True)
class Clock:
    column: int
    unit: float | None  # in seconds; None for a count of frames


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    names: dict[str, int]  # lower case, with `_` between words
    width: int
    landmarks: list[int]  # the columns of (33, channels), flattened
    channels: list[int]  # which of x, y, z and visibility the table has
    clock: Clock | None
    person: int | None
    row_length: float  # characters, on average
    step: float  # the usual rise of the clock from frame to frame


def find_layout(path: Path) -> Layout:
    header, rows = split_header(read_rows(path))
    names = ["_".join(re.findall(r"[a-z]+|\d+", _words_apart(name).lower())) for name in header or []]
    filled = (cells for _, cells in rows if sum(cell.strip("0.,") != "" for cell in cells) >= LANDMARK_COUNT)
    sample = list(islice(filter(lambda cells: _count_numbers(cells) >= LANDMARK_COUNT, filled), _SAMPLE))
    width = len(header) if header else max(map(len, sample), default=0)
    if not width:
        raise InputError(f"{path} is not a landmark table: it has no rows of numbers")
    values = np.array([[to_moment(cell) for cell in (cells + [""] * width)[:width]] for cells in sample])
    values = np.where(np.abs(values) < 1e20, values, np.nan).reshape(-1, width)

    columns, channels = _named_landmarks(path, names) or _unnamed_landmarks(path, values)
    if VERSION_COLUMN not in names:
        _require_fractions(path, values[:, columns[:, :2]])
    landmarks = columns.ravel().tolist()
    person = next((column for column, name in enumerate(names) if _PERSON_NAME.fullmatch(name)), None)
    clock, step = _find_clock(path, names, values, min(landmarks), has_people=person is not None)
    row_length = float(np.mean([len(",".join(cells)) + 1 for cells in sample])) if sample else np.inf
    by_name = {name: column for column, name in enumerate(names)}
    return Layout(header, by_name, width, landmarks, channels, clock, person, row_length, step)


def split_header(rows: Iterator[Row]) -> tuple[list[str] | None, Iterator[Row]]:
    """A header has names, or its own column numbers. A spreadsheet pads a title above it to the table's width."""
    opening: list[Row] = []
    for row in rows:
        cells = [cell.strip() for cell in row[1] if cell.strip()]
        words = {cell for cell in cells if np.isnan(to_moment(cell))}
        if len(words) >= LANDMARK_COUNT or set(map(to_moment, cells)) >= set(range(1, 2 * LANDMARK_COUNT)):
            return row[1], rows
        opening.append(row)
        if len(cells) >= LANDMARK_COUNT or len(opening) > _SAMPLE:
            break
    if opening and is_remark(opening[0][1]):  # the empty rows under a title are not frames
        opening = list(dropwhile(lambda row: is_remark(row[1]) or not "".join(row[1]).strip(), opening))
    return None, chain(opening, rows)


def _words_apart(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)


def _count_numbers(cells: list[str]) -> int:
    return int(np.isfinite([to_moment(cell) for cell in cells]).sum())


def _named_landmarks(path: Path, names: list[str]) -> tuple[np.ndarray, list[int]] | None:
    """Names such as `x1`, `pose_12_y` or `LEFT_WRIST.visibility`, in any order."""
    found: dict[str, dict[int, int]] = {}
    for column, name in enumerate(names):
        words = name.split("_")
        channels = [word for word in words if word in _CHANNELS]
        if len(channels) == 1 and not {"world", "face", "hand"} & set(words) and name not in POINT_COLUMNS:
            words.remove(channels[0])
            found.setdefault("_".join(words), {}).setdefault(_CHANNELS[channels[0]], column)
    keys = [key for key, columns in found.items() if {0, 1} <= columns.keys()]
    by_name = [max((key for key in keys if f"_{key}".endswith(f"_{name}")), default="") for name in LANDMARK_NAMES]
    if all(by_name):
        keys = by_name
    elif len(keys) == LANDMARK_COUNT or len(keys) in _HOLISTIC_COUNTS:
        keys = sorted(keys[:LANDMARK_COUNT], key=lambda key: [digits.zfill(4) for digits in re.findall(r"\d+", key)])
    elif len(keys) > 1:
        raise InputError(f"{path} names {len(keys)} landmarks with x and y, but MediaPipe's pose has {LANDMARK_COUNT}")
    else:
        return None
    shared = sorted(set.intersection(*(set(found[key]) for key in keys)))
    return np.array([[found[key][channel] for channel in shared] for key in keys]), shared


def _unnamed_landmarks(path: Path, values: Floats) -> tuple[np.ndarray, list[int]]:
    """The landmarks begin with the nose and the eyes, which lie close together. Other columns do not look like that."""
    per_landmark, extra = divmod(values.shape[1], LANDMARK_COUNT)
    if 2 <= per_landmark <= 5 and extra <= _MAX_EXTRA:  # a fifth value is MediaPipe's presence
        for start in range(extra + 1):
            columns = start + np.arange(LANDMARK_COUNT * per_landmark).reshape(LANDMARK_COUNT, -1)[:, :4]
            if not len(values):
                return columns + extra, list(range(columns.shape[1]))
            face = values[:, columns[:7, :2]]  # (rows, 7, 2)
            face = face[np.isfinite(face).all(axis=(1, 2))]
            if not len(face):
                continue
            spread = np.median(np.ptp(face, axis=1).max(axis=1)) / max(1.0, float(np.median(face[:, 1:])))
            is_count = (face[:, NOSE, 0] % 1 == 0).all() and (face[:, 1:, 0] % 1 != 0).any()
            if spread < 0.3 and not is_count:
                last = values[:, columns[:, -1]]
                ends_in_visibility = per_landmark == 3 and not ((last < 0) | (last > 1)).any()
                return columns, [0, 1, 3] if ends_in_visibility else list(range(columns.shape[1]))
    raise InputError(
        f"{path} is not a landmark table: its {values.shape[1]} columns are not MediaPipe's pose landmarks"
    )


def _require_fractions(path: Path, places: Floats) -> None:
    """`places` is (rows, 33, 2)."""
    hips = np.abs(places[:, HIPS].mean(axis=1))
    face = np.abs(places[:, :7])
    if np.isfinite(face).any() and np.nanmedian(face) > 3:
        raise InputError(f"{path} has x and y in pixels, or another unit: save them as fractions of the picture")
    if np.isfinite(hips).any() and np.nanmax(hips) < 0.02:
        raise InputError(f"{path} has landmarks measured from the hips: save pose_landmarks, not the world landmarks")


def _find_clock(
    path: Path, names: list[str], values: Floats, first_landmark: int, *, has_people: bool
) -> tuple[Clock | None, float]:
    """A time column if there is one, or else a frame number, whose gaps are frames with nobody in them."""
    if VERSION_COLUMN in names and "time" in names:
        return Clock(names.index("time"), 1.0), _usual_step(values[:, names.index("time")], skip_repeats=True)
    counter: tuple[Clock | None, float] = (None, 1.0)
    for column in range(values.shape[1]):
        name = names[column] if names and not names[column].replace("_", "").isdecimal() else None
        is_time = bool(name and _TIME_NAME.fullmatch(name))
        if not is_time and not (_FRAME_NAME.fullmatch(name) if name else column < first_landmark):
            continue
        if is_time and len(values) and np.isnan(values[:, column]).all():
            raise InputError(f"{path}: the times in column '{name}' are not numbers, h:mm:ss or ISO dates and times")
        step = _usual_step(values[:, column], skip_repeats=has_people)
        if is_time and step < 0:
            raise InputError(f"{path}: the times in column '{name}' go back; sort the rows by time")
        if not step > 0:
            continue  # a clock that is coarser than the frames says nothing about them
        stated_unit = _UNITS.get((name or "").rpartition("_")[2]) if is_time else None
        # Frames come between 1 and 250 times a second, so their spacing gives the unit away.
        unit = stated_unit or next((unit for unit in (1.0, 1e-3, 1e-6, 1e-9) if 1 / 250 < step * unit < 1), None)
        if unit and (is_time or (not name and (step % 1 or step > 10))):
            return Clock(column, unit), step
        if counter[0] is None and not step % 1:
            counter = Clock(column, None), step
    return counter


def _usual_step(moments: Floats, *, skip_repeats: bool) -> float:
    steps = np.diff(moments[np.isfinite(moments)])
    steps = steps[steps != 0] if skip_repeats else steps
    return float(np.sort(steps)[(len(steps) - 1) // 2]) if len(steps) else 0.0
