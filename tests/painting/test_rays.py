import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from synoptic.geometry import rays
from synoptic.geometry.frames import scaling, translation, unit
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.view import Ray
from tests.painting.shapes import placed, ring, wall


@pytest.fixture(params=["embree", "numpy"])
def radius(request, monkeypatch):
    """Differs by engine, so that neither finds the other's tree."""
    if request.param == "numpy":
        monkeypatch.setitem(sys.modules, "embreex.mesh_construction", None)
    return 1.0 if request.param == "numpy" else 1.01


def test_rays_meet_a_scaled_ball_where_the_closed_form_says(radius):
    ball = Placed(ring(0, radius, cells=(200, 100)), translation((0, 5, 0)) @ scaling(2))
    ways = unit(np.random.default_rng(0).normal((0, 1, 0), 0.25, (3000, 3)))
    hits = rays.cast([ball], np.zeros_like(ways), ways)
    chord = (2 * radius) ** 2 - 25 * (1 - ways[:, 1] ** 2)
    met = chord > 0.3
    assert hits.distance[met] == pytest.approx(5 * ways[met, 1] - np.sqrt(chord[met]), abs=0.005)
    assert (chord < 0).any() and (hits.face[chord < 0] == -1).all()
    centres = ball.triangles()[hits.face[met]].mean(axis=1)
    assert np.abs(centres - ways[met] * hits.distance[met, None]).max() < 0.06


def test_no_ray_slips_through_a_shared_corner(radius):
    mesh = wall(y=radius, cells=8)
    inner = mesh.vertices[np.abs(mesh.vertices[:, ::2]).max(axis=1) < 1]
    hits = rays.cast(placed(mesh), inner - (0, 3, 0), (0, 1, 0))
    assert hits.distance == pytest.approx(3)


def test_empty_meshes_and_meshes_off_the_ray_cost_no_tree():
    empty, aside = Mesh(np.empty((0, 3)), np.empty((0, 3))), wall(x=(7, 8.5))
    hit = rays.pick(
        placed(empty, aside, wall()), Ray(np.array([0, -2.0, 0]), np.array([0, 1.0, 0]))
    )
    assert hit.placed.part == "part2"
    assert not rays.is_prepared(aside)


def test_an_object_may_have_thousands_of_meshes():
    meshes = placed(*(wall(y=-y) for y in np.linspace(1, 2, 1500)))
    assert rays.cast(meshes, (0, -3, 0), (0, 1, 0)).mesh[0] == 1499


def test_threads_share_a_tree():
    meshes = placed(wall(y=0.25, cells=60))
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: rays.cast(meshes, (0.1, -1, 0.2), (0, 1, 0)), range(8))
    assert [hits.distance[0] for hits in found] == pytest.approx([1.25] * 8)
