"""The costly part of a picture: backdrop, shadows, meshes and figures.

It is kept, so that painting, selecting and hovering never draw a mesh again. It can be drawn a
slice at a time, so that a heavy mesh does not hold up the interface.
"""

import time
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np
from OpenGL import GL

from editor.viewport.arrivals import Arrivals
from editor.viewport.contents import Figure
from editor.viewport.render.backdrop import draw_backdrop
from editor.viewport.render.buffers import blend_over, no_blending
from editor.viewport.render.device import Device
from editor.viewport.render.lamps import lamps_of
from editor.viewport.render.picture import Picture
from editor.viewport.render.program import Uniforms
from editor.viewport.render.shadows import Shadows
from editor.viewport.render.solids import Solid, Solids
from editor.viewport.render.stillness import Stillness
from editor.viewport.render.targets import Area, SceneTarget, Targets
from editor.viewport.render.textures import Textures
from synoptic.geometry.frames import Array, Vec2
from synoptic.geometry.view import View


class SolidLayer:
    def __init__(self, device: Device, targets: Targets, arrivals: Arrivals) -> None:
        self._device = device
        self._targets = targets
        self.textures = Textures(device, arrivals)
        self.solids = Solids(device, self.textures)
        self.times_drawn = 0
        self.fine_cost: tuple[float, int] | None = None  # seconds, and for how many triangles
        self._kept: tuple[Picture, bool] | None = None
        self._under_way: tuple[Hashable, Iterator[bool]] | None = None
        self._backdrop_key: Hashable = None
        self._last_camera: object = None
        self._stillness = Stillness()
        self._still_key: Hashable = None

    def holds(self, picture: Picture, rough: bool) -> bool:
        if self._kept is None or self.textures.any_arrived:
            return False
        return (self._kept[0].solid_key, self._kept[1]) == (picture.solid_key, rough)

    def forget(self) -> None:
        self._kept = self._under_way = None

    def free_shadows(self) -> None:
        self._device.free("target", "shadows")

    @property
    def _shadows(self) -> Shadows:
        return self._device.keep("target", "shadows", lambda: Shadows(self._device, self.solids))

    def draw(self, picture: Picture, rough: bool) -> SceneTarget:
        if not self.holds(picture, rough):
            self.forget()
            for _ in self._timed_slices(picture, rough):
                pass
        return self._targets.scene("solids", picture, rough)

    def refine_a_little(self, picture: Picture) -> bool:
        """Draw the next slice of the fine layer, beside the rough one. True once it is whole."""
        if self.holds(picture, rough=False):
            return True
        if self._under_way is None or self._under_way[0] != picture.solid_key:
            self._under_way = picture.solid_key, self._timed_slices(picture, rough=False)
        if not next(self._under_way[1], False):
            self._under_way = None
        return self._under_way is None

    def _timed_slices(self, picture: Picture, rough: bool) -> Iterator[bool]:
        prepared, cost_s, started = self._prepared(), 0.0, time.perf_counter()
        for _ in self._slices(picture, rough):
            GL.glFinish()
            cost_s += time.perf_counter() - started
            yield True
            started = time.perf_counter()
        self._kept = picture, rough
        self.times_drawn += 1
        if not rough and self._prepared() == prepared:  # compiling and uploading are not typical
            GL.glFinish()
            self.fine_cost = cost_s + time.perf_counter() - started, picture.contents.triangles

    def _prepared(self) -> list[int]:
        return [self._device.made[group] for group in ("program", "mesh", "texture")]

    def _slices(self, picture: Picture, rough: bool) -> Iterator[None]:
        target = self._targets.scene("solids", picture, rough)
        no_blending()
        if self.textures.any_arrived:
            self._still_key = None
        self.textures.take_arrivals()
        if rough and picture.contents.running:
            self._draw_over_what_is_still(picture, target)
        else:
            yield from self._draw_whole(picture, target, rough)
        no_blending()
        self._device.sweep("mesh", "stand-in", "texture")

    def _draw_whole(self, picture: Picture, target: SceneTarget, rough: bool) -> Iterator[None]:
        contents, view = picture.contents, picture.view
        solids = self.solids.of_contents(contents, rough)
        shared, lighting = self._light(picture, solids, rough)
        moved, self._last_camera = picture.camera is not self._last_camera, picture.camera
        if copied := rough and not moved:
            self._copy_backdrop(picture, shared, target)
        self._resume(target)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        for _ in self.solids.draw_opaque(solids, shared, *lighting):
            yield
            self._resume(target)  # frames may have been drawn between two slices

        # What is behind everything comes after it, so that hidden pixels cost nothing.
        if not copied:
            GL.glDepthMask(False)
            draw_backdrop(self._device, picture, shared)
        blend_over()
        if "SHADOWED" in lighting and view.eye[2] > 0 and not contents.floored:
            self._shadows.draw_on_floor(shared, picture.look.shadow)
        self.solids.draw_clear(solids, shared, view, *lighting)
        if contents.ghost and not contents.ghost_is_in_the_way(view):
            self._draw_ghost(picture, contents.ghost, shared, target, rough)

    def _draw_ghost(
        self, picture: Picture, ghost: Figure, shared: Uniforms, target: SceneTarget, rough: bool
    ) -> None:
        """It needs depth to hide its own far side, but must hide nothing that is drawn later."""
        solids = self.solids.of_figure(ghost)  # out of sight too, so that it stays uploaded
        if not (solids and (area := _area_of(ghost.corners, picture.view, target))):
            return
        if rough:
            self.solids.draw_ghost(solids, shared, picture.look.ghost, nearest_only=False)
            return
        spare = self._targets.scene("frame", picture, rough)
        target.copy_to(spare, GL.GL_DEPTH_BUFFER_BIT, area)
        target.bind()
        self.solids.draw_ghost(solids, shared, picture.look.ghost, nearest_only=True)
        no_blending()
        spare.copy_to(target, GL.GL_DEPTH_BUFFER_BIT, area)

    def _draw_over_what_is_still(self, picture: Picture, target: SceneTarget) -> None:
        """Only what is still casts true shadows. People have round ones."""
        still, rest = self._stillness.split(picture.contents)
        behind, kept = (
            replace(picture, contents=still),
            self._targets.plain("still", target.size_px),
        )
        shared, lighting = self._light(behind, self.solids.of_contents(still, True), True)
        if (
            key := (kept, behind.solid_key, np.array(shared.get("lamps", 0)).tobytes())
        ) != self._still_key:
            for _ in self._draw_whole(behind, kept, rough=True):
                pass
            self._still_key = key
        no_blending()
        kept.copy_to(target, GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        solids = self.solids.of_contents(rest, True)
        self._resume(target)
        for _ in self.solids.draw_opaque(solids, shared, *lighting):
            pass
        blend_over()
        if picture.preferences.shadows:
            self._shadows.draw_blots(rest.agents, shared)
        self.solids.draw_clear(solids, shared, picture.view, *lighting)

    def _light(
        self, picture: Picture, solids: list[Solid], rough: bool
    ) -> tuple[Uniforms, tuple[str, ...]]:
        """The uniforms, and the variant of the shader. It brings the shadows up to date."""
        contents, shared = picture.contents, picture.uniforms(rough)
        lighting: tuple[str, ...] = ("ROUGH",) if rough else ()
        if picture.preferences.shadows and solids:
            self._shadows.update(
                contents, solids if rough else self.solids.of_contents(contents, True)
            )
            shared, lighting = {**shared, **self._shadows.uniforms}, (*lighting, "SHADOWED")
        if contents.glowing:
            shared = {**shared, "lamps": lamps_of(contents, picture.camera.target)}
            lighting += ("LAMPS",)
        return shared, lighting

    def _resume(self, target: SceneTarget) -> None:
        self._shadows.bind()  # first, since making them binds targets of their own
        target.bind()
        no_blending()
        GL.glEnable(GL.GL_DEPTH_TEST)

    def _copy_backdrop(self, picture: Picture, shared: Uniforms, target: SceneTarget) -> None:
        """While a preview plays the camera is still, and a copy is many times cheaper."""
        GL.glDisable(GL.GL_DEPTH_TEST)
        kept = self._targets.plain("backdrop", target.size_px)
        key = kept, picture.camera, picture.look, picture.preferences
        if key != self._backdrop_key:
            kept.bind()
            draw_backdrop(self._device, picture, shared)
            self._backdrop_key = key
        kept.copy_to(target, GL.GL_COLOR_BUFFER_BIT)

    def point_at(self, pixel: Vec2) -> Array | None:
        """The point of a mesh that was last drawn there."""
        if self._kept is None:
            return None
        view, target = self._kept[0].view, self._targets.scene("solids", *self._kept)
        across, up = pixel[0] / view.width_px, 1 - pixel[1] / view.height_px
        if not (0 <= across < 1 and 0 <= up < 1):
            return None
        x, y = int(across * target.size_px[0]), int(up * target.size_px[1])
        # Depth cannot be read from an anti-aliased target, only copied out of it.
        plain = self._targets.plain("frame", target.size_px)
        target.copy_to(plain, GL.GL_DEPTH_BUFFER_BIT, (x, y, x + 1, y + 1))
        plain.bind()
        depth = float(np.ravel(GL.glReadPixels(x, y, 1, 1, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT))[0])
        if depth >= 1:
            return None
        point = np.linalg.solve(view.world_to_clip, 2 * np.array([across, up, depth, 1]) - 1)
        return point[:3] / point[3]


def _area_of(corners: Array, view: View, target: SceneTarget) -> Area | None:
    """The pixels that a box may cover, if any."""
    x, y, _, w = view.world_to_clip[:, :3] @ corners.T + view.world_to_clip[:, 3:]
    if (w <= 0).any():
        return 0, 0, *target.size_px
    shares = (np.array([x, y]) / w + 1) / 2
    margins = np.array([shares.min(axis=1) - 0.02, shares.max(axis=1) + 0.02])
    left, bottom, right, top = (margins.clip(0, 1) * target.size_px).astype(int).ravel().tolist()
    return (left, bottom, right, top) if left < right and bottom < top else None
