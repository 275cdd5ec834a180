"""Small scenes, and ways to read their pixels and to work the mouse."""

import io

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from synoptic.geometry.mesh import Material, Mesh
from synoptic.geometry.primitives import box
from synoptic.model import Part, Patch, Shape, SynopticObject

FRONT = (0, -4, 0.5)
GREEN = Material(color=(0.0, 0.6, 0.0, 1.0), roughness=1.0)
GREY = Material(color=(0.3, 0.3, 0.3, 1.0), roughness=1.0)
SQUARE = [(0, 1, 2), (0, 2, 3)]


def part(name, *meshes, **fields):
    return Part(name, name, shapes=tuple(Shape(mesh) for mesh in meshes), **fields)


def object_of(*meshes, **fields):
    parts = tuple(part(f"part_{index}", mesh) for index, mesh in enumerate(meshes))
    return SynopticObject("Thing", parts=parts, **fields)


def cube(material=GREEN):
    return box((-0.5, -0.5, 0), (0.5, 0.5, 1), material)


def wall(material, y=0.0, **attributes):
    """A metre square that faces the front."""
    corners = [(-0.5, y, 0), (0.5, y, 0), (0.5, y, 1), (-0.5, y, 1)]
    return Mesh(corners, SQUARE, material=material, **attributes)


def floor_patch(left, front, right, back):
    corners = [(left, front, 0), (right, front, 0), (right, back, 0), (left, back, 0)]
    return Patch.from_arrays(corners, SQUARE, (0, 0, 1))


def textured_wall(texels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(texels, np.uint8)).save(file, "PNG")
    material = Material(color=(1, 1, 1, 1), roughness=1.0, texture=file.getvalue())
    return wall(material, uv=[(0, 1), (1, 1), (1, 0), (0, 0)])


def as_array(image):
    image = image.convertToFormat(QImage.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def pixels(viewport):
    """The scene alone, at rest."""
    viewport.grab_image()
    return as_array(viewport.canvas.grabFramebuffer())


def on_screen(viewport):
    return as_array(viewport.screen().grabWindow(viewport.winId()).toImage())


def colors_at(viewport, points, picture=None):
    picture = pixels(viewport) if picture is None else picture
    x, y = viewport.view().project(points).astype(int).T
    return picture[y, x]


def is_green(colors):
    return colors[..., 1] > colors[..., [0, 2]].max(axis=-1) + 40


def near(colors, color, tolerance=30):
    return np.abs(colors - 255 * np.array(color[:3])).max(axis=-1) < tolerance


def extent(mask):
    rows, columns = np.nonzero(mask)
    return np.array([[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]])


def drag(widget, button, start, end, modifiers=Qt.NoModifier):
    QTest.mousePress(widget, button, modifiers, QPoint(*start))
    for share in (0.5, 1.0):
        x, y = np.add(start, share * np.subtract(end, start))
        QTest.mouseMove(widget, QPoint(round(x), round(y)))
    QTest.mouseRelease(widget, button, modifiers, QPoint(*end))
