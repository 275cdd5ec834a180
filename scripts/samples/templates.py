"""The built-in templates."""

from msgspec.structs import replace

from scripts.samples.table import table
from synoptic import (
    Action,
    Advert,
    ChangeMotive,
    Draft,
    DriveJoint,
    Machine,
    Marker,
    OnAction,
    OnEvent,
    Prop,
    ReachFor,
    Role,
    Routing,
    SendEvent,
    SetVariable,
    State,
    Step,
    SynopticObject,
    Variable,
    edits,
)


def _start(name: str, purpose: str, portable: bool = False) -> Draft:
    tags = (name.lower().replace(" ", "-"),)
    return Draft(SynopticObject(name, purpose=purpose, tags=tags, portable=portable))


def _state_of(draft: Draft, machine_id: str, name: str) -> State:
    return next(state for state in draft.obj.children(machine_id) if state.name == name)


def _opening(
    draft: Draft, noun: str, leaf_name: str, with_knob: bool
) -> tuple[Action, Action, State]:
    """Open and close, wired as in section 7 of Badawi and Donikian's paper on synoptic objects."""
    thing = noun.lower()
    leaf = draft.add(
        Role, leaf_name, kind="part", hint=f"The {thing} that moves. It needs a hinge or a slide."
    )
    handle = draft.add(
        Role, "Handle", kind="interaction", hint=f"Where a hand takes hold of the {thing}."
    )
    knob = None
    if with_knob:
        hint = "A knob or lever that turns before the door opens."
        knob = draft.add(Role, "Knob", kind="part", hint=hint, optional=True)
    hint = f"The floor that the {thing} passes over."
    draft.add(Role, "Keep out", kind="negative", hint=hint, derive_from=leaf.id, optional=True)
    hint = "Where to stand to reach the handle."
    stand = draft.add(Role, "Stand", kind="positive", hint=hint, derive_from=handle.id)

    machine = draft.add(Machine, f"{noun} State")
    closed = edits.add_state(draft, machine.id, "Closed", kind="stable", initial=True)
    between = edits.add_state(draft, machine.id, "Undetermined", kind="undetermined")
    opened = edits.add_state(draft, machine.id, "Open", kind="stable")
    for stable in (closed, opened):
        edits.connect(draft, stable, between, OnEvent("moving"))

    actions = []
    for name, travel, sound in (
        ("open", 1.0, Marker("unlatch", 0.0)),
        ("close", 0.0, Marker("latch")),
    ):
        steps = [
            (Step("transfer", role=stand.id), "In place"),
            (Step("move", role=handle.id), "Hand on handle"),
            (Step("grasp", role=handle.id), "Holding" if knob else "Moving"),
            *([(Step("move", role=knob.id, travel=1.0), "Moving")] if knob else []),
            (Step("move", role=leaf.id, travel=travel, markers=(sound,)), "Moved"),
            (Step("release"), "Done"),
        ]
        actions.append(edits.add_action(draft, name, steps))
    follow = draft.add(Machine, f"Follow {noun}", kind="path")
    following = edits.add_state(draft, follow.id, "Following", initial=True)
    edits.connect(draft, following, following, Step("transfer", role=stand.id, follow=True))

    for action, start, end in zip(actions, (closed, opened), (opened, closed), strict=True):
        edits.offer(draft, action, (start, between), end)
        moving = _state_of(draft, action.path, "Moving")
        draft.update(moving, runs=follow.id, on_entry=(SendEvent("moving"),))
        if knob:
            springs_back = (DriveJoint(knob.id, 0.0, 0.25),)
            draft.update(_state_of(draft, action.path, "Done"), on_entry=springs_back)
    return actions[0], actions[1], opened


def _skip_first_step_if(draft: Draft, action: Action, guard: str) -> None:
    start = draft.obj.children(action.path)[0]
    second = draft.obj.get(State, draft.obj.leaving(start.id)[0].target)
    edits.connect(draft, start, second, guard=guard, priority=1)


def door() -> SynopticObject:
    draft = _start("Door", "Opens and closes.")
    open_door, _, _ = _opening(draft, "Door", "Leaf", with_knob=True)
    draft.update(open_door, clears="role_leaf")
    return draft.obj


def drawer() -> SynopticObject:
    draft = _start("Drawer", "Keeps things.")
    _opening(draft, "Drawer", "Drawer", with_knob=False)
    return draft.obj


def fridge(food_to_put: SynopticObject) -> SynopticObject:
    draft = _start("Fridge", "Keeps food cold.")
    open_door, close_door, opened = _opening(draft, "Door", "Leaf", with_knob=False)
    shelf = draft.add(Role, "Shelf", kind="slot", hint="Places inside, with food in at least one.")
    eaten = draft.add(Variable, "Snacks eaten")
    food = draft.add(Prop, "Food", object=food_to_put, place="hand")
    # With the door open, the floor that it swept is the place to reach in from.
    come_close = (Step("transfer", role=shelf.id, keep_out=()), "At shelf")
    take = edits.add_action(
        draft,
        "take",
        [
            (OnAction(open_door.id), "Door open"),
            come_close,
            (Step("move", role=shelf.id), "Hand on food"),
            (Step("grasp", role=shelf.id), "Holding"),
            (Step("expel", role=shelf.id), "Taken"),
            (Step("move"), "Done"),
        ],
    )
    put = edits.add_action(
        draft,
        "put",
        [
            (OnAction(open_door.id), "Door open"),
            come_close,
            (Step("move", role=shelf.id, held=True), "On shelf"),
            (Step("ingest", role=shelf.id), "Stored"),
            (Step("release"), "Done"),
        ],
    )
    snack = edits.add_action(
        draft,
        "snack",
        [
            (OnAction(take.id), "Has food"),
            (OnAction(close_door.id), "Door shut"),
            (Step("move", held=True, mouth=True), "At mouth"),
            (Step("ingest", markers=(Marker("bite", 0.3),)), "Done"),
        ],
    )
    reach = edits.add_action(
        draft,
        "reach",
        [
            (OnAction(open_door.id), "Door open"),
            come_close,
            (ReachFor(role=shelf.id), "Reached"),
            (OnAction(close_door.id), "Done"),
        ],
    )
    draft.update(reach, hidden=True, wraps_reach=True)
    for action in (take, put, reach):
        _skip_first_step_if(draft, action, f"active({opened.id})")
    for action in (take, snack):
        refusal = "There is nothing on the shelf. Put some food in one of its slots."
        draft.update(action, guard=f"count({shelf.id}) > 0", refusal=refusal)
    refusal = "Putting needs something in the hand and a free place on the shelf."
    draft.update(
        put, guard=f"holding('') and vacant({shelf.id}) > 0", refusal=refusal, props=(food.id,)
    )
    counted = SetVariable(eaten.id, f"{eaten.id} + 1"), ChangeMotive("hunger", "12")
    draft.update(_state_of(draft, snack.path, "Done"), on_entry=counted)
    return draft.obj


def _portable(name: str, purpose: str) -> tuple[Draft, Action]:
    draft = _start(name, purpose, portable=True)
    grip = draft.add(Role, "Grip", kind="interaction", hint="Where a hand takes hold of it.")
    support = draft.add(Prop, "Table", object=table(), place="under")
    on_table = Step("transfer", prop=support.id, prop_role="role_top")
    pick_up = edits.add_action(
        draft,
        "pick_up",
        [
            (Step("transfer", role=grip.id), "In place"),
            (Step("move", role=grip.id), "Hand on it"),
            (Step("grasp", role=grip.id), "Holding"),
            (Step("move"), "Done"),
        ],
    )
    put_down = edits.add_action(
        draft,
        "put_down",
        [
            (on_table, "At table"),
            (replace(on_table, kind="move", held=True), "On table"),
            (replace(on_table, kind="ingest"), "Set down"),
            (Step("release", role=grip.id), "Done"),
        ],
    )
    props = (support.id,)
    draft.update(pick_up, guard="not carried()", refusal="The agent already holds it.", props=props)
    draft.update(
        put_down,
        guard="carried()",
        refusal="The agent does not hold it. Pick it up first.",
        props=props,
    )
    return draft, pick_up


def pick_up() -> SynopticObject:
    return _portable("Pick-up", "Can be carried about.")[0].obj


def food() -> SynopticObject:
    """The first example in Doornbos's "Multi-object interactions"."""
    draft, _ = _portable("Food", "Can be eaten.")
    eat = edits.add_action(
        draft,
        "eat",
        [
            (Step("transfer", routing=Routing()), "At it"),
            (ReachFor(), "In hand"),
            (Step("move", held=True, mouth=True), "At mouth"),
            (Step("ingest", markers=(Marker("bite", 0.3),)), "Done"),
        ],
    )
    draft.update(eat, adverts=(Advert("hunger", 12),))
    draft.update(_state_of(draft, eat.path, "Done"), on_entry=(ChangeMotive("hunger", "12"),))
    return draft.obj


def _vessel(name: str, purpose: str, opening: str, hint: str) -> tuple[Draft, Action, Role, Role]:
    draft, picking = _portable(name, purpose)
    mouth = draft.add(Role, opening, kind="interaction", hint=hint)
    inside = draft.add(Role, "Inside", kind="slot", hint="The bottom, inside, with a drink in it.")
    return draft, picking, mouth, inside


def cup() -> SynopticObject:
    draft, picking, rim, inside = _vessel(
        "Cup", "Holds a drink.", "Rim", "The edge that meets the lips."
    )
    drink = edits.add_action(
        draft,
        "drink",
        [
            (OnAction(picking.id), "In hand"),
            (Step("move", held=True, held_role=rim.id, mouth=True), "At lips"),
            (Step("ingest", contents=True, markers=(Marker("gulp", 0.5),)), "Empty"),
            (Step("move"), "Done"),
        ],
    )
    _skip_first_step_if(draft, drink, "carried()")
    draft.update(
        drink, guard=f"count({inside.id}) > 0", refusal="It is empty. Put a drink in its slot."
    )
    return draft.obj


def bottle(empty_glass: SynopticObject) -> SynopticObject:
    draft, picking, neck, inside = _vessel(
        "Bottle", "Pours a drink.", "Neck", "Where the drink comes out."
    )
    top_m = draft.obj.props[0].object.slots[0].point[2]
    glass = draft.add(Prop, "Glass", object=empty_glass, point=(-0.2, 0.0, top_m))
    of_glass = Step("move", prop=glass.id, prop_role="role_grip")
    pour = edits.add_action(
        draft,
        "pour",
        [
            (OnAction(picking.id), "Has bottle"),
            (replace(of_glass, kind="transfer"), "At glass"),
            (of_glass, "Hand on glass"),
            (replace(of_glass, kind="grasp"), "Has glass"),
            (Step("move"), "Glass raised"),
            (replace(of_glass, prop_role="role_rim", held=True, held_role=neck.id), "Neck on rim"),
            (replace(of_glass, kind="ingest", prop_role="role_inside", contents=True), "Poured"),
            (Step("move"), "Done"),
        ],
    )
    _skip_first_step_if(draft, pour, "carried()")
    refusal = "It is empty. Put a drink in its slot."
    draft.update(pour, guard=f"count({inside.id}) > 0", refusal=refusal, props=(glass.id,))
    return draft.obj


def seat() -> SynopticObject:
    draft = _start("Seat", "Can be sat on.")
    pad = draft.add(Role, "Seat", kind="interaction", hint="Where the backside goes.")
    hint = "Where to stand before sitting down."
    stand = draft.add(Role, "Stand", kind="positive", hint=hint, derive_from=pad.id)
    machine = draft.add(Machine, "Seat State")
    free = edits.add_state(draft, machine.id, "Free", kind="stable", initial=True)
    between = edits.add_state(draft, machine.id, "Undetermined", kind="undetermined")
    taken = edits.add_state(draft, machine.id, "Taken", kind="stable")
    sitting = [
        (Step("transfer", role=stand.id), "In place"),
        (Step("move", "backside", pad.id), "Done"),
    ]
    edits.offer(draft, edits.add_action(draft, "sit", sitting), (free, between), taken)
    rising = [(Step("move", "backside"), "Done")]
    edits.offer(draft, edits.add_action(draft, "stand", rising), (taken, between), free)
    return draft.obj
