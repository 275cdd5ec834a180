"""Puts a frame together: the kept layer of solids, and over it all that changes more often."""

from collections.abc import Sequence

from OpenGL import GL
from PySide6.QtGui import QOpenGLContext

from editor.tools.overlay import Lines, Triangles
from editor.viewport.arrivals import Arrivals
from editor.viewport.render import strokes
from editor.viewport.render.buffers import blend_over, no_blending
from editor.viewport.render.device import Device
from editor.viewport.render.layer import SolidLayer
from editor.viewport.render.outlines import Outlines
from editor.viewport.render.patches import draw_patches
from editor.viewport.render.picture import Picture
from editor.viewport.render.targets import Targets


class Renderer:
    def __init__(self, context: QOpenGLContext, arrivals: Arrivals) -> None:
        self.device = Device(context)
        self._targets = Targets(self.device)
        self.layer = SolidLayer(self.device, self._targets, arrivals)
        self._outlines = Outlines(self.device, self._targets, self.layer.solids)

    @property
    def scenes_drawn(self) -> int:
        return self.layer.times_drawn

    def draw(
        self, picture: Picture, drawings: Sequence[Lines | Triangles], screen: int, rough: bool
    ) -> None:
        """A rough picture has no anti-aliasing or HiDPI, and stand-ins for heavy meshes."""
        device, contents, shared = self.device, picture.contents, picture.uniforms(rough)
        target = self.layer.draw(picture, rough)
        if contents.patches or contents.outlined or contents.marks or drawings:
            solids, target = target, self._targets.scene("frame", picture, rough)
            solids.copy_to(target, GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
            target.bind()
            blend_over()
            GL.glEnable(GL.GL_DEPTH_TEST)
            draw_patches(device, contents.patches, shared, picture.view)
            self._outlines.draw(picture, rough, shared, target)
            strokes.draw_all(device, [*contents.marks, *drawings], shared)
            no_blending()
        target.present(screen, picture.size_px(rough=False))
        device.sweep("patch", "stroke")
        self._targets.free_other_sizes(picture)

    def free_targets(self) -> None:
        """They are the bulk of what a viewport holds, and one in a hidden tab needs none.

        Mesa also keeps a framebuffer, and its textures, after the context that made it has gone.
        """
        self.layer.forget()
        self.layer.free_shadows()
        self._targets.free_all()
