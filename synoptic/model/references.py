"""Which fields refer to which entities. Deleting, copying and checking all read this one table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import replace

from synoptic.model.effects import DriveJoint, SetVariable, ShowPart
from synoptic.model.expressions import rename_ids
from synoptic.model.machines import (
    Action,
    Machine,
    OnAction,
    Perform,
    Role,
    State,
    Transition,
    Variable,
)
from synoptic.model.objects import Prop, Slot
from synoptic.model.parts import Part
from synoptic.model.record import Entity, Record
from synoptic.model.steps import Step
from synoptic.model.surfaces import Reach, Surface, Sweep

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Link:
    """A field that holds ids. A record cannot outlive what a vital link refers to."""

    field: str
    kinds: tuple[type[Entity], ...]
    vital: bool = False


_LINKS: Mapping[type[Record], tuple[Link, ...]] = {
    Part: (Link("parent", (Part,), vital=True),),
    Surface: (Link("part", (Part,), vital=True),),
    Sweep: (Link("part", (Part,), vital=True),),
    Reach: (Link("target", (Surface, Slot), vital=True),),
    Slot: (Link("part", (Part,), vital=True),),
    Role: (Link("targets", (Part, Surface, Slot)), Link("derive_from", (Role,))),
    State: (
        Link("machine", (Machine,), vital=True),
        Link("parent", (State,), vital=True),
        Link("runs", (Machine,)),
    ),
    Transition: (Link("source", (State,), vital=True), Link("target", (State,), vital=True)),
    Action: (Link("path", (Machine,), vital=True), Link("props", (Prop,))),
    OnAction: (Link("action", (Action,), vital=True),),
    Step: (Link("role", (Role,)), Link("prop", (Prop,)), Link("keep_out", (Role,))),
    SetVariable: (Link("variable", (Variable,), vital=True),),
    DriveJoint: (Link("role", (Role,), vital=True),),
    ShowPart: (Link("role", (Role,), vital=True),),
}
_NESTED: Mapping[type[Record], tuple[str, ...]] = {
    Surface: ("derived",),
    State: ("on_entry", "on_exit"),
    Transition: ("trigger", "effects"),
    Perform: ("step",),
}
_EXPRESSIONS: Mapping[type[Record], str] = {
    Transition: "guard",
    Action: "guard",
    SetVariable: "value",
}


def _items(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return value if isinstance(value, tuple) else (value,)


def _records(record: Record) -> Iterator[Record]:
    yield record
    for field in _NESTED.get(type(record), ()):
        for inner in _items(getattr(record, field)):
            yield from _records(inner)


def references(record: Record) -> Iterator[tuple[Link, str]]:
    """Every id that the record refers to, apart from those in expressions."""
    for inner in _records(record):
        for link in _LINKS.get(type(inner), ()):
            for entity_id in _items(getattr(inner, link.field)):
                yield link, entity_id


def expressions(record: Record) -> Iterator[str]:
    for inner in _records(record):
        if (field := _EXPRESSIONS.get(type(inner))) and (text := getattr(inner, field)):
            yield text


def expression_ids(record: Record) -> list[str]:
    """The ids named in those of the record's expressions that parse."""
    found: list[str] = []

    def note(entity_id: str) -> str:
        found.append(entity_id)
        return entity_id

    for text in expressions(record):
        rename_ids(text, note)
    return found


def relink(record: R, new_id: Callable[[str], str | None]) -> R | None:
    """The record with its references mapped. None, for an id or the result, means gone."""
    changes: dict[str, Any] = {}

    def update(field: str, convert: Callable[[Any], Any]) -> bool:
        old = getattr(record, field)
        kept = tuple(new for item in _items(old) if (new := convert(item)) is not None)
        if kept != _items(old):
            changes[field] = kept if isinstance(old, tuple) else next(iter(kept), None)
        return len(kept) == len(_items(old))

    for link in _LINKS.get(type(record), ()):
        if not update(link.field, new_id) and link.vital:
            return None
    for field in _NESTED.get(type(record), ()):
        # Left without its trigger, a transition would fire by itself.
        if not update(field, lambda inner: relink(inner, new_id)) and field == "trigger":
            return None
    if text_field := _EXPRESSIONS.get(type(record)):
        update(text_field, lambda text: rename_ids(text, lambda old: new_id(old) or old))
    return replace(record, **changes) if changes else record
