"""The text of an MJCF model: its includes, compiler settings, default classes and frames."""

import math
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from synoptic.errors import FileError
from synoptic.formats import limits
from synoptic.formats.finding import file_name, find_exactly
from synoptic.formats.gltf.transforms import node_matrix
from synoptic.formats.readers import xml_text
from synoptic.formats.readers.assembly import Assembly
from synoptic.formats.readers.xml_text import bad_attribute, numbers
from synoptic.geometry.frames import Array, rotation, translation, unit

_ORIENTATIONS = ("quat", "axisangle", "euler", "xyaxes", "zaxis")
_MOST_INCLUDES = 2000

Attributes = dict[str, str]


class Model:
    def __init__(self, root: Element, assembly: Assembly) -> None:
        self.root, self.name = root, assembly.name
        self._assembly = assembly
        self._includes = self._included_bytes = self._included_elements = 0
        self._include_into(root, (assembly.path.resolve(),), 0)
        self.compiler = Element("compiler")
        for each in root.iterfind("compiler"):
            self.compiler.attrib |= each.attrib
        if self.compiler.get("coordinate") == "global":
            advice = "Load and save it with MuJoCo 2.3.3 or older, which makes them local"
            raise bad_attribute(self.compiler, "coordinate", self.name, advice)
        if (angle := self.compiler.get("angle", "degree")) not in ("degree", "radian"):
            raise bad_attribute(self.compiler, "angle", self.name, "Use degree or radian")
        self.radians_per_unit = 1.0 if angle == "radian" else math.pi / 180
        self._classes: dict[str, dict[str, Attributes]] = {"main": {}}
        for default in root.iterfind("default"):
            self._learn(default, self._classes["main"])

    def with_defaults(self, element: Element, child_class: str = "main") -> Element:
        if (defaults := self._classes.get(element.get("class", child_class))) is None:
            raise FileError(
                f"'{self.name}' uses the class '{element.get('class', child_class)}', which no "
                "<default> defines. Correct the name, or open the file that includes this one."
            )
        return Element(element.tag, _merged(defaults.get(element.tag, {}), element.attrib))

    def asset_path(self, reference: str, folder_setting: str) -> str:
        if self.compiler.get("strippath") == "true":
            reference = file_name(reference)
        folder = self.compiler.get(folder_setting, self.compiler.get("assetdir", ""))
        is_whole = reference.startswith(("/", "\\")) or ":" in reference
        return f"{folder.rstrip('/')}/{reference}" if folder and not is_whole else reference

    def frame(self, element: Element) -> Array:
        """From the element's frame to that of what it is in."""
        return translation(numbers(element, "pos", (0, 0, 0), self.name)) @ self.turn(element)

    def turn(self, element: Element) -> Array:
        matrix = np.eye(4)
        if "euler" in element.attrib:
            angles = numbers(element, "euler", (0, 0, 0), self.name) * self.radians_per_unit
            for letter, angle in zip(self.compiler.get("eulerseq", "xyz"), angles, strict=True):
                step = rotation(np.eye(3)["xyz".index(letter.lower())], angle)
                matrix = matrix @ step if letter.islower() else step @ matrix
        elif "axisangle" in element.attrib:
            *axis, angle = numbers(element, "axisangle", (0, 0, 1, 0), self.name)
            matrix = rotation(axis, angle * self.radians_per_unit)
        elif "xyaxes" in element.attrib:
            x, y = numbers(element, "xyaxes", (1, 0, 0, 0, 1, 0), self.name).reshape(2, 3)
            z = unit(np.cross(x, y))
            matrix[:3, :3] = np.column_stack([unit(x), np.cross(z, unit(x)), z])
        elif "zaxis" in element.attrib:
            matrix = turn_z_to(numbers(element, "zaxis", (0, 0, 1), self.name))
        else:
            matrix = quaternion_turn(numbers(element, "quat", (1, 0, 0, 0), self.name))
        return matrix

    def _learn(self, default: Element, inherited: dict[str, Attributes]) -> None:
        own = dict(inherited)
        for each in default:
            if each.tag != "default":
                own[each.tag] = _merged(own.get(each.tag, {}), each.attrib)
        self._classes[default.get("class", "main")] = own
        for inner in default.iterfind("default"):
            self._learn(inner, own)

    def _include_into(self, element: Element, files: tuple[Path, ...], depth: int) -> None:
        limits.check_levels(depth, self.name)
        children: list[Element] = []
        for child in element:
            if child.tag == "include":
                path, included = self._read_included(child.attrib["file"], files)
                self._include_into(included, (*files, path), depth + 1)
                children += included
            else:
                self._include_into(child, files, depth + 1)
                children.append(child)
        element[:] = children

    def _read_included(self, reference: str, files: tuple[Path, ...]) -> tuple[Path, Element]:
        nearby = (find_exactly(each.parent, reference) for each in (files[0], files[-1]))
        if (path := next(filter(None, nearby), None) or self._assembly.find(reference)) is None:
            raise FileError(
                f"'{files[-1].name}' includes '{reference}', which is missing. "
                "Copy the model's whole folder, not just this file."
            )
        if (path := path.resolve()) in files:
            raise FileError(f"'{path.name}' includes itself, in a loop. Remove that <include>.")
        if (includes := self._includes + 1) > _MOST_INCLUDES:
            raise FileError(
                f"'{self.name}' is over the limit of {_MOST_INCLUDES:,} includes. "
                "Save it as one file from MuJoCo."
            )
        data = limits.read_limited(path)
        self._includes, self._included_bytes = includes, self._included_bytes + len(data)
        limits.check_bytes(self._included_bytes, self.name)
        included = xml_text.parse(xml_text.plain_text(data), path.name)
        self._included_elements += sum(1 for _ in included.iter())
        if self._included_elements > xml_text.MOST_ELEMENTS:
            raise xml_text.too_many_elements(self.name)
        # MuJoCo also finds an asset beside the included file that names it.
        for asset in included.iterfind("asset/*[@file]") if path.parent != files[0].parent else ():
            if beside := find_exactly(path.parent, asset.attrib["file"]):
                asset.set("beside", beside.as_posix())
        return path, included


def _merged(below: Attributes, above: Attributes) -> Attributes:
    """A new way of giving the orientation replaces the old, and a short size keeps the rest."""
    is_turned = any(key in above for key in _ORIENTATIONS)
    merged = {k: v for k, v in below.items() if not (is_turned and k in _ORIENTATIONS)} | above
    if "size" in below and "size" in above:
        sizes = above["size"].split()
        merged["size"] = " ".join(sizes + below["size"].split()[len(sizes) :])
    return merged


def quaternion_turn(wxyz: Array) -> Array:
    return node_matrix({"rotation": np.roll(wxyz, -1)})


def turn_z_to(direction: Array) -> Array:
    """By the shortest way."""
    x, y, z = unit(direction).tolist()
    sine = math.hypot(x, y)
    return rotation((-y, x, 0) if sine > 1e-10 else (1, 0, 0), math.atan2(sine, z))
