"""Everything about a model but its weights. Imports without torch."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, get_args

from gcnformer.skeleton.streams import Stream
from gcnformer.skeleton.window import Preprocessing

IDLE = "idle"
FALL = "fall"
DEFAULT_ACTIONS = (
    *(IDLE, "walk", "run", "jump", "jumping jack", "wave", "wave both hands", "clap", "sit down"),
    *("stand up", "bend", "squat", FALL, "drink", "phone call", "punch", "kick", "throw"),
)

MAX_BLOCKS = 100

Context = Literal["cta", "cot", "se", "cbam", "ca", "none"]
Temporal = Literal["transformer", "tcn"]


@dataclass(frozen=True)
class Architecture:
    """The shape of one stream's network."""

    widths: tuple[int, ...]  # channels of each block
    strides: tuple[int, ...]  # by how much each block shortens time
    stem_stride: int = 1  # frames that the joint embedding takes together
    joint_blocks: int | None = None  # how many blocks see every joint; the rest see 11 body parts
    graph_groups: int = 1
    context_kernel: tuple[int, int] = (3, 3)  # frames, joints
    heads: int = 4
    kernels: int = 8  # of each head
    kernel_frames: int = 5

    # What the ablations vary.
    context: Context = "cta"
    temporal: Temporal = "transformer"
    tcn_groups: int = 4  # which makes a TCN about as large as the encoder that it replaces
    learned_layout: bool = True  # whether the graph is learned, and joints and frames have embeddings

    def __post_init__(self) -> None:
        if self.context not in get_args(Context) or self.temporal not in get_args(Temporal):
            raise ValueError(f"context is one of {get_args(Context)}, and temporal one of {get_args(Temporal)}")
        if not 0 < len(self.widths) == len(self.strides) <= MAX_BLOCKS:
            raise ValueError(f"there are 1 to {MAX_BLOCKS} blocks, each with a width and a stride")
        divisors = (self.heads, self.graph_groups, self.tcn_groups)
        if min(*self.widths, *self.strides, *divisors, self.stem_stride, self.kernels) < 1:
            raise ValueError("widths, strides and the numbers of heads, kernels and groups are at least 1")
        if any(width % divisor for width in self.widths for divisor in divisors):
            raise ValueError("the numbers of heads and groups must divide every width")
        if len(self.context_kernel) != 2:
            raise ValueError("context_kernel is frames and joints")
        if any(size < 1 or size % 2 == 0 for size in (*self.context_kernel, self.kernel_frames)):
            raise ValueError("kernel sizes are odd")

    def check_frames(self, frames: int) -> None:
        if frames % self.stem_stride or frames < self.stem_stride * math.prod(self.strides):
            raise ValueError(f"{frames} frames do not suit the network's strides")

    def as_st_gcn(self) -> Self:
        """A plain ST-GCN of these widths."""
        return replace(self, graph_groups=1, context="none", temporal="tcn", tcn_groups=1, learned_layout=False)


PRESETS = {
    "paper": Architecture(widths=(128,) * 5 + (256,) * 5, strides=(1, 1, 1, 1, 1, 2, 1, 1, 2, 1), graph_groups=4),
    "live": Architecture(
        widths=(32, 64, 96, 128),
        strides=(1, 1, 2, 1),
        stem_stride=8,
        joint_blocks=1,
        context_kernel=(3, 1),
        kernel_frames=3,
    ),
    "small": Architecture(
        widths=(32, 48, 64),
        strides=(1, 1, 2),
        stem_stride=4,
        joint_blocks=1,
        context_kernel=(3, 1),
        kernel_frames=3,
    ),
    "st-gcn": Architecture((64,) * 4 + (128,) * 3 + (256,) * 3, (1, 1, 1, 1, 2, 1, 1, 2, 1, 1)).as_st_gcn(),
}


@dataclass(frozen=True)
class EventRules:
    """How scores become events. Times are in seconds."""

    step: float = 0.125  # between two windows
    smoothing: float = 0.15  # time constant of the running mean of the probabilities
    start_at: float = 0.6  # probability above which evidence for an event gathers
    start_at_by_action: dict[str, float] = field(default_factory=dict)
    confirm_by_action: dict[str, float] = field(default_factory=dict)  # how long that takes at a probability of 1
    keep_at: float = 0.25  # probability that keeps one going
    patience: float = 0.5  # for how long it may dip below that
    lag: float = 0.4  # by how much the network's answer trails the movement


@dataclass(frozen=True)
class Lesson:
    """What was taught to a trained model, and which of its actions were switched off, to count as idle."""

    before: tuple[str, ...]
    taught: tuple[str, ...] = ()
    off: tuple[str, ...] = ()

    @property
    def after(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(IDLE if name in self.off else name for name in (*self.before, *self.taught)))


@dataclass(frozen=True)
class ModelSpec:
    actions: tuple[str, ...] = DEFAULT_ACTIONS
    architecture: Architecture = PRESETS["live"]
    layout: str = "ntu25"
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    fusion: dict[Stream, float] = field(default_factory=lambda: dict(zip(Stream, (0.6, 0.6, 0.4, 0.4), strict=True)))
    events: EventRules = field(default_factory=EventRules)
    lessons: tuple[Lesson, ...] = ()  # in order; `actions` are those after the last

    def __post_init__(self) -> None:
        followers = [*(lesson.before for lesson in self.lessons[1:]), self.actions]
        if any(lesson.after != actions for lesson, actions in zip(self.lessons, followers, strict=False)):
            raise ValueError("each lesson starts from the actions that the one before it left")

    @property
    def trained_actions(self) -> tuple[str, ...]:
        """Those of the networks' own classifiers."""
        return self.lessons[0].before if self.lessons else self.actions

    @property
    def streams(self) -> tuple[Stream, ...]:
        return tuple(self.fusion)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        shape: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in fields["architecture"].items()
        }
        return cls(
            actions=tuple(fields["actions"]),
            architecture=Architecture(**shape),
            layout=fields["layout"],
            preprocessing=Preprocessing(**fields["preprocessing"]),
            fusion={Stream(name): float(weight) for name, weight in fields["fusion"].items()},
            events=EventRules(**fields["events"]),
            lessons=tuple(
                Lesson(**{part: tuple(names) for part, names in lesson.items()}) for lesson in fields.get("lessons", ())
            ),
        )
