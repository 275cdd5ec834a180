"""Small documents and files for the window's tests."""

import math

from editor.workspace import Workspace
from synoptic.formats import native
from synoptic.geometry.primitives import box
from synoptic.model import Draft, Joint, Patch, Role, SynopticObject
from synoptic.model.edits.joints import set_joint
from synoptic.model.edits.parts import add_part
from synoptic.model.edits.slots import add_slot
from synoptic.model.edits.surfaces import add_surface

AWKWARD_NAME = '<b>&"'


def cupboard():
    """Parts body, door and lid; the surface knob; the slot shelf; the unbound role role_grip."""
    draft = Draft(SynopticObject("Cupboard"))
    add_part(draft, "Body", box((-0.3, -0.2, 0), (0.3, 0.3, 1.2)))
    add_part(draft, "Door", box((-0.3, -0.25, 0), (0.3, -0.21, 1.2)), parent_id="body")
    add_part(draft, "Lid", box((-0.3, -0.2, 1.21), (0.3, 0.3, 1.25)))
    set_joint(draft, "door", Joint("hinge", (0.3, -0.25, 0), (0, 0, 1), (0, math.pi / 2)))
    corners = [(-0.25, -0.25, 0.9), (-0.15, -0.25, 0.9), (-0.15, -0.25, 1.0)]
    patch = Patch.from_arrays(corners, [(0, 1, 2)], (0, -1, 0))
    add_surface(draft, "Knob", "interaction", [patch], "door")
    add_slot(draft, (0, 0, 1.25), "lid", "Shelf")
    draft.add(Role, "Grip", kind="interaction")
    return draft.obj


def open_saved(designer, path):
    native.save(obj := cupboard(), path)
    tab = designer.window.add_document(Workspace(obj, path), path)
    designer.wait()
    return tab


def write_box_mesh(path, size=(0.6, 0.5, 1.2)):
    """An OBJ file, which has Y up."""
    x, y, z = size
    mesh = box((0, 0, 0), (x, z, y))
    lines = [f"v {a} {b} {c}" for a, b, c in mesh.vertices.tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in (mesh.faces + 1).tolist()]
    path.write_text("\n".join(lines) + "\n")
    return path
