"""The area selected, against closed forms and against rays cast one by one."""

import math

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation

from synoptic.geometry.box_tree import BoxTree
from synoptic.geometry.frames import rotation, unit
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.primitives import box
from synoptic.geometry.regions import signed_areas
from synoptic.geometry.selection import Screen, lasso, rectangle, select, stroke
from tests.painting.shapes import SIZE, grid_mesh, placed, ring, view_from, wall

EVERYTHING = rectangle((0, 0), SIZE)
either_camera = pytest.mark.parametrize("flat", [False, True], ids=["perspective", "orthographic"])
any_density = pytest.mark.parametrize("cells", [1, 7, 60, 220])


def on_wall(view, corners):
    return lasso(view.project([(x, 0, z) for x, z in corners]))


def square(view, half=0.5):
    return on_wall(view, [(-half, -half), (half, -half), (half, half), (-half, half)])


def area(pieces, part="part0"):
    return sum(piece.area for piece in pieces if piece.part == part)


@either_camera
@any_density
def test_a_slanted_view_of_a_wall_gives_the_square_drawn_on_it(flat, cells):
    view = view_from((2.5, -2, 1.5), orthographic=flat)
    (piece,) = select(Screen(view, placed(wall(cells=cells))), square(view, 0.31))
    assert piece.area == pytest.approx(0.62**2, rel=1e-5)
    assert np.abs(piece.points).max(axis=0) == pytest.approx((0.31, 0, 0.31), abs=1e-5)
    assert piece.facing == pytest.approx((0, -1, 0))


@either_camera
def test_a_small_lasso_on_a_cube_has_its_own_corners_and_no_back_face(flat):
    view = view_from((1, -4, 1), orthographic=flat)
    circle = [(0.1 * math.cos(a), 0.1 * math.sin(a)) for a in np.arange(200) * math.tau / 200]
    (piece,) = select(Screen(view, placed(box((-1, 0, -1), (1, 2, 1)))), on_wall(view, circle))
    assert piece.area == pytest.approx(math.pi * 0.01, rel=1e-3)


@either_camera
@any_density
def test_a_lasso_that_crosses_itself_takes_both_loops(flat, cells):
    view = view_from((1, -3, 1), orthographic=flat)
    bow = on_wall(view, [(-0.6, -0.4), (0.6, 0.4), (0.6, -0.4), (-0.6, 0.4)])
    assert area(select(Screen(view, placed(wall(cells=cells))), bow)) == pytest.approx(0.48, 1e-4)


def test_going_round_twice_leaves_no_hole():
    loop = [(0, 0), (10, 0), (10, 10), (0, 10), (1, 1), (9, 1), (9, 9), (1, 9)]
    assert lasso(loop).contains(shapely.Point(5, 5))


@either_camera
@any_density
@pytest.mark.parametrize(
    ("x", "z", "occluder_cells"),
    [((0.1, 3), (-3, 3), 1), ((0.2, 0.23), (-3, 3), 1), ((0.1, 0.25), (-0.3, -0.1), 80)],
    ids=["large", "thin", "small and dense"],
)
def test_a_nearer_face_casts_its_exact_shadow(flat, cells, x, z, occluder_cells):
    view = view_from(orthographic=flat)
    meshes = placed(wall(cells=cells), wall(x, z, -1, occluder_cells))
    scale = 1 if flat else 4 / 3
    hidden = np.ptp(np.clip(np.array([x, z]) * scale, -0.5, 0.5), axis=1).prod()
    pieces = select(Screen(view, meshes), square(view))
    assert area(pieces) == pytest.approx(1 - hidden, rel=1e-4)
    assert area(pieces, "part1") == pytest.approx(hidden / scale**2, rel=1e-3)


def test_a_bar_across_one_triangle_leaves_two_pieces():
    view = view_from()
    pieces = select(Screen(view, placed(wall(), wall((0, 0.002), (-3, 3), -1))), square(view))
    assert [piece.part for piece in pieces].count("part0") == 2


@pytest.mark.parametrize(("cells", "error"), [(9, 1e-4), (200, 0.005)])
def test_a_grille_of_many_meshes_hides_its_share(cells, error):
    view = view_from(orthographic=True)
    bars = [wall((x, x + 0.006), (-3, 3), -1) for x in np.arange(-0.49, 0.5, 0.02)]
    behind = wall((-0.5, 0.5), (-0.5, 0.5), cells=cells)
    pieces = select(Screen(view, placed(behind, *bars)), square(view))
    assert area(pieces) == pytest.approx(0.7, rel=error)


def test_faces_too_small_to_cut_still_add_up():
    view = view_from((0.3, -4, 0.2), orthographic=True)
    meshes = placed(wall((-0.5, 0.5), (-0.5, 0.5), cells=300), wall((-0.2, 0.113), (-3, 3), -0.1))
    assert area(select(Screen(view, meshes), EVERYTHING)) == pytest.approx(1 - 0.313, rel=0.005)


@either_camera
@any_density
def test_a_dense_ball_hides_a_disc(flat, cells):
    view = view_from(orthographic=flat)
    ball = ring(0, 0.2, cells=(100, 236), centre=(0, -1, 0))
    radius = 0.2 if flat else 4 * math.tan(math.asin(0.2 / 3))
    pieces = select(Screen(view, placed(wall(cells=cells), ball)), square(view))
    assert area(pieces) == pytest.approx(1 - math.pi * radius**2, rel=0.002)
    cap = math.tau * 0.2**2 * (1 if flat else 1 - 0.2 / 3)
    assert area(pieces, "part1") == pytest.approx(cap, rel=0.01)


@either_camera
@any_density
def test_a_ball_sunk_in_the_wall_hides_only_what_it_pushes_through(flat, cells):
    view = view_from(orthographic=flat)
    ball = ring(0, 0.5, cells=(120, 120), centre=(0, 0.4, 0))
    pieces = select(Screen(view, placed(wall(cells=cells), ball)), square(view))
    assert area(pieces) == pytest.approx(1 - math.pi * 0.3**2, rel=0.002)
    assert area(pieces, "part1") == pytest.approx(math.tau * 0.5 * 0.1, rel=0.005)


@either_camera
@any_density
def test_two_walls_that_cross_each_show_half(flat, cells):
    view = view_from(orthographic=flat)
    crossing = Placed(wall((-2, 2), (-2, 2)), rotation((0, 0, 1), 0.4, (0.13, 0, 0)), "other")
    pieces = select(Screen(view, [*placed(wall(cells=cells)), crossing]), square(view))
    assert area(pieces) == pytest.approx(0.37, rel=1e-3)


def test_a_floor_that_runs_behind_the_eye_is_cut_at_the_near_plane():
    floor = grid_mesh(np.array([[(-9, -9, 0), (-9, 9, 0)], [(9, -9, 0), (9, 9, 0)]], float))
    view = view_from((0, 0, 1), (0, 3, 0))
    outline = lasso(view.project([(-0.5, 2, 0), (0.5, 2, 0), (0.5, 5, 0), (-0.5, 5, 0)]))
    assert area(select(Screen(view, placed(floor)), outline)) == pytest.approx(3, rel=1e-5)


def test_what_the_near_plane_cuts_away_hides_nothing():
    view = view_from(near_m=1.0, orthographic=True)
    blade = Placed(wall((-3, 3), (-3, 3), -3), rotation((0, 0, 1), 0.7, (0, -3, 0)), "blade")
    pieces = select(Screen(view, [*placed(wall()), blade]), square(view))
    assert area(pieces) == pytest.approx(0.5, rel=1e-4)
    assert area(pieces, "blade") == pytest.approx(0.5 / math.cos(0.7), rel=1e-4)


def test_back_faces_hide_but_are_taken_only_by_painting_through():
    view = view_from(orthographic=True)
    away = wall((1, -1), y=-1)
    screen = Screen(view, placed(wall(), away))
    assert select(screen, square(view)) == []
    pieces = select(screen, square(view), through=True)
    assert [piece.area for piece in pieces] == pytest.approx([1, 1])
    assert [piece.facing[1] for piece in pieces] == pytest.approx([-1, 1])


def test_a_piece_runs_across_seams_and_materials():
    left, right = wall((-1, 0), cells=4), wall((0, 1), cells=4)
    soup = Mesh(left.vertices[left.faces], np.arange(left.faces.size))
    view = view_from()
    meshes = [Placed(mesh, np.eye(4), "door") for mesh in (soup, right)]
    assert len(select(Screen(view, meshes), square(view, 0.7))) == 1


@pytest.mark.parametrize("outline", [lasso([]), lasso([(1, 1), (5, 5), (9, 9)]), stroke((3, 3), 2)])
def test_an_outline_round_nothing_selects_nothing(outline):
    empty = Mesh(np.empty((0, 3)), np.empty((0, 3)))
    assert select(Screen(view_from(), placed(wall(), empty)), outline) == []


@pytest.mark.parametrize("seed", range(12))
def test_in_a_random_heap_all_that_is_taken_shows_and_covers_the_outline(seed):
    rng = np.random.default_rng(seed)
    solids = [box((-3, 1, -3), (3, 2, 3))]
    for _ in range(7):
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.random(rng=rng).as_matrix()
        matrix[:3, 3] = rng.uniform(-0.5, 0.5, 3)
        half = rng.uniform(0.01, 0.6, 3)
        solid = box(-half, half) if rng.random() < 0.6 else ring(0.4, 0.1, cells=(20, 8))
        solids.append(solid.transformed(matrix))
    view = view_from(orthographic=bool(seed % 2))
    outline = lasso(rng.uniform((250, 150), (750, 650), (9, 2)))
    triangles = np.concatenate(
        [p.triangles for p in select(Screen(view, placed(*solids)), outline)]
    )

    # Closed solids before a backdrop: each pixel of the outline shows exactly one front face.
    areas_px = -signed_areas(view.project(triangles))
    assert areas_px.min() > -1e-3
    assert areas_px.sum() == pytest.approx(outline.area, rel=1e-3)
    points = np.einsum("ij,ijk->ik", rng.dirichlet((2, 2, 2), len(triangles)), triangles)
    origins, _ = view.rays(view.project(points))
    nearest = np.min([BoxTree(s).first_hits(origins, unit(points - origins))[0] for s in solids], 0)
    hidden = nearest < np.linalg.norm(points - origins, axis=1) - 1e-3
    assert areas_px[hidden].sum() < 1e-4 * outline.area
