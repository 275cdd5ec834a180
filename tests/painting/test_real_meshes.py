"""Other people's meshes, checked against rays cast one by one."""

import numpy as np
import pytest
import shapely

from editor.tools.painting.paint import TouchTool
from synoptic.formats.importing import ImportOptions, import_mesh
from synoptic.geometry.frames import unit
from synoptic.geometry.rays import cast
from synoptic.geometry.regions import signed_areas
from synoptic.geometry.selection import Piece, Screen, lasso, select
from tests.assets import FACTS, asset
from tests.painting.driving import Hand, front
from tests.painting.shapes import view_from


def imported(name):
    path, facts = asset(name), FACTS["objects"][name]
    return import_mesh(path, ImportOptions(up=facts["up"], height_m=facts["real_height_m"]))


def fronts_at(view, meshes, pixels):
    origins, ways = view.rays(pixels)
    hits, fronts = cast(meshes, origins, ways), 0
    for index, placed in enumerate(meshes):
        a, b, c = placed.triangles()[hits.face[hits.mesh == index]].transpose(1, 0, 2)
        fronts += ((np.cross(b - a, c - a) * ways[hits.mesh == index]).sum(axis=1) < 0).sum()
    return fronts


@pytest.mark.parametrize("name", ["fridge-kaykit", "door-aws", "chair-kaykit", "mug-ycb"])
def test_the_selection_covers_the_pixels_that_show_a_front_face(name):
    obj = imported(name)
    centre, size = obj.bounds.mean(axis=0), np.linalg.norm(np.ptp(obj.bounds, axis=0))
    view = view_from(centre + size * unit((0.5, -1, 0.4)), centre)
    outline = lasso([(300, 100), (700, 150), (350, 700), (650, 650)])
    taken = Piece.joined(select(Screen(view, obj.placed()), outline))

    pixels = np.mgrid[300:700:1.3, 100:700:1.3].reshape(2, -1).T
    fronts = fronts_at(view, obj.placed(), pixels[shapely.contains_xy(outline, *pixels.T)])
    covered = -signed_areas(view.project(taken.triangles)).sum()
    assert covered == pytest.approx(fronts * 1.3**2, rel=0.01)


def test_a_scanned_mug_handle_keeps_its_finger_hole():
    view = view_from((0.02, -0.2, 0.04), (0.02, 0, 0.04), orthographic=True)
    hand = Hand(TouchTool, imported("mug-ycb"), view, through=True)
    hand.drag(front(0.033, 0.008, 0.07, 0.074))
    assert 2 <= len(hand.surface.patches) <= 6
    from_the_side = shapely.polygons(hand.surface.triangles[..., ::2])
    assert not shapely.intersects(from_the_side, shapely.Point(0.04, 0.042).buffer(0.005)).any()


def test_one_click_takes_a_lever_without_its_plate_on_both_sides_of_a_door():
    hand = Hand(TouchTool, imported("door-kenney"), mirror="y")
    hand.click((-0.304, -0.118, 1.007))
    assert hand.box[:, 1] == pytest.approx((-0.118, 0.118), abs=0.002)
    assert np.ptp(hand.box[:, 2]) < 0.1


def test_one_click_takes_the_fridge_handle_and_not_its_door():
    hand = Hand(TouchTool, imported("fridge-kaykit"))
    hand.click((-0.332, -0.754, 1.198))
    assert "door_top" in hand.surface.part and np.ptp(hand.box, axis=0).max() < 0.4


@pytest.mark.parametrize("name", ["door-aws", "door-dungeon", "fridge-kenney", "oven-kaykit"])
def test_small_outlines_anywhere_take_what_shows_in_them(name):
    obj, rng = imported(name), np.random.default_rng(0)
    centre, size = obj.bounds.mean(axis=0), np.linalg.norm(np.ptp(obj.bounds, axis=0))
    view, meshes = view_from(centre + size * unit((0.5, -1, 0.4)), centre), obj.placed()
    for corner in view.project(rng.uniform(*obj.bounds, (40, 3))):
        outline = shapely.box(*corner, *(corner + 20))
        pieces = select(Screen(view, meshes), outline)
        covered = -sum(signed_areas(view.project(piece.triangles)).sum() for piece in pieces)
        pixels = corner + np.mgrid[0.25:20:0.5, 0.25:20:0.5].reshape(2, -1).T
        assert covered == pytest.approx(fronts_at(view, meshes, pixels) / 4, abs=12), corner
