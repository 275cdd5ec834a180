"""Lines of true width in pixels, and a tool's triangles."""

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from editor.tools.overlay import Color, Lines, Triangles
from editor.viewport.render.buffers import Geometry
from editor.viewport.render.device import Device
from editor.viewport.render.program import Uniforms, use
from synoptic.geometry.frames import Array

_STILL = np.eye(4)
_LIFT_PX = 2.5  # toward the eye, over the meshes and the surfaces that they are drawn on


def ribbons(device: Device, segments: Array) -> Geometry:
    """Four vertices a segment, each knowing both ends. The shader spreads them."""
    ends = np.asarray(segments, np.float32).reshape(-1, 2, 3)
    faces = 4 * np.arange(len(ends))[:, None] + (0, 1, 2, 2, 1, 3)
    starts, stops = (np.repeat(ends[:, end], 4, axis=0) for end in (0, 1))
    return Geometry(device, {"position": starts, "other": stops}, faces)


def draw_ribbons(
    device: Device, lines: Geometry, shared: Uniforms, to_world: Array, color: Color, width: float
) -> None:
    lift_px = _LIFT_PX + width
    use(device, "line", shared, to_world=to_world, color=color, width_px=width, lift_px=lift_px)
    lines.draw()


def draw_all(device: Device, drawings: Sequence[Lines | Triangles], shared: Uniforms) -> None:
    for drawing in sorted(drawings, key=lambda drawing: drawing.on_top):
        (GL.glDisable if drawing.on_top else GL.glEnable)(GL.GL_DEPTH_TEST)
        if isinstance(drawing, Lines):
            _draw_lines(device, drawing, shared)
        else:
            _draw_triangles(device, drawing, shared)


def _draw_lines(device: Device, lines: Lines, shared: Uniforms) -> None:
    geometry = device.keep("stroke", lines, lambda: ribbons(device, lines.segments))
    draw_ribbons(device, geometry, shared, _STILL, lines.color, lines.width_px)


def _draw_triangles(device: Device, triangles: Triangles, shared: Uniforms) -> None:
    corners = np.reshape(triangles.corners, (-1, 3))
    geometry = device.keep("stroke", triangles, lambda: Geometry(device, {"position": corners}))
    variant = ("LIT",) if triangles.lit else ()
    use(device, "fill", shared, *variant, color=triangles.color, lift_px=_LIFT_PX)
    if triangles.lit:
        # A body, such as a gizmo's cone or a hand, hides its own far side.
        if triangles.on_top:
            GL.glDepthRange(0.0, 0.05)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthMask(True)
        GL.glColorMask(False, False, False, False)
        geometry.draw()
        GL.glColorMask(True, True, True, True)
        GL.glDepthMask(False)
    geometry.draw()
    GL.glDepthRange(0.0, 1.0)
