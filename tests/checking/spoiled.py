"""Good samples, each spoiled in one way that a designer might."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from scripts.samples.kit import add_part, add_touch, paint, sheet, wrap
from synoptic import edits, shapes
from synoptic.formats.native import load
from synoptic.geometry.frames import translation
from synoptic.model import (
    Draft,
    DriveJoint,
    Joint,
    Part,
    Perform,
    Resource,
    Role,
    State,
    Step,
    Surface,
    SynopticObject,
)
from synoptic.model.edits.joints import flip_joint
from synoptic.model.edits.roles import role_for
from synoptic.model.edits.surfaces import set_patches
from synoptic.model.edits.transform import transform
from synoptic.rehearsal.rehearsal import Neighbour, Surroundings
from tests.assets import SAMPLES

GREY = paint("Grey", "999999")
SPOILED = {}


@dataclass(frozen=True)
class Spoiled:
    obj: SynopticObject
    action: str
    code: str  # the cause that it must be caught with
    fixes: tuple[str, ...]  # how the labels of those that must be offered begin
    surroundings: Surroundings | None


def spoils(sample, action, code, *fixes):
    def register(spoil):
        def make():
            draft = Draft(sample() if callable(sample) else load(SAMPLES / f"{sample}.synoptic"))
            around = spoil(draft)
            around = around if isinstance(around, Surroundings) else None
            return Spoiled(draft.obj, action, code, fixes, around)

        SPOILED[spoil.__name__] = make
        return make

    return register


def named(draft, kind, name):
    return next(e for e in draft.obj.entities() if isinstance(e, kind) and e.name == name)


def bound(draft, kind, role):
    return draft.obj.bound(kind, named(draft, Role, role).id)[0]


def rectangle(left, front, right, back):
    return sheet([(left, front), (right, front), (right, back), (left, back)])


def block(name, low, high):
    draft = Draft(SynopticObject(name))
    add_part(draft, name, [shapes.box(low, high, GREY)])
    return Neighbour(draft.obj)


def sign(name="Sign"):
    """The quickest thing to try: the agent reads it from where it stands."""
    draft = Draft(SynopticObject(name))
    add_part(draft, "Board", [shapes.box((-0.3, -0.02, 0), (0.3, 0.02, 1.2), GREY)])
    edits.add_action(draft, "read", [(Step("tell", text="Mind the step"), "Done")])
    return draft.obj


def barrier():
    """A post with a button. Pressing it swings an arm out over the floor, with no hand on it."""
    draft = Draft(SynopticObject("Barrier"))
    post = add_part(draft, "Post", [shapes.box((-0.06, -0.06, 0), (0.06, 0.06, 1.1), GREY)])
    hinge = Joint("hinge", (0.0, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, math.radians(150)))
    mesh = shapes.box((0.09, -0.02, 0.55), (1.0, 0.02, 0.65), GREY)
    arm = add_part(draft, "Arm", [mesh], parent=post.id, joint=hinge)
    corners = [(x, y, 1.1) for x in (-0.04, 0.04) for y in (-0.04, 0.04)]
    button = add_touch(draft, "Button", post, wrap(corners))
    places = [rectangle(-0.15, -0.55, 0.15, -0.35), rectangle(-0.45, 0.25, 0.45, 0.6)]
    stand = edits.add_surface(draft, "Stand", "positive", places)
    place, touch, moving = (role_for(draft, each).id for each in (stand, button, arm))
    steps = [
        (Step("transfer", role=place), "In place"),
        (Step("move", role=touch), "Pressed"),
        (Step("move"), "Done"),
    ]
    edits.add_action(draft, "press", steps)
    draft.update(named(draft, State, "Pressed"), on_entry=(DriveJoint(moving, 1.0, 0.6),))
    return draft.obj


def stamp():
    """A counter with two pads. Touching either brings a press down on the nearer one."""
    draft = Draft(SynopticObject("Stamp"))
    counter = add_part(draft, "Counter", [shapes.box((-0.3, -0.1, 0), (0.3, 0.8, 0.9), GREY)])
    slide = Joint("slide", (0.0, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, 0.495))
    mesh = shapes.box((-0.2, -0.1, 1.4), (0.2, 0.1, 1.5), GREY)
    press = add_part(draft, "Press", [mesh], parent=counter.id, joint=slide)
    pads = ([(x, y + back, 0.9) for x in (-0.1, 0.1) for y in (-0.08, 0)] for back in (0, 0.78))
    pad = add_touch(draft, "Pad", counter, *map(wrap, pads))
    touch, moving = (role_for(draft, each).id for each in (pad, press))
    steps = [
        (Step("transfer", role=touch), "In place"),
        (Step("move", role=touch), "Pressed"),
        (Step("tell", text="Wait", duration_s=0.4), "Stamped"),
        (Step("tell", text="Done", duration_s=0.4), "Raised"),
        (Step("move"), "Done"),
    ]
    edits.add_action(draft, "stamp", steps)
    for state, travel in (("Pressed", 1.0), ("Stamped", 0.0)):
        draft.update(named(draft, State, state), on_entry=(DriveJoint(moving, travel, 0.3),))
    return draft.obj


@spoils(stamp, "stamp", "hits-object", "Drop the bad part")
def pad_under_the_press(draft):
    pass


@spoils("fridge", "open", "out-of-reach")
def handle_too_high(draft):
    transform(draft, [named(draft, Part, "Cabinet").id], translation((0, 0, 1.1)))


@spoils("fridge", "open", "stand-in-sweep", "Derive")
def standing_area_in_the_sweep(draft):
    set_patches(draft, bound(draft, Surface, "Stand").id, [rectangle(0, -0.7, 0.3, -0.5)])


@spoils("fridge", "open", "out-of-reach", "Derive")
def standing_area_too_far(draft):
    set_patches(draft, bound(draft, Surface, "Stand").id, [rectangle(-1, -4, 0, -3)])


@spoils("fridge", "open", "hinge-by-handle", "Move the hinge")
def hinge_on_the_wrong_edge(draft):
    door = named(draft, Part, "Door")
    x, y, z = door.joint.point
    draft.update(door, joint=replace(door.joint, point=(-x, y, z), axis=(0.0, 0.0, -1.0)))


@spoils("fridge", "open", "parts-collide", "Open Door the other way")
def door_opens_inward(draft):
    flip_joint(draft, named(draft, Part, "Door").id)


@spoils("fridge", "open", "parts-collide", "Move the hinge of Door")
def hinge_far_in_from_the_edge(draft):
    door = named(draft, Part, "Door")
    x, y, z = door.joint.point
    draft.update(door, joint=replace(door.joint, point=(0.45 * x, y, z)))


@spoils("drawers", "open", "limits-reversed", "Swap")
def reversed_limits(draft):
    drawer = bound(draft, Part, "Drawer")
    draft.update(drawer, joint=replace(drawer.joint, limits=drawer.joint.limits[::-1]))


@spoils("fridge", "open", "handle-off-part", "Put it on")
def handle_bound_to_the_frame(draft):
    draft.update(named(draft, Surface, "Handle"), part=named(draft, Part, "Cabinet").id)


@spoils("drawers", "open", "no-release", "Add a release")
def no_release(draft):
    for transition in draft.obj.transitions:
        if isinstance(transition.trigger, Perform) and transition.trigger.step.kind == "release":
            draft.update(transition, trigger=None)


@spoils("fridge", "take", "no-room")
def shelf_behind_glass(draft):
    pane = shapes.box((-0.33, -0.274, 0.55), (0.33, -0.27, 1.63), GREY)
    add_part(draft, "Glass", [pane], parent=named(draft, Part, "Cabinet").id)


@spoils("fridge", "open", "parts-collide", "Limit Door")
def wall_too_close(draft):
    return Surroundings((block("Wall", (0.42, -2.0, 0), (0.52, 0.4, 2.4)),))


@spoils(barrier, "press", "no-route")
def fenced_off(draft):
    sides = [((x, -1.3, 0), (x + 0.1, 1.3, 1.5)) for x in (-1.3, 1.2)]
    ends = [((-1.3, y, 0), (1.3, y + 0.1, 1.5)) for y in (-1.2, 1.2)]
    return Surroundings(tuple(block("Fence", *ends) for ends in (*sides, *ends)))


@spoils(barrier, "press", "hits-object", "Keep out", "Trim Stand")
def keep_out_missing(draft):
    pass


def booth():
    """Its shutter comes down once the agent has walked in."""
    draft = Draft(SynopticObject("Booth"))
    sides = [((x, -0.6, 0), (x + 0.05, 0.6, 2.1)) for x in (-0.65, 0.6)]
    walls = [shapes.box(*ends, GREY) for ends in (*sides, ((-0.6, 0.55, 0), (0.6, 0.6, 2.1)))]
    add_part(draft, "Walls", walls)
    slide = Joint("slide", (0.0, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, 2.1))
    mesh = shapes.box((-0.65, -0.65, 2.1), (0.65, -0.61, 4.2), GREY)
    shutter = role_for(draft, add_part(draft, "Shutter", [mesh], joint=slide)).id
    inside = edits.add_surface(draft, "Inside", "positive", [rectangle(-0.1, -0.1, 0.1, 0.1)])
    steps = [
        (Step("transfer", role=role_for(draft, inside).id), "In"),
        (Step("tell", text="Shut", duration_s=0.3), "Done"),
    ]
    edits.add_action(draft, "enter", steps)
    draft.update(named(draft, State, "In"), on_entry=(DriveJoint(shutter, 1.0, 0.2),))
    return draft.obj


@spoils(booth, "enter", "trapped")
def no_way_out(draft):
    pass


@spoils("drawers", "open", "no-undetermined", "Add Undetermined")
def no_way_back_from_an_abort(draft):
    draft.remove(named(draft, State, "Undetermined").id)


@spoils("chair", "sit", "unreachable-state", "Delete")
def state_that_nothing_leads_to(draft):
    edits.add_state(draft, named(draft, State, "Free").machine, "Broken")


@spoils("drawers", "open", "wrong-end-state")
def open_does_not_last(draft):
    edits.connect(draft, named(draft, State, "Open"), named(draft, State, "Closed"))


@spoils(sign, "read", "deadlock", "Have")
def resources_in_opposite_orders(draft):
    left, right = (draft.add(Resource, name).id for name in ("Left arm", "Right arm"))
    for name, needs in (("lean left", (left, right)), ("lean right", (right, left))):
        steps = [(Step("tell", text=name), state) for state in ("First", "Second", "Done")]
        action = draft.update(edits.add_action(draft, name, steps), shared=True)
        for state, need in zip(draft.obj.children(action.path)[1:], needs, strict=False):
            draft.update(state, needs=(need,))
