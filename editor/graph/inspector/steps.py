"""The rows for a step. Only those that its basic action uses are showing."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtWidgets import QToolButton

from editor.graph import choices
from editor.graph.inspector.routing import add_routing_rows
from editor.graph.inspector.subject import Subject
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_checks_row, add_percent_row, add_title_row
from editor.widgets.times import SECONDS
from synoptic.errors import EditError
from synoptic.model import Draft, Marker, State, Step, Transition
from synoptic.model.edits.paths import follow_path
from synoptic.model.edits.suggestions import steps_before
from synoptic.model.edits.targets import Target, as_role, fillables
from synoptic.model.steps import Sense
from synoptic.sim.encounters import EARSHOT_M

_SENSES = {name: name.capitalize() for name in get_args(Sense)}
_MANNER_NOTES = {
    "follow": "It never ends by itself, so use it in a path that a state runs.",
    "ride": "The agent stands still, and is carried through the role’s areas in their order.",
    "held": "The agent, or the whole crew, must have grasped the object first.",
}


class StepRows:
    """The form must be built again when the number of markers changes."""

    def __init__(self, form: Form, subject: Subject[Transition]) -> None:
        self._form, self._subject, self._workspace = form, subject, subject.workspace
        self._add_what()
        self._add_how()
        self._add_timing()

    @property
    def _step(self) -> Step:
        return choices.step_of(self._subject.now) or Step("release")

    def _is(self, *kinds: str) -> Callable[[], bool]:
        return lambda: choices.kind_of(self._step) in kinds

    def _field(self, name: str, label: str) -> Binding:
        def change(value: Any) -> None:
            choices.set_fields(self._workspace, self._subject.id, label, **{name: value})

        return Binding(lambda: getattr(self._step, name), change)

    def _change(self, label: str, change: Callable[[Draft, Step], Step]) -> None:
        choices.change_step(self._workspace, self._subject.id, label, change)

    def _add_what(self) -> None:
        form, subject = self._form, self._subject
        form.choice(
            "Basic action",
            {kind: kind for kind in choices.STEP_KINDS},
            lambda: choices.kind_of(self._step),
            partial(choices.set_kind, self._workspace, subject.id),
            tip="\n".join(f"{kind}: {text}" for kind, text in choices.STEP_KINDS.items()),
        )

        def limbs() -> dict[Any, str]:
            return choices.limb_choices(self._step)

        form.choice("Limb", limbs, *self._field("limb", "Change Limb"), visible=limbs)
        form.choice(
            "Target",
            lambda: choices.target_choices(subject.obj, self._step),
            lambda: Target.of(self._step),
            partial(choices.set_target, self._workspace, subject.id),
            tip="A role, or a part, surface or slot that will be given one.\n"
            "The action’s target is named when it is asked for, as Bob is in “give mug to Bob”.",
            visible=lambda: self._step.kind in choices.NO_TARGET,
        )
        form.text("Says", *self._field("text", "Change Text"), visible=self._is("tell", "speak"))
        sense = self._field("sense", "Change Sense")
        form.choice("Sense", _SENSES, *sense, visible=self._is("attend"))

    def _add_how(self) -> None:
        form = self._form

        def works_joint() -> bool:
            return self._step.kind == "move" and self._step.travel is not None

        def touches() -> bool:
            return (
                self._step.kind == "move"
                and not works_joint()
                and Target.of(self._step) != Target()
            )

        travel, tip = self._field("travel", "Change Travel"), "0% is at rest; 100% is fully open."
        add_percent_row(form, "Travel", *travel, least=-1, tip=tip, visible=works_joint)
        form.toggle(
            "Step along as it moves",
            lambda: self._source.runs is not None,
            self._set_stepping_along,
            tip="Runs a path that keeps the agent on its standing area during this step.",
            visible=works_joint,
        )
        form.toggle(
            "With what the hand holds",
            *self._field("held", "Change Step"),
            tip="The held thing does the touching, as a bottle does on a glass.",
            visible=touches,
        )
        form.choice(
            "Touches with",
            self._held_roles,
            *self._field("held_role", "Change Step"),
            tip="The surface of the held thing that touches.",
            visible=lambda: touches() and (self._step.held or self._step.mouth),
        )
        form.toggle(
            "Only its contents",
            *self._field("contents", "Change Step"),
            tip="Pour or drink what is inside the held thing, and keep the thing.",
            visible=self._is("ingest"),
        )
        form.choice(
            "Goes by",
            lambda: choices.manner_choices(self._step),
            lambda: choices.manner_of(self._step),
            partial(choices.set_manner, self._workspace, self._subject.id),
            visible=self._is("transfer"),
        )
        form.note(
            "",
            lambda: _MANNER_NOTES[choices.manner_of(self._step)],
            look="muted",
            visible=lambda: self._step.kind == "transfer" and choices.manner_of(self._step),
        )
        self._add_distance("Stops within", "1 m", lambda: self._walks() and self._step.aimed)
        self._add_distance("Heard within", f"{EARSHOT_M:g} m", self._is("speak"))
        self._add_distance(
            "Distance",
            "natural",
            lambda: self._step.kind == "displace" and not Target.of(self._step).id,
        )
        add_routing_rows(form, self._field("routing", "Change Routing"))
        self._add_keep_out()

    def _walks(self) -> bool:
        return self._step.kind == "transfer" and not (self._step.ride or self._step.held)

    def _avoids(self) -> bool:
        return self._walks() and not self._step.aimed

    def _add_distance(self, label: str, usual: str, visible: Callable[[], bool]) -> None:
        self._form.quantity(
            label,
            "length",
            *self._field("distance_m", "Change Distance"),
            limits=(0.05, 100.0),
            optional=True,
            placeholder=usual,
            visible=visible,
        )

    def _add_keep_out(self) -> None:
        get, change = self._field("keep_out", "Change Keep-out Areas")
        self._form.choice(
            "Keeps out of",
            {True: "All keep-out areas", False: "Only those ticked"},
            lambda: get() is None,
            lambda everything: change(None if everything else get() or ()),
            visible=self._avoids,
        )

        def areas() -> dict[str, str]:
            obj = self._subject.obj
            others = {key: obj.by_id[key].name for key in get() or ()}
            positive = choices.role_choices(obj, "positive")
            positive.pop(self._step.role or "", None)
            return others | choices.role_choices(obj, "negative") | positive

        def tick(keys: list[str]) -> None:
            def with_roles(draft: Draft, step: Step) -> Step:
                return replace(step, keep_out=tuple(as_role(draft, key).id for key in keys))

            self._change("Change Keep-out Areas", with_roles)

        def is_listed() -> bool:
            return self._avoids() and get() is not None and bool(areas())

        add_checks_row(self._form, "Areas", areas, get, tick, visible=is_listed)

    def _add_timing(self) -> None:
        form = self._form
        duration = self._field("duration_s", "Change Duration")
        form.quantity(
            "Duration", "time", *duration, limits=SECONDS, optional=True, placeholder="natural"
        )
        form.choice("Easing", choices.EASINGS, *self._field("easing", "Change Easing"))
        add_title_row(form, "Markers", {"Add a marker": ("mdi6.plus", self._add_marker)})
        for index in range(len(self._step.markers)):
            removal = {"Remove the marker": ("mdi6.close", partial(self._remove_marker, index))}
            add_title_row(form, f"Marker {index + 1}", removal, "")
            name, at = (partial(self._marker_field, index, field) for field in ("name", "at"))
            tip = "The name of a sound or a game event."
            form.text("Emits", name, partial(self._set_marker, index, "name"), tip=tip)
            tip = "How much of the step is done when it is sent."
            add_percent_row(form, "At", at, partial(self._set_marker, index, "at"), tip=tip)

    def _marker_field(self, index: int, name: str) -> Any:
        return getattr(self._step.markers[index], name)

    def _add_marker(self, _: QToolButton) -> None:
        self._field("markers", "Add Marker").append(Marker("sound"))

    def _remove_marker(self, index: int, _: QToolButton) -> None:
        self._field("markers", "Remove Marker").remove(index)

    def _set_marker(self, index: int, name: str, value: Any) -> None:
        def change(_: Draft, step: Step) -> Step:
            markers = list(step.markers)
            markers[index] = replace(markers[index], **{name: value})
            if not markers[index].name.strip():
                raise EditError("The marker needs a name. Type one, or remove the marker.")
            return replace(step, markers=tuple(markers))

        self._change("Change Marker", change)

    @property
    def _source(self) -> State:
        return self._subject.obj.get(State, self._subject.now.source)

    def _set_stepping_along(self, wanted: bool) -> None:
        with self._workspace.edit("Change Following") as draft:
            path_id = follow_path(draft, self._standing_role(draft)).id if wanted else None
            draft.update(self._source, runs=path_id)

    def _standing_role(self, draft: Draft) -> str:
        walked = [step.role for step in steps_before(draft.obj, self._source.id)]
        places = [place.id for place in fillables(draft.obj, "positive")]
        if not places:
            raise EditError("There is no standing area to keep to. Paint one on the floor first.")
        return as_role(
            draft, next((r for r in reversed(walked) if r in places), places[0]) or ""
        ).id

    def _held_roles(self) -> dict[str | None, str]:
        """Of whatever might be in the hand: this object, a prop, or something from a slot."""
        obj = self._subject.obj
        holdable = [prop.object for prop in obj.props] + [s.content for s in obj.slots if s.content]
        found: dict[str | None, str] = {None: "Any side of it"}
        for thing in ([obj] if obj.portable else []) + holdable:
            for role in (role for role in thing.roles if role.kind == "interaction"):
                found.setdefault(role.id, role.name)
        found.setdefault(self._step.held_role, self._step.held_role or "")
        return found
