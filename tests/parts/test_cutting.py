import math

import numpy as np
import pytest
import trimesh
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from synoptic.errors import Cancelled, EditError
from synoptic.geometry import primitives
from synoptic.geometry.boxes import Box, face_axes
from synoptic.geometry.cutting import cut
from synoptic.geometry.frames import FRONT, rotation, scaling
from synoptic.geometry.mesh import Material, Mesh, Placed
from synoptic.model import Part
from synoptic.model.edits.transform import transform
from synoptic.rigging.cutouts import cut_out, leaf_box
from tests.parts.building import box, cut_by_plane, draft_of, solid, solid_of, welded_door


def aligned(low, high):
    return Box(np.eye(3), np.array(low, float), np.array(high, float))


def halves(mesh, region):
    (result,) = cut([Placed(mesh, np.eye(4))], region)
    return result.inside, result.outside


def assert_closed(mesh, volume):
    body = solid(mesh)
    assert body.is_watertight and body.is_winding_consistent
    assert body.volume == pytest.approx(volume, rel=1e-4)


stops = st.lists(st.integers(-2, 6), min_size=2, max_size=2, unique=True).map(sorted)


@given(stops, stops, stops)
def test_a_box_takes_its_overlap_with_a_cube_even_when_their_sides_coincide(xs, ys, zs):
    low, high = np.array([xs, ys, zs]).T / 4
    overlap = np.prod(np.clip(np.minimum(high, 1) - np.maximum(low, 0), 0, None))
    assume(0 < overlap < 1)
    inside, outside = halves(box((0, 0, 0), (1, 1, 1)), aligned(low, high))
    assert_closed(inside, overlap)
    assert_closed(outside, 1 - overlap)


@pytest.mark.parametrize("seed", range(12))
def test_a_tilted_box_leaves_a_ring_in_two_closed_parts(seed):
    rng = np.random.default_rng(seed)
    ring = trimesh.creation.torus(0.5, 0.2, 16, 10)
    axes = Rotation.random(rng=rng).as_matrix()
    region = Box(axes, -rng.uniform(0.1, 0.8, 3), rng.uniform(0.3, 0.8, 3))
    parts = [solid(half) for half in halves(Mesh(ring.vertices, ring.faces), region)]
    assert all(part.is_watertight and part.volume > 0 for part in parts)
    assert sum(part.volume for part in parts) == pytest.approx(ring.volume, rel=1e-3)
    local = parts[0].vertices @ axes.T
    assert (local > region.low - 1e-5).all() and (local < region.high + 1e-5).all()


def test_a_plane_through_a_tube_caps_the_wall_and_not_the_bore():
    tube = primitives.lathe([(0.3, 0), (0.5, 0), (0.5, 1), (0.3, 1), (0.3, 0)], sides=40)
    draft = draft_of(tube=tube)
    top = cut_by_plane(draft, "tube", (0, 0, 0.75), (0, 0, 1))
    section = 20 * math.sin(math.tau / 40) * (0.5**2 - 0.3**2)
    for part, height in ((top, 0.25), (draft.obj.get(Part, "tube"), 0.75)):
        assert solid_of(part).is_watertight
        assert solid_of(part).volume == pytest.approx(section * height, rel=1e-4)


def test_uvs_normals_colours_and_material_are_kept():
    cube = box((0, 0, 0), (1, 1, 1))
    material = Material("Oak", texture=b"png")
    colors = np.column_stack([cube.vertices, np.ones(len(cube.vertices))])
    uv = cube.vertices[:, [0, 2]] * (2, 3)
    mesh = Mesh(
        cube.vertices, cube.faces, normals=cube.normals, uv=uv, colors=colors, material=material
    )
    for half in halves(mesh, aligned((0.2, -1, 0.3), (0.7, 0.1, 0.9))):
        front = (half.vertices[:, 1] == 0) & (half.normals[:, 1] == -1)
        assert half.material is material and front.sum() >= 4
        assert np.allclose(half.uv[front], half.vertices[front][:, [0, 2]] * (2, 3), atol=1e-5)
        assert np.allclose(half.colors[front, :3], half.vertices[front], atol=1e-5)
        flat = trimesh.Trimesh(half.vertices, half.faces, process=False).face_normals
        assert np.allclose(half.normals[half.faces], flat[:, None], atol=1e-4)


def test_a_solid_of_two_materials_is_capped_as_one():
    cube = box((0, 0, 0), (1, 1, 1))
    meshes = [Placed(cube.subset(np.arange(12) % 2 == odd), np.eye(4)) for odd in (0, 1)]
    result = cut(meshes, aligned((-1, -1, 0.4), (2, 2, 2)))
    top = solid(*(half.inside for half in result))
    assert top.is_watertight and top.volume == pytest.approx(0.6)


@pytest.mark.parametrize("fault", ["no back", "flipped side", "crack"])
def test_a_faulty_mesh_still_gets_a_whole_cap(fault):
    cube = box((0, 0, 0), (1, 1, 1))
    vertices, faces = cube.vertices.copy(), cube.faces.copy()
    back = cube.normals[faces[:, 0], 1] == 1
    if fault == "no back":
        faces = faces[~back]
    elif fault == "flipped side":
        faces[back] = faces[back][:, ::-1]
    else:
        vertices[np.unique(faces[back]), 1] += 0.001
    for half in halves(Mesh(vertices, faces), aligned((-1, -1, 0.5), (2, 2, 2))):
        body = solid(half)
        level = (body.triangles[:, :, 2] == 0.5).all(axis=1)
        assert body.area_faces[level].sum() == pytest.approx(1, rel=0.005)


def test_a_sheet_is_divided_and_gets_no_cap():
    sheet = Mesh([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)], [(0, 1, 2), (0, 2, 3)])
    inside, outside = halves(sheet, aligned((0.2, -1, 0.2), (0.7, 1, 0.6)))
    assert (solid(inside).area, solid(outside).area) == pytest.approx((0.2, 0.8))


def test_a_welded_leaf_leaves_with_both_handles_wherever_the_door_stands():
    draft = draft_of(door=welded_door())
    whole = solid_of(draft.obj.parts[0]).volume
    turn = rotation((0, 0, 1), 0.6)
    transform(draft, ["door"], turn @ scaling(2))
    axes = face_axes(turn[:3, :3] @ FRONT)
    face = Box(axes, np.array([0, 0, 0.04]), np.array([1.8, 4.0, 0.04]))
    mesh = Mesh(solid_of(draft.obj.parts[0]).vertices, solid_of(draft.obj.parts[0]).faces)
    leaf = cut_out(draft, "door", leaf_box(mesh, face))
    expected = 0.9 * 2.0 * 0.04 + 2 * 0.08 * 0.04 * 0.06
    assert solid_of(leaf).volume == pytest.approx(8 * expected, rel=1e-3)
    assert solid_of(draft.obj.parts[0]).volume == pytest.approx(8 * (whole - expected), rel=1e-3)
    assert leaf.parent == "door"


@pytest.mark.parametrize(
    ("low", "high", "reason"),
    [
        ((2, 2, 2), (3, 3, 3), "misses"),
        ((1, 0, 0), (2, 1, 1), "misses"),
        ((-1, -1, -1), (2, 2, 2), "takes in all"),
        ((0, 0, 0.5), (1, 1, 0.5), "no size"),
    ],
)
def test_a_cut_that_divides_nothing_says_why(low, high, reason):
    draft = draft_of(cube=box((0, 0, 0), (1, 1, 1)))
    before = draft.obj
    with pytest.raises(EditError, match=reason):
        cut_out(draft, "cube", aligned(low, high))
    assert draft.obj is before


def test_a_cut_can_be_cancelled_part_way():
    draft = draft_of(cube=box((0, 0, 0), (1, 1, 1)))
    before = draft.obj

    def progress(share, _doing):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        cut_by_plane(draft, "cube", (0, 0, 0.5), (0, 0, 1), progress=progress)
    assert draft.obj is before
