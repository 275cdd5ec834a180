import numpy as np
import pytest
from PySide6.QtGui import QColor, QPalette

from editor.viewport import preferences
from editor.viewport.render.stand_in import encloses_space, stand_in
from synoptic.geometry.mesh import Material, Mesh
from synoptic.geometry.primitives import box, lathe
from tests.viewport.looking import (
    FRONT,
    GREEN,
    GREY,
    colors_at,
    cube,
    extent,
    is_green,
    near,
    object_of,
    on_screen,
    pixels,
    textured_wall,
    wall,
)

MIDDLE = (0, 0, 0.5)
QUARTERS = [(-0.25, 0, 0.75), (0.25, 0, 0.75), (-0.25, 0, 0.25), (0.25, 0, 0.25)]


def ball(sides):
    angles = np.linspace(0, np.pi, sides // 2)
    profile = np.column_stack([0.5 * np.sin(angles), 0.5 - 0.5 * np.cos(angles)]).round(9)
    return lathe(profile.tolist(), GREEN, sides)


@pytest.mark.parametrize("side_px", [16, 256])  # the larger is decoded in the background
def test_a_texture_starts_at_its_top_left(show, side_px):
    quarters = np.array([[(230, 0, 0), (0, 230, 0)], [(0, 0, 230), (230, 230, 0)]])
    texels = quarters.repeat(side_px // 2, axis=0).repeat(side_px // 2, axis=1)
    texels = texels + np.random.default_rng(0).integers(20, size=texels.shape)
    seen = colors_at(show(object_of(textured_wall(texels)), FRONT), QUARTERS)
    assert ((seen > 120) == (quarters.reshape(4, 3) > 0)).all()


def test_texture_material_and_vertex_colors_agree_in_srgb(show):
    srgb = np.array([188, 124, 63])
    linear = (*((srgb / 255 + 0.055) / 1.055) ** 2.4, 1.0)
    meshes = [
        textured_wall(np.tile(srgb, (4, 4, 1))),
        wall(Material(color=linear, roughness=1.0)),
        wall(Material(color=(1, 1, 1, 1), roughness=1.0), colors=[linear] * 4),
    ]
    seen = np.array([colors_at(show(object_of(mesh), FRONT), MIDDLE) for mesh in meshes])
    assert np.ptp(seen, axis=0).max() <= 2
    assert np.abs(seen - srgb).max() < 14  # the front is lit so that it shows its own colour


def test_an_unreadable_texture_leaves_the_mesh_plain(show, caplog):
    material = Material(color=GREEN.color, texture=b"not an image")
    viewport = show(object_of(wall(material, uv=np.zeros((4, 2)))), FRONT)
    assert is_green(colors_at(viewport, MIDDLE))
    assert "texture cannot be read" in caplog.text


def test_a_sheet_is_seen_from_both_sides(show):
    viewport = show(object_of(wall(GREEN, normals=[(0, -1, 0)] * 4)), (0, 4, 0.5))
    assert colors_at(viewport, MIDDLE)[1] > 130


def test_a_mesh_without_normals_is_shaded_flat(show):
    viewport = show(object_of(Mesh(cube().vertices, cube().faces, material=GREEN)), (3, -3, 3))
    spots = [(0.3, -0.3), (-0.3, 0.3)]
    top = colors_at(viewport, [(a, b, 1) for a, b in spots])[:, 1]
    side = colors_at(viewport, [(0.5, a, 0.5 + b) for a, b in spots])[:, 1]
    assert max(np.ptp(top), np.ptp(side)) <= 2
    assert top.min() > side.max() + 20


def test_glass_and_holes_show_what_is_behind(show):
    glass = wall(Material(color=(1, 0, 0, 0.4)), y=-0.3)
    red, green, _ = colors_at(show(object_of(glass, wall(GREEN)), FRONT), MIDDLE)
    assert 70 < red < 140 and 90 < green < 150

    texels = np.tile((255, 0, 0, 255), (16, 16, 1))
    texels[:, 8:, 3] = 0
    solid, hole = colors_at(
        show(object_of(textured_wall(texels), wall(GREEN, 0.1)), FRONT), QUARTERS[:2]
    )
    assert solid[0] > 200 and solid[1] < 50 and is_green(hole)


@pytest.mark.parametrize("orthographic", [False, True])
def test_things_are_drawn_where_the_view_projects_them(show, orthographic):
    viewport = show(object_of(cube()))
    if orthographic:
        viewport.set_camera(viewport.camera.with_other_projection())
    for eye in np.random.default_rng(1).normal(size=(4, 3)):
        viewport.look_from(5 * eye / np.linalg.norm(eye), (0.2, 0, 0.4))
        corners = viewport.view().project(cube().vertices)
        expected = [corners.min(axis=0), corners.max(axis=0)]
        assert np.abs(extent(is_green(pixels(viewport))) - expected).max() <= 1.6


def test_edges_are_anti_aliased(show):
    preferences.store("shadows", False)
    picture = pixels(show(object_of(wall(GREEN)), (1.5, -3, 1.5)))
    greenness = picture[..., 1] - picture[..., 0]
    partly = (greenness > 0.15 * greenness.max()) & (greenness < 0.8 * greenness.max())
    assert partly.sum() > 200


def test_soft_shadows_fall_on_the_floor_and_on_objects(show):
    roof = box((-0.5, -0.5, 0.85), (0.5, 0.5, 0.87), GREY)
    mat = box((0.4, 0.3, 0), (0.7, 0.8, 0.01), GREY)
    viewport = show(object_of(roof, mat), (3, 3, 1.2), (0.3, 0.5, 0))
    points = [(0.2, 0.8, 0), (0.55, 0.55, 0.01), (1.3, -0.1, 0)]
    edge = np.linspace((0.2, 0.8, 0), (0.2, 1.4, 0), 60)
    shaded, across_edge = colors_at(viewport, points)[:, 0], colors_at(viewport, edge)[:, 0]
    preferences.store("shadows", False)
    floor, on_mat, open_floor = shaded / colors_at(viewport, points)[:, 0]
    assert floor < 0.8 and on_mat < 0.8 and open_floor > 0.98
    fading = across_edge / colors_at(viewport, edge)[:, 0]
    assert ((fading > floor + 0.05) & (fading < 0.95)).sum() >= 4


def test_the_backdrop_follows_the_palette(show):
    viewport = show(object_of())
    dark = pixels(viewport)
    viewport.setPalette(QPalette(QColor("#f0f0f0")))
    assert dark.max() < 100 and pixels(viewport).min() > 170


def test_the_grid_has_lines_at_whole_metres(show):
    preferences.store("grid", True)
    viewport = show(object_of(), (0.5, 0.5, 4), (0.5, 0.5, 0))
    x, y = viewport.view().project((1, 0.45, 0)).astype(int)
    row = pixels(viewport)[y, :, 0]
    assert row[x - 1 : x + 2].max() > row[x + 7] + 7


@pytest.mark.parametrize("size_m", [0.05, 1.0, 50.0])
def test_framing_fills_the_picture_at_any_size(show, size_m):
    mesh = box((3 * size_m, 0, 0), (4 * size_m, size_m, size_m), GREEN)
    viewport = show(object_of(mesh))
    (left, top), (right, bottom) = extent(is_green(pixels(viewport)))
    assert left > 0 and top > 0 and right < 480 and 0.8 * 360 < bottom - top < 0.9 * 360
    x, y, z = viewport.view().forward
    assert y > 0.7 and x < -0.3 and z < -0.2  # from the front, the right and above


def test_a_heavy_mesh_is_rough_at_first_and_fine_at_rest(show, qtbot):
    viewport = show(object_of(ball(300)))
    qtbot.waitUntil(lambda: viewport.canvas.renderer.device.count("mesh") == 1, timeout=30_000)
    qtbot.waitUntil(lambda: not viewport.canvas.rough, timeout=30_000)
    assert viewport.canvas.renderer.device.count("stand-in") == 1
    in_slices = pixels(viewport)
    viewport.set_camera(viewport.camera.orbited(0, 0))
    assert np.array_equal(in_slices, pixels(viewport))
    assert near(colors_at(viewport, MIDDLE, on_screen(viewport)), (0, 0.75, 0), 40)


def test_a_stand_in_keeps_to_its_budget_and_its_shape():
    light, error = stand_in(ball(300), 5000)
    assert 2500 < len(light.faces) < 8000
    assert np.abs(np.linalg.norm(light.vertices - MIDDLE, axis=1) - 0.5).max() < error
    assert encloses_space(light)


def test_only_a_closed_outward_mesh_encloses_space():
    mesh = cube()
    assert encloses_space(mesh)
    assert not encloses_space(Mesh(mesh.vertices, mesh.faces[:, ::-1]))
    assert not encloses_space(Mesh(mesh.vertices, mesh.faces[4:]))  # a tube
