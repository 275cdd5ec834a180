"""Public: simple meshes, and the convex hull of points as (points, faces)."""

from synoptic.geometry.hulls import hull
from synoptic.geometry.primitives import box, cylinder, lathe

__all__ = ["box", "cylinder", "hull", "lathe"]
