"""An NTU `.skeleton` file as the poses that a camera in the Kinect's place would have given."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gcnformer.capture.options import CaptureOptions
from gcnformer.datasets.ntu_file import FPS, Body, NtuFile
from gcnformer.datasets.ntu_people import find_people
from gcnformer.errors import InputError
from gcnformer.skeleton.landmarks import EARS, LANDMARK_COUNT, NOSE, SOURCES, to_joints
from gcnformer.skeleton.layout import Floats, Joint
from gcnformer.skeleton.pose import PoseFrame, Skeleton

SIZE = (640, 480)
_FOCAL_LENGTH = 380.0  # pixels: a little wider than the Kinect's 70 by 60 degrees, so all that it saw is in view
_NEAREST = 0.1  # metres
_NOSE_LENGTH = 0.1  # metres from the middle of the head

# The Kinect joint at each MediaPipe landmark that our joints are made from.
_JOINT_AT = np.full(LANDMARK_COUNT, Joint.HEAD)
for _joint in sorted(Joint, key=lambda joint: -len(SOURCES[joint])):  # a joint with one landmark has the last word
    _JOINT_AT[list(SOURCES[_joint])] = _joint
_JOINT_AT[list(EARS)] = Joint.HEAD


class KinectFile:
    """The file is read twice: it takes all of it to tell people from furniture."""

    def __init__(self, path: Path, options: CaptureOptions) -> None:
        self._file, self._any_body = NtuFile(path), False
        self.duration = 0.0
        people = find_people(self._bodies_in_front(), options.people)
        if self._any_body and not people:
            raise InputError(f"{path} has no body in front of the sensor: it must hold the Kinect's own coordinates")
        self.warning = self._file.warning
        self._people = {identity: person for person, identities in enumerate(people) for identity in identities}

    def poses(self) -> Iterator[PoseFrame]:
        numbers: dict[int, int] = {}  # in order of arrival
        for index, bodies in enumerate(self._bodies_in_front()):
            people = {}
            for body in bodies:
                if body.identity in self._people:
                    number = numbers.setdefault(self._people[body.identity], len(numbers) + 1)
                    people[number] = Skeleton(_project(body), body.joints)
            yield PoseFrame(index / FPS, SIZE, dict(sorted(people.items())))

    def _bodies_in_front(self) -> Iterator[list[Body]]:
        for count, bodies in enumerate(self._file.frames(), 1):
            self.duration, self._any_body = max(self.duration, count / FPS), self._any_body or bool(bodies)
            yield list(filter(_is_in_front, bodies))


def _is_in_front(body: Body) -> bool:
    return bool(body.joints[Joint.SPINE_MID, 2] > 2 * _NEAREST and body.joints[Joint.SPINE_BASE, 2] > 2 * _NEAREST)


def _project(body: Body) -> Floats:
    """(25, 3) x, y and confidence, with the spine, neck and head where MediaPipe's landmarks would put them."""
    joints = body.joints
    up = joints[Joint.HEAD] - joints[Joint.SPINE_BASE]
    forward = np.cross(up, joints[Joint.RIGHT_SHOULDER] - joints[Joint.LEFT_SHOULDER])
    places = joints[_JOINT_AT]
    places[NOSE] += _NOSE_LENGTH * forward / max(float(np.linalg.norm(forward)), 1e-6)

    # The Kinect's x points to its left and its y up. Its own pictures are mirrored; this one is not.
    picture = 0.5 - places[:, :2] / places[:, 2:].clip(min=_NEAREST) * _FOCAL_LENGTH / SIZE
    states = np.nan_to_num(body.states).clip(0, 2)
    confidence = (states / 2 if states.any() else np.ones(len(Joint))) * (joints[:, 2] > _NEAREST)
    return to_joints(np.column_stack([picture, confidence[_JOINT_AT]]).astype(np.float32))
