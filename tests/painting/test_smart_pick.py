"""What one click takes, and what pointing shows of it."""

import numpy as np
import pytest
import trimesh

from editor.tools.overlay import Triangles
from editor.tools.painting.paint import TouchTool
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.primitives import box
from synoptic.geometry.selection.necks import handle_at
from tests.painting.driving import Hand, alone, front
from tests.painting.shapes import view_from
from tests.painting.test_real_meshes import imported


def turned(radius_at):
    """A smooth solid of revolution, 1 m high."""
    heights = np.linspace(0, 1, 160)
    profile = [(0, 0), *zip(radius_at(heights), heights, strict=True), (0, 1)]
    solid = trimesh.creation.revolve(profile, sections=48)
    return Mesh(solid.vertices, solid.faces), solid.triangles_center[:, 2]


def test_a_bar_between_two_bodies_is_taken_up_to_where_it_flares():
    mesh, heights = turned(lambda z: 0.03 + 0.25 / (1 + np.exp((0.2 - np.abs(z - 0.5)) / 0.015)))
    taken = handle_at(mesh, int(np.argmin(np.abs(heights - 0.47))))
    assert taken[np.abs(heights - 0.5) < 0.12].all()
    assert not taken[np.abs(heights - 0.5) > 0.2].any()
    assert handle_at(mesh, int(np.argmin(np.abs(heights - 0.1)))) is None


def test_a_ball_has_no_handle():
    ball = trimesh.creation.icosphere(4)
    assert handle_at(Mesh(ball.vertices, ball.faces), 7) is None


def lit(hand, place):
    hand.tool.hover(hand.at(place))
    shown = [d.corners for d in hand.tool.drawings(hand.view) if isinstance(d, Triangles)]
    return np.concatenate([np.empty((0, 3, 3)), *shown]).reshape(-1, 3)


def test_one_click_takes_the_handle_of_a_scanned_mug():
    view = view_from((0.3, 0, 0.04), (0, 0, 0.04), orthographic=True)
    hand = Hand(TouchTool, imported("mug-ycb"), view, shape="pick")
    assert lit(hand, (0, 0.03, 0.04))[:, 0].min() < -0.03
    assert lit(hand, (0, 0, 0.04))[:, 0].min() > 0.025
    hand.click((0, 0, 0.04))
    low, high = hand.box
    assert low[0] > 0.025 and high[0] > 0.055 and high[2] - low[2] > 0.05


def test_the_lasso_shows_the_handle_that_a_click_would_take_but_not_the_door():
    hand = Hand(TouchTool)
    assert np.ptp(lit(hand, (0.365, -0.05, 0.5)), axis=0) == pytest.approx((0.03, 0.02, 0.2), 1e-4)
    assert not len(lit(hand, (0, 0, 0.5)))


def test_an_outline_over_the_edge_of_a_door_paints_the_door():
    hand = Hand(TouchTool)
    hand.drag(front(-0.58, 0.4, -0.47, 0.6))
    assert hand.surface.part == "door"


def test_the_border_of_a_face_can_be_painted_though_a_panel_covers_its_middle():
    leaf, panel = box((-0.5, 0, 0), (0.5, 0.04, 1)), box((-0.3, -0.02, 0.2), (0.3, 0, 0.8))
    hand = Hand(TouchTool, alone(leaf, panel))
    hand.drag(front(0.38, 0.4, 0.46, 0.5))
    assert hand.surface.area == pytest.approx(0.008, rel=0.01)


def test_a_click_just_beside_a_thin_handle_takes_the_handle():
    hand = Hand(TouchTool)
    x, y = hand.view.project((0.38, -0.05, 0.5))
    hand.click((x + 4, y))
    assert np.ptp(hand.box, axis=0) == pytest.approx((0.03, 0.02, 0.2), abs=1e-3)
