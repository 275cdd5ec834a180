"""An object that uses every corner of the file format."""

import io

import numpy as np
from PIL import Image

from synoptic.geometry.frames import rotation, scaling, translation
from synoptic.geometry.mesh import Material, Mesh
from synoptic.geometry.primitives import box, cylinder
from synoptic.model import (
    Action,
    Draft,
    DriveJoint,
    Joint,
    Machine,
    Marker,
    Part,
    Patch,
    Perform,
    Prop,
    Role,
    Shape,
    Slot,
    State,
    Step,
    Surface,
    Sweep,
    SynopticObject,
    TemplateLink,
    Transition,
    Variable,
)


def picture(color=(200, 30, 30), kind="PNG"):
    data = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(data, kind)
    return data.getvalue()


def thing(name, mesh):
    return SynopticObject(name, portable=True, parts=(Part("body", "Body", shapes=(Shape(mesh),)),))


def cupboard():
    draft = Draft(
        SynopticObject('Küche <&> "A"', capacity=2, senses={"touch": "cold", "sight": "a"})
    )
    plain = box((-0.4, -0.3, 0), (0.4, 0.3, 1.2))
    painted = Mesh(
        plain.vertices,
        plain.faces,
        normals=plain.normals,
        uv=plain.vertices[:, :2],
        colors=np.full((len(plain.vertices), 4), 0.5),
        material=Material("Paint", (1.0, 0.9, 0.8, 1.0), texture=picture()),
    )
    body = draft.add(Part, "Body", shapes=(Shape(painted),), pivot=(0.1, 0.0, 0.0))
    glass = box((0, 0, 0), (1, 1, 1), Material("Glass", (0.2, 0.4, 0.9, 0.3)))
    door = draft.add(
        Part,
        "Door",
        parent=body.id,
        shapes=(Shape.placed(glass, translation((-0.4, -0.33, 0)) @ scaling((0.8, 0.03, 1.2))),),
        joint=Joint("hinge", (-0.4, -0.3, 0), (0, 0, 1), (-1.5, 0)),
    )
    knob = Shape.placed(cylinder(0.02, 0.05, sides=8), rotation((1, 0, 0), 1.2, (0.3, 0, 0.8)))
    slide = Joint("slide", (0.3, -0.33, 0.8), (1.0, 0.0, 0.0), (0.0, 0.05))
    draft.add(Part, "Latch", parent=door.id, shapes=(knob,), joint=slide)
    square = [[0, 1, 2], [0, 2, 3]]
    grip = [(0.2, -0.33, 0.7), (0.3, -0.33, 0.7), (0.3, -0.33, 0.9), (0.2, -0.33, 0.9)]
    patch = Patch.from_arrays(grip, square, (0, -1, 0))
    handle = draft.add(Surface, "Handle", kind="interaction", part=door.id, patches=(patch,))
    floor = Patch.from_arrays([(-1, -2, 0), (1, -2, 0), (1, -1, 0), (-1, -1, 0)], square)
    draft.add(Surface, "Swing", kind="negative", patches=(floor,), derived=Sweep(door.id))
    jar = thing("Jar", cylinder(0.04, 0.1, sides=6))
    draft.add(Slot, "Rack", point=(0.1, -0.25, 0.5), part=door.id, yaw_rad=0.4, content=jar)
    key = draft.add(Prop, "Key", object=thing("Key", box((0, 0, 0), (0.05, 0.01, 0.02))))
    grasped = draft.add(Role, "Handle", kind="interaction", targets=(handle.id,))
    leaf = draft.add(Role, "Leaf", kind="part", targets=(door.id,))
    draft.add(Variable, "Locked", initial=False)
    path = draft.add(Machine, "Opening", kind="path")
    start = draft.add(State, "Start", machine=path.id, position=(10.0, 20.0))
    done = draft.add(State, "Done", machine=path.id, kind="final")
    step = Step("grasp", role=grasped.id, keep_out=(), markers=(Marker("click", 0.5),))
    effects = (DriveJoint(leaf.id, 1.0),)
    draft.add(
        Transition, "", source=start.id, target=done.id, trigger=Perform(step), effects=effects
    )
    draft.add(Action, "open", path=path.id, guard="not locked", props=(key.id,))
    draft.add(
        TemplateLink,
        "Door",
        source="door",
        base=SynopticObject("Door", roles=(Role("role_leaf", "Leaf", "part"),)),
    )
    return draft.obj
