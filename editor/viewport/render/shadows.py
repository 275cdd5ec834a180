"""The key light's shadow map, and a blurred picture of the shade on the floor.

The light is fixed in the world, so neither changes when only the camera moves.
"""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from OpenGL import GL

from editor.viewport.contents import Contents, Figure
from editor.viewport.render.buffers import bind_texture, draw_square
from editor.viewport.render.device import Device
from editor.viewport.render.picture import TO_LIGHT
from editor.viewport.render.program import Uniforms, use
from editor.viewport.render.solids import Solid, Solids
from editor.viewport.render.targets import TextureTarget
from synoptic.geometry.frames import Array, perpendiculars, scaling, translation

_LIGHT_AXES = np.array([*perpendiculars(TO_LIGHT), -TO_LIGHT])
_MAP_PX = 768
_FLOOR_PX = 160
_BLOT_M = 0.42
_CLIP_TO_TEXTURE = translation((0.5, 0.5, 0.5)) @ scaling((0.5, 0.5, 0.5))
_BLACK = (0.0, 0.0, 0.0, 1.0)


def _steady_square(points: Array, margin: float, texels: int) -> tuple[Array, float]:
    """Centre and half side, which change in steps so that shadows do not crawl as things move."""
    low, high = points.min(axis=0), points.max(axis=0)
    half = 2 ** (math.ceil(4 * math.log2(max((high - low).max() / 2, 1e-4) * margin)) / 4)
    texel = 2 * half / texels
    return np.round((low + high) / 2 / texel) * texel, half


class Shadows:
    def __init__(self, device: Device, solids: Solids) -> None:
        self._device = device
        self._solids = solids
        self._key: Hashable = None
        self.uniforms: Uniforms = {}
        self._map = TextureTarget(device, (_MAP_PX, _MAP_PX), depth=True)
        GL.glTexParameteri(
            GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE
        )
        self._contact, self._half_blurred, self._floor = (
            TextureTarget(device, (_FLOOR_PX, _FLOOR_PX), depth=depth)
            for depth in (True, False, False)
        )

    def update(self, contents: Contents, solids: Sequence[Solid]) -> None:
        key = contents.solid_key, contents.floored, tuple(solid.uploaded for solid in solids)
        if key != self._key:
            self._render(contents.solid_corners, solids)
            if not contents.floored:
                self._shade_ground(contents.solid_corners, solids)
            self._key = key

    def bind(self) -> None:
        bind_texture("shadow_map", self._map.texture)

    def _render(self, corners: Array, solids: Sequence[Solid]) -> None:
        seen = corners @ _LIGHT_AXES.T
        centre, half = _steady_square(seen[:, :2], 1.04, _MAP_PX)
        near, far = seen[:, 2].min() - 0.1 * half, seen[:, 2].max() + 0.1 * half
        to_light = np.eye(4)
        to_light[:3, :3] = _LIGHT_AXES
        to_light = translation((*-centre, -(near + far) / 2)) @ to_light
        to_light = scaling((1 / half, 1 / half, 2 / (far - near))) @ to_light
        self._draw_depth(self._map, to_light, [solid for solid in solids if not solid.glass])
        self.uniforms = {
            "world_to_shadow": _CLIP_TO_TEXTURE @ to_light,
            "shadow_texel": 1 / _MAP_PX,
            # Heavy meshes cast the shadows of their stand-ins, which must not blotch them.
            "shadow_bias_m": 5.2 * half / _MAP_PX + max(solid.error_m for solid in solids),
        }

    def _shade_ground(self, corners: Array, solids: Sequence[Solid]) -> None:
        """Looking up from the floor, as far as things still darken it."""
        on_floor = corners - np.outer(np.maximum(corners[:, 2], 0) / TO_LIGHT[2], TO_LIGHT)
        middle, reach = _steady_square(np.vstack([corners, on_floor])[:, :2], 1.3, _FLOOR_PX)
        floor_to_world = translation((*middle, 0)) @ scaling((reach, reach, 1))
        height = 0.2 * max(float(np.ptp(corners[:, 2])), 0.2 * reach)
        upward = (
            translation((0, 0, -1)) @ scaling((1, 1, 2 / height)) @ np.linalg.inv(floor_to_world)
        )
        self._draw_depth(self._contact, upward, solids)
        self.uniforms = {**self.uniforms, "floor_to_world": floor_to_world}
        GL.glDisable(GL.GL_DEPTH_TEST)
        bind_texture("shadow_map", self._map.texture)
        bind_texture("contact_map", self._contact.texture)
        self._half_blurred.bind()
        use(self._device, "blur", self.uniforms, "FROM_MAPS", stride=(1 / _FLOOR_PX, 0))
        draw_square(self._device)
        self._floor.bind()
        bind_texture("image", self._half_blurred.texture)
        use(self._device, "blur", self.uniforms, stride=(0, 1 / _FLOOR_PX))
        draw_square(self._device)

    def _draw_depth(self, target: TextureTarget, to_clip: Array, solids: Sequence[Solid]) -> None:
        target.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_DEPTH_CLAMP)  # soles lie exactly on the near plane, or just under it
        self._solids.draw_shapes(solids, {"world_to_clip": to_clip}, _BLACK)
        GL.glDisable(GL.GL_DEPTH_CLAMP)

    def draw_blots(self, figures: Sequence[Figure], shared: Uniforms) -> None:
        for figure in figures:
            x, y, floor_m = figure.pose[0, :3, 3]
            use(self._device, "blot", shared, blot=(x, y, floor_m + 0.01, _BLOT_M), darkness=0.45)
            draw_square(self._device)

    def draw_on_floor(self, shared: Uniforms, darkness: float) -> None:
        bind_texture("image", self._floor.texture)
        use(self._device, "shade", shared, darkness=darkness)
        draw_square(self._device)
