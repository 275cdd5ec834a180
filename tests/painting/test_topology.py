import numpy as np
import pytest
import trimesh

from synoptic.geometry import topology


@pytest.mark.parametrize("at_once", [7, 2**17])
def test_faces_are_grouped_as_trimesh_joins_their_corners(monkeypatch, at_once):
    monkeypatch.setattr(topology, "_FACES_AT_ONCE", at_once)
    faces = np.random.default_rng(0).integers(400, size=(90, 3))
    edges = trimesh.geometry.faces_to_edges(faces)
    theirs = trimesh.graph.connected_component_labels(edges, 400)[faces[:, 0]]
    ours = topology.face_groups(faces)
    assert 1 < ours.max() + 1 == len(set(theirs)) < len(faces)
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)
