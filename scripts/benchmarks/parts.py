"""Cutting, hinging and deriving on a door of 200k triangles, in CPU time and from cold."""

import time
from collections.abc import Callable

import numpy as np

from scripts.benchmarks.row import Row
from synoptic.geometry import primitives
from synoptic.geometry.boxes import Box
from synoptic.geometry.edges import feature_edges
from synoptic.geometry.frames import rotation, scaling, translation
from synoptic.model import Draft, Joint, Patch, SynopticObject
from synoptic.model.edits.joints import set_joint
from synoptic.model.edits.parts import add_part, joined
from synoptic.model.edits.surfaces import add_surface
from synoptic.rigging.cutouts import cut_out
from synoptic.rigging.derive import derive_reach, derive_sweep
from synoptic.rigging.hinging import Leaf, hinge_on, long_edges
from synoptic.rigging.pieces import pieces_of


def _rippled_wall() -> Draft:
    """One closed skin, 2.4 m across and 6 cm thick, with no flat face to make things easy."""
    turns = np.linspace(0, np.pi, 317)
    radii = np.sin(turns) ** 0.3 * (turns > 0) * (turns < np.pi)
    heights = -np.cos(turns) * (1 + 0.1 * np.sin(40 * turns))
    lens = primitives.lathe(list(zip(radii, heights, strict=True)), sides=316)
    upright = translation((0, 0, 1.2)) @ rotation((1, 0, 0), np.pi / 2) @ scaling((1.2, 1.2, 0.03))
    draft = Draft(SynopticObject("Wall"))
    add_part(draft, "wall", lens.transformed(upright))
    return draft


def rows() -> list[Row]:
    draft = _rippled_wall()
    doorway = Box(np.eye(3), np.array([-0.8, -1, 0.35]), np.array([0.8, 1, 2.05]))
    grip = primitives.box((0.65, -0.08, 1.0), (0.75, -0.04, 1.04))

    def study() -> None:
        mesh = joined(draft.obj.parts[0].shapes)
        pieces_of(mesh)
        feature_edges(mesh)

    def hinge() -> None:
        leaf = Leaf.of(draft.obj, "door")
        set_joint(draft, "door", hinge_on(leaf, long_edges(leaf.box)[-4]))

    def reach() -> None:
        patch = Patch.from_arrays(grip.vertices, grip.faces)
        derive_reach(draft, add_surface(draft, "Handle", "interaction", [patch], "door").id)

    def fold_down() -> None:
        set_joint(draft, "door", Joint("hinge", (0, 0, 0.35), (1, 0, 0), (0, np.pi / 2)))
        derive_sweep(draft, "door")

    steps: dict[str, Callable[[], object]] = {
        "find pieces and edges": study,
        "cut a door out": lambda: cut_out(draft, "wall", doorway),
        "place a hinge": hinge,
        "derive a sweep": lambda: derive_sweep(draft, "door"),
        "derive a standing area": reach,
        "derive a sweep, level hinge": fold_down,
    }
    results = []
    for name, step in steps.items():
        start_s = time.process_time()
        step()
        taken_s = time.process_time() - start_s
        results.append(Row(f"{name}, 200k triangles", taken_s, None, "s", "under 2 s", taken_s < 2))
    return results
