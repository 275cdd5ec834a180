"""What an object does by itself, on a transition or on entering or leaving a state."""

from typing import TypeAlias

from synoptic.model.record import Id, Record, Seconds
from synoptic.model.steps import Easing, Travel


class SetVariable(Record, frozen=True, tag_field="do", tag="set"):
    variable: Id
    value: str  # an expression


class DriveJoint(Record, frozen=True, tag_field="do", tag="drive"):
    role: Id
    travel: Travel
    duration_s: Seconds = 1.0
    easing: Easing = "smooth"


class SendEvent(Record, frozen=True, tag_field="do", tag="send"):
    """Heard by all of the object's running machines."""

    event: str


class EmitMarker(Record, frozen=True, tag_field="do", tag="marker"):
    name: str


class ShowPart(Record, frozen=True, tag_field="do", tag="show"):
    role: Id
    visible: bool


Effect: TypeAlias = SetVariable | DriveJoint | SendEvent | EmitMarker | ShowPart
