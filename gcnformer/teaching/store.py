"""Taught actions on disk, as joints and never pictures, so that any later model can learn them again.

    FOLDER/off.json                  the model's own actions that are switched off
    FOLDER/<stamp>/action.json       a name, and whether it is switched on
    FOLDER/<stamp>/<stamp>.npz       an `Example`

Every change replaces one file whole, so a crash loses nothing that was saved.
"""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gcnformer.errors import InputError
from gcnformer.files import replacing, writing
from gcnformer.skeleton.layout import Joint
from gcnformer.teaching.example import LONGEST, MOST_ACTIONS, SHORTEST, Example, action_name

FORMAT_VERSION = 1


class NewerFormatError(InputError):
    pass


@dataclass(eq=False)
class Action:
    folder: Path
    name: str
    is_on: bool = True
    examples: dict[Path, Example] = field(default_factory=dict)


class Store:
    """A file that cannot be read is named in `problems` and left as it is. Changes raise `InputError` if they fail."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.actions: list[Action] = []
        self.off: frozenset[str] = frozenset()
        self.problems: list[InputError] = []
        self._off_is_newer: NewerFormatError | None = None
        if (path := folder / "off.json").exists():
            with self._reading(path):
                self.off = frozenset(map(str, _read_json(path, off=list)["off"]))
            self._off_is_newer = next((error for error in self.problems if isinstance(error, NewerFormatError)), None)
        for path in sorted(folder.glob("*/action.json")):
            with self._reading(path):
                fields = _read_json(path, name=str, on=bool)
                self.actions.append(Action(path.parent, action_name(fields["name"]), fields["on"]))
        for action in self.actions:
            for path in sorted(action.folder.glob("[!.]*.npz")):
                with self._reading(path):
                    action.examples[path] = _read_example(path)

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            yield
        except NewerFormatError as error:
            self.problems.append(error)
        except json.JSONDecodeError as error:
            self.problems.append(InputError(f"{path} is damaged: line {error.lineno} is not JSON"))
        except Exception:  # a damaged zip or array header raises errors of a dozen kinds
            self.problems.append(InputError(f"{path} is damaged or cannot be read"))

    def named(self, text: str) -> Action:
        """The action of this name, which is made if there is none."""
        name = action_name(text)
        if known := next((action for action in self.actions if action.name == name), None):
            return known
        if len(self.actions) >= MOST_ACTIONS:
            raise InputError(f"there can be {MOST_ACTIONS} taught actions at most; delete one first")
        action = Action(_unused(self.folder, ""), name)
        self._describe(action, name, is_on=True)
        self.actions.append(action)
        return action

    def rename(self, action: Action, text: str) -> None:
        name = action_name(text)
        if any(other.name == name for other in self.actions if other is not action):
            raise InputError(f"“{name}” has been taught already")
        self._describe(action, name, is_on=action.is_on)

    def switch(self, action: Action, is_on: bool) -> None:
        self._describe(action, action.name, is_on=is_on)

    def switch_built_in(self, name: str, is_on: bool) -> None:
        if self._off_is_newer:
            raise self._off_is_newer
        off = self.off - {name} if is_on else self.off | {name}
        _write_json(self.folder / "off.json", off=sorted(off))
        self.off = off

    def delete(self, action: Action) -> None:
        with writing(action.folder):
            if action.folder.exists():
                shutil.rmtree(action.folder)
        self.actions.remove(action)

    def save_example(self, action: Action, example: Example, instead_of: Path | None = None) -> Path:
        path = instead_of or _unused(action.folder, ".npz")
        with writing(path), replacing(path) as draft:
            np.savez(draft, version=FORMAT_VERSION, times=example.times, points=example.points, size=example.size)
        action.examples[path] = example
        return path

    def delete_example(self, action: Action, path: Path) -> None:
        with writing(path):
            path.unlink(missing_ok=True)
        del action.examples[path]

    def _describe(self, action: Action, name: str, *, is_on: bool) -> None:
        _write_json(action.folder / "action.json", name=name, on=is_on)
        action.name, action.is_on = name, is_on


def _unused(folder: Path, suffix: str) -> Path:
    """A name that sorts by age. Some systems' clocks tick only every few milliseconds."""
    stamp = time.time_ns()
    while (path := folder / f"{stamp}{suffix}").exists():
        stamp += 1
    return path


def _write_json(path: Path, **fields: object) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps({"version": FORMAT_VERSION, **fields}, indent=2))


def _read_json(path: Path, **types: type) -> Any:
    fields = _versioned(path, json.loads(path.read_bytes()))
    if not all(isinstance(fields[name], kind) for name, kind in types.items()):
        raise TypeError("a field has the wrong type")
    return fields


def _versioned(path: Path, fields: Any) -> Any:
    if fields["version"] > FORMAT_VERSION:
        raise NewerFormatError(f"{path} was saved by a newer GCN-Former; upgrade to use it")
    return fields


def _read_example(path: Path) -> Example:
    with path.open("rb") as opened, np.load(opened) as file:
        width, height = map(int, _versioned(path, file)["size"])
        times, points = file["times"].astype(float), file["points"].astype(np.float32)
    example = Example(times, points, (width, height))
    fits = times.ndim == 1 and points.shape == (len(times), len(Joint), 3) and min(width, height) > 0
    rises = times[0] == 0 and (np.diff(times) > 0).all() and times[-1] <= LONGEST
    if not (fits and rises and np.isfinite(points).all() and example.seconds >= SHORTEST):
        raise ValueError("not an example")
    return example
