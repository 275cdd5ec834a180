"""Turning the images and colours of a mesh file into ours."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from synoptic.errors import FileError
from synoptic.formats import limits
from synoptic.formats.finding import file_name, find_file
from synoptic.geometry.frames import Array

PNG_SIGNATURE = b"\x89PNG"
_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PSD", "TGA")


def srgb_to_linear(values: ArrayLike) -> Array:
    shown = np.clip(np.asarray(values, float), 0, 1)
    return np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)


def linear_rgba(shown: ArrayLike) -> Array:
    """RGB or RGBA from 0 to 1, as a screen shows it, along the last axis."""
    values = np.asarray(shown, float)
    alpha = values[..., 3:4] if values.shape[-1] > 3 else np.ones_like(values[..., :1])
    return np.concatenate([srgb_to_linear(values[..., :3]), np.clip(alpha, 0, 1)], axis=-1)


def _bare_png(data: bytes) -> bytes:
    """The same pixels, without the gamma and colour profiles that glTF does not allow."""
    pieces, start = [data[:8]], 8
    while start < len(data):
        end = start + 12 + int.from_bytes(data[start : start + 4], "big")
        if data[start + 4 : start + 8] in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            pieces.append(data[start:end])
        start = end
    return b"".join(pieces)


class Textures:
    """The images of one mesh file, as PNG or JPEG. One that cannot be had is a warning."""

    def __init__(self, owner: Path, warnings: list[str]) -> None:
        self._owner = owner
        self._warnings = warnings
        self._by_path: dict[Path, bytes | None] = {}

    def from_file(self, reference: str) -> bytes | None:
        return self.from_path(find_file(self._owner, reference), reference)

    def from_path(self, path: Path | None, reference: str) -> bytes | None:
        """The path is where the reference was found, if it was."""
        if path is None:
            self._warnings.append(
                f"The texture '{file_name(reference)}' is missing, so a plain colour is used. "
                f"Put it beside '{self._owner.name}' and import again."
            )
            return None
        if path not in self._by_path:
            try:
                self._by_path[path] = self.from_bytes(limits.read_limited(path), path.name)
            except FileError as error:
                self._warnings.append(f"A texture is left out. {error}")
                self._by_path[path] = None
        return self._by_path[path]

    def from_bytes(self, data: bytes, name: str, *, as_it_is: bool = False) -> bytes | None:
        from PIL import Image

        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                opened = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
            with opened as image:
                if _is_too_large(*image.size):
                    raise Image.DecompressionBombError
                if as_it_is:
                    return data
                image.load()
                if image.format in ("PNG", "JPEG"):
                    return _bare_png(data) if image.format == "PNG" else data
                png = io.BytesIO()
                image.convert("RGBA").save(png, "PNG", compress_level=3)
                return png.getvalue()
        except Image.DecompressionBombError:
            self._warnings.append(
                f"The texture '{name}' is over the limit of {limits.MOST_TEXTURE_SIDE:,} pixels a "
                f"side or {limits.MOST_TEXTURE_PIXELS / 1e6:.0f} million in all, so a plain colour "
                "is used. Scale it down and import again."
            )
        except (OSError, ValueError, SyntaxError, NotImplementedError):
            if as_it_is:
                return data
            self._warnings.append(
                f"The texture '{name}' cannot be read, so a plain colour is used. "
                "Save it as PNG or JPEG and import again."
            )
        return None


def _is_too_large(width: int, height: int) -> bool:
    longest = max(width, height)
    return longest > limits.MOST_TEXTURE_SIDE or width * height > limits.MOST_TEXTURE_PIXELS
