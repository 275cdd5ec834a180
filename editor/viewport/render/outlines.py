"""The line around what is selected: its shape goes into a mask, and the mask's edge is inked."""

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from editor.viewport.emphasis import EMPHASIS_COLORS
from editor.viewport.render.buffers import Target, TextureTarget, bind_texture, draw_square
from editor.viewport.render.device import Device
from editor.viewport.render.patches import upload_patch
from editor.viewport.render.picture import Picture
from editor.viewport.render.program import Uniforms, use
from editor.viewport.render.solids import Solid, Solids
from synoptic.geometry.frames import Array
from synoptic.geometry.view import View

_CHANNELS = {"selected": (1.0, 0.0, 0.0, 0.0), "bound": (0.0, 1.0, 0.0, 0.0)}
_WIDTH_PX = 2.0


def draw_outlines(
    device: Device,
    picture: Picture,
    shapes: Solids,
    solids: Sequence[Solid],
    shared: Uniforms,
    target: Target,
) -> None:
    scene, size_px = picture.scene, target.size_px
    patches = [(patch, patch.emphasis) for patch in scene.patches if patch.emphasis]
    if not (scene.outlined or patches):
        return
    mask = device.keep("target", ("mask", size_px), lambda: TextureTarget(device, size_px))
    mask.bind()
    GL.glClearColor(0, 0, 0, 0)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)
    GL.glDisable(GL.GL_DEPTH_TEST)
    solid_of = {solid.source: solid for solid in solids}
    for placed, emphasis in scene.outlined:
        shapes.draw_shapes([solid_of[placed]], shared, _CHANNELS[emphasis])
    for patch, emphasis in patches:
        use(device, "shape", shared, to_world=patch.to_world, color=_CHANNELS[emphasis])
        upload_patch(device, patch.patch).fill.draw()

    target.bind()
    bind_texture("image", mask.texture)
    view = picture.view
    use(
        device,
        "outline",
        shared,
        region=_region(view, scene.emphasised_corners),
        reach=(_WIDTH_PX / view.width_px, _WIDTH_PX / view.height_px),
        selected=EMPHASIS_COLORS["selected"],
        bound=EMPHASIS_COLORS["bound"],
    )
    draw_square(device)


def _region(view: View, corners: Array) -> tuple[float, ...]:
    """The part of the picture that can hold the outline, in clip space."""
    clip = corners @ view.world_to_clip[:, :3].T + view.world_to_clip[:, 3]
    if clip[:, 3].min() <= 0:
        return -1.0, -1.0, 1.0, 1.0
    flat = clip[:, :2] / clip[:, 3:]
    margin = 4 * _WIDTH_PX / np.array([view.width_px, view.height_px])
    return tuple(np.clip([*flat.min(axis=0) - margin, *flat.max(axis=0) + margin], -1, 1))
