"""What a command can speak of, and by which words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.crowd.person import Person
from synoptic.geometry.frames import Array
from synoptic.model import Agent, Floor
from synoptic.scenes.areas import walls_at
from synoptic.scenes.building import Building
from synoptic.scenes.commands import words
from synoptic.scenes.people import ON_FLOOR_M
from synoptic.scenes.setup import Setup
from synoptic.sim.casting import point_of
from synoptic.sim.instance import Instance

Thing: TypeAlias = Instance | Person | Floor
_ROUND_A_WALL_M = 4.0
_A_METRE_UP_M = 5.0
_STOREY_M = 2.2
_IN_A_WALL_M = 0.4  # a door is seen, though its middle is in the wall


class Unclear(Exception):
    """A command that cannot be carried out as it stands."""

    def __init__(self, code: str, sentence: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(sentence)
        self.code, self.sentence, self.suggestions = code, sentence, tuple(suggestions)


@dataclass(frozen=True)
class Mention:
    thing: Thing
    vague: int  # how many of the words fit only its purpose, its parts or what it is in
    loose: int  # how many words of its name were left out, or stood in for by tags


def label(thing: Thing) -> str:
    return thing.id if isinstance(thing, Instance) else thing.name


class Surroundings:
    def __init__(self, setup: Setup, agents: Mapping[Person, Agent]) -> None:
        self.setup, self.world, self.agents = setup, setup.world, agents
        self.it: Instance | None = None  # the last object that a command was about
        self._walls: dict[tuple[Building, float], BaseGeometry] = {}

    def objects(self) -> list[Instance]:
        built = self.setup.built
        return [i for i in self.world.instances if i.present and i not in built and i.obj.parts]

    def things(self) -> list[Thing]:
        return [*self.objects(), *self.agents, *self.setup.scene.floors]

    def container(self, item: Instance) -> Instance | None:
        seat = self.world.possessions.seats.get(item)
        return seat.container if seat else None

    def vocabulary(self) -> set[str]:
        texts = {text for thing in self.things() for kind in self._texts(thing) for text in kind}
        texts |= {action.name for item in self.objects() for action in item.obj.actions}
        texts |= {route.name for route in self.setup.scene.routes}
        return {word for text in texts for word in words.spellings(text)} | words.GRAMMAR

    def mentioned(self, phrase: Sequence[str]) -> list[Mention]:
        """The things that all of these stems fit."""
        if self.it and self.it.present and len(phrase) == 1 and phrase[0] in words.PRONOUNS:
            return [Mention(self.it, 0, 0)]
        found, said = [], set(phrase)
        for thing in self.things():
            names, about, around = (
                {word for text in texts for word in words.stems(text)}
                for texts in self._texts(thing)
            )
            if said <= names | about | around and said & (names | about):
                own = {word for word in words.stems(label(thing)) if word in said or word.isalpha()}
                found.append(Mention(thing, len(said - names), len(own ^ said)))
        # Where there is a door, "door" does not mean a fridge that has one.
        is_a_name = any(not mention.vague for mention in found)
        return [mention for mention in found if not is_a_name or mention.vague < len(said)]

    def point_of(self, thing: Thing) -> Array:
        if not isinstance(thing, Floor):
            return point_of(thing)
        plan = self.setup.building.floors[thing.id].plan
        middle = plan.point_on_surface() if plan.area else shapely.Point(thing.outline[0])
        return np.array([middle.x, middle.y, thing.height_m])

    def is_on(self, person: Person, floor: Floor) -> bool:
        x, y, z = person.position
        plan = self.setup.building.floors[floor.id].plan
        return abs(z - floor.height_m) < ON_FLOOR_M and bool(shapely.intersects_xy(plan, x, y))

    def sees(self, person: Person, thing: Thing) -> bool:
        """On the same floor, with no wall between. A doorway counts as wall, open or not."""
        here, point = person.position, self.point_of(thing)
        if (gap_m := math.dist(here[:2], point[:2])) < _IN_A_WALL_M:
            return self._rise_m(person, thing) == 0
        short = point[:2] + (here - point)[:2] * _IN_A_WALL_M / gap_m
        walls = self.walls(float(here[2]))
        return not (
            self._rise_m(person, thing) or walls.intersects(shapely.LineString([here[:2], short]))
        )

    def walls(self, level_m: float) -> BaseGeometry:
        key = self.setup.building, round(level_m, 1)
        if key not in self._walls:
            self._walls = {k: plan for k, plan in self._walls.items() if k[0] is key[0]}
            self._walls[key] = walls_at(*key, 2.5)
        return self._walls[key]

    def distance_m(self, person: Person, thing: Thing) -> float:
        """Roughly as far as it is to walk."""
        here, point = person.position, self.point_of(thing)
        level = [here[0], here[1], point[2]]
        gap_m = thing.distance_to(level) if isinstance(thing, Instance) else math.dist(level, point)
        unseen = not self.sees(person, thing)
        return gap_m + _A_METRE_UP_M * self._rise_m(person, thing) + _ROUND_A_WALL_M * unseen

    def _rise_m(self, person: Person, thing: Thing) -> float:
        """How far it is above or below the person's storey."""
        if isinstance(thing, Instance):
            low_m, high_m = (thing.to_world[2, 3] + thing.obj.bounds[:, 2]).tolist()
        else:
            low_m = high_m = float(self.point_of(thing)[2])
        floor_m = float(person.position[2])
        return max(low_m - floor_m - _STOREY_M, floor_m - ON_FLOOR_M - high_m, 0.0)

    def _texts(self, thing: Thing) -> tuple[list[str], list[str], list[str]]:
        """What it is called, what else describes it, and what it is in or with."""
        if not isinstance(thing, Instance):
            return [thing.name], [], []
        obj, carrier = thing.obj, self.world.possessions.carrier(thing)
        about = [obj.purpose, *(part.name for part in obj.parts)]
        around = [text for outer in self._outward(thing) for text in (outer.id, *outer.tags)]
        return (
            [thing.id, obj.name, *thing.tags],
            about,
            [*around, *([carrier.name] if carrier else [])],
        )

    def _outward(self, item: Instance) -> Iterator[Instance]:
        while outer := self.container(item):
            yield (item := outer)
