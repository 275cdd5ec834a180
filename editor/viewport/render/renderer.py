"""The order of the passes. The scene is kept, so that a tool's drawings cost only themselves."""

from collections.abc import Sequence

import numpy as np
from OpenGL import GL
from PySide6.QtGui import QOpenGLContext

from editor.tools.overlay import Lines, Triangles
from editor.viewport.background import Background
from editor.viewport.render import strokes
from editor.viewport.render.backdrop import draw_backdrop
from editor.viewport.render.buffers import SceneTarget
from editor.viewport.render.device import Device
from editor.viewport.render.outlines import draw_outlines
from editor.viewport.render.patches import draw_patches
from editor.viewport.render.picture import Picture
from editor.viewport.render.program import Uniforms
from editor.viewport.render.shadows import TO_LIGHT, Shadows
from editor.viewport.render.solids import Solids
from editor.viewport.render.textures import Textures
from synoptic.geometry.frames import Array, Vec2, unit

_FILL_FROM = unit((0.45, 0.25, 0.85))  # right, up and back of the camera


class Renderer:
    def __init__(self, context: QOpenGLContext, background: Background) -> None:
        self.device = Device(context)
        self.scenes_drawn = 0
        self.prepared_anything = False  # the last frame compiled or uploaded, so was not typical
        self._textures = Textures(self.device, background)
        self._solids = Solids(self.device, self._textures)
        self._shadows = Shadows(self.device, self._solids)
        self._samples = min(4, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES)))
        self._kept: tuple[Picture, SceneTarget] | None = None

    def draw(
        self, picture: Picture, drawings: Sequence[Lines | Triangles], screen: int, rough: bool
    ) -> None:
        """A rough picture has no anti-aliasing or HiDPI, and stand-ins for heavy meshes."""
        device, shared = self.device, _uniforms(picture, rough)
        before = self._prepared()
        target = self._target("scene", picture, rough)
        if self._kept != (picture, target) or self._textures.any_arrived:
            self._kept = None
            self._draw_scene(picture, shared, target, rough)
            self._kept = picture, target
        if drawings:
            scene, target = target, self._target("drawings", picture, rough)
            scene.copy_to(target.name, target.size_px, depth=True)
            target.bind()
            _blend_over()
            strokes.draw_all(device, "drawing", drawings, shared)
        _plain_state()
        target.copy_to(screen, picture.size_px(picture.pixel_ratio))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, screen)
        for size_px in {picture.size_px(1.0), picture.size_px(picture.pixel_ratio)}:
            for use in ("mask", "drawings", "scene"):
                device.touch("target", (use, size_px))
                device.touch("target", (use, size_px, self._samples))
        device.sweep("drawing", "target")
        self.prepared_anything = self._prepared() != before
        GL.glFinish()  # so that the frame can be timed

    def point_at(self, pixel: Vec2) -> Array | None:
        if self._kept is None:
            return None
        picture, target = self._kept
        view, (width, height) = picture.view, target.size_px
        across, up = pixel[0] / view.width_px, 1 - pixel[1] / view.height_px
        x, y = int(across * width), int(up * height)
        if not (0 <= x < width and 0 <= y < height):
            return None
        # Depth cannot be read from an anti-aliased target, only copied out of it.
        plain = self._plain_target("drawings", target.size_px)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target.name)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, plain.name)
        area = x, y, x + 1, y + 1
        GL.glBlitFramebuffer(*area, *area, GL.GL_DEPTH_BUFFER_BIT, GL.GL_NEAREST)
        plain.bind()
        depth = float(np.ravel(GL.glReadPixels(x, y, 1, 1, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT))[0])
        if depth >= 1:
            return None
        point = np.linalg.solve(view.world_to_clip, 2 * np.array([across, up, depth, 1]) - 1)
        return point[:3] / point[3]

    def _prepared(self) -> tuple[int, ...]:
        return tuple(self.device.made[group] for group in ("program", "mesh", "texture"))

    def _target(self, use: str, picture: Picture, rough: bool) -> SceneTarget:
        if rough:
            return self._plain_target(use, picture.size_px(_ratio(picture, rough)))
        device, size_px, samples = self.device, picture.size_px(picture.pixel_ratio), self._samples
        key = use, size_px, samples
        return device.keep("target", key, lambda: SceneTarget(device, size_px, samples))

    def _plain_target(self, use: str, size_px: tuple[int, int]) -> SceneTarget:
        return self.device.keep(
            "target", (use, size_px), lambda: SceneTarget(self.device, size_px, 0)
        )

    def _draw_scene(
        self, picture: Picture, shared: Uniforms, target: SceneTarget, rough: bool
    ) -> None:
        device, scene, view = self.device, picture.scene, picture.view
        self.scenes_drawn += 1
        _plain_state()
        self._textures.take_arrivals()
        solids = self._solids.of_scene(scene, rough)
        lighting: tuple[str, ...] = ()
        if picture.preferences.shadows and solids:
            self._shadows.update(scene, solids)
            shared, lighting = {**shared, **self._shadows.uniforms}, ("SHADOWED",)

        target.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glDisable(GL.GL_DEPTH_TEST)
        draw_backdrop(device, picture, shared)
        if lighting and view.eye[2] > 0:
            _blend_over()
            self._shadows.draw_on_floor(shared, picture.look.shadow)
            _plain_state()
        GL.glEnable(GL.GL_DEPTH_TEST)
        self._solids.draw_opaque(solids, shared, *lighting)

        _blend_over()
        self._solids.draw_clear(solids, shared, view, *lighting)
        draw_patches(device, scene.patches, shared, view)
        if scene.ghost:
            self._solids.draw_ghost(self._solids.of_figure(scene.ghost), shared, picture.look.ghost)
        draw_outlines(device, picture, self._solids, solids, shared, target)
        strokes.draw_all(device, "mark", scene.marks, shared)
        device.sweep("mesh", "stand-in", "texture", "patch", "mark")


def _ratio(picture: Picture, rough: bool) -> float:
    return 1.0 if rough else picture.pixel_ratio


def _uniforms(picture: Picture, rough: bool) -> Uniforms:
    view = picture.view
    return {
        "world_to_clip": view.world_to_clip,
        "eye": (*-view.forward, 0.0) if view.orthographic else (*view.eye, 1.0),
        "size_px": (view.width_px, view.height_px),
        "pixel_ratio": _ratio(picture, rough),
        "pixel_angle": 2 / (view.projection[1, 1] * view.height_px),
        "to_light": TO_LIGHT,
        "to_fill": _FILL_FROM @ picture.camera.axes,
    }


def _plain_state() -> None:
    GL.glDisable(GL.GL_BLEND)
    GL.glDepthMask(True)
    GL.glDepthFunc(GL.GL_LEQUAL)


def _blend_over() -> None:
    """Shaders give colour already multiplied by opacity. The picture itself stays opaque."""
    GL.glEnable(GL.GL_BLEND)
    GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
    GL.glDepthMask(False)
