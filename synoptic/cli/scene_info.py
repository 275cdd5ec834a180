"""synoptic info, for a scene."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from synoptic.cli.printing import print_json, size_in_words, under_titles
from synoptic.formats.records import SCENE, relative
from synoptic.formats.scene_file import open_scene
from synoptic.geometry.frames import IDENTITY, vec3
from synoptic.geometry.mesh import bounds, triangle_areas
from synoptic.scenes.at_rest import building_poses, placement_poses
from synoptic.scenes.building import build
from synoptic.scenes.cast import load_cast
from synoptic.scenes.layout import placement_to_world
from synoptic.words import counted


def print_scene(file: Path, as_json: bool) -> None:
    facts = _facts(file)
    if as_json:
        print_json(facts)
    else:
        click.echo("\n".join(_description(facts)))


def _facts(file: Path) -> dict[str, Any]:
    scene = open_scene(file)
    cast = load_cast(scene)
    building = build(scene, cast)
    poses = (*placement_poses(scene, cast), *building_poses(building))
    meshes = [placed for pose in poses if pose.kind != "missing" for placed in pose.placed()]
    placements: list[dict[str, Any]] = [
        {
            "id": placement.id,
            "name": placement.name,
            "file": relative(placement.file, file.resolve().parent),
            "position": vec3(placement_to_world(scene, cast, placement)[:3, 3]),
            "container": placement.container,
            "actions": [a.name for a in obj.actions if not a.hidden] if obj else [],
            "error": cast.faults.get(placement.file),
        }
        for placement, obj in zip(scene.placements, map(cast.of, scene.placements), strict=True)
    ]
    return {
        "name": scene.name,
        "format_version": SCENE.version,
        "triangles": sum(len(placed.mesh.faces) for placed in meshes),
        "area": sum(float(triangle_areas(placed.triangles()).sum()) for placed in meshes),
        "bounds": (bounds(meshes).round(6) + 0.0).tolist(),
        "import_transform": IDENTITY,
        "parts": [],
        "surfaces": [],
        "actions": list(dict.fromkeys(name for each in placements for name in each["actions"])),
        "placements": placements,
        "floors": [
            {
                "id": f.id,
                "name": f.name,
                "height": f.height_m,
                "area": building.floors[f.id].plan.area,
            }
            for f in scene.floors
        ],
        "walls": [
            {"id": w.id, "name": w.name, "start": w.start, "end": w.end} for w in scene.walls
        ],
        "routes": [{"id": r.id, "name": r.name, "stops": len(r.stops)} for r in scene.routes],
        "agents": [
            {"id": a.id, "name": a.name, "count": a.count, "height": a.height_m, "route": a.route}
            for a in scene.agents
        ],
    }


def _description(facts: dict[str, Any]) -> Iterator[str]:
    yield facts["name"]
    sizes = f"{counted(len(facts['walls']), 'wall')}; {counted(facts['triangles'], 'triangle')}"
    yield f"  {size_in_words(*facts['bounds'])}; {sizes}"
    routes = {route["id"]: f", follows {route['name']}" for route in facts["routes"]}
    sections = {
        "Floors": [
            f"{f['name']}: {f['area']:.1f} m² at {f['height']:g} m" for f in facts["floors"]
        ],
        "Objects": [
            f"{p['name']} ({p['file']}): {p['error'] or ', '.join(p['actions']) or 'no actions'}"
            for p in facts["placements"]
        ],
        "Routes": [f"{r['name']}: {counted(r['stops'], 'stop')}" for r in facts["routes"]],
        "Agents": [
            f"{a['name']}: "
            + (f"{a['count']} of about " if a["count"] > 1 else "")
            + f"{a['height']:.2f} m{routes.get(a['route'], '')}"
            for a in facts["agents"]
        ],
    }
    yield from under_titles(sections)
