"""Materials of the older formats, which give a diffuse colour and perhaps an image."""

from collections.abc import Sequence

import numpy as np

from synoptic.formats.textures import srgb_to_linear
from synoptic.geometry.mesh import PLAIN, Material

WHITE = Material(color=(1.0, 1.0, 1.0, 1.0))  # under vertex colours
_INVISIBLE = 0.02


def diffuse_material(
    name: str,
    color: Sequence[float] | None,
    opacity: float = 1.0,
    texture: bytes | None = None,
    *,
    is_linear: bool = False,
) -> Material:
    """These formats state no colour space. Most programs write sRGB; Blender writes linear."""
    if texture:
        rgb = np.ones(3)  # the image replaces the colour, which some programs leave black
    elif color is None:
        rgb = np.array(PLAIN.color[:3])
    else:
        rgb = np.clip(color[:3], 0, 1) if is_linear else srgb_to_linear(color[:3])
    red, green, blue = np.nan_to_num(rgb).round(6).tolist()
    # Programs disagree on which end is opaque, and nobody models what cannot be seen.
    alpha = round(opacity, 6) if _INVISIBLE < opacity < 1 else 1.0
    return Material(name, (red, green, blue, alpha), texture=texture)
