"""Three doors with the same machines: only their joints and surfaces differ."""

import math

import numpy as np

from scripts.samples.kit import (
    BRASS,
    IRON,
    OAK,
    WHITE,
    add_part,
    add_touch,
    paint,
    rod,
    sheet,
    wrap,
)
from synoptic import Draft, Joint, Material, Mesh, Part, SynopticObject, edits, shapes, templates

_HALF_M = 0.45  # of the opening's width
_HEIGHT_M = 2.14
_HANDLE_M = 0.95
_WALL = paint("Plaster", "ddd6ca", 0.9)


def _wall(draft: Draft, right_m: float, half_m: float = _HALF_M) -> Part:
    left_m, top_m, depth = -0.85, 2.42, 0.05
    meshes = [
        shapes.box((left_m, -depth, 0), (-half_m - 0.02, depth, top_m), _WALL),
        shapes.box((half_m + 0.02, -depth, 0), (right_m, depth, top_m), _WALL),
        shapes.box(
            (-half_m - 0.02, -depth, _HEIGHT_M + 0.02), (half_m + 0.02, depth, top_m), _WALL
        ),
        shapes.box(
            (-half_m - 0.07, -0.062, _HEIGHT_M),
            (half_m + 0.07, 0.062, _HEIGHT_M + 0.07),
            WHITE,
            0.004,
        ),
    ]
    for side, end_m in ((-1, left_m), (1, right_m)):
        casing_m = side * (half_m + 0.07)
        meshes.append(
            shapes.box((side * half_m, -0.062, 0), (casing_m, 0.062, _HEIGHT_M), WHITE, 0.004)
        )
        meshes.append(
            shapes.box((casing_m, -0.058, 0), (end_m + side * 0.002, 0.058, 0.1), WHITE, 0.003)
        )
    return add_part(draft, "Frame", meshes)


def _panelled(half_m: float, top_m: float, y: float, material: Material) -> list[Mesh]:
    stile = 0.13
    meshes = [
        shapes.box(
            (-half_m + 0.01, y - 0.008, 0.03), (half_m - 0.01, y + 0.008, top_m - 0.02), material
        )
    ]
    for side in (-1, 1):
        low, high = (side * half_m, y - 0.02, 0.012), (side * (half_m - stile), y + 0.02, top_m)
        meshes.append(shapes.box(low, high, material, 0.003))
    inner = half_m - stile
    for bottom, top in ((0.012, 0.22), (0.85, 1.05), (top_m - stile, top_m)):
        meshes.append(
            shapes.box((-inner, y - 0.02, bottom), (inner, y + 0.02, top), material, 0.003)
        )
    for bottom, top in ((0.27, 0.80), (1.10, top_m - stile - 0.05)):
        meshes.append(
            shapes.box(
                (0.05 - inner, y - 0.016, bottom), (inner - 0.05, y + 0.016, top), material, 0.007
            )
        )
    return meshes


def _start(name: str) -> Draft:
    draft = Draft(SynopticObject(name, "Lets people through.", size=100, mass_kg=30))
    templates.apply_template(draft, templates.load_template("door"))
    return draft


def _finish(
    draft: Draft, leaf: Part, handle_id: str, *outlines: list[tuple[float, float]]
) -> SynopticObject:
    # The threshold rides on the leaf, so following it takes the agent along with the door.
    stand = edits.add_surface(
        draft, "Threshold", "positive", [sheet(each) for each in outlines], leaf.id
    )
    edits.bind(draft, "role_leaf", leaf.id)
    edits.bind(draft, "role_handle", handle_id)
    edits.bind(draft, "role_stand", stand.id)
    edits.bind(draft, "role_keep_out", edits.derive_sweep(draft, leaf.id).id)
    return draft.obj


def hinged(name: str, colour: str, toward: int) -> SynopticObject:
    """It opens toward -Y (pulled from the front) or +Y (pushed)."""
    draft = _start(name)
    frame = _wall(draft, 0.85)
    half_m, y = _HALF_M - 0.005, toward * 0.042
    hung = -toward  # a pushed door is hung on the left, so a right hand leads the body through
    pin = (hung * (half_m + 0.003), y + toward * 0.026, 0.0)
    knuckles = [rod((*pin[:2], z), (*pin[:2], z + 0.1), 0.007, BRASS) for z in (0.25, 1.0, 1.8)]
    meshes = [*_panelled(half_m, _HEIGHT_M - 0.005, y, paint("Door paint", colour, 0.5)), *knuckles]
    x = hung * (0.085 - half_m)
    meshes += [
        rod((x, y + s * 0.02, _HANDLE_M), (x, y + s * 0.028, _HANDLE_M), 0.028, BRASS)
        for s in (-1, 1)
    ]
    swing = Joint("hinge", pin, (0.0, 0.0, 1.0), (0.0, round(math.radians(85), 6)))
    leaf = add_part(draft, "Leaf", meshes, parent=frame.id, joint=swing)

    spindle = rod((x, y - 0.085, _HANDLE_M), (x, y + 0.085, _HANDLE_M), 0.009, BRASS)
    ends = [
        np.array([(x + hung * along, y + s * 0.085, _HANDLE_M) for along in (-0.012, 0.14)])
        for s in (-1, 1)
    ]
    turn = Joint(
        "hinge", (x, y, _HANDLE_M), (0.0, float(hung), 0.0), (0.0, round(math.radians(25), 6))
    )
    bars = [rod(start, end, 0.012, BRASS) for start, end in ends]
    lever = add_part(draft, "Lever", [spindle, *bars], parent=leaf.id, joint=turn)
    grips = [
        wrap(rod(start + np.array([hung * 0.04, 0, 0]), end, 0.012, BRASS).vertices)
        for start, end in ends
    ]
    handle = add_touch(draft, "Handle", lever, *grips)
    edits.bind(draft, "role_knob", lever.id)
    angles = np.radians(range(60, 301, 20) if toward < 0 else range(120, 421, 20))
    around = [(x + 0.8 * math.cos(a), y + 0.8 * math.sin(a)) for a in angles]
    return _finish(draft, leaf, handle.id, around)


def sliding() -> SynopticObject:
    draft = _start("Sliding door")
    frame = _wall(draft, 1.62, 0.55)
    half_m, y, rail_m = 0.59, -0.092, _HEIGHT_M + 0.13
    rail = [
        shapes.box((-0.7, y - 0.004, rail_m - 0.02), (1.54, y + 0.004, rail_m + 0.02), IRON, 0.002)
    ]
    rail += [rod((x, y, rail_m), (x, -0.05, rail_m), 0.01, IRON) for x in (-0.65, 0.42, 1.49)]
    add_part(draft, "Rail", rail, parent=frame.id)
    meshes = _panelled(half_m, _HEIGHT_M + 0.04, y, OAK)
    for x in (-0.46, 0.46):
        meshes.append(
            shapes.box(
                (x - 0.02, y - 0.028, _HEIGHT_M - 0.12),
                (x + 0.02, y - 0.02, rail_m + 0.08),
                IRON,
                0.002,
            )
        )
        meshes.append(
            rod((x, y - 0.02, rail_m + 0.065), (x, y + 0.012, rail_m + 0.065), 0.045, IRON)
        )
    # The bar at the back passes through the opening, and needs a hand's room from either jamb.
    x, bars_y = 0.16 - half_m, (y - 0.085, y + 0.085)
    meshes += [rod((x, bar_y, 0.76), (x, bar_y, 1.3), 0.014, IRON) for bar_y in bars_y]
    meshes += [rod((x, bars_y[0], z), (x, bars_y[1], z), 0.008, IRON) for z in (0.78, 1.28)]
    slide = Joint("slide", (0.0, y, rail_m), (1.0, 0.0, 0.0), (0.0, 0.86))
    leaf = add_part(draft, "Leaf", meshes, parent=frame.id, joint=slide)
    grips = [wrap(rod((x, at, 0.83), (x, at, 1.23), 0.014, IRON).vertices) for at in bars_y]
    handle = add_touch(draft, "Handle", leaf, *grips)
    outlines = [
        [(x - 0.5, near), (x + 0.5, near), (x + 0.5, near + 0.55), (x - 0.5, near + 0.55)]
        for near in (-0.85, 0.25)
    ]
    return _finish(draft, leaf, handle.id, *outlines)
