"""Long videos from short ones, without encoding them again."""

from pathlib import Path

import av

from gcnformer.files import replacing, writing


def loop_video(source: Path, path: Path, frames: int) -> None:
    """Repeat a video that `VideoWriter` wrote, at a steady rate, until it has this many frames."""
    with (
        writing(path),
        replacing(path) as draft,
        av.open(f"file:{source.absolute()}") as short,
        av.open(f"file:{draft.absolute()}", "w", format="mp4") as long,
    ):
        original = short.streams.video[0]
        stream = long.add_stream_from_template(original)
        packets = [packet for packet in short.demux(original) if packet.size]
        for index in range(frames):
            model = packets[index % len(packets)]
            packet = av.Packet(bytes(model))
            packet.pts = packet.dts = index * (packets[0].duration or 1)
            packet.duration, packet.time_base = model.duration, model.time_base
            packet.stream, packet.is_keyframe = stream, model.is_keyframe
            long.mux(packet)
