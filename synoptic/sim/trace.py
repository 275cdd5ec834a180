"""The record of what happened, in order."""

from dataclasses import dataclass
from typing import Literal

EventKind = Literal[
    "action-started",
    "action-done",
    "action-aborted",
    "action-failed",
    "step-started",
    "step-done",
    "step-stopped",
    "state",
    "event",
    "variable",
    "marker",
    "told",
]


@dataclass(frozen=True)
class Event:
    tick: int
    kind: EventKind
    text: str  # for a designer to read
    instance: str
    cause: str = ""  # the id, in that instance's object, of the action, transition or state
    name: str = ""  # the basic action, marker, event or failure code
    limb: str = ""
    point: tuple[float, ...] = ()  # where a step brought the agent or its limb
