"""Frames, meshes, rays, selections and hulls. Knows nothing of the document."""
