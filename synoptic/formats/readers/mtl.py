"""The material library of an OBJ file."""

import re
from pathlib import Path

from synoptic.errors import FileError
from synoptic.formats.files import decode_old_text
from synoptic.formats.finding import file_name, find_file
from synoptic.formats.limits import read_limited
from synoptic.formats.readers.materials import diffuse_material
from synoptic.formats.textures import Textures
from synoptic.geometry.mesh import Material

_MAP_OPTIONS = re.compile(r"^(-[a-z]+(\s+(on|off|[rgbmlz]|[-+]?[\d.]+)(?=\s))+\s+)+")


def read_library(owner: Path, reference: str, warnings: list[str]) -> dict[str, Material]:
    """The reference is one name, which may have spaces in it, or several."""
    found = [find_file(owner, reference)]
    if not found[0]:
        found = [find_file(owner, name) for name in (*reference.split(), f"{owner.stem}.mtl")]
    if not any(found):
        warnings.append(
            f"The material file '{file_name(reference)}' is missing, so plain grey is used. "
            f"Put it beside '{owner.name}' and import again."
        )
    materials: dict[str, Material] = {}
    for path in filter(None, dict.fromkeys(found)):
        try:
            text = decode_old_text(read_limited(path))
        except FileError as error:
            warnings.append(f"Plain grey is used. {error}")
        else:
            materials |= _materials(text, Textures(path, warnings))
    return materials


def _materials(text: str, textures: Textures) -> dict[str, Material]:
    blocks: dict[str, dict[str, str]] = {}
    block: dict[str, str] = {}
    for line in text.splitlines():
        keyword, _, rest = line.replace("\t", " ").strip().partition(" ")
        if keyword.lower() == "newmtl":
            block = blocks[rest.strip()] = {}
        else:
            block[keyword.lower()] = rest.strip()
    is_linear = "Blender" in text[:200]
    materials = {}
    for name, block in blocks.items():
        color = (_numbers(block.get("kd", "")) * 3)[:3] or None
        opacity = _numbers(block.get("d", "")) or [1 - tr for tr in _numbers(block.get("tr", ""))]
        image = _MAP_OPTIONS.sub("", block.get("map_kd", "")).strip('"')
        texture = textures.from_file(image) if image else None
        materials[name] = diffuse_material(
            name, color, opacity[0] if opacity else 1.0, texture, is_linear=is_linear
        )
    return materials


def _numbers(text: str) -> list[float]:
    words = re.findall(r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?", text.partition("#")[0].replace(",", "."))
    return [float(word) for word in words]
