"""The tables that list a data set's clips, also after a spreadsheet has saved them."""

import csv
import math
from contextlib import suppress
from itertools import dropwhile

from gcnformer.datasets.clip import Span

FALL_COLUMNS = ("fall_start_s", "fall_end_s")


def read_index(text: str, *columns: str) -> list[dict[str, str]]:
    """These columns of each row that has a value in the first. What stands above the header is left out."""
    lines = list(dropwhile(lambda line: not all(name in line.lower() for name in columns), text.splitlines()))
    if not lines:
        raise ValueError(f"index.csv must be UTF-8 text with the columns {', '.join(columns)}")
    header, *rows = csv.reader(lines, delimiter=max(",;\t|", key=lines[0].count), skipinitialspace=True)
    places = [[name.strip().lower() for name in header].index(name) for name in columns]
    cells = ([(row[place:] or [""])[0].strip() for place in places] for row in rows if row != header)
    return [dict(zip(columns, row, strict=True)) for row in cells if row[0]]


def number(cell: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(cell.replace(",", "."))):
            return value
    raise ValueError(f"index.csv has {cell!r} where a number belongs")


def falls(row: dict[str, str]) -> tuple[Span, ...]:
    start, end = (row[column] for column in FALL_COLUMNS)
    return (Span("fall", number(start), number(end)),) if end else ()
