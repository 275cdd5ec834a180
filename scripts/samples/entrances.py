"""Doors that do more than open: locked, sprung, worked by a button, and automatic."""

from msgspec.structs import replace

from scripts.samples import doors
from scripts.samples.kit import BRASS, IRON, STEEL, add_part, add_touch, paint, rod, wrap
from scripts.samples.wiring import (
    Graph,
    Steps,
    area,
    counting,
    pressing,
    rectangle,
    role,
    wall_button,
)
from synoptic import (
    Action,
    After,
    Draft,
    DriveJoint,
    EmitMarker,
    Joint,
    Marker,
    Material,
    Mesh,
    OnAction,
    OnEvent,
    Part,
    Passage,
    Patch,
    Prop,
    Resource,
    SendEvent,
    Step,
    SynopticObject,
    Variable,
    shapes,
    templates,
)
from synoptic.geometry.frames import rotation, translation

GLASS = paint("Glass", "bfdde8", 0.08, alpha=0.3)
_WALL = paint("Plaster", "ddd6ca", 0.9)
_TOP_M, _OPENING_M = 2.42, 2.14


def key() -> SynopticObject:
    """It stands in a wooden fob, which is easier to see and to pick up than a flat key."""
    draft = Draft(SynopticObject("Key", "Unlocks a door.", ("key",), portable=True, mass_kg=0.06))
    fob = rod((0, 0, 0), (0, 0, 0.085), 0.017, paint("Key fob", "b23a2e", 0.5))
    ring = shapes.lathe(
        [(0.008, -0.002), (0.014, -0.002), (0.014, 0.002), (0.008, 0.002), (0.008, -0.002)],
        BRASS,
        16,
    )
    meshes = [
        fob,
        ring.transformed(translation((0, 0, 0.097)) @ rotation((1, 0, 0), 1.5708)),
        rod((0, 0, 0.108), (0, 0, 0.165), 0.0035, BRASS),
        shapes.box((0, -0.0015, 0.146), (0.013, 0.0015, 0.16), BRASS),
    ]
    part = add_part(draft, "Key", meshes)
    grip = wrap(rod((0, 0, 0.03), (0, 0, 0.07), 0.0175, BRASS).vertices)
    role(draft, "Grip", add_touch(draft, "Grip", part, grip))
    tip = wrap(rod((0, 0, 0.162), (0, 0, 0.165), 0.0035, BRASS).vertices)
    role(draft, "Tip", add_touch(draft, "Tip", part, tip))
    templates.apply_template(draft, templates.load_template("pick-up"))
    return draft.obj


def locked() -> SynopticObject:
    draft = Draft(doors.hinged("Locked door", "4f7a55", toward=-1))
    leaf, lever = (draft.obj.get(Part, name) for name in ("leaf", "lever"))
    assert lever.joint
    x, y, z = lever.joint.point

    def disc(side: int, near_m: float, far_m: float, radius: float, metal: Material) -> Mesh:
        return rod((x, y + side * near_m, z - 0.16), (x, y + side * far_m, z - 0.16), radius, metal)

    plates = [disc(side, 0.02, 0.034, 0.024, BRASS) for side in (-1, 1)]
    holes = [disc(side, 0.02, 0.0345, 0.006, IRON) for side in (-1, 1)]
    lock = add_part(draft, "Lock", [*plates, *holes], parent=leaf.id)
    patches = []
    for side in (-1, 1):  # flat, so that the key goes in straight
        face = disc(side, 0.032, 0.0345, 0.008, BRASS).vertices.copy()
        face[:, 1] = y + side * 0.0345
        patches.append(Patch.from_arrays(*shapes.hull(face, (0, side, 0)), (0, side, 0)))
    keyhole = role(draft, "Keyhole", add_touch(draft, "Keyhole", lock, *patches))
    the_key = draft.add(Prop, "Key", object=key(), place="hand")
    in_hand = draft.add(Resource, "Key in hand", kind="thing", prop=the_key.id)

    bolt = Graph.of_object(draft, "Bolt")
    shut = bolt.state("Locked", kind="stable", initial=True)
    bolt.state("Unlocked", kind="stable")
    closed = Graph(draft, "door_state")["Closed"]
    turning = {}
    for name, start, end in (("unlock", "Locked", "Unlocked"), ("lock", "Unlocked", "Locked")):
        # A locked door is shut, even if an abort has left its state undetermined.
        in_frame = shut if start == "Locked" else closed
        path, turning[name] = Graph.of_action(
            draft,
            name,
            props=(the_key.id,),
            guard=f"has({the_key.id}) and active({in_frame.id})",
            refusal=f"To {name} the door, it has to be closed and the key in hand.",
        )
        path.change("Start", needs=(in_hand.id,))
        into_lock = Step("move", role=keyhole, held=True, held_role="role_tip")
        steps: Steps = [
            (Step("transfer", role="role_stand"), "In place"),
            (replace(into_lock, markers=(Marker("key"),)), "Key in lock"),
            (After(0.5), "Turned"),
            (Step("move"), "Done"),
        ]
        path.line("Start", steps)
        bolt.arrow(start, end, OnAction(turning[name].id))

    opening = draft.obj.get(Action, "open")
    path = Graph(draft, opening.path)
    path.arrow(
        "Start", "Start", OnAction(turning["unlock"].id), guard=f"active({shut.id})", priority=1
    )
    draft.update(
        opening,
        props=(the_key.id,),
        guard=f"not active({shut.id}) or has({the_key.id})",
        refusal="The door is locked. Opening it needs the key in hand.",
    )
    return draft.obj


def sprung() -> SynopticObject:
    """It shuts by itself once nobody is in its way, so one can hold it for another."""
    draft = Draft(doors.hinged("Spring door", "c9a03c", toward=-1))
    # Wide enough that the leaf is back at its stop before a brisk walker gets to it.
    swing = area(draft, "Swing", rectangle((-1.7, 1.7), (-2.6, 1.2)))
    doorway = area(draft, "Doorway", rectangle((-0.45, 0.45), (-0.05, 0.45)))
    opening = draft.obj.get(Action, "open")

    path, hold = Graph.of_action(draft, "hold")
    steps = [
        (Step("transfer", role="role_stand"), "In place"),
        (Step("grasp", role="role_handle"), "Holding"),
        (Step("move", role="role_knob", travel=1.0), "Moving"),
        (Step("move", role="role_leaf", travel=1.0), "Held open"),
        (Step("speak", text="After you."), "Waiting"),
    ]
    path.line("Start", steps)
    follow = Graph(draft, opening.path)["Moving"]
    path.change("Moving", runs=follow.runs, on_entry=follow.on_entry)
    path.state("Passing")
    path.state("Through")
    path.arrow("Waiting", "Passing", guard=f"inside({doorway}) > 0")
    path.arrow("Waiting", "Through", After(8.0))
    path.arrow("Passing", "Through", guard=f"inside({doorway}) == 0")
    path.arrow("Passing", "Through", After(20.0))
    path.arrow("Through", "Done", Step("release"))
    path.change("Done", on_entry=(DriveJoint("role_knob", 0.0, 0.25),))
    state = Graph(draft, "door_state")
    state.arrow("Closed", "Open", OnAction(hold.id))
    state.arrow("Undetermined", "Open", OnAction(hold.id))

    spring = Graph.of_object(draft, "Spring")
    spring.state("Slack", initial=True)
    spring.state("Wound")
    spring.state("Pulling", on_entry=(DriveJoint("role_leaf", 0.0, 2.0),))
    spring.state("Stopped", on_entry=(DriveJoint("role_leaf", 1.0, 0.7),))
    clear = f"inside({swing}) == 0"
    ajar = f"active({state['Open'].id}) and travel(role_leaf) != 0"
    spring.arrow("Slack", "Wound", guard=f"{ajar} and {clear}")
    spring.arrow("Wound", "Slack", guard=f"not ({clear})")
    spring.arrow("Wound", "Pulling", After(2.0))
    spring.arrow("Pulling", "Stopped", guard=f"not ({clear})")
    spring.arrow("Stopped", "Slack", After(1.5))
    shut = (SendEvent("sprung"), EmitMarker("latch"))
    spring.arrow("Pulling", "Slack", guard="travel(role_leaf) == 0", effects=shut, priority=1)
    state.arrow("Open", "Closed", OnEvent("sprung"))
    return draft.obj


def pane(
    left_m: float, right_m: float, y: float, top_m: float = _OPENING_M, base_m: float = 0.0
) -> list[Mesh]:
    """Glass in a steel frame."""
    left_m, right_m = sorted((left_m, right_m))
    low, high = base_m + 0.012, base_m + top_m

    def bar(x0: float, x1: float, z0: float, z1: float) -> Mesh:
        return shapes.box((x0, y - 0.018, z0), (x1, y + 0.018, z1), STEEL)

    return [
        shapes.box(
            (left_m + 0.04, y - 0.004, low + 0.1), (right_m - 0.04, y + 0.004, high - 0.05), GLASS
        ),
        bar(left_m, left_m + 0.04, low, high),
        bar(right_m - 0.04, right_m, low, high),
        bar(left_m + 0.04, right_m - 0.04, low, low + 0.1),
        bar(left_m + 0.04, right_m - 0.04, high - 0.05, high),
    ]


def _motor(draft: Draft, leaves: str, closes_if: str, open_s: float) -> Graph:
    """The states of a door that drives itself. It opens again for anyone who steps in."""
    door = Graph.of_object(draft, "Door State")
    door.state("Closed", kind="stable", initial=True)
    door.state("Opening", on_entry=(DriveJoint(leaves, 1.0, 0.9), EmitMarker("hiss")))
    door.state("Open", kind="stable")
    door.state("In use", "Open", initial=True)
    door.state("Clear", "Open")
    door.state("Closing", on_entry=(DriveJoint(leaves, 0.0, 1.8),))
    door.arrow("Opening", "Open", After(0.9))
    door.arrow("In use", "Clear", guard=closes_if)
    door.arrow("Clear", "In use", guard=f"not ({closes_if})")
    door.arrow("Clear", "Closing", After(open_s))
    door.arrow("Closing", "Opening", guard=f"not ({closes_if})")
    door.arrow("Closing", "Closed", After(1.8), priority=1)
    return door


def with_button() -> SynopticObject:
    draft = Draft(SynopticObject("Button door", "Lets people through.", ("door",), size=100))
    half_m = 0.55
    meshes = [
        shapes.box((-1.15, -0.06, 0), (-half_m, 0.06, _TOP_M), _WALL),
        shapes.box((-half_m, -0.06, _OPENING_M), (half_m, 0.06, _TOP_M), _WALL),
        # The leaf slides into a pocket.
        *(shapes.box((half_m, s * 0.03, 0), (1.7, s * 0.06, _TOP_M), _WALL) for s in (-1, 1)),
        shapes.box((1.68, -0.03, 0), (1.7, 0.03, _TOP_M), _WALL),
        shapes.box((half_m, -0.03, _OPENING_M + 0.01), (1.68, 0.03, _TOP_M), _WALL),
    ]
    frame = add_part(draft, "Frame", meshes)
    slide = Joint("slide", (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.08))
    leaf = add_part(
        draft,
        "Leaf",
        pane(0.004 - half_m, half_m + 0.02, 0.0, _OPENING_M - 0.005),
        parent=frame.id,
        joint=slide,
    )
    sides = (("Front button", -1), ("Back button", 1))
    buttons = [wall_button(draft, n, frame, (-0.8, s * 0.06, 1.0), s) for n, s in sides]
    leaves = role(draft, "Leaf", leaf)
    sensor = area(draft, "Sensor", rectangle((-0.6, 0.6), (-1.1, 1.1)))
    door = _motor(draft, leaves, f"inside({sensor}) == 0", 5.0)
    for state in ("Closed", "Closing"):
        door.arrow(state, "Opening", OnEvent("pressed"))

    path, _ = Graph.of_action(
        draft,
        "open",
        clears=leaves,
        guard=f"not active({door['Open'].id})",
        refusal="The door is open already.",
    )
    stand = area(draft, "Stand", *(rectangle((-1.3, -0.3), (s * 0.3, s * 0.85)) for _, s in sides))
    path.line("Start", [(Step("transfer", role=stand), "In place")])
    face = role(draft, "Button face", *(surface for _, surface in buttons))
    button = role(draft, "Button", *(part for part, _ in buttons))
    pressing(path, "In place", face, button, "Waiting", SendEvent("pressed"))
    path.arrow("Waiting", "Done", guard=f"active({door['Open'].id})")
    return draft.obj


def automatic() -> SynopticObject:
    """Kallmann and Thalmann's two-leaf door, with a sensor as well as their count of passers."""
    draft = Draft(SynopticObject("Automatic door", "Lets people through.", ("door",), size=100))
    half_m, outer_m = 0.9, 1.85
    meshes = [
        shapes.box((-outer_m, -0.08, _OPENING_M), (outer_m, 0.08, _TOP_M), IRON, 0.004),
        *(mesh for s in (-1, 1) for mesh in pane(s * half_m, s * outer_m, 0.025)),
        *(
            shapes.box((-0.09, s * 0.08, 2.2), (0.09, s * 0.11, 2.25), STEEL, 0.006)
            for s in (-1, 1)
        ),
    ]
    frame = add_part(draft, "Frame", meshes)
    parts = []
    for name, side in (("Left leaf", -1), ("Right leaf", 1)):
        slide = Joint("slide", (0.0, 0.0, 0.0), (float(side), 0.0, 0.0), (0.0, half_m))
        glazed = pane(side * 0.002, side * (half_m + 0.02), -0.025, _OPENING_M - 0.005)
        parts.append(add_part(draft, name, glazed, parent=frame.id, joint=slide))
    leaves = role(draft, "Leaves", *parts)
    front = area(draft, "Front", rectangle((-1.1, 1.1), (-1.9, -0.7)))
    back = area(draft, "Back", rectangle((-1.1, 1.1), (0.7, 1.9)))
    sensor = area(draft, "Sensor", rectangle((-2.1, 2.1), (-2.0, 2.0)))
    passing = draft.add(Variable, "Passing")
    door = _motor(draft, leaves, f"inside({sensor}) == 0 and {passing.id} == 0", 1.0)
    door.arrow("Closed", "Opening", guard=f"inside({sensor}) > 0")

    sides = []
    for name, start, end in (("enter from front", front, back), ("enter from back", back, front)):
        path, action = Graph.of_action(draft, name, hidden=True, shared=True)
        path.line("Start", [(Step("transfer", role=start), "Waiting")])
        path.state("Passing", **counting(passing))
        path.arrow("Waiting", "Passing", guard=f"active({door['Open'].id})")
        path.arrow("Passing", "Done", Step("transfer", role=end))
        sides.append(action)
    passage = Passage(front, back, both_ways=True)
    path, _ = Graph.of_action(draft, "enter", shared=True, passage=passage)
    path.arrow("Start", "Done", OnAction(sides[0].id), guard=f"nearer({front}, {back})")
    path.arrow("Start", "Done", OnAction(sides[1].id))
    return draft.obj
