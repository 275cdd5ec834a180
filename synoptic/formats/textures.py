"""Finding the files that a mesh file names, and turning its images and colours into ours."""

import io
import re
import unicodedata
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike

from synoptic.errors import FileError
from synoptic.formats.files import read_bytes
from synoptic.geometry.frames import Array

PNG_SIGNATURE = b"\x89PNG"
_USUAL_FOLDERS = (".", "textures", "../textures", "../materials/textures", "images", "maps", "..")
_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PSD", "TGA")
_REMOTE = re.compile(r"//|[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def srgb_to_linear(values: ArrayLike) -> Array:
    shown = np.clip(np.asarray(values, float), 0, 1)
    return np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)


def linear_rgba(shown: ArrayLike) -> Array:
    """RGB or RGBA from 0 to 1, as a screen shows it, along the last axis."""
    values = np.asarray(shown, float)
    alpha = values[..., 3:4] if values.shape[-1] > 3 else np.ones_like(values[..., :1])
    return np.concatenate([srgb_to_linear(values[..., :3]), np.clip(alpha, 0, 1)], axis=-1)


def file_name(reference: str) -> str:
    return PureWindowsPath(unquote(reference)).name


def find_file(owner: Path, reference: str) -> Path | None:
    """Forgives another system's slashes, the wrong case, and a path on the author's machine.

    A URL or a network share is never opened: only its last name is looked for, near the owner.
    """
    written = re.sub(r"^file:(///(?=\w:)|//)", "", reference.strip().replace("\\", "/"))
    spellings = dict.fromkeys([written, unquote(written)])
    candidates = [spelling for spelling in spellings if not _REMOTE.match(spelling)]
    for folder in (*_USUAL_FOLDERS, f"{owner.stem}.fbm"):
        candidates += [f"{folder}/{PureWindowsPath(spelling).name}" for spelling in spellings]
    return next(filter(None, (_in_any_case(owner.parent, each) for each in candidates)), None)


def _in_any_case(folder: Path, relative: str) -> Path | None:
    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    try:
        path = folder
        for step in Path(relative).parts:
            if (path / step).exists():
                path /= step
            else:
                path = min(each for each in path.iterdir() if folded(each.name) == folded(step))
        return path if path.is_file() else None
    except (OSError, ValueError):  # no such name, or one that this system cannot even spell
        return None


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
        self._by_reference: dict[str, bytes | None] = {}

    def from_file(self, reference: str) -> bytes | None:
        if reference not in self._by_reference:
            self._by_reference[reference] = self._read(reference)
        return self._by_reference[reference]

    def from_bytes(self, data: bytes, name: str) -> bytes | None:
        from PIL import Image

        try:
            with Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS) as image:
                image.load()
                if image.format in ("PNG", "JPEG"):
                    return _bare_png(data) if image.format == "PNG" else data
                png = io.BytesIO()
                image.convert("RGBA").save(png, "PNG", compress_level=3)
                return png.getvalue()
        except (
            OSError,
            ValueError,
            SyntaxError,
            NotImplementedError,
            Image.DecompressionBombError,
        ):
            self._warnings.append(
                f"The texture '{name}' cannot be read, so a plain colour is used. "
                "Save it as PNG or JPEG and import again."
            )
            return None

    def _read(self, reference: str) -> bytes | None:
        if (path := find_file(self._owner, reference)) is None:
            self._warnings.append(
                f"The texture '{file_name(reference)}' is missing, so a plain colour is used. "
                f"Put it beside '{self._owner.name}' and import again."
            )
            return None
        try:
            return self.from_bytes(read_bytes(path), path.name)
        except FileError as error:
            self._warnings.append(f"A texture is left out. {error}")
            return None
