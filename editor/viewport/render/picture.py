"""All that decides what the scene looks like. An equal picture need not be drawn again."""

from dataclasses import dataclass

from editor.viewport.camera import Camera
from editor.viewport.look import Look
from editor.viewport.preferences import Preferences
from editor.viewport.scene import Scene
from synoptic.geometry.view import View


@dataclass(frozen=True)
class Picture:
    scene: Scene
    camera: Camera
    view: View
    pixel_ratio: float
    look: Look
    preferences: Preferences

    def size_px(self, ratio: float) -> tuple[int, int]:
        """Rounded as Qt rounds."""
        return int(self.view.width_px * ratio + 0.5), int(self.view.height_px * ratio + 0.5)
