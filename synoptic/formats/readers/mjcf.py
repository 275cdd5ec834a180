"""MJCF, the format of MuJoCo. Each body is a node, and so is each of its joints but the last."""

import math
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from synoptic.formats import limits
from synoptic.formats.readers.assembly import Assembly
from synoptic.formats.readers.mjcf_geoms import Geom, Geoms
from synoptic.formats.readers.mjcf_model import Model
from synoptic.formats.readers.scene import SourceNode
from synoptic.formats.readers.xml_text import bad_attribute, numbers
from synoptic.geometry.frames import Array, translation
from synoptic.model.parts import Joint

_NOT_READ = ("attach", "composite", "flexcomp")


def assemble(root: Element, assembly: Assembly) -> None:
    model = Model(root, assembly)
    bodies, geoms = _Bodies(model, assembly), Geoms(model, assembly)
    world = Element("body", name=root.get("model", ""))
    world.extend(root.iterfind("worldbody/*"))
    bodies.add(world, None, np.eye(4), "main")
    shown = {at: [g for g in own if geoms.is_shown(g[0])] for at, own in bodies.geoms.items()}
    for index, own in (shown if any(shown.values()) else bodies.geoms).items():
        assembly.nodes[index] = replace(assembly.nodes[index], meshes=geoms.meshes(own))
    widest = max(map(abs, bodies.hinge_limits), default=0)
    if model.radians_per_unit != 1 and 0 < widest <= math.tau + 0.01:
        assembly.warnings.append(
            f"No hinge turns over {widest:g} degrees, so the limits look like radians. If they "
            f"are, add <compiler angle=\"radian\"/> to '{assembly.name}' and import again."
        )


class _Bodies:
    def __init__(self, model: Model, assembly: Assembly) -> None:
        self.geoms: dict[int, list[Geom]] = {}  # by node
        self.hinge_limits: list[float] = []  # as written
        self._model, self._assembly, self._name = model, assembly, model.name
        self._things = 0

    def add(self, body: Element, parent: int | None, to_file: Array, child_class: str) -> None:
        inside = list(self._inside(body, np.eye(4), child_class))
        joints = [
            (element.get("name", ""), joint)
            for element, frame, group in inside
            if element.tag == "joint"
            and (joint := self._joint(self._model.with_defaults(element, group), to_file @ frame))
        ]
        for label, joint in joints[:-1]:
            parent = self._assembly.add(SourceNode(label, (), parent, to_file, None, joint))
        label, last = joints[-1] if joints else ("", None)
        node = SourceNode(body.get("name", label), (), parent, to_file, to_file[:3, 3], last)
        index = self._assembly.add(node)
        self.geoms[index] = []
        for element, frame, group in inside:
            if element.tag == "geom":
                self.geoms[index].append((self._model.with_defaults(element, group), frame))
            elif element.tag == "body":
                placed = to_file @ frame @ self._model.frame(element)
                self.add(element, index, placed, element.get("childclass", group))
            elif element.tag in _NOT_READ:
                self._assembly.warnings.append(
                    f"What <{element.tag}> adds is left out. Save the model from MuJoCo to keep it."
                )

    def _inside(
        self, holder: Element, frame: Array, child_class: str
    ) -> Iterator[tuple[Element, Array, str]]:
        """Each thing in a body, with its frame and class, once frames and copies are undone."""
        for element in holder:
            self._count(1)
            group = element.get("childclass", child_class)
            if element.tag == "frame":
                yield from self._inside(element, frame @ self._model.frame(element), group)
            elif element.tag == "replicate":
                copies = max(int(numbers(element, "count", [1], self._name)[0]), 0)
                self._count(copies)
                offset = translation(numbers(element, "offset", (0, 0, 0), self._name))
                step, at = offset @ self._model.turn(element), frame
                for _ in range(copies):
                    yield from self._inside(element, at, group)
                    at = at @ step
            else:
                yield element, frame, child_class

    def _count(self, more: int) -> None:
        self._things += more
        limits.check_nodes(self._things, self._name)

    def _joint(self, element: Element, frame: Array) -> Joint | None:
        label, kind = element.get("name", "a joint"), element.get("type", "hinge")
        if kind == "ball":
            self._assembly.hold_still(label, kind)
        if kind in ("ball", "free"):
            return None
        if kind not in ("hinge", "slide"):
            raise bad_attribute(element, "type", self._name, "Use hinge, slide, ball or free")
        written, span = numbers(element, "range", (0, 0), self._name), None
        if element.get("limited") != "false" and written.any():
            span = written - numbers(element, "ref", [0], self._name)  # the value as modelled
            if kind == "hinge":
                self.hinge_limits += written.tolist()
                span *= self._model.radians_per_unit
        frame = frame @ translation(numbers(element, "pos", (0, 0, 0), self._name))
        axis = numbers(element, "axis", (0, 0, 1), self._name)
        return self._assembly.joint(
            label, "hinge" if kind == "hinge" else "slide", frame, axis, span
        )
