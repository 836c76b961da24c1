"""Everything that belongs to the frame on show, gathered once for all the widgets."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from app.session.answers import Answers, Moment
from app.session.figures import STEADYING, Figure, figures
from app.session.source import Shot, Source
from gcnformer.recognition.events import Event
from gcnformer.results.result import caption

_NOBODY = "Nobody in view"


@dataclass(frozen=True)
class Scene:
    shot: Shot | None = None
    figures: Sequence[Figure] = ()
    events: Mapping[int, Event] = field(default_factory=dict)  # by person
    scored: Collection[int] = ()  # those for whom having no event means being idle
    person: int | None = None  # whose charts are shown
    moment: Moment | None = None  # and their scores
    hint: str = ""

    @classmethod
    def of(cls, source: Source, answers: Answers | None, preview: Answers | None, selected: int | None) -> Scene:
        if (shot := source.shot) is None:
            return cls()
        recent = source.poses.between(shot.time - STEADYING, shot.time)
        if not recent or source.poses.end < shot.time:
            return cls(shot, person=selected, hint=source.problem or "Finding poses…")
        drawn = figures(recent)
        hint = "" if drawn else _NOBODY
        if drawn and all(figure.is_cropped for figure in drawn):
            hint = "Too little of the body is in view" + (": step back, or tilt the camera" if source.live else "")
        if source.live and not source.playing:
            hint = "Paused: nothing is being watched"
        hint = source.problem or hint

        if preview and preview.covers(shot.time):
            answers = preview
        candidates = [*([selected] if selected else []), *(figure.person for figure in drawn)]
        if not answers or not answers.covers(shot.time):
            return cls(shot, drawn, person=next(iter(candidates), None), hint=hint)
        # Someone who is hidden for a moment is still being scored, and keeps the charts. After a seek, these do not
        # wait for the picture, which may lie hundreds of frames from a keyframe.
        time = source.playhead
        moments = {one: found for one in [*candidates, *answers.people] if (found := answers.moment(one, time))}
        person, moment = next(iter(moments.items()), (selected, None))
        events = answers.events_at(shot.time)
        if events and hint == _NOBODY:  # someone who falls is often lost, and has no skeleton to carry the label
            hint = "; ".join(f"Person {one}, out of sight: {caption(event)}" for one, event in events.items())
        return cls(shot, drawn, events, moments.keys(), person, moment, hint)
