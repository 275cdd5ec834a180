"""The colour and the normal of a mesh at points on its faces."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.mesh import Placed
from synoptic.geometry.topology import Indices

_LARGEST_TEXTURE_PX = 1024
_GAMMA = 2.2


def to_linear(srgb: Array) -> Array:
    return srgb**_GAMMA


def to_srgb(linear: Array) -> Array:
    return np.clip(linear, 0, 1) ** (1 / _GAMMA)


def sample(placed: Placed, faces: Indices, points: Array) -> tuple[Array, Array, Array]:
    """Linear RGBA, the shading normal and the face's own normal."""
    mesh = placed.mesh
    distinct, of = np.unique(faces, return_inverse=True)
    corners = mesh.faces[faces]
    a, b, c = transform_points(placed.to_world, mesh.vertices[mesh.faces[distinct].T])
    across = np.cross(b - a, c - a)
    scaled = across / np.maximum(dot(across, across), 1e-300)[:, None]
    offsets = points - a[of]
    of_b, of_c = (dot(offsets, np.cross(edge, scaled)[of]) for edge in (c - a, a - b))
    shares = np.column_stack([1 - of_b - of_c, of_b, of_c])

    def blend(values: NDArray[np.float32]) -> Array:
        return np.einsum("nk,nkc->nc", shares, values[corners])

    flat = smooth = unit(across)[of]
    if mesh.normals is not None:
        smooth = unit(blend(mesh.normals) @ np.linalg.inv(placed.to_world[:3, :3]))
    color = np.tile(mesh.material.color, (len(faces), 1)).astype(float)
    if mesh.colors is not None:
        color *= blend(mesh.colors)
    texture = _texture(mesh.material.texture) if mesh.material.texture else None
    if texture is not None and mesh.uv is not None:
        size = np.array(texture.shape[1::-1])
        column, row = (np.floor(np.nan_to_num(blend(mesh.uv)) * size).astype(int) % size).T
        color *= texture[row, column]
    return color, smooth, flat


def dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)


@lru_cache(maxsize=16)
def _texture(file: bytes) -> NDArray[np.float32] | None:
    """None for an image that cannot be decoded: the plain colour is drawn instead."""
    try:
        image = Image.open(io.BytesIO(file)).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        return None
    image.thumbnail((_LARGEST_TEXTURE_PX, _LARGEST_TEXTURE_PX))
    pixels = np.asarray(image, np.float32) / 255
    pixels[..., :3] **= _GAMMA
    return pixels.astype(np.float32, copy=False)
