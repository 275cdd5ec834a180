import math

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from synoptic.errors import EditError
from synoptic.formats.native import dumps
from synoptic.geometry import primitives
from synoptic.geometry.boxes import Box, slab
from synoptic.geometry.distances import distances_to_mesh
from synoptic.geometry.edges import feature_edges, lengths
from synoptic.geometry.frames import rotation, scaling, transform_points, translation
from synoptic.geometry.mesh import Mesh
from synoptic.model import Document, Joint, Part, Role, Slot, Surface
from synoptic.model.edits.joints import flip_joint, set_joint
from synoptic.model.edits.parts import add_part, make_part, merge_parts, reparent
from synoptic.model.edits.slots import add_slot
from synoptic.model.edits.surfaces import add_surface
from synoptic.model.edits.transform import drop_to_floor, transform
from synoptic.model.integrity import first_fault
from synoptic.rigging.posing import joint_from_pose
from tests.parts.building import (
    HANDLE,
    LEAF,
    PULL,
    box,
    cut_by_plane,
    door,
    draft_of,
    patch_of,
    together,
)


def test_what_sits_on_a_piece_goes_with_it():
    near, far = box((0, 0, 0), (1, 1, 1)), box((1.01, 0, 0), (2, 1, 1))
    draft = draft_of(both=together(near, far))
    for name, x in (("stays", 0.9), ("goes", 1.05)):
        add_surface(
            draft, name, "interaction", [patch_of(box((x, -0.01, 0), (x + 0.05, 0, 1)))], "both"
        )
        add_slot(draft, (x, 0.5, 1), "both", f"{name} slot")
    part = make_part(draft, {"both": np.arange(24) >= 12})
    assert [p.triangles for p in draft.obj.parts] == [12, 12]
    assert [r.part for r in (*draft.obj.surfaces, *draft.obj.slots)] == ["both", part.id] * 2


def test_merging_a_parent_into_its_child_keeps_the_tree_and_every_reference():
    draft = door()
    reparent(draft, "leaf", "frame")
    add_part(draft, "knob", box(*HANDLE), parent_id="frame")
    role = draft.add(Role, "Both", kind="part", targets=("frame", "leaf"))
    triangles = sum(part.triangles for part in draft.obj.parts)
    merged = merge_parts(draft, "leaf", ["frame"])
    assert first_fault(draft.obj) is None
    assert (merged.parent, merged.joint.axis) == (None, PULL.axis)
    assert draft.obj.get(Part, "knob").parent == "leaf"
    assert draft.obj.get(Role, role.id).targets == ("leaf",)
    assert sum(part.triangles for part in draft.obj.parts) == triangles


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda d: reparent(d, "leaf", "leaf"), "its own parent"),
        (lambda d: reparent(d, "frame", "leaf"), "rides on 'frame'"),
        (lambda d: set_joint(d, "leaf", Joint("hinge", (0, 0, 0), (0, 0, 0), (0, 1))), "no length"),
        (
            lambda d: set_joint(d, "leaf", Joint("slide", (0, 0, 0), (1, 0, 0), (1, 0))),
            "lower limit",
        ),
        (
            lambda d: set_joint(d, "leaf", Joint("slide", (0, 0, 0), (math.nan, 0, 0), (0, 1))),
            "not a number",
        ),
        (lambda d: flip_joint(d, "frame"), "no joint"),
        (lambda d: merge_parts(d, "leaf", ["leaf"]), "two parts"),
        (lambda d: make_part(d, {"leaf": np.zeros(24, bool)}), "no faces"),
        (lambda d: transform(d, ["leaf"], scaling((1, 0, 1))), "flatten"),
        (lambda d: cut_by_plane(d, "leaf", (0, 0, 5), (0, 0, 1)), "misses"),
    ],
)
def test_an_edit_that_makes_no_sense_changes_nothing(edit, reason):
    draft = door()
    reparent(draft, "leaf", "frame")
    before = draft.obj
    with pytest.raises(EditError, match=reason):
        edit(draft)
    assert draft.obj is before


@pytest.mark.parametrize("joint", [PULL, Joint("slide", (0, 0, 0), (1, 0, 0), (0, 0.8))])
@pytest.mark.parametrize(
    "matrix",
    [translation((1, 2, 3)) @ rotation((1, 2, 3), 0.7) @ scaling(1.5), scaling((-1, 1, 1))],
)
def test_moving_then_opening_is_the_same_as_opening_then_moving(joint, matrix):
    def opened(obj):
        motion = obj.motion("leaf", {"leaf": obj.get(Part, "leaf").joint.open_value})
        mesh = obj.placed({"leaf": obj.get(Part, "leaf").joint.open_value})[1].vertices()
        riders = [*obj.get(Surface, "handle").patches[0].points, obj.get(Slot, "slot").point]
        return np.vstack([mesh, transform_points(motion, riders)])

    draft = door(joint)
    reparent(draft, "leaf", "frame")
    add_slot(draft, (0.4, 0, 2), "leaf")
    expected = transform_points(matrix, opened(draft.obj))
    transform(draft, ["frame", "handle"], matrix)
    assert np.allclose(opened(draft.obj), expected, atol=1e-4)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9), st.integers(0, 9)), max_size=8))
def test_undoing_any_run_of_edits_gives_the_same_bytes(moves):
    document = Document(door().obj)
    before, triangles = dumps(document.obj), sum(p.triangles for p in document.obj.parts)
    for kind, i, j in moves:
        one, other = (document.obj.parts[n % len(document.obj.parts)] for n in (i, j))
        try:
            with document.edit("Edit") as draft:
                match kind:
                    case 0:
                        reparent(draft, one.id, other.id)
                    case 1:
                        merge_parts(draft, one.id, [other.id])
                    case 2:
                        make_part(
                            draft, {p.id: np.arange(p.triangles) % 10 <= j for p in (one, other)}
                        )
                    case 3:
                        transform(draft, [one.id], rotation((i, j, 1), 0.3) @ scaling((1, 2, 1)))
                    case 4:
                        flip_joint(draft, one.id)
                    case 5:
                        cut_by_plane(draft, one.id, (0, 0, j / 5), (0.1 * i, 0, 1))
        except EditError:
            continue
        assert first_fault(document.obj) is None
        assert sum(part.triangles for part in document.obj.parts) >= triangles
    while document.undo_label:
        document.undo()
    assert dumps(document.obj) == before


@pytest.mark.parametrize("seed", range(8))
def test_a_pose_gives_back_the_hinge_that_made_it(seed):
    rng = np.random.default_rng(seed)
    axis, point, angle = rng.normal(size=3), rng.normal(size=3), rng.uniform(0.2, 3)
    motion = rotation(axis, angle, point)
    joint = joint_from_pose(motion, Box.around(LEAF))
    assert joint.type == "hinge"
    assert np.allclose(joint.motion(joint.open_value), motion, atol=1e-4)


def test_a_pose_made_by_eye_snaps_to_the_edge_of_the_leaf():
    sloppy = translation((0.03, -0.02, 0.04)) @ rotation((0.02, 0, -1), 1.5, (0, -0.02, 0))
    joint = joint_from_pose(sloppy, Box.around(LEAF))
    assert joint.axis == (0, 0, -1) and joint.point[:2] == (0, -0.02)


def test_creases_join_into_whole_edges_however_finely_a_box_is_divided():
    fine = trimesh.creation.box((1, 2, 3)).subdivide().subdivide()
    mesh = Mesh(fine.triangles.reshape(-1, 3), np.arange(3 * len(fine.faces)))
    assert lengths(feature_edges(mesh)) == pytest.approx([3] * 4 + [2] * 4 + [1] * 4)
    assert lengths(feature_edges(primitives.cylinder(1, 1, sides=720))).max(initial=0) < 0.1


def test_a_slab_leaves_out_the_handle_of_a_door_that_stands_ajar():
    mesh = together(box(*LEAF), box(*HANDLE)).transformed(rotation((0, 0, 1), 0.4))
    assert slab(mesh).size == pytest.approx((0.9, 0.04, 2.0), abs=1e-4)


def test_distances_agree_with_trimesh():
    ring = trimesh.creation.torus(0.5, 0.2, 8, 5)
    points = np.random.default_rng(1).normal(size=(30, 3))
    expected = trimesh.proximity.closest_point_naive(ring, points)[1]
    assert np.allclose(
        distances_to_mesh(points, Mesh(ring.vertices, ring.faces)), expected, atol=1e-5
    )


def test_what_was_tipped_over_drops_to_the_floor_with_its_surfaces():
    draft = door()
    transform(draft, ["frame", "leaf"], rotation((1, 0, 0), math.pi / 2))
    drop_to_floor(draft)
    assert draft.obj.bounds[0, 2] == pytest.approx(0, abs=1e-6)
    assert draft.obj.get(Surface, "handle").triangles[..., 2].min() == pytest.approx(0, abs=1e-4)
    with pytest.raises(EditError, match="already"):
        drop_to_floor(draft)
