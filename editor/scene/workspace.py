"""An open scene: the objects that it names, and which of its levels is being worked on. No Qt."""

import dataclasses
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec.structs import replace
from psygnal import Signal

from editor.scene.arranging import remove
from editor.workspace import BaseWorkspace
from synoptic.errors import EditError
from synoptic.geometry.frames import UP, rotation, translation
from synoptic.geometry.rays import prepare
from synoptic.model import Agent, Draft, Entity, Placement, Scene
from synoptic.progress import Progress
from synoptic.rehearsal.frame import AgentPose, ObjectPose
from synoptic.scenes.at_rest import building_poses, frame_at_rest, placement_poses
from synoptic.scenes.building import Building, build, cut_away
from synoptic.scenes.cast import Cast, load_cast

if TYPE_CHECKING:
    from synoptic.sim.routing.destinations import Survey

Walls = Literal["cutaway", "low", "full"]

STOREY_M = 3.0
_LEAST_STOREY_M = 1.5  # a platform or a step belongs to the level that it stands on
_SUNKEN_M = 0.3
_LOW_WALL_M = 0.3


@dataclass(frozen=True, eq=False)
class Layout:
    """Where everything is before the scene runs."""

    scene: Scene
    cast: Cast
    building: Building
    objects: tuple[ObjectPose, ...]  # the placements, and what they hold
    people: tuple[AgentPose, ...]
    rough: bool = False  # in the middle of a drag, people are only carried along

    @cached_property
    def built(self) -> dict[str, ObjectPose]:
        """The walls and floors, by id."""
        return {pose.id: pose for pose in building_poses(self.building)}

    @cached_property
    def low_walls(self) -> dict[str, ObjectPose]:
        return {
            wall.id: dataclasses.replace(
                self.built[wall.id],
                obj=cut_away(wall.name, self.building.walls[wall.id], wall.base_m + _LOW_WALL_M),
            )
            for wall in self.scene.walls
        }


class SceneWorkspace(BaseWorkspace[Scene]):
    cast_changed = Signal()  # comes before `view_changed`
    opening_requested = Signal(str)  # of an object's file, in a tab of its own
    clicked_while_running = Signal(object, object)  # an ObjectPose, and the pixel
    survey_requested = Signal(str, str)  # the ids of a placement, and of its action

    def __init__(self, scene: Scene, cast: Cast | None = None, path: Path | None = None) -> None:
        super().__init__(scene, path)
        self.cast = cast or Cast()
        self.level_m = max(self._built_levels(), default=0.0)
        self.hides_above = True
        self.walls: Walls = "cutaway"
        self.snaps, self.grid_m = True, 0.1
        self.placing = ""  # the file that the Place tool has in hand
        self.agent: str | None = None  # the name of whoever is given commands
        self.survey: Survey | None = None  # its scores are drawn on the floor
        self._layout: Layout | None = None
        self._loading = self._load_again = False

    @property
    def layout(self) -> Layout:
        scene, cast, last = self.obj, self.cast, self._layout
        if last and last.scene is scene and last.cast is cast:
            return last
        if last and last.cast is cast and not last.rough and _seen(last.scene) == _seen(scene):
            self._layout = dataclasses.replace(last, scene=scene)
            return self._layout
        building = build(scene, cast)
        if last and self.document.previewing:
            people = tuple(_carried_along(person, last.scene, scene) for person in last.people)
        else:
            people = frame_at_rest(scene, cast, building).agents
        objects = tuple(placement_poses(scene, cast))
        self._layout = Layout(scene, cast, building, objects, people, self.document.previewing)
        return self._layout

    @property
    def levels(self) -> list[float]:
        """The heights that something is built on, and the one being worked on, from below."""
        return sorted(self._built_levels() | {self.level_m})

    @property
    def ceiling_m(self) -> float:
        """Whatever stands this high or higher is out of sight."""
        above = (z for z in self.levels if z >= self.level_m + _LEAST_STOREY_M)
        return min(above, default=math.inf) - _SUNKEN_M if self.hides_above else math.inf

    def look(self, **fields: object) -> None:
        """Change the level, the walls, the chosen agent or the survey. None of those is an edit."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.level_m = round(self.level_m, 3) + 0.0
        self.view_changed.emit()

    def take_in_hand(self, file: Path) -> None:
        self.placing = file.as_posix()
        self.read_objects()
        self.tool_requested.emit("place")

    def read_objects(self) -> None:
        """Those that are new to the scene, or whose files have changed."""
        if self._loading:
            self._load_again = True
            return
        scene, known = self.document.committed, self.cast
        if self.placing:
            scene = replace(scene, placements=(*scene.placements, Placement("_", "", self.placing)))
        self._loading = True
        self.jobs.start(
            "",
            lambda progress: read_cast(scene, known, progress),
            self._take_cast,
            self._reading_ended,
        )

    def rename(self, entity: Entity | None, name: str) -> None:
        kind = type(entity).__name__ if entity else "Scene"
        with self.edit(f"Rename {kind}") as draft:
            if not (name := " ".join(name.split())):
                raise EditError("That needs a name. Type one, or press Esc to keep the old one.")
            if entity:
                draft.update(entity, name=name)
            else:
                draft.set(name=name)

    def _built_levels(self) -> set[float]:
        scene = self.obj
        heights = (*(floor.height_m for floor in scene.floors), *(w.base_m for w in scene.walls))
        return {round(height_m, 3) for height_m in heights} | (set() if scene.floors else {0.0})

    def _take_cast(self, cast: Cast) -> None:
        if cast is not self.cast:
            self.cast = cast
            self.cast_changed.emit()
            self.view_changed.emit()

    def _reading_ended(self, _went_well: bool) -> None:
        self._loading, again, self._load_again = False, self._load_again, False
        if again:
            self.read_objects()

    def _remove(self, draft: Draft[Scene], entity_ids: Iterable[str]) -> None:
        remove(draft, self.cast, set(entity_ids))

    def _object_changed(self) -> None:
        super()._object_changed()
        if any(placement.file not in self.cast.stamps for placement in self.obj.placements):
            self.read_objects()


def _seen(scene: Scene) -> tuple[object, ...]:
    """What a layout depends on. Finding room for people is slow, and no mind moves them."""
    bodies = [replace(agent, mind=None) for agent in scene.agents]
    return scene.floors, scene.walls, scene.placements, bodies


def _carried_along(person: AgentPose, before: Scene, after: Scene) -> AgentPose:
    """With its Agent, since finding room for a crowd is too slow for every move of a drag."""
    old, new = before.find(Agent, person.entity), after.find(Agent, person.entity)
    if old is None or new is None or old is new:
        return person
    turn = rotation(UP, new.heading_rad - old.heading_rad, old.position)
    motion = translation(np.subtract(new.position, old.position)) @ turn
    return dataclasses.replace(person, bones=motion @ person.bones)


def read_cast(scene: Scene, known: Cast | None, progress: Progress) -> Cast:
    """Ready for picking too, so that the first hover does not wait."""
    cast = load_cast(scene, known, progress)
    for obj in cast.objects.values():
        for shape in (shape for part in obj.parts for shape in part.shapes):
            prepare(shape.mesh)
    return cast
