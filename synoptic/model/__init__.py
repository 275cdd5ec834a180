"""The document: immutable records, and the edits that make new ones."""

from synoptic.model.document import Document
from synoptic.model.draft import Draft
from synoptic.model.edit import Edit
from synoptic.model.effects import DriveJoint, Effect, EmitMarker, SendEvent, SetVariable, ShowPart
from synoptic.model.machines import (
    Action,
    After,
    Machine,
    OnAction,
    OnEvent,
    Perform,
    Role,
    State,
    Transition,
    Trigger,
    Value,
    Variable,
)
from synoptic.model.objects import Prop, Slot, Source, SynopticObject, TemplateLink
from synoptic.model.parts import Joint, Part, Shape
from synoptic.model.record import Entity
from synoptic.model.steps import Marker, Step
from synoptic.model.surfaces import Patch, Reach, Surface, Sweep

__all__ = [
    "Action",
    "After",
    "Document",
    "Draft",
    "DriveJoint",
    "Edit",
    "Effect",
    "EmitMarker",
    "Entity",
    "Joint",
    "Machine",
    "Marker",
    "OnAction",
    "OnEvent",
    "Part",
    "Patch",
    "Perform",
    "Prop",
    "Reach",
    "Role",
    "SendEvent",
    "SetVariable",
    "Shape",
    "ShowPart",
    "Slot",
    "Source",
    "State",
    "Step",
    "Surface",
    "Sweep",
    "SynopticObject",
    "TemplateLink",
    "Transition",
    "Trigger",
    "Value",
    "Variable",
]
