import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from synoptic.geometry.frames import unit
from synoptic.geometry.hulls import MOST_CORNERS, hull, small_hull
from synoptic.geometry.mesh import Mesh, triangle_areas
from synoptic.geometry.primitives import box, lathe
from synoptic.geometry.selection import Screen, rectangle, select
from synoptic.geometry.selection.sheets import sheets
from synoptic.geometry.selection.wrapping import wrap
from synoptic.geometry.topology import loose_pieces
from tests.painting.shapes import SIZE, placed, ring, view_from, wall


def beyond(points, corners, faces):
    """How far the farthest point is outside the plane of any face."""
    a, b, c = corners[faces].transpose(1, 0, 2)
    normals = unit(np.cross(b - a, c - a))
    return (points @ normals.T - (a * normals).sum(axis=1)).max()


def wrapped(meshes, eye, through=False):
    screen = Screen(view_from(eye), placed(*meshes))
    pieces = select(screen, rectangle((0, 0), SIZE), through=through)
    return pieces, wrap(pieces, screen.meshes)


def holds(wraps, points):
    nudges = 1e-7 * np.vstack([np.eye(3), -np.eye(3)])[:, None]  # so that flat hulls count too
    solids = [(w.hull.points + nudges).reshape(-1, 3) for w in wraps]
    planes = [ConvexHull(solid, qhull_options="QJ").equations for solid in solids]
    return np.any([(points @ p[:, :3].T + p[:, 3]).max(axis=1) < 1e-6 for p in planes], axis=0)


@given(st.integers(0, 10**6), st.sampled_from([4, 40, 900, 6000]), st.sampled_from([1, 0.01]))
def test_a_small_hull_is_small_and_encloses_every_point(seed, count, squash):
    rng = np.random.default_rng(seed)
    points = Rotation.random(rng=rng).apply(unit(rng.normal(size=(count, 3))) * (1, 0.3, squash))
    corners, faces = small_hull(points)
    assert len(corners) <= MOST_CORNERS and beyond(points, corners, faces) < 1e-6
    exact, exact_faces = hull(points)
    assert triangle_areas(corners[faces]).sum() < 1.12 * triangle_areas(exact[exact_faces]).sum()


def test_flat_points_give_one_sheet_that_looks_the_right_way():
    corners, faces = hull(wall(cells=5).vertices, facing=(0, -1, 0))
    a, b, c = corners[faces].transpose(1, 0, 2)
    assert len(corners) == 4 and np.cross(b - a, c - a).sum(axis=0) / 2 == pytest.approx((0, -4, 0))


def test_points_on_a_line_have_no_hull():
    assert not len(hull(np.outer(np.arange(5), (1, 2, 3)))[1])


def test_loose_pieces_are_welded_across_seams():
    one, other = box((0, 0, 0), (1, 1, 1)), box((2, 0, 0), (3, 1, 1))
    triangles = np.concatenate([mesh.vertices[mesh.faces] for mesh in (one, other)])
    assert loose_pieces(Mesh(triangles, np.arange(72))).tolist() == [0] * 12 + [1] * 12


@pytest.mark.parametrize(
    "mesh",
    [
        ring(0, 0.3, cells=(200, 100)),
        box((-0.3, -0.2, -0.1), (0.3, 0.2, 0.1)),
        lathe([(0, -0.5), (0.01, -0.5), (0.01, 0.5), (0, 0.5)]),
        lathe([(0.2, -0.2), (0.2, 0.2)]),
    ],
    ids=["ball", "box", "rod", "mug wall"],
)
@pytest.mark.parametrize("through", [False, True])
def test_a_convex_piece_stays_one_patch(mesh, through):
    (piece,), (only,) = wrapped([mesh], (1, -2, 1), through)
    assert beyond(piece.points, only.hull.points, only.hull.faces) < 1e-6


@pytest.mark.parametrize("eye", [(0, -0.6, 0), (0.6, 0, 0), (0.4, -0.4, 0.2)])
@pytest.mark.parametrize("through", [False, True])
def test_a_curved_handle_leaves_room_for_the_fingers(eye, through):
    handle = ring(0.06, 0.008, arc=(-math.pi / 2, math.pi / 2))
    pieces, wraps = wrapped([handle], eye, through)
    assert 2 <= len(wraps) <= 8
    assert holds(wraps, np.concatenate([piece.samples(300)[0] for piece in pieces])).all()
    turns = np.linspace(-1.4, 1.4, 30)
    assert not holds(wraps, 0.04 * np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])).any()


def test_a_grille_does_not_give_a_patch_for_every_bar():
    bars = [wall((x, x + 0.004), (-0.05, 0.05)) for x in np.arange(-0.5, 0.5, 0.008)]
    pieces, wraps = wrapped(bars, (0, -3, 0))
    assert len(pieces) == 125 and len(wraps) <= 32
    assert sum(w.paint.area for w in wraps) == pytest.approx(125 * 0.0004, rel=1e-3)


def test_an_exact_sheet_of_a_dense_mesh_is_light_and_keeps_its_area():
    screen = Screen(view_from((0, -1, 0)), placed(ring(0, 0.3, cells=(400, 200))))
    (piece,) = select(screen, rectangle((300, 200), (700, 600)))
    (sheet,) = sheets([piece])
    assert len(sheet.faces) < len(piece.faces) / 3
    assert sheet.area == pytest.approx(piece.area, rel=0.002)
