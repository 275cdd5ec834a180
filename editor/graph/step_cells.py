"""The cells of one row of the step list: what each says, and what its drop-down offers."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from editor.graph import choices
from editor.workspace import Workspace
from synoptic.model import OnAction, State, Step, SynopticObject, Transition
from synoptic.model.edits.machines import set_trigger
from synoptic.model.edits.targets import Target
from synoptic.model.wording import name_of, percent, target_name

COLUMNS = ("Basic action", "Limb", "Target", "Travel")
_TRAVELS = {1.0: "100% (open)", 0.75: "75%", 0.5: "50%", 0.25: "25%", 0.0: "0% (shut)"}


class Cell(NamedTuple):
    """Without `offer` it has no drop-down."""

    text: str = ""
    offer: Callable[[], Mapping[Any, str]] | None = None
    current: object = None
    choose: Callable[[Any], object] = bool


def callable_actions(obj: SynopticObject, machine_id: str) -> dict[OnAction, str]:
    return {OnAction(action.id): action.name for action in obj.actions if action.path != machine_id}


def row_cells(workspace: Workspace, transition: Transition) -> list[Cell]:
    obj, key, trigger = workspace.obj, transition.id, transition.trigger
    calls = partial(callable_actions, obj, obj.get(State, transition.source).machine)

    def kinds() -> dict[Any, str]:
        basic = {kind: f"{kind}\t{meaning}" for kind, meaning in choices.BASIC_ACTIONS.items()}
        return {**basic, **{call: f"action\t{name}" for call, name in calls().items()}}

    def choose_kind(kind: Any) -> None:
        if isinstance(kind, OnAction):
            with workspace.edit("Call Action") as draft:
                set_trigger(draft, draft.obj.get(Transition, key), kind)
        else:
            choices.set_kind(workspace, key, kind)

    if step := choices.step_of(transition):
        return [Cell(step.kind, kinds, step.kind, choose_kind), *_step_cells(workspace, key, step)]
    if isinstance(trigger, OnAction):
        called = Cell(name_of(obj, trigger.action), calls, trigger, choose_kind)
        return [Cell("action", kinds, trigger, choose_kind), Cell(), called, Cell()]
    return [Cell("wait" if trigger else "go on", kinds, None, choose_kind), Cell(), Cell(), Cell()]


def _step_cells(workspace: Workspace, key: str, step: Step) -> list[Cell]:
    obj = workspace.obj
    change = partial(choices.set_fields, workspace, key)
    limb = target = travel = Cell()
    if limbs := choices.limb_choices(step):
        limb = Cell(
            limbs[step.limb], limbs.copy, step.limb, lambda v: change("Change Limb", limb=v)
        )
    if step.kind in choices.NO_TARGET:
        target = Cell(
            "Mouth" if step.mouth else target_name(obj, step) or choices.NO_TARGET[step.kind],
            partial(choices.target_choices, obj, step),
            Target.of(step),
            partial(choices.set_target, workspace, key),
        )
    if step.travel is not None:
        travel = Cell(
            percent(step.travel),
            _TRAVELS.copy,
            step.travel,
            lambda value: change("Change Travel", travel=value),
        )
    return [limb, target, travel]
