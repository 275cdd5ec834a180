"""The fields of the object itself."""

from functools import partial
from pathlib import Path
from typing import get_args

from editor.panels.properties.page import document_binding
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_tags_row
from editor.workspace import Workspace
from synoptic.geometry.frames import Vec3, vec3
from synoptic.model import Part, SynopticObject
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
        self.text("Name", lambda: self._obj.name, partial(workspace.rename, None))
        self.text(
            "Purpose",
            *self._binding("purpose", "Set Purpose"),
            placeholder="What it is for",
        )
        add_tags_row(self, "Tags", *self._binding("tags", "Set Tags"))
        self.note("Mesh", self._measures)
        self.note("Source", self._source_name, visible=self._source_name)

        self.heading("Handling")
        self.toggle(
            "Can be picked up",
            *self._binding("portable", "Set Portable"),
            tip="Grasped anywhere but on a jointed part, it follows the hand",
        )
        self.quantity(
            "Mass",
            "mass",
            *self._binding("mass_kg", "Set Mass"),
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
            count = self._binding(field, f"Set {label}")
            self.quantity(label, "plain", *count, limits=(0, 1e6), whole=True, tip=tip)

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

    def _binding(self, field: str, label: str) -> Binding:
        return document_binding(self._workspace, field, label)

    def _set_centre(self, point: Vec3 | None) -> None:
        self._binding("mass_centre", "Set Centre of Mass").set(point)

    def _give_centre(self, given: bool) -> None:
        self._set_centre(vec3(self._obj.bounds.mean(axis=0)) if given else None)

    def _sense(self, sense: Sense) -> str:
        return self._obj.senses.get(sense, "")

    def _set_sense(self, sense: Sense, text: str) -> None:
        senses = {**self._obj.senses, sense: text.strip()}
        given = {key: value for key, value in senses.items() if value}
        self._binding("senses", f"Set {sense.title()}").set(given)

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
