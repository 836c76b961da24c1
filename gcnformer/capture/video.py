"""Video files: frames with true, rising times, and exact seeking."""

import math
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self
from weakref import WeakSet

import av
from av.container import InputContainer
from av.stream import Disposition

from gcnformer.capture.frame import Frame
from gcnformer.capture.options import MAX_FPS, MAX_SIDE
from gcnformer.capture.paths import require_file
from gcnformer.capture.pictures import DECODER_LIMITS, Converter
from gcnformer.errors import InputError

# Only formats that hold their own pictures. Playlists and scripts (HLS, DASH, concat, SDP) name other files or
# addresses, whatever they are called. The sound formats are here so that they can be reported as such.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,dv,mxf,ivf,yuv4mpegpipe,h264,hevc,m4v,mpegvideo,mjpeg"
_CONTAINER_LIMITS = {"format_whitelist": f"{_FORMATS},wav,mp3,aac,flac", "protocol_whitelist": "file"}
_RESTART = 0.5  # seconds back that mean a new clock, not a stray time
_SPLICE = 10.0  # seconds forward that mean the same, in broadcast formats
_TS_PACKETS = (188, 192, 204)  # bytes
_TICK = 1e-6

type _Packet = av.Packet[av.VideoStream]


@dataclass(frozen=True, slots=True)
class _Keyframe:
    time: float
    stamp: int  # what the container seeks by
    position: int | None  # bytes into the file


class VideoFile:
    """`short_side` shrinks larger pictures while they are decoded. Use one instance on one thread at a time."""

    def __init__(self, path: Path, short_side: int | None = None) -> None:
        self.path = Path(path)
        self.warning: str | None = None  # set once a damaged or cut-off part has been met
        self._short_side = short_side
        self._readers = WeakSet[Generator[Frame]]()
        self._spare: tuple[ExitStack, InputContainer, av.VideoStream] | None = None
        require_file(self.path)
        with self._open() as (container, stream):
            # AVI has only the order of decoding, from which FFmpeg guesses wrong times of showing.
            self._by_decoding_time = container.format.name == "avi"
            # Broadcast formats state no length, and may be joined end to end, each part with its own clock.
            self._is_broadcast = container.format.name in ("mpegts", "mpeg")
            self._longest_gap = _SPLICE if self._is_broadcast else math.inf
            if container.format.name == "mpegts" and all(self.path.stat().st_size % size for size in _TS_PACKETS):
                self._note_damage()
            self._time_base = float(stream.time_base or 0)
            rates = [float(rate) for rate in (stream.average_rate, stream.guessed_rate) if rate and rate < MAX_FPS]
            self.fps = rates[0] if rates else 30.0
            self._step = 1 / max(rates, default=self.fps)
            first = next(self._decode(self._packets(container, stream)), None)
            if first is None:
                raise InputError(f"{self.path} has no picture that is whole and at most {MAX_SIDE} pixels a side")
            self._origin = self._stated_time(first) or 0.0
            self.size = Converter(stream, first).size(first)
            self._stated_duration = self._length(container, stream)
        self.duration = self._stated_duration  # exact once the last frame has been read
        self._keyframes: list[_Keyframe] = []
        self._unindexed = self._find_keyframes()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for reader in (*self._readers, self._unindexed):
            reader.close()
        self._drop_spare()

    def frames(self, start: float = 0.0) -> Generator[Frame]:
        """From the frame that is on show at `start`. A frame has the same time however it is reached."""
        reader = self._read(start)
        self._readers.add(reader)
        return reader

    def _read(self, start: float) -> Generator[Frame]:
        keyframe = self._keyframe_before(start)
        with self._decoder(seeking=keyframe is not None) as (container, stream):
            packets = self._packets_from(keyframe, container, stream)
            if packets is not None:
                converter = None
                for time, decoded in _from_time(start, self._timed(self._decode(packets), keyframe)):
                    converter = converter or Converter(stream, decoded, self._short_side)
                    try:
                        frame = converter.convert(time, decoded)
                    except av.FFmpegError as error:
                        raise InputError(f"{self.path} has pictures that cannot be converted to RGB") from error
                    yield frame
                if converter or keyframe is None:
                    return
        # From now on, start at the beginning if the container cannot seek, or else before this cut-off part.
        usable = keyframe.time if packets and keyframe else -math.inf
        self._unindexed.close()
        self._keyframes = [earlier for earlier in self._keyframes if earlier.time < usable]
        yield from self._read(start)

    @contextmanager
    def _decoder(self, seeking: bool) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        """One that has sought is kept for the next seek, of which opening would take a third."""
        if seeking and self._spare:
            (resources, container, stream), self._spare = self._spare, None
        else:
            self._drop_spare()
            resources = ExitStack()
            container, stream = resources.enter_context(self._open())
            stream.codec_context.thread_type = "AUTO"
        with resources:
            try:
                yield container, stream
            except GeneratorExit:
                if seeking and not self._spare:
                    self._spare = (resources.pop_all(), container, stream)
                raise

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare[0].close()
            self._spare = None

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        try:
            address = f"file:{self.path.absolute()}"
            container = av.open(address, "r", options=DECODER_LIMITS, container_options=_CONTAINER_LIMITS)
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {error.strerror}") from error
        except av.FFmpegError as error:
            raise InputError(f"{self.path} is not a video, or is too damaged to open") from error
        with container:
            videos = [video for video in container.streams.video if not video.disposition & Disposition.attached_pic]
            if not videos:
                raise InputError(f"{self.path} has no video stream")
            stream = max(videos, key=lambda video: bool(video.disposition & Disposition.default))
            if not stream.codec_context:
                raise InputError(f"{self.path} uses a video codec that cannot be decoded")
            if max(stream.codec_context.width, stream.codec_context.height) > MAX_SIDE:
                raise InputError(f"{self.path} has pictures larger than the limit of {MAX_SIDE} pixels a side")
            stream.codec_context.options = dict(DECODER_LIMITS)
            yield container, stream

    def _length(self, container: InputContainer, stream: av.VideoStream) -> float:
        if self._by_decoding_time and stream.frames:  # AVI's duration is guessed again when the file is cut off
            return stream.frames * self._time_base
        if stream.duration:
            return stream.duration * self._time_base
        if clock := stream.metadata.get("DURATION"):  # Matroska's end of this track; the sound may go on for longer
            with suppress(ValueError):
                hours, minutes, seconds = map(float, clock.split(":"))
                return max(0.0, hours * 3600 + minutes * 60 + seconds - self._origin)
        return max(0.0, (container.duration or 0) / av.time_base - self._origin)

    def _packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[_Packet]:
        try:
            for packet in container.demux(stream):
                if packet.is_corrupt and not self._is_broadcast:  # where any joint is flagged
                    self._note_damage()
                if packet.size:
                    yield packet
        except av.FFmpegError:
            self._note_damage()

    def _decode(self, packets: Iterator[_Packet]) -> Iterator[av.VideoFrame]:
        first = next(packets, None)
        if first is None or first.stream is None:
            return
        for packet in chain([first], packets, [None]):  # None drains the decoder
            try:
                yield from first.stream.decode(packet)
            except av.FFmpegError:
                self._note_damage()

    def _note_damage(self) -> None:
        self.warning = self.warning or f"{self.path} is cut off or damaged: what could be read was used"

    def _stated_time(self, item: av.VideoFrame | _Packet) -> float | None:
        stamp = item.dts if self._by_decoding_time else item.pts
        return None if stamp is None else stamp * self._time_base

    def _timed(
        self, frames: Iterable[av.VideoFrame], keyframe: _Keyframe | None
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        """Times that are missing, repeat or go back are replaced by the next frame's due time."""
        origin, time = self._origin, None
        for decoded in frames:
            if decoded.is_corrupt:
                self._note_damage()
            stated = self._stated_time(decoded)
            due = 0.0 if time is None else time + self._step
            claimed = due if stated is None else stated - origin
            if time is None and keyframe and claimed < keyframe.time - _TICK:
                continue  # shown before the keyframe, and built on frames that were skipped
            if time is not None and not _TICK < claimed - time <= self._longest_gap:
                if abs(claimed - time) > _RESTART:
                    origin += claimed - due
                claimed = due
            time = claimed
            yield round(time, 6), decoded
        if time is not None:
            self.duration = round(time + 1 / self.fps, 6)
            slack = max(0.5, (decoded.duration or 0) * self._time_base)  # the last frame may be a long one
            if self.duration < self._stated_duration - slack and not self._is_broadcast:
                self.warning = f"{self.path} is cut off: {self.duration:.1f} of {self._stated_duration:.1f} s were read"

    def _keyframe_before(self, start: float) -> _Keyframe | None:
        """None means the beginning."""
        if start <= 0:
            return None
        while not self._keyframes or self._keyframes[-1].time <= start:
            if (keyframe := next(self._unindexed, None)) is None:
                break
            self._keyframes.append(keyframe)
        # An AVI frame gets its time from a packet that comes a little after its own.
        latest = start - (4 * self._step if self._by_decoding_time else 0.0)
        count = bisect_right(self._keyframes, latest + _TICK, key=lambda keyframe: keyframe.time)
        return self._keyframes[count - 1] if count > 1 else None

    def _find_keyframes(self) -> Generator[_Keyframe]:
        """Skims packets without decoding. It stops where times need repair, as those depend on all frames before."""
        with self._open() as (container, stream):
            group: list[float] = []  # the times since the last keyframe
            for packet in self._packets(container, stream):
                if (stated := self._stated_time(packet)) is None:
                    return
                if packet.is_keyframe:
                    if group and (len(set(group)) < len(group) or not 0 < stated - max(group) <= self._longest_gap):
                        return
                    group.clear()
                    stamp = packet.pts if container.format.name.startswith(("mov", "matroska")) else packet.dts
                    yield _Keyframe(stated - self._origin, stamp or 0, packet.pos)
                elif group and not -_RESTART < stated - group[-1] <= self._longest_gap:
                    return
                group.append(stated)

    def _packets_from(
        self, keyframe: _Keyframe | None, container: InputContainer, stream: av.VideoStream
    ) -> Iterator[_Packet] | None:
        """None if the seek misses the keyframe."""
        if keyframe is None:
            return self._packets(container, stream)
        try:
            container.seek(keyframe.stamp, stream=stream)
        except av.FFmpegError:
            return None
        packets = self._packets(container, stream)
        for packet in packets:
            if packet.is_keyframe and packet.pos == keyframe.position:
                return chain([packet], packets)
            if (packet.pos or 0) > (keyframe.position or 0):
                break
        return None


def _from_time[T](start: float, timed: Iterator[tuple[float, T]]) -> Iterator[tuple[float, T]]:
    """Drop what comes before the last item whose time is at most `start`."""
    on_show: list[tuple[float, T]] = []
    for item in timed:
        if item[0] > start + _TICK:
            return chain(on_show, [item], timed)
        on_show = [item]
    return iter(on_show)
