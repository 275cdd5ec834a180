"""Which machine to show while the preview plays."""

from collections.abc import Collection

from synoptic.model import Machine, Perform, SynopticObject, Transition
from synoptic.model.edits.machines import machine_of


def machines_among(obj: SynopticObject, entity_ids: Collection[str]) -> set[str]:
    return {machine_id for key in entity_ids if (machine_id := machine_of(obj, key))}


def running_path(obj: SynopticObject, active: Collection[str]) -> str | None:
    """The path in which a step is under way: not its caller, nor one that a state runs."""
    beside = {state.runs for state in obj.states}
    busy = (obj.find(Transition, key) for key in sorted(active))
    stepping = (machine_of(obj, t.id) for t in busy if t and isinstance(t.trigger, Perform))
    return next((machine_id for machine_id in stepping if machine_id not in beside), None)


class Follower:
    """Follows the running path, but not away from a machine that the designer turned to."""

    def __init__(self) -> None:
        self._held = False
        self._running: str | None = None

    def note_choice(self, machine: Machine, previewing: bool) -> None:
        """Choosing an action before playing it is no wish to stay out of those that it calls."""
        self._held = machine.id != self._running and (previewing or machine.kind == "object")

    def stop(self) -> None:
        self._held, self._running = False, None

    def next_machine(self, obj: SynopticObject, active: Collection[str]) -> str | None:
        self._running = running_path(obj, active) or self._running
        return None if self._held else self._running
