"""Objects to wire, and machines that are awkward to draw."""

import random

from synoptic.geometry.primitives import box
from synoptic.model import (
    After,
    Draft,
    Joint,
    Machine,
    OnAction,
    OnEvent,
    Part,
    Patch,
    SendEvent,
    Shape,
    Slot,
    State,
    Step,
    Surface,
    SynopticObject,
    Transition,
    Variable,
)
from synoptic.model.edits.actions import add_action, add_state, connect
from synoptic.model.edits.offers import add_open_closed_machine
from synoptic.model.edits.roles import role_for
from synoptic.rehearsal.frame import Frame

_SQUARE = Patch.from_arrays([(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 1, 2)], (0, 0, 1))


def cupboard():
    """Parts, surfaces and a full slot, with no roles and no behavior."""
    shapes = (Shape(box((0, 0, 0), (0.5, 0.5, 0.5))),)
    hinge = Joint("hinge", (0.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, 1.5))
    food = SynopticObject("Apple", portable=True, parts=(Part("apple", "Apple", shapes=shapes),))
    return SynopticObject(
        "Cupboard",
        capacity=1,
        parts=(Part("body", "Body", shapes=shapes), Part("door", "Door", "body", shapes, hinge)),
        surfaces=(
            Surface("top", "Top", "interaction", "body", (_SQUARE,)),
            Surface("handle", "Handle", "interaction", "door", (_SQUARE,)),
            Surface("stand", "Stand", "positive", None, (_SQUARE,)),
            Surface("swing", "Swing", "negative", None, (_SQUARE,)),
        ),
        slots=(Slot("shelf", "Shelf", (0.0, 0.0, 0.2), "body", content=food),),
    )


def wired():
    """The cupboard with open, close, a machine for its door and a variable."""
    draft = Draft(cupboard())
    stand, handle, door = (
        role_for(draft, draft.obj.by_id[k]).id for k in ("stand", "handle", "door")
    )
    for name, travel in (("open", 1.0), ("close", 0.0)):
        steps = [
            (Step("transfer", role=stand), "In Place"),
            (Step("move", role=handle), "Touching"),
            (Step("grasp", role=handle), "Holding"),
            (Step("move", role=door, travel=travel), "Moved"),
            (Step("release"), "Done"),
        ]
        add_action(draft, name, steps)
    add_open_closed_machine(draft)
    draft.add(Variable, "Is locked", initial=False)
    return draft.obj


def washer():
    """Nested and parallel states, with loops, twins, guards and an arrow back."""
    draft = Draft(wired())
    machine = draft.add(Machine, "Washer").id
    off = add_state(draft, machine, "Off", kind="stable")
    on = add_state(draft, machine, "On", parallel=True)
    drum, lamp = (add_state(draft, machine, name, parent=on.id) for name in ("Drum", "Lamp"))
    fill, wash = (add_state(draft, machine, name, parent=drum.id) for name in ("Fill", "Wash"))
    spun = add_state(draft, machine, "Spun", parent=drum.id, kind="final")
    lit, dark = (add_state(draft, machine, name, parent=lamp.id) for name in ("Lit", "Dark"))
    connect(draft, off, on, OnAction("close"), guard="not is_locked")
    connect(draft, on, off, OnEvent("stop"), effects=(SendEvent("stopped"),))
    connect(draft, fill, wash, After(2.0))
    connect(draft, wash, wash, OnEvent("rinse"))
    connect(draft, wash, spun, After(5.0))
    connect(draft, spun, fill, OnEvent("again"))
    connect(draft, lit, dark, After(0.5))
    connect(draft, dark, lit, After(0.5))
    return draft.obj


def tangle(count, extra, seed=0, nested=0.0):
    """The machine "tangle": each state hangs on a recent one, and extra arrows go anywhere."""
    rng = random.Random(seed)
    states = []
    for number in range(count):
        parent = rng.choice(states).id if states and rng.random() < nested else None
        states.append(State(f"s{number}", f"State {number}", "tangle", parent))
    pairs = [(max(number - rng.choice((1, 1, 1, 2)), 0), number) for number in range(1, count)]
    pairs += [(rng.randrange(count), rng.randrange(count)) for _ in range(extra)]
    transitions = tuple(
        Transition(
            f"t{n}",
            "",
            f"s{a}",
            f"s{b}",
            OnEvent("e" * rng.randint(1, 14)),
            rng.choice(("", "1 < 2")),
        )
        for n, (a, b) in enumerate(pairs)
    )
    machines = (Machine("tangle", "Tangle"),)
    return SynopticObject(
        "Tangle", machines=machines, states=tuple(states), transitions=transitions
    )


def frame_with(*active):
    return Frame(1, (), (), frozenset(active), {}, ())
