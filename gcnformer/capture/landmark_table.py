"""Tables of MediaPipe landmarks: other programs' and our own, which also holds times, people and the picture's size."""

import csv
import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from gcnformer.capture.options import MAX_PEOPLE, MAX_SIDE, CaptureOptions
from gcnformer.capture.table_layout import (
    LANDMARK_NAMES,
    POINT_COLUMNS,
    VERSION_COLUMN,
    WORLD_COLUMNS,
    find_layout,
    split_header,
)
from gcnformer.capture.table_rows import Row, is_remark, read_rows, to_moment, to_number, to_numbers, without_padding
from gcnformer.errors import InputError
from gcnformer.files import replacing
from gcnformer.skeleton.landmarks import LANDMARK_COUNT
from gcnformer.skeleton.layout import Floats
from gcnformer.skeleton.pose import PoseFrame, Skeleton

FORMAT_VERSION = 1
_LANDMARK_COLUMNS = [f"{name}_{value}" for name in LANDMARK_NAMES for value in ("x", "y", "z", "visibility")]
_HEADER = [VERSION_COLUMN, "time", "width", "height", "person", *_LANDMARK_COLUMNS, *POINT_COLUMNS, *WORLD_COLUMNS]
_LARGEST = 1e4  # far beyond any landmark, in fractions of the picture or in metres
_LONGEST = 1e7  # seconds


def write_landmarks(path: Path, frames: Iterable[PoseFrame]) -> None:
    """A row for each person in each frame, and one for a frame with nobody. It reads back to the very same poses."""
    try:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(_HEADER)
            for frame in frames:
                when = [FORMAT_VERSION, float(frame.time), *frame.size]
                if not frame.people:
                    table.writerow(when + [""] * (len(_HEADER) - len(when)))
                for number, person in frame.people.items():
                    points = person.points if person.landmarks is None else None  # or else they follow from those
                    values = _cells(person.landmarks, _LANDMARK_COLUMNS) + _cells(points, POINT_COLUMNS)
                    table.writerow([*when, number, *values, *_cells(person.world, WORLD_COLUMNS)])
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def _cells(values: Floats | None, columns: list[str]) -> list[str]:
    """Nine digits give back every 32-bit number."""
    return [""] * len(columns) if values is None else [f"{value:.9g}" for value in values.ravel().tolist()]


class LandmarkTable:
    def __init__(self, path: Path, options: CaptureOptions) -> None:
        self._path, self._options = path, options
        self._layout = layout = find_layout(path)
        self._is_ours = VERSION_COLUMN in layout.names
        self._last_column = max(layout.landmarks)
        if self._is_ours:
            self._check_version()
            self._points, self._world = (
                [layout.names[name] for name in names] for names in (POINT_COLUMNS, WORLD_COLUMNS)
            )
            self._last_column = max(self._last_column, *self._points, *self._world)
        self._unit = (layout.clock and layout.clock.unit) or 1 / options.fps
        self._step = layout.step * self._unit or 1 / options.fps
        self.duration = path.stat().st_size / layout.row_length * self._step  # exact once read
        self.warning: str | None = None

    def poses(self) -> Iterator[PoseFrame]:
        numbers: dict[str, int] = {}  # by the table's own name for each person, the longest unseen first
        earlier: dict[int, Skeleton] = {}
        time, count = 0.0, 0
        for time, rows in groupby(self._timed(self._whole_rows()), key=itemgetter(0)):
            people: dict[int, Skeleton] = {}
            for _, (line, cells) in rows:
                try:
                    size = self._size(cells)
                    landmarks = self._values(cells, self._layout.landmarks)
                    if self._is_ours:
                        people.update(self._our_person(cells, landmarks))
                    elif landmarks is not None and (number := self._person_number(cells, numbers, people)):
                        earlier[number] = people[number] = self._skeleton(landmarks, earlier.get(number))
                except ValueError as error:
                    raise InputError(f"{self._path}, line {line}: {error}") from error
            count += 1
            yield PoseFrame(time, size, dict(sorted(people.items())))
        if not count:
            raise InputError(f"{self._path} has a header but no rows")
        self.duration = round(time + self._step, 6)

    def _check_version(self) -> None:
        column = self._layout.names[VERSION_COLUMN]
        for _, cells in split_header(read_rows(self._path))[1]:
            if len(cells) > column and to_moment(cells[column]) > FORMAT_VERSION:
                raise InputError(f"{self._path} was written by a newer GCN-Former: update to read it")
            break
        if missing := [name for name in _HEADER if name not in self._layout.names]:
            raise InputError(f"{self._path} lacks the column '{missing[0]}' of GCN-Former's landmark tables")

    def _whole_rows(self) -> Iterator[Row]:
        """Rows at the table's width. One that stops among the landmarks is the end of a cut-off file, or a fault."""
        layout, first_column, short = self._layout, min(self._layout.landmarks), None
        for line, cells in without_padding(split_header(read_rows(self._path))[1]):
            if short:
                raise InputError(f"{self._path}, line {short}: has fewer than the table's {layout.width} columns")
            if any(cell.strip() for cell in cells[layout.width :]):
                raise InputError(f"{self._path}, line {line}: has more than the table's {layout.width} columns")
            if cells == layout.header or is_remark(cells):
                continue
            if len(cells) <= self._last_column and (self._is_ours or any(map(str.strip, cells[first_column:]))):
                short = line
            else:
                yield line, cells + [""] * (layout.width - len(cells))
        if short:
            self.warning = f"{self._path} is cut off in line {short}: the rows before it were read"

    def _timed(self, rows: Iterator[Row]) -> Iterator[tuple[float, Row]]:
        clock = self._layout.clock
        origin = 0.0 if self._is_ours else None
        last = -math.inf
        for index, (line, cells) in enumerate(rows):
            moment = to_moment(cells[clock.column]) if clock else index
            if math.isnan(moment):
                if not all(math.isnan(to_moment(cells[column])) for column in self._layout.landmarks):
                    raise InputError(f"{self._path}, line {line}: has landmarks but no time or frame number")
                continue  # an empty row, not a frame
            if origin is None:
                origin = moment
            if clock and clock.unit is None and (moment - origin < last or (moment - origin == last and self._alone)):
                origin = moment - last - self._layout.step  # tables that were joined count from the start again
            if moment - origin < last:
                raise InputError(f"{self._path}, line {line}: the time goes back; sort the rows, or split the file")
            last = moment - origin
            if not abs(last * self._unit) < _LONGEST:
                raise InputError(f"{self._path}, line {line}: the time is more than {_LONGEST:.0f} s from the start")
            yield last if self._is_ours else round(last * self._unit, 6), (line, cells)

    @property
    def _alone(self) -> bool:
        return self._layout.person is None

    def _size(self, cells: list[str]) -> tuple[int, int]:
        names = self._layout.names
        for prefix in ("", "image_", "frame_"):
            if f"{prefix}width" in names and f"{prefix}height" in names:
                width, height = (to_number(cells[names[prefix + side]]) for side in ("width", "height"))
                if width >= 1 and height >= 1 and max(width, height) <= 2 * MAX_SIDE:
                    return int(width), int(height)
        return self._options.size

    def _values(self, cells: list[str], columns: list[int]) -> Floats | None:
        """None for nobody, whom programs write as empty cells or as one number over and over."""
        if not any(chosen := itemgetter(*columns)(cells)):
            return None
        values = to_numbers(chosen)
        known = values[~np.isnan(values)]
        if (np.abs(known) > _LARGEST).any():
            raise ValueError(f"{np.abs(known).max():g} is too large for a landmark; was a decimal mark lost?")
        return values.astype(np.float32) if len(known) and (self._is_ours or np.ptp(known)) else None

    def _person_number(self, cells: list[str], numbers: dict[str, int], present: dict[int, Skeleton]) -> int | None:
        name = "" if self._layout.person is None else cells[self._layout.person].strip()
        if name not in numbers:
            if len(numbers) < self._options.people:
                numbers[name] = len(numbers) + 1
            elif numbers[longest_unseen := next(iter(numbers))] not in present:
                numbers[name] = numbers.pop(longest_unseen)
            else:
                return None
        numbers[name] = numbers.pop(name)
        return numbers[name]

    def _skeleton(self, values: Floats, earlier: Skeleton | None) -> Skeleton:
        landmarks = np.tile(np.array([0, 0, 0, 1], np.float32), (LANDMARK_COUNT, 1))
        landmarks[:, self._layout.channels] = values.reshape(LANDMARK_COUNT, -1)
        if np.isnan(landmarks).any():
            # A missing landmark is not seen, but joints are means of several, so it needs a likely place.
            missing = np.isnan(landmarks[:, :2]).any(axis=1)
            landmarks = np.nan_to_num(landmarks, nan=np.array([0, 0, 0, 1], np.float32))
            if earlier and earlier.landmarks is not None:
                landmarks[missing] = earlier.landmarks[missing]
            elif not missing.all():
                landmarks[missing] = landmarks[~missing].mean(axis=0)
            landmarks[missing, 3] = 0
        if not 0 <= landmarks[:, 3].min() <= landmarks[:, 3].max() <= 1:
            raise ValueError("a visibility is not between 0 and 1; the columns must be x, y, z, visibility")
        return Skeleton.from_landmarks(landmarks)

    def _our_person(self, cells: list[str], landmarks: Floats | None) -> dict[int, Skeleton]:
        points, world = (self._values(cells, columns) for columns in (self._points, self._world))
        world = None if world is None else world.reshape(-1, 3)
        if landmarks is not None:
            skeleton = Skeleton.from_landmarks(landmarks.reshape(LANDMARK_COUNT, -1), world)
        elif points is not None:
            skeleton = Skeleton(points.reshape(-1, 3), world)
        else:
            return {}
        number = to_number(cells[self._layout.names["person"]])
        if number not in range(1, MAX_PEOPLE + 1):
            raise ValueError(f"a person's number must be from 1 to {MAX_PEOPLE}")
        return {int(number): skeleton}
