"""Import this before MediaPipe, whose drawing helpers would otherwise load an unguarded OpenCV, and Matplotlib.

Matplotlib takes longer to import than all the rest, and on its first run reports that it is building a font cache.
MediaPipe's sound recorder is put off too: importing it starts PortAudio, or runs the C compiler to look for it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

import gcnformer.capture.opencv  # noqa: F401

_PUT_OFF = {  # for each module, the one that it imports lazily
    "mediapipe.tasks.python.audio.audio_classifier": "mediapipe.tasks.python.audio.core",
    "mediapipe.tasks.python.vision.drawing_utils": "matplotlib.pyplot",
}


class _WithLazyImports(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lazy_modules__"] = [_PUT_OFF[self.name]]
        super().exec_module(module)

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _PUT_OFF else None
        if spec and spec.origin:
            spec.loader = cls(name, spec.origin)
        return spec


sys.meta_path.insert(0, _WithLazyImports)
# torch's optimisers import Triton on the side, whose LLVM crashes once MediaPipe has brought in Mesa's.
# A program that needs Triton imports it first.
sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
