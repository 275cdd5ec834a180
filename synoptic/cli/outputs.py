"""The files that `synoptic run` writes, for an object or for a scene."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from synoptic.cli.printing import show_line, show_progress
from synoptic.formats.files import require_writable

if TYPE_CHECKING:
    from synoptic.rehearsal.frame import Footage
    from synoptic.rehearsal.looks import Looks
    from synoptic.sim.trace import Event


@dataclass(frozen=True)
class Outputs:
    trace: Path | None
    bake: Path | None
    video: Path | None
    looks: "Looks"

    @classmethod
    def checked(
        cls, trace: Path | None, bake: Path | None, video: Path | None, character: Path | None
    ) -> "Outputs":
        """Refuses what could not be written, before any time is spent on the run."""
        for path in filter(None, (trace, bake)):
            require_writable(path)
        if video:
            from synoptic.rehearsal.video import require_video_path

            require_video_path(video)
        if character is None:
            return cls(trace, bake, video, None)
        from synoptic.agent.character import load_character

        return cls(trace, bake, video, load_character(character).skin)

    def write_motion(self, footage: "Footage") -> None:
        if self.bake:
            from synoptic.rehearsal.baking import bake

            bake(footage, self.bake, self.looks, show_progress)
        if self.video:
            from synoptic.rehearsal.video import write_video

            write_video(footage, self.video, self.looks, show_progress)
        show_line("")


def trace_line(event: "Event") -> bytes:
    return f"{json.dumps(asdict(event), ensure_ascii=False)}\n".encode(errors="backslashreplace")
