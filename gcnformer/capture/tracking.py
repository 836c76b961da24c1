"""Gives each person a number that lasts while they cross others, hide for a moment or fall."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.pose import Skeleton

PROBATION = 0.2  # seconds that a newcomer must keep being found: what is taken for a person in furniture rarely is
_LAPSE = 0.1  # seconds that a newcomer may be missed meanwhile, if nobody else is in view
CLOSE_SEARCH = 1.5  # seconds that someone who was just lost, as in a fall, is expected back
MEMORY = 10.0  # seconds that a number is kept for someone out of sight
_COASTING = 0.7  # seconds that someone out of sight is taken to keep moving
_STEADYING = 0.3  # seconds over which velocity is averaged
_COLOUR_STEADYING = 2.0
# Distances are in torso lengths, and colour differences in fractions of the full range.
_SAME_BODY = 0.3
_ENTANGLED = 1.0
_REACH = 1.5  # how far from where they were expected someone is recognised at once
_OTHER_CLOTHES = 0.2
_COLOUR_WEIGHT = 4.0

TRUNK = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP, Joint.LEFT_HIP]
_CORE = [Joint.HEAD, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.SPINE_SHOULDER, Joint.SPINE_MID, Joint.SPINE_BASE]
# The middle of the body, which stays put when MediaPipe swaps left and right.
_AXIS = [Joint.HEAD, Joint.SPINE_SHOULDER, Joint.SPINE_MID]


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """A skeleton, with what tells people apart."""

    skeleton: Skeleton
    axis: Floats  # (3, 2) in picture heights
    box: Floats  # (2, 2): the lowest and highest x and y of all joints
    torso: float  # its length, in picture heights
    colour: Floats  # (3,) of the clothes, from 0 to 1

    @classmethod
    def of(cls, skeleton: Skeleton, aspect: float, colour: Floats) -> Sighting:
        places = skeleton.points[:, :2] * (aspect, 1.0)
        head, left, right, neck, _, hips = places[_CORE].tolist()
        # Whichever way a body is turned, one of these spans is seen at about its full length.
        torso = max(math.dist(neck, hips), math.dist(left, right) / 0.65, math.dist(head, neck) / 0.5, 0.01)
        box = np.array([places.min(axis=0), places.max(axis=0)])
        return cls(skeleton, places[_AXIS], box, torso, colour)

    def distance(self, other: Sighting, shift: Floats | float = 0.0) -> float:
        apart = sum(map(math.dist, (self.axis + shift).tolist(), other.axis.tolist(), strict=True)) / len(_AXIS)
        return apart / max(self.torso, other.torso)

    def is_same_body(self, other: Sighting) -> bool:
        return self.distance(other) < _SAME_BODY

    def is_entangled(self, other: Sighting) -> bool:
        """Whether this may be a second reading of the same limbs, as MediaPipe gives of someone on the floor."""
        shared = (np.minimum(self.box[1], other.box[1]) - np.maximum(self.box[0], other.box[0])).clip(min=0).prod()
        smaller = min(np.ptp(self.box, axis=0).prod(), np.ptp(other.box, axis=0).prod())
        return bool(shared > 0.6 * smaller) and self.distance(other) < _ENTANGLED


class _Track:
    def __init__(self, time: float, sighting: Sighting) -> None:
        self.number: int | None = None  # none while on probation
        self.first_seen = self.last_seen = time
        self.sighting = sighting
        self.colour = sighting.colour
        self.velocity: Floats = np.zeros(2)

    def distance(self, time: float, sighting: Sighting) -> float:
        return self.sighting.distance(sighting, self.velocity * min(time - self.last_seen, _COASTING))

    def colour_difference(self, sighting: Sighting) -> float:
        return float(np.abs(self.colour - sighting.colour).mean())

    def cost(self, time: float, sighting: Sighting) -> float:
        return self.distance(time, sighting) + _COLOUR_WEIGHT * self.colour_difference(sighting)

    def follow(self, time: float, sighting: Sighting) -> None:
        elapsed = time - self.last_seen
        moved = (sighting.axis - self.sighting.axis).mean(axis=0)
        self.velocity = self.velocity + (moved - self.velocity * elapsed) / max(elapsed, _STEADYING)
        self.colour = self.colour + (sighting.colour - self.colour) * min(elapsed / _COLOUR_STEADYING, 0.2)
        self.sighting, self.last_seen = sighting, time

    def is_remembered(self, time: float, lapse: float) -> bool:
        """Someone who was only glimpsed is soon forgotten."""
        patience = lapse if self.number is None else min(MEMORY, PROBATION + 4 * (self.last_seen - self.first_seen))
        return time - self.last_seen <= patience


class Tracker:
    """Numbers run from 1 to `people`, and a free one is used again."""

    def __init__(self, people: int) -> None:
        self._numbers = range(1, people + 1)
        self._tracks: list[_Track] = []
        self._time: float | None = None  # of the last frame

    def expects_someone(self, time: float) -> bool:
        """Whether, after the frame at this time, someone has just been lost or a newcomer is on probation."""
        return any(not track.number or 0 < time - track.last_seen < CLOSE_SEARCH for track in self._tracks)

    def misses_someone(self) -> bool:
        """Whether anyone who is still remembered was out of sight in the last frame."""
        return any(track.last_seen != self._time for track in self._tracks)

    def update(self, time: float, sightings: list[Sighting]) -> dict[int, Skeleton]:
        """Take the distinct bodies in the next frame, at most `people` of them, the surest first."""
        unknown = self._match(time, [track for track in self._tracks if track.number], sightings)
        known = [sighting for sighting in sightings if sighting not in unknown]
        strangers = [
            new for new in unknown if not any(map(new.is_entangled, sightings[: sightings.index(new)] + known))
        ]
        strangers = self._match(time, [track for track in self._tracks if not track.number], strangers)
        self._tracks = [track for track in self._tracks if track.is_remembered(time, 0.0 if known else _LAPSE)]
        self._tracks += [_Track(time, stranger) for stranger in strangers]

        if self._tracks and self._time is None:
            self._admit(time, self._tracks[0])  # a short clip has no time to spare
        self._time = time
        for track in list(self._tracks):
            if not track.number and track.last_seen - track.first_seen >= PROBATION - 1e-6:
                self._admit(time, track)
        present = {track.number: track for track in self._tracks if track.number and track.last_seen == time}
        return {number: present[number].sighting.skeleton for number in sorted(present)}

    @staticmethod
    def _match(time: float, tracks: list[_Track], sightings: list[Sighting]) -> list[Sighting]:
        """Continue the tracks with the sightings near them, and give back the others."""
        if not tracks or not sightings:
            return sightings
        near = np.array([[track.distance(time, seen) < _REACH for seen in sightings] for track in tracks])
        if len(tracks) == len(sightings) == 1 and near[0, 0]:  # as in most frames
            tracks[0].follow(time, sightings[0])
            return []
        costs = np.array([[track.cost(time, seen) for seen in sightings] for track in tracks])
        # Whoever was in view a moment ago is likelier than someone who vanished there earlier.
        costs += np.array([min(time - track.last_seen, 0.3) for track in tracks])[:, None]
        matched = set()
        for row, column in _cheapest_pairs(np.where(near, costs, 2 * _REACH)):
            if near[row, column]:
                tracks[row].follow(time, sightings[column])
                matched.add(column)
        return [sighting for column, sighting in enumerate(sightings) if column not in matched]

    def _admit(self, time: float, newcomer: _Track) -> None:
        """Someone who turns up while another is missing is that person, unless they look different."""
        taken = {track.number for track in self._tracks}
        free = [number for number in self._numbers if number not in taken]
        missing = [track for track in self._tracks if track.number and track.last_seen < time]
        if free:
            missing = [track for track in missing if track.colour_difference(newcomer.sighting) < _OTHER_CLOTHES]
        if missing:
            former = min(missing, key=lambda track: track.cost(time, newcomer.sighting))
            self._tracks.remove(former)
            newcomer.number, newcomer.first_seen = former.number, former.first_seen
        elif free:
            newcomer.number = free[0]


def _cheapest_pairs(costs: Floats) -> list[tuple[int, int]]:
    """Rows with columns. There are so few that trying every way costs less than importing SciPy's solver."""
    rows, columns = costs.shape
    if rows > columns:
        return [(row, column) for column, row in _cheapest_pairs(costs.T)]
    ways = (list(enumerate(order)) for order in permutations(range(columns), rows))
    return min(ways, key=lambda pairs: sum(costs[pair] for pair in pairs))
