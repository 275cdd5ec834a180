"""Static meshes as an asset store might have them: one node, no joints, Y up."""

import numpy as np

from synoptic.geometry.primitives import box


def write_obj(path, triangles):
    points = np.reshape(triangles, (-1, 3))
    unique, faces = np.unique(points.round(6), axis=0, return_inverse=True)
    lines = [f"v {x} {z} {-y}" for x, y, z in unique.tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in (faces.reshape(-1, 3) + 1).tolist()]
    path.write_text("\n".join(lines) + "\n")
    return path


def boxes(*corners):
    meshes = [box(low, high) for low, high in corners]
    return np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes])


def solid(xs, ys, zs, is_filled):
    """The skin of the filled cells of a grid: one welded, watertight piece."""
    stops = [np.array(axis) for axis in (xs, ys, zs)]
    triangles = []
    for cell in np.ndindex(*(len(axis) - 1 for axis in stops)):
        low, high = (
            np.array([axis[i + d] for axis, i in zip(stops, cell, strict=True)]) for d in (0, 1)
        )
        if not is_filled(*(low + high) / 2):
            continue
        for triangle in boxes((low, high)):
            normal = np.cross(triangle[1] - triangle[0], triangle[2] - triangle[0])
            beyond = triangle.mean(axis=0) + 1e-3 * normal / np.linalg.norm(normal)
            inside = all(
                axis[0] < value < axis[-1] for axis, value in zip(stops, beyond, strict=True)
            )
            if not (inside and is_filled(*beyond)):
                triangles.append(triangle)
    return np.array(triangles)


def bar_handle(x, face_y, low, high):
    bar = (x - 0.012, face_y - 0.085, low), (x + 0.012, face_y - 0.06, high)
    posts = [
        ((x - 0.008, face_y - 0.065, z), (x + 0.008, face_y + 0.005, z + 0.016))
        for z in (low + 0.01, high - 0.026)
    ]
    return boxes(bar, *posts)


def write_fridge(path):
    """0.8 by 0.8 by 1.7 m, with a shelf at 0.9 m. Its door and handle are loose pieces."""

    def is_filled(x, y, z):
        return abs(x) > 0.36 or y > 0.36 or z < 0.9 or z > 1.66

    cabinet = solid((-0.4, -0.36, 0.36, 0.4), (-0.26, 0.36, 0.4), (0, 0.9, 1.66, 1.7), is_filled)
    door = boxes(((-0.4, -0.315, 0.6), (0.4, -0.265, 1.7)))
    return write_obj(path, np.concatenate([cabinet, door, bar_handle(-0.32, -0.315, 0.9, 1.3)]))


def write_welded_door(path):
    """2.2 m tall. The leaf is only a thinner stretch of the same solid as its frame."""

    def is_filled(x, y, z):
        is_frame = abs(x) > 0.45 or z > 2.1
        is_post = -0.39 < x < -0.365 and (0.85 < z < 0.87 or 1.18 < z < 1.2)
        is_bar = -0.39 < x < -0.365 and 0.85 < z < 1.2 and abs(y) > 0.08
        return (is_frame and abs(y) < 0.06) or abs(y) < 0.02 or is_post or is_bar

    xs = (-0.55, -0.45, -0.39, -0.365, 0.45, 0.55)
    ys = (-0.105, -0.08, -0.06, -0.02, 0.02, 0.06, 0.08, 0.105)
    return write_obj(path, solid(xs, ys, (0, 0.85, 0.87, 1.18, 1.2, 2.1, 2.2), is_filled))
