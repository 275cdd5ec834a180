"""URDF. Each link is a node, with the joint that it hangs from."""

from collections import defaultdict
from xml.etree.ElementTree import Element

import numpy as np

from synoptic.errors import FileError
from synoptic.formats.readers import solids
from synoptic.formats.readers.assembly import Assembly
from synoptic.formats.readers.materials import diffuse_material
from synoptic.formats.readers.scene import SourceNode
from synoptic.formats.readers.xml_text import bad_attribute, numbers, some_numbers
from synoptic.formats.textures import Textures
from synoptic.geometry.frames import Array, rotation, scaling, translation
from synoptic.geometry.mesh import PLAIN, Material, Mesh
from synoptic.model.parts import Joint


def assemble(robot: Element, assembly: Assembly) -> None:
    name = assembly.name
    links = {link.get("name", ""): link for link in robot.iterfind("link")}
    if len(links) < len(robot.findall("link")):
        raise FileError(f"'{name}' has two links of one name. Give each link its own.")
    joint_above, children = _tree(robot, links, name)
    looks = _Looks(robot, assembly)
    waiting: list[tuple[str, int | None]] = [
        (link, None) for link in reversed(links) if link not in joint_above
    ]
    while waiting:
        link, parent = waiting.pop()
        to_file, joint = np.eye(4), None
        if parent is not None:
            to_file = assembly.nodes[parent].to_file @ _origin(joint_above[link], name)
            joint = _joint(joint_above[link], to_file, assembly)
        node = SourceNode(link, looks.of(links[link]), parent, to_file, to_file[:3, 3], joint)
        index = assembly.add(node)
        waiting += [(child, index) for child in reversed(children[link])]
    if len(assembly.nodes) < len(links):
        lost = min(links.keys() - {node.name for node in assembly.nodes})
        raise FileError(
            f"In '{name}', the joints above the link '{lost}' form a loop. Remove one of them."
        )


def _tree(
    robot: Element, links: dict[str, Element], name: str
) -> tuple[dict[str, Element], dict[str, list[str]]]:
    joint_above: dict[str, Element] = {}
    children: dict[str, list[str]] = defaultdict(list)
    for joint in robot.iterfind("joint"):
        ends = (joint.find("parent"), joint.find("child"))
        parent, child = ("" if end is None else end.get("link", "") for end in ends)
        if parent == "world":  # which simulators supply
            links.setdefault(parent, Element("link"))
        for link in (parent, child):
            if link not in links:
                raise FileError(
                    f"In '{name}', the joint '{joint.get('name', '')}' names the link '{link}', "
                    "which is not there. Correct the name."
                )
        if child in joint_above:
            raise FileError(
                f"In '{name}', the link '{child}' is the child of two joints, which makes a loop. "
                "Remove one of them."
            )
        joint_above[child] = joint
        children[parent].append(child)
    return joint_above, children


def _origin(owner: Element, name: str) -> Array:
    origin = owner.find("origin")
    roll, pitch, yaw = numbers(origin, "rpy", (0, 0, 0), name)
    turn = rotation((0, 0, 1), yaw) @ rotation((0, 1, 0), pitch) @ rotation((1, 0, 0), roll)
    return translation(numbers(origin, "xyz", (0, 0, 0), name)) @ turn


def _joint(element: Element, to_file: Array, assembly: Assembly) -> Joint | None:
    label, kind, name = element.get("name", ""), element.get("type", ""), assembly.name
    if kind in ("planar", "spherical"):
        assembly.hold_still(label, kind)
    if kind in ("fixed", "floating", "planar", "spherical"):
        return None
    if kind not in ("revolute", "continuous", "prismatic"):
        raise bad_attribute(element, "type", name, "Use revolute, continuous, prismatic or fixed")
    if element.find("mimic") is not None:
        assembly.warnings.append(f"'{label}' mimics another joint, but here it moves by itself.")
    span = None
    if kind != "continuous" and (limit := element.find("limit")) is not None:
        span = [numbers(limit, end, [0], name)[0] for end in ("lower", "upper")]
    axis = numbers(element.find("axis"), "xyz", (1, 0, 0), name)
    return assembly.joint(label, "slide" if kind == "prismatic" else "hinge", to_file, axis, span)


class _Looks:
    """What is seen of each link. Collision shapes only stand in for visuals that are lacking."""

    def __init__(self, robot: Element, assembly: Assembly) -> None:
        self._assembly, self._name = assembly, assembly.name
        self._has_visuals = robot.find("link/visual") is not None
        self._textures = Textures(assembly.path, assembly.warnings)
        self._named = {each.get("name"): each for each in robot.iter("material") if len(each)}

    def of(self, link: Element) -> tuple[Mesh, ...]:
        visuals = link.findall("visual")
        meshes = [mesh for visual in visuals for mesh in self._meshes(visual)]
        if not meshes and (visuals or not self._has_visuals):
            meshes = [mesh for each in link.iterfind("collision") for mesh in self._meshes(each)]
        return tuple(meshes)

    def _meshes(self, visual: Element) -> list[Mesh]:
        if (shape := visual.find("geometry/*")) is None:
            return []
        scale = some_numbers(shape, "scale", self._name)
        if len(scale) != 1:
            scale = numbers(shape, "scale", (1, 1, 1), self._name)
        to_link = _origin(visual, self._name) @ scaling(scale)
        meshes = self._assembly.placed(self._shape(shape), to_link)
        if (material := self._material(visual.find("material"))) is None:
            return meshes
        return [solids.painted(mesh, material) if _is_bare(mesh) else mesh for mesh in meshes]

    def _shape(self, shape: Element) -> list[Mesh]:
        radius, length = (numbers(shape, key, [0], self._name)[0] for key in ("radius", "length"))
        match shape.tag:
            case "mesh":
                return self._assembly.mesh_file(shape.attrib["filename"])
            case "box":
                size = numbers(shape, "size", (0, 0, 0), self._name)
                return [solids.box(np.abs(size) / 2)] if np.count_nonzero(size) > 1 else []
            case "cylinder":
                return [solids.cylinder(radius, length / 2)] if radius > 0 else []
            case "sphere" | "capsule":
                return [solids.capsule(radius, length / 2)] if radius > 0 else []
        self._assembly.warnings.append(f"Shapes of the kind '{shape.tag}' are left out.")
        return []

    def _material(self, element: Element | None) -> Material | None:
        if element is not None and not len(element):
            element = self._named.get(element.get("name"))
        if element is None:
            return None
        texture = None
        if (image := element.find("texture[@filename]")) is not None and image.get("filename"):
            reference = image.attrib["filename"]
            texture = self._textures.from_path(self._assembly.find(reference), reference)
        rgba = some_numbers(element.find("color"), "rgba", self._name).tolist()
        color, opacity = rgba[:3] if len(rgba) > 2 else None, rgba[3] if len(rgba) > 3 else 1.0
        return diffuse_material(element.get("name", ""), color, opacity, texture)


def _is_bare(mesh: Mesh) -> bool:
    return mesh.material.color == PLAIN.color and not mesh.material.texture
