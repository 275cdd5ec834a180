"""No field of the object format lacks a control.

The fields are found by reflection, so one that is added fails here until it is given gestures that
change it, or a reason why a designer never does.
"""

from functools import partial
from typing import get_args, get_type_hints

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QToolButton, QWidget

from editor.workspace import Workspace
from synoptic.formats.native import save
from synoptic.model import Entity, SynopticObject
from synoptic.model.record import Record
from tests.editor.driving import choose_file, named, spin
from tests.graph import driving as do
from tests.graph.workshop import workshop

NO_CONTROL = {
    "id": "made from the first name, and never changed",
    "unknown_fields": "what a file has besides, kept to be written back",
    "Source": "records the import, so that the mesh can be imported again",
    "SynopticObject.source": "likewise",
    "ImportedNode": "likewise",
    "Shape.node": "likewise",
    "Part.pivot": "the origin of its node in the imported file",
    "TemplateLink": "records a template as it was applied, so that it can be updated",
}
# These come with their record, which is made anew to get another.
SET_WHEN_MADE = {
    "State.machine",
    "Sweep.part",
    "Reach.target",
    "Shape.mesh",
    "Patch.points",
    "Patch.faces",
    "Patch.facing",
}


def choose(label, caption):
    return lambda designer: designer.choose(label, caption)


def enter(label, text):
    return lambda designer: designer.type_in(label, text)


def press(caption):
    return lambda designer: designer.press(caption)


def enter_x(label, text):
    return lambda designer: designer.type_in(named(designer.window, label).fields[0], text)


def nudge(label):
    def gesture(designer):
        designer.click(named(designer.window, label))
        designer.keys("End")

    return gesture


def from_menu(button, caption):
    def gesture(designer):
        designer.press(button)
        do.pick(designer, caption)

    return gesture


def from_list(label, word):
    def gesture(designer):
        designer.click(named(designer.window, label).findChild(QToolButton))
        do.pick(designer, word)

    return gesture


def new(title):
    return lambda designer: do.new(designer, title, "Fresh")


def new_role(designer):
    do.new(designer, "New Role")


def with_a_file(caption):
    def gesture(designer):
        with designer.answering(choose_file(designer.other_file)):
            designer.press(caption)

    return gesture


def pick_red(designer):
    def answer(designer, dialog):
        dialog.setCurrentColor(QColor("red"))
        designer.press("OK")

    with designer.answering(answer):
        designer.press("Colour")


def add_state(designer):
    do.click_named(designer, "graph.add-state")
    designer.keys("Esc")


def drag_state(designer):
    start = do.spot(designer, "inner")
    do.drag_in_graph(designer, start, start + QPoint(16, 0))


def paint_upper_landing(designer):
    designer.pick_tool("paint-positive")
    designer.set_option("Floor at", "3.2")
    designer.tab.viewport.look_from((0, -3, 7), (0, -0.5, 3.2))
    designer.click_at((-0.5, -1.0, 3.2))
    points = np.array(designer.obj.by_id["stand"].patches[-1].points)
    assert np.allclose(points.mean(axis=0), (-0.5, -1.0, 3.2), atol=0.05)


def add_block(designer):
    designer.pick_tool("block")
    designer.tab.viewport.look_from((0, -3, 3), (0, -0.5, 0))
    designer.drag_through((-1.0, -1.0, 0.0), (-0.6, -0.6, 0.0))
    designer.type("0.3")


def set_heights(designer):
    designer.show_panel("Check")
    designer.type_in("Tallest", "1.8")


def apply_template(designer):
    designer.show_panel("Templates")
    designer.click(designer.tab.templates.findChild(QWidget, "template:seat"))


def command(command_id):
    return lambda designer: designer.command(command_id)


rename = partial(enter, "Name")
OBJECT = ""

# The fields that it changes; what to select; the gesture.
IN_PANELS = [
    ("SynopticObject.name", OBJECT, rename("Press")),
    ("SynopticObject.purpose", OBJECT, enter("Purpose", "Keeps")),
    ("SynopticObject.tags", OBJECT, enter("Tags", "a, b")),
    ("SynopticObject.portable", OBJECT, press("Can be picked up")),
    ("SynopticObject.mass_kg", OBJECT, enter("Mass", "3")),
    ("SynopticObject.mass_centre", OBJECT, enter_x("Centre", "1")),
    ("SynopticObject.size", OBJECT, enter("Size", "3")),
    ("SynopticObject.capacity", OBJECT, enter("Capacity", "9")),
    ("SynopticObject.senses", OBJECT, enter("Smell", "Oak")),
    ("SynopticObject.roles", OBJECT, new_role),
    ("SynopticObject.variables", OBJECT, new("New Variable")),
    ("SynopticObject.resources", OBJECT, new("New Resource")),
    ("SynopticObject.machines", OBJECT, new("New Machine")),
    ("Part.name", "door", rename("Flap")),
    ("Part.parent", "door", choose("Parent", "The object as a whole")),
    ("Part.hidden", "door", press("Starts hidden")),
    ("Part.joint", "door", choose("Type", "Fixed")),
    ("Joint.type", "door", choose("Type", "Slide")),
    ("Joint.point", "door", enter_x("Point", "1")),
    ("Joint.axis", "door", enter_x("Axis", "1")),
    ("Joint.limits", "door", enter("Upper limit", "45")),
    ("SynopticObject.surfaces Sweep.part", "door", press("Derive Keep-Out Area")),
    ("Surface.name", "handle", rename("Knob")),
    ("Surface.kind", "handle", choose("Kind", "Keep out (negative)")),
    ("Surface.part", "handle", choose("Rides on", "Body")),
    ("Surface.exact", "handle", choose("Shape", "Exact")),
    ("Surface.hand", "handle", choose("Grip", "Tripod")),
    ("Surface.approach", "handle", choose("Approach", "From above")),
    ("Surface.spine", "handle", nudge("Spine")),
    ("Surface.carries", "ledge", press("Carries whoever stands in it")),
    ("Surface.derived", "reach", press("Take Over")),
    ("Reach.target", "bay", press("Derive Standing Area")),
    ("Slot.name", "shelf", rename("Rack")),
    ("Slot.point", "shelf", enter_x("Position", "1")),
    ("Slot.part", "shelf", choose("Rides on", "Door")),
    ("Slot.yaw_rad", "shelf", enter("Turn", "30")),
    ("Slot.open", "shelf", press("Open to reach at any time")),
    ("Slot.content", "shelf", choose("Holds", "Nothing")),
    ("Slot.built_in", "shelf", press("Built in")),
    ("Slot.routing", "shelf", press("Limit where it is used from")),
    ("Role.name", "role_tour", rename("Trip")),
    ("Role.targets", "role_tour", press("Move later")),
    ("Role.hint", "role_tour", enter("Hint", "Here")),
    ("Role.optional", "role_tour", press("Optional")),
    ("Role.derive_from", "role_tour", choose("Derive from", "Handle")),
    ("Role.kind", "role_spare", choose("Kind", "Slot")),
    ("Variable.name", "count", rename("Tally")),
    ("Variable.initial", "count", enter("Starts as", "2")),
    ("Resource.name", "turn", rename("Go")),
    ("Resource.kind", "turn", choose("It is", "A free limb")),
    ("Resource.count", "turn", enter("At once", "3")),
    ("Resource.limb", "limb", choose("Limb", "Left hand")),
    ("Resource.prop", "thing", choose("Prop", "Apple")),
    ("Resource.role", "place", choose("Area", "Ledge")),
    ("Prop.name", "apple", rename("Pear")),
    ("Prop.object", "apple", with_a_file("Choose Another Object…")),
    ("Prop.place", "apple", choose("Starts", "In the agent’s hand")),
    ("Prop.point", "apple", enter_x("At", "2")),
    ("Prop.search", "apple", choose("Filled by", "The nearest free slot that fits")),
    ("Search.tags", "table", enter("Tagged", "hot, flat")),
    ("Search.min_height_m", "table", enter("Lowest", "36 in")),
    ("Search.max_height_m", "table", enter("Highest", "1")),
    ("Search.access", "table", choose("Slot", "Open, as a table is")),
    ("Action.name SynopticObject.actions", "run", rename("dash")),
    ("Action.path", "run", choose("Path", "Idle")),
    ("Action.guard", "run", enter("Only if", "Count<2")),
    ("Action.refusal", "run", enter("Or else say", "No")),
    ("Action.props", "run", press("Apple")),
    ("Action.hidden", "run", press("Only other actions call it")),
    ("Action.shared", "run", press("Any number can do it at once")),
    ("Action.crew", "run", enter("Crew", "2")),
    ("Action.priority", "run", enter("Priority", "2")),
    ("Action.clears", "run", choose("Clears", "Door")),
    ("Action.passage", "run", choose("Leads from", "Nowhere")),
    ("Passage.entry", "run", choose("Leads from", "Ledge")),
    ("Passage.exit", "run", choose("Leads to", "Ledge")),
    ("Passage.both_ways", "run", press("And back")),
    ("SynopticObject.props", "run", with_a_file("Add a prop from a file")),
    ("Action.wraps_reach", "run", press("Wraps each reach into a slot")),
    ("Action.adverts", "run", press("Add an advert")),
    ("Advert.motive", "rest", from_list("Motive", "energy")),
    ("Advert.amount", "rest", enter("Promises", "55")),
    ("Advert.guard", "rest", enter("While", "Count<2")),
    ("Machine.name", "idle", rename("Lazy")),
    ("Machine.kind", "idle", choose("Runs", "Always, for the object")),
    ("SynopticObject.states State.machine", "idle", add_state),
    ("State.position", "idle", drag_state),
    ("State.parent", "inner", choose("Inside", "Nothing")),
    ("State.parallel", "outer", press("Parallel")),
    ("State.name", "end", rename("Last")),
    ("State.kind", "end", choose("Kind", "Final")),
    ("State.initial", "end", press("Starts here")),
    ("State.runs", "end", choose("Runs", "Idle")),
    ("State.needs", "end", press("Turn")),
    ("State.on_entry", "end", from_menu("Add an effect: On entry", "Spawn a thing")),
    ("State.on_exit", "end", from_menu("Add an effect: On exit", "Swap a part for another")),
    ("Transition.name SynopticObject.transitions", "wait", enter("Note", "Hm")),
    ("Transition.source", "wait", choose("From", "End")),
    ("Transition.target", "wait", choose("To state", "Begin")),
    ("Transition.trigger", "wait", choose("Taken when", "Another object is used")),
    ("Transition.guard", "wait", enter("Only if", "time()>1")),
    ("Transition.effects", "wait", from_menu("Add an effect: Effects", "Destroy a thing")),
    ("Transition.priority", "wait", enter("Priority", "2")),
    ("After.duration_s", "wait", enter("After", "3")),
    ("OnEvent.event", "hear", enter("Event", "pong")),
    ("OnAction.action", "do", choose("Action", "nap")),
    ("UseOther.action", "use", choose("Its action", "mute")),
    ("UseOther.role UseOther.prop", "use", choose("Object", "What is in Bay")),
    ("ReachFor.put", "fetch", choose("Reach to", "Put")),
    ("ReachFor.role ReachFor.prop", "fetch", choose("Target", "What is in Bay")),
    ("Routing.sides", "go", press("Front left")),
    ("Routing.min_m", "go", enter("Nearest", "6 ft")),
    ("Routing.max_m", "go", enter("Farthest", "4")),
    ("Routing.optimal_m", "go", enter("Best at", "2")),
    ("Routing.postures", "go", choose("Posture", "On a chair")),
    ("Step.routing", "walk", choose("Basic action", "go to")),
    ("Perform.step Step.kind", "walk", choose("Basic action", "give")),
    ("Step.role", "walk", choose("Target", "Tour")),
    ("Step.aimed", "walk", choose("Target", "The action’s target")),
    ("Step.follow", "walk", choose("Goes by", "Following it")),
    ("Step.ride", "walk", choose("Goes by", "Riding")),
    ("Step.held", "walk", choose("Goes by", "Bearing the object")),
    ("Step.keep_out", "walk", choose("Keeps out of", "Only those ticked")),
    ("Step.duration_s", "walk", enter("Duration", "2")),
    ("Step.easing", "walk", choose("Easing", "Steady")),
    ("Step.markers", "walk", press("Add a marker")),
    ("Marker.name", "walk", enter("Emits", "thud")),
    ("Marker.at", "walk", enter("At", "50")),
    ("Step.limb", "touch", choose("Limb", "Left foot")),
    ("Step.prop Step.prop_role", "touch", choose("Target", "Radio’s Dial (unbound)")),
    ("Step.mouth", "touch", choose("Target", "Mouth")),
    ("Step.held_role", "dab", choose("Touches with", "Dial")),
    ("Step.travel", "pull", enter("Travel", "50")),
    ("Step.contents", "eat", press("Only its contents")),
    ("Step.sense", "look", choose("Sense", "Smell")),
    ("Step.text", "say", enter("Says", "Hi")),
    ("Step.distance_m", "say", enter("Heard within", "9")),
    ("SetVariable.variable", "at_set", choose("Variable", "Total")),
    ("SetVariable.value", "at_set", enter("To", "2")),
    ("DriveJoint.role", "at_drive", choose("Part", "Spare (unbound)")),
    ("DriveJoint.travel", "at_drive", enter("To travel", "50")),
    ("DriveJoint.start", "at_drive", enter("From travel", "0")),
    ("DriveJoint.duration_s", "at_drive", enter("Over", "2")),
    ("DriveJoint.easing", "at_drive", choose("Easing", "Steady")),
    ("SendEvent.event", "at_send", enter("Sends", "pong")),
    ("SendEvent.role", "at_send", choose("Heard by", "What is in Bay")),
    ("SendEvent.outward", "at_send", choose("Heard by", "The object it is in")),
    ("EmitMarker.name", "at_emit", enter("Emits", "dong")),
    ("ShowPart.role", "at_show", choose("Part", "Body")),
    ("ShowPart.visible", "at_show", choose("Becomes", "Shown")),
    ("SwapParts.role", "at_swap", choose("Hides", "Body")),
    ("SwapParts.replacement", "at_swap", choose("Shows", "Body")),
    ("LightPart.role", "at_light", choose("Part", "Body")),
    ("LightPart.on", "at_light", choose("Becomes", "Unlit")),
    ("LightPart.color", "at_light", pick_red),
    ("Spawn.prop", "at_spawn", choose("Copy of", "Apple")),
    ("Spawn.role", "at_spawn", choose("Put in", "Shelf")),
    ("Destroy.role", "at_destroy", choose("Destroys", "A thing in Shelf")),
    ("CallFunction.function", "at_call", enter("Function", "toll")),
    ("CallFunction.arguments", "at_call", enter("Argument 1", "2")),
    ("CallFunction.variable", "at_call", choose("Result to", "Total")),
    ("ChangeMotive.motive", "at_motive", enter("Motive", "thirst")),
    ("ChangeMotive.by", "at_motive", enter("By", "Count")),
    ("ChangeMotive.other", "at_motive", choose("Of", "The other person")),
    ("AddEnvelope.motive", "at_envelope", from_list("Motive", "bladder")),
    ("AddEnvelope.weight", "at_envelope", choose("Affects", "How fast it rises")),
    ("AddEnvelope.amount", "at_envelope", enter("Adds", "3")),
    ("AddEnvelope.delay_s", "at_envelope", enter("Starts after", "1")),
    ("AddEnvelope.duration_s", "at_envelope", enter("Lasts", "30 min")),
    ("AddEnvelope.shape", "at_envelope", choose("Shape", "Fading away")),
    ("AddEnvelope.other", "at_envelope", choose("Of", "The other person")),
    ("ChangeSkill.skill", "at_skill", enter("Skill", "darts")),
    ("ChangeSkill.by", "at_skill", enter("By", "2")),
    ("ChangeSkill.other", "at_skill", choose("Of", "The other person")),
    ("ChangeRelationship.toward", "at_relate", choose("Toward", "This object")),
    ("ChangeRelationship.affinity", "at_relate", enter("Affinity", "jazz")),
    ("ChangeRelationship.quality", "at_relate", enter("Quality", "fear")),
    ("ChangeRelationship.by", "at_relate", enter("By", "2")),
    ("ChangeRelationship.other", "at_relate", choose("Of", "The other person")),
]
IN_THE_WINDOW = [
    ("SynopticObject.slots", "shelf", command("delete")),
    ("Part.shapes Shape.to_object", "lifted", command("drop-to-floor")),
    ("SynopticObject.heights_m", OBJECT, set_heights),
    ("SynopticObject.templates", OBJECT, apply_template),
    ("Surface.patches Patch.points Patch.faces Patch.facing", "stand", paint_upper_landing),
    ("SynopticObject.parts Shape.mesh", OBJECT, add_block),
]


def records_in(annotation, found):
    if isinstance(annotation, type) and issubclass(annotation, Record):
        if annotation not in found:
            found.add(annotation)
            hints = get_type_hints(annotation)
            for field in annotation.__struct_fields__:
                records_in(hints[field], found)
    else:
        for inner in get_args(annotation):
            records_in(inner, found)
    return found


def lacking_a_control(root):
    controlled = {key for keys, *_ in (*IN_PANELS, *IN_THE_WINDOW) for key in keys.split()}
    return {
        key
        for record in records_in(root, set())
        for field in record.__struct_fields__
        if (key := f"{record.__name__}.{field}") not in controlled
        and not {key, field, record.__name__} & NO_CONTROL.keys()
    }


def differences(old, new):
    """ "Step.limb" for a field that changed, and "Step" for a record that is new."""
    if old == new:
        return
    if isinstance(new, Record):
        name, same = type(new).__name__, type(old) is type(new)
        yield from () if same else (name,)
        for field in new.__struct_fields__:
            was, now = getattr(old, field) if same else None, getattr(new, field)
            yield from (f"{name}.{field}",) if same and was != now else ()
            yield from differences(was, now)
    elif isinstance(new, tuple):
        before = dict(keyed(old or ()))
        for key, item in keyed(new):
            yield from differences(before.get(key), item)


def keyed(items):
    return ((item.id if isinstance(item, Entity) else n, item) for n, item in enumerate(items))


def work_through(designer, controls):
    workspace, start = designer.workspace, designer.obj
    for keys, selection, gesture in controls:
        workspace.select(selection)
        spin()
        gesture(designer)
        changed = set(differences(start, designer.obj))
        for key in keys.split():
            assert (key.split(".")[0] if key in SET_WHEN_MADE else key) in changed, key
        while workspace.document.undo_label:
            workspace.document.undo()
        assert designer.obj == start, keys


def test_no_field_lacks_a_control():
    assert lacking_a_control(SynopticObject) == set()


def test_a_field_or_a_record_that_is_added_is_noticed():
    class Smell(Record, frozen=True):
        strength: float = 0.0

    class Step(Record, frozen=True):
        limb: str = "hand"
        smells: tuple[Smell | None, ...] = ()

    assert lacking_a_control(Step) == {"Step.smells", "Smell.strength"}


@pytest.mark.slow
def test_each_control_in_the_panels_changes_its_field(open_bench, preferences, tmp_path):
    designer = open_bench(workshop())
    designer.other_file = tmp_path / "pear.synoptic"
    save(SynopticObject("Pear"), designer.other_file)
    work_through(designer, IN_PANELS)


@pytest.mark.slow
def test_each_control_in_the_window_changes_its_field(designer):
    designer.window.add_document(Workspace(workshop()), None)
    designer.wait()
    work_through(designer, IN_THE_WINDOW)
