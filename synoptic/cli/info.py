"""synoptic info: say what an object or a scene is made of."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synoptic.cli.printing import PATH, json_option, print_json, size_in_words, under_titles
from synoptic.words import counted

if TYPE_CHECKING:
    from synoptic.model import Joint, SynopticObject


@click.command()
@click.argument("file", type=PATH)
@json_option
def info(file: Path, as_json: bool) -> None:
    """Describe the object, scene, exported GLB or mesh in FILE."""
    from synoptic.formats.opening import open_object
    from synoptic.formats.scene_file import is_scene_file

    if is_scene_file(file):
        from synoptic.cli.scene_info import print_scene

        print_scene(file, as_json)
        return
    obj = open_object(file)
    if as_json:
        print_json(_facts(obj))
    else:
        click.echo("\n".join(_description(obj)))


def _facts(obj: "SynopticObject") -> dict[str, Any]:
    from msgspec import to_builtins

    from synoptic.formats.native import FORMAT_VERSION
    from synoptic.geometry.frames import IDENTITY
    from synoptic.geometry.mesh import triangle_areas

    return {
        "name": obj.name,
        "format_version": FORMAT_VERSION,
        "triangles": sum(part.triangles for part in obj.parts),
        "area": sum(float(triangle_areas(placed.triangles()).sum()) for placed in obj.placed()),
        "bounds": (obj.bounds.round(9) + 0.0).tolist(),
        "import_transform": obj.source.to_object if obj.source else IDENTITY,
        "portable": obj.portable,
        "parts": [
            {
                "id": part.id,
                "name": part.name,
                "parent": part.parent,
                "triangles": part.triangles,
                "joint": to_builtins(part.joint),
            }
            for part in obj.parts
        ],
        "surfaces": [
            {
                "id": surface.id,
                "name": surface.name,
                "kind": surface.kind,
                "part": surface.part,
                "patches": len(surface.patches),
                "area": surface.area,
            }
            for surface in obj.surfaces
        ],
        "slots": [
            {
                "id": slot.id,
                "name": slot.name,
                "part": slot.part,
                "point": slot.point,
                "content": slot.content and slot.content.name,
            }
            for slot in obj.slots
        ],
        "actions": [action.name for action in obj.actions if not action.hidden],
        "hidden_actions": [action.name for action in obj.actions if action.hidden],
    }


def _description(obj: "SynopticObject") -> Iterator[str]:
    yield obj.name
    triangles = counted(sum(part.triangles for part in obj.parts), "triangle")
    yield f"  {size_in_words(*obj.bounds)}; {triangles}"
    sections = {
        "Parts": [
            "  " * (len(list(obj.lineage(part.id))) - 1)
            + f"{part.name}: {counted(part.triangles, 'triangle')}{_travel(part.joint)}"
            for part in sorted(
                obj.parts, key=lambda p: [a.name + a.id for a in obj.lineage(p.id)][::-1]
            )
        ],
        "Surfaces": [
            f"{s.name}: {s.kind}, {counted(len(s.patches), 'patch')}, {s.area:.3g} m²"
            for s in obj.surfaces
        ],
        "Slots": [f"{s.name}: {s.content.name if s.content else 'empty'}" for s in obj.slots],
        "Actions": [action.name for action in obj.actions],
    }
    yield from under_titles(sections)


def _travel(joint: "Joint | None") -> str:
    if joint is None:
        return ""
    low, high = joint.limits
    if joint.type == "slide":
        return f", slides from {low:.3g} to {high:.3g} m"
    return f", hinged from {math.degrees(low):.0f}° to {math.degrees(high):.0f}°"
