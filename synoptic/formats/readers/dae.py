"""COLLADA."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from synoptic.errors import FileError
from synoptic.formats.files import cut_short, damaged, decode_old_text, wrong_type
from synoptic.formats.readers.assimp import read_nodes
from synoptic.formats.readers.scene import SourceScene, UpAxis
from synoptic.formats.textures import Textures
from synoptic.progress import Progress

_DECLARATION = re.compile(r"^\s*<\?xml.*?\?>")  # which may name the encoding that it had
_LINES = re.compile(r"<(lines|linestrips)\b(?:[^>]*/>|.*?</\1>)", re.DOTALL)
_UP_AXES: dict[str, UpAxis] = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}
_ENDS_EARLY = (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)


def read(data: bytes, path: Path, progress: Progress) -> SourceScene:
    text, line_sets = _LINES.subn("", _DECLARATION.sub("", decode_old_text(data)))
    root = _parse(text, path.name)
    unit = root.find("{*}asset/{*}unit")
    metres_per_unit = 1.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
    up = _UP_AXES.get(root.findtext("{*}asset/{*}up_axis", "").strip().upper(), "y")
    if root.find(".//{*}mesh") is None:  # assimp would draw the nodes as a skeleton
        return SourceScene(path, (), up)
    warnings = ["Lines are left out: only surfaces are imported."] if line_sets else []
    textures = Textures(path, warnings)
    is_linear = "Blender" in root.findtext("{*}asset/{*}contributor/{*}authoring_tool", "")
    nodes = read_nodes(
        text.encode(),
        path,
        lambda _, image: textures.from_file(image),
        progress,
        is_linear=is_linear,
    )
    names = {node.get("id"): node.get("name") for node in root.iterfind(".//{*}node")}
    named = (replace(node, name=names.get(node.name) or node.name) for node in nodes)
    nodes = [replace(n, name="") if n.name.startswith("$ColladaAutoName$") else n for n in named]
    return SourceScene(path, tuple(nodes), up, metres_per_unit, tuple(warnings))


def _parse(text: str, name: str) -> ElementTree.Element:
    if "<COLLADA" not in text:
        raise wrong_type(name, "a COLLADA")
    if "<!ENTITY" in text:
        raise FileError(f"'{name}' defines XML entities, which are not read. Export it again.")
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        if expat.errors.messages[error.code] in _ENDS_EARLY:
            raise cut_short(name) from error
        raise damaged(name, f"its XML is broken ({error})") from error
