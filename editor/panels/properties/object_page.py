"""The fields of the object itself."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

from editor.widgets.form import Form
from editor.workspace import Workspace
from synoptic.geometry.frames import vec3
from synoptic.model import Part, SynopticObject
from synoptic.model.edits.arranging import rename_object
from synoptic.model.steps import Sense
from synoptic.words import counted

_SENSE_EXAMPLES: dict[Sense, str] = {
    "sight": "How it looks",
    "hearing": "How it sounds",
    "touch": "How it feels",
    "smell": "How it smells",
    "taste": "How it tastes",
}


class ObjectPage(Form):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._measured: tuple[tuple[Part, ...], str] | None = None
        self.heading("Object")
        self.text("Name", lambda: self._obj.name, self._rename)
        self.text(
            "Purpose",
            lambda: self._obj.purpose,
            self._setter("Set Purpose", "purpose"),
            placeholder="What it is for",
        )
        self.text(
            "Tags",
            lambda: ", ".join(self._obj.tags),
            self._set_tags,
            placeholder="Separated by commas",
        )
        self.note("Mesh", self._measures)
        self.note("Source", self._source_name, visible=self._source_name)

        self.heading("Handling")
        self.toggle(
            "Can be picked up",
            lambda: self._obj.portable,
            self._setter("Set Portable", "portable"),
            tip="Grasped anywhere but on a jointed part, it follows the hand",
        )
        self.quantity(
            "Mass",
            "mass",
            lambda: self._obj.mass_kg,
            self._setter("Set Mass", "mass_kg"),
            limits=(1e-4, 1e6),
            optional=True,
            placeholder="Not given",
        )
        self.toggle(
            "Give its centre of mass", lambda: self._obj.mass_centre is not None, self._give_centre
        )
        self.vector(
            "Centre",
            "length",
            lambda: self._obj.mass_centre or (0, 0, 0),
            lambda point: self._set_centre(vec3(point)),
            visible=lambda: self._obj.mass_centre,
        )
        for label, field, tip in (
            ("Size", "size", "How much of a container's capacity it takes"),
            ("Capacity", "capacity", "The total size of what it can hold"),
        ):
            get = partial(self._count, field)
            put = self._setter(f"Set {label}", field)
            self.quantity(label, "plain", get, put, limits=(0, 1e6), whole=True, tip=tip)

        self.heading("Senses")
        for sense in get_args(Sense):
            self.text(
                sense.title(),
                partial(self._sense, sense),
                partial(self._set_sense, sense),
                placeholder=_SENSE_EXAMPLES[sense],
                tip="What an agent learns when it attends with this sense",
            )

    @property
    def _obj(self) -> SynopticObject:
        return self._workspace.obj

    def _setter(self, label: str, field: str) -> Callable[[Any], None]:
        def put(value: Any) -> None:
            with self._workspace.edit(label) as draft:
                draft.set(**{field: value})

        return put

    def _rename(self, name: str) -> None:
        with self._workspace.edit("Rename Object") as draft:
            rename_object(draft, name)

    def _set_tags(self, text: str) -> None:
        tags = dict.fromkeys(filter(None, map(str.strip, text.split(","))))
        self._setter("Set Tags", "tags")(tuple(tags))

    def _count(self, field: str) -> int:
        return int(getattr(self._obj, field))

    def _give_centre(self, given: bool) -> None:
        self._set_centre(vec3(self._obj.bounds.mean(axis=0)) if given else None)

    def _set_centre(self, point: object) -> None:
        self._setter("Set Centre of Mass", "mass_centre")(point)

    def _sense(self, sense: Sense) -> str:
        return self._obj.senses.get(sense, "")

    def _set_sense(self, sense: Sense, text: str) -> None:
        senses = {**self._obj.senses, sense: text.strip()}
        self._setter(f"Set {sense.title()}", "senses")({k: v for k, v in senses.items() if v})

    def _source_name(self) -> str:
        return Path(self._obj.source.path).name if self._obj.source else ""

    def _measures(self) -> str:
        """Going over every vertex is slow, so it is done only when the parts have changed."""
        obj = self._workspace.document.committed
        if self._measured is None or self._measured[0] is not obj.parts:
            size = " × ".join(f"{side:.3g}" for side in obj.bounds[1] - obj.bounds[0])
            triangles = counted(sum(part.triangles for part in obj.parts), "triangle")
            self._measured = obj.parts, f"{size} m\n{triangles}" if obj.parts else "None yet"
        return self._measured[1]
