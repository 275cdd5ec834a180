"""Sending agents round the routes that the designer drew."""

from collections.abc import Iterator, Mapping

from synoptic.crowd.errands import Group, Visit, follow
from synoptic.crowd.person import Outing, Person
from synoptic.model import Action, Agent, Route
from synoptic.scenes.setup import Setup
from synoptic.sim.failure import Failure


class Routes:
    def __init__(self, setup: Setup, agents: Mapping[Person, Agent]) -> None:
        self._setup, self._agents = setup, agents
        self._visits: dict[str, list[Visit]] = {route.id: [] for route in setup.scene.routes}
        self._groups = {agent.id: Group() for agent in setup.scene.agents if agent.together}
        self._outings: dict[Person, tuple[Route, Outing]] = {}
        self._interrupted: dict[Person, Route] = {}
        self.refresh()
        for person in agents:
            self.start(person)

    def refresh(self) -> None:
        """In place, so that those who are on their way meet reloaded objects as they now are."""
        for route in self._setup.scene.routes:
            self._visits[route.id][:] = self._visits_of(route)
        for person, (route, outing) in list(self._outings.items()):
            if outing.failure and person.outing is None:
                self.start(person, route)

    def own(self, person: Person) -> Route | None:
        return self._setup.scene.find(Route, self._agents[person].route)

    def start(self, person: Person, route: Route | None = None) -> None:
        self._interrupted.pop(person, None)
        if (route := route or self.own(person)) and (visits := self._visits[route.id]):
            group = self._groups.get(self._agents[person].id) if route == self.own(person) else None
            self._outings[person] = route, person.send(follow(person, visits, route.loop, group))

    def interrupt(self, person: Person) -> None:
        route, outing = self._outings.pop(person, (None, None))
        if route and outing and not outing.finished:
            self._interrupted[person] = route

    def resume(self, person: Person) -> None:
        """From its first stop, if a command took the person off a route."""
        if route := self._interrupted.get(person):
            self.start(person, route)

    def abandon(self, person: Person) -> None:
        self._outings.pop(person, None)
        self._interrupted.pop(person, None)

    def failures(self) -> Iterator[tuple[Person, Failure]]:
        for person, (route, outing) in self._outings.items():
            if failure := outing.failure:
                sentence = f"{person.name} gave up '{route.name}'. {failure.sentence}"
                yield person, Failure(failure.code, sentence, (route.id,))

    def _visits_of(self, route: Route) -> Iterator[Visit]:
        """A stop whose object or action is missing is still somewhere to go."""
        for stop in route.stops:
            instance = self._setup.placed.get(stop.placement or "")
            action = instance.obj.find(Action, stop.action) if instance else None
            yield Visit(stop.position, stop.radius_m, stop.wait_s, instance, action)
