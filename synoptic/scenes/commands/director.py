"""Taking commands, and seeing them through."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from synoptic.crowd.person import Person
from synoptic.scenes.commands import words
from synoptic.scenes.commands.jobs import Job, job_for, jobs_for
from synoptic.scenes.commands.parsing import Clause, Parser
from synoptic.scenes.commands.readings import Reading
from synoptic.scenes.commands.suggesting import suggestions
from synoptic.scenes.commands.surroundings import Surroundings, Unclear
from synoptic.scenes.routes import Routes
from synoptic.sim.failure import Failure

_Work = Generator[None, None, Failure | None]


@dataclass(eq=False)
class Order:
    """A command, how it was understood, and how it went."""

    text: str
    sentence: str = ""  # who is doing what, or why nobody is
    suggestions: tuple[str, ...] = ()  # whole commands, for when it was not understood
    failure: Failure | None = None
    finished: bool = False
    agents: list[str] = field(default_factory=list)
    number: int = 0
    queued: bool = False  # behind an earlier order for the same person

    @property
    def ok(self) -> bool:
        """So far."""
        return self.failure is None


class Director:
    def __init__(self, around: Surroundings, routes: Routes) -> None:
        self._around, self._routes = around, routes
        self._open: dict[Order, _Work] = {}
        self._numbers = count(1)
        self._latest: Person | None = None

    @property
    def current(self) -> Person | None:
        """The last to get a command, unless that was a visitor who has left; else the first."""
        agents = self._around.agents
        return self._latest if self._latest in agents else next(iter(agents), None)

    @property
    def busy(self) -> bool:
        return bool(self._open)

    @property
    def orders(self) -> list[Order]:
        """Those that are under way or queued, in the order in which they were given."""
        return list(self._open)

    def has_orders_for(self, name: str) -> bool:
        return any(name in order.agents for order in self._open)

    def cancel(self, number: int) -> None:
        for order in [order for order in self._open if order.number == number]:
            self._open[order].close()
            for person in () if order.queued else self._around.agents:
                if person.name in order.agents:
                    person.stop()
            order.failure = Failure("called-off", f"'{order.text}' was cancelled.")
            self._finish(order)

    def command(self, text: str, person: Person | None) -> Order:
        order = Order(text)
        return self._start(order, self._obey(order, person))

    def order(self, reading: Reading, person: Person | None) -> Order:
        def obey() -> _Work:
            yield from self._await_turn(order, [self._usual(person)])
            jobs = job_for(self._around, [reading], self._usual(person), [])
            return (yield from self._see_through(order, jobs))

        order = Order(str(reading))
        return self._start(order, obey())

    def step(self) -> None:
        for order in list(self._open):
            if not order.finished:
                self._advance(order)

    def _start(self, order: Order, work: _Work) -> Order:
        self._open[order], order.number = work, next(self._numbers)
        self._advance(order)
        return order

    def _advance(self, order: Order) -> None:
        try:
            next(self._open[order])
            return
        except StopIteration as finished:
            order.failure = finished.value
        except Unclear as unclear:
            order.failure, order.sentence = (
                Failure(unclear.code, unclear.sentence),
                unclear.sentence,
            )
            order.suggestions = unclear.suggestions
            if self.current and not order.suggestions and unclear.code in ("no-match", "no-target"):
                order.suggestions = tuple(suggestions(self._around, self.current, order.text))
        self._finish(order)

    def _finish(self, order: Order) -> None:
        order.finished, order.queued = True, False
        del self._open[order]
        for person in self._around.agents:
            if person.name in order.agents and person.outing is None:
                self._routes.resume(person)

    def _await_turn(self, order: Order, people: Sequence[Person]) -> Iterator[None]:
        """Someone with a mind takes orders one after another. Anyone else drops the last."""
        names = [person.name for person in people if self._around.agents[person].mind]

        def is_behind() -> bool:
            earlier = (each for each in self._open if each.number < order.number)
            return any(name in each.agents for each in earlier for name in names)

        if is_behind():
            order.agents, order.queued = names, True
            order.sentence = f"{' and '.join(names)}: '{order.text}' joins the queue."
            while is_behind():
                yield
            order.agents, order.queued, order.sentence = [], False, ""

    def _usual(self, person: Person | None) -> Person:
        if (person := person or self.current) is None:
            raise Unclear("no-agent", "The scene has no agent to do that. Add one.")
        return person

    def _obey(self, order: Order, person: Person | None) -> _Work:
        """Each clause is matched when its turn comes, since the last changed what is on offer."""
        usual, parser = self._usual(person), Parser(self._around)
        subjects: Sequence[Person] = ()
        for number, clause in enumerate(parser.clauses(order.text)):
            subjects = clause.subjects or subjects
            if number == 0 and not words.any_of(words.meaningful(clause.said)[:1], words.STOPPING):
                yield from self._await_turn(order, subjects or [usual])
            try:
                jobs = self._jobs(order, clause, subjects, usual, person)
            except Unclear as unclear:
                # As in "open the fridge, Bob".
                ends = ((at, *parser.subjects(clause.said[at:])) for at in range(len(clause.said)))
                late = next((e for e in ends if e[1] and e[0] + e[2] == len(clause.said)), None)
                if (
                    clause.subjects
                    or unclear.code != "no-match"
                    or late is None
                    or (words.any_of(clause.said[: late[0]][-1:], words.TOWARD - {"on", "in"}))
                ):
                    raise
                clause, subjects = replace(clause, said=clause.said[: late[0]]), late[1]
                jobs = self._jobs(order, clause, subjects, usual, person)
            if failure := (yield from self._see_through(order, jobs)):
                return failure
            usual = jobs[0].person if jobs else usual
        return None

    def _jobs(
        self,
        order: Order,
        clause: Clause,
        subjects: Sequence[Person],
        usual: Person,
        addressed: Person | None,
    ) -> list[Job]:
        said = tuple(word for word in clause.said if word not in ("pleas", "now"))
        if phrase := words.PHRASES.get(said):
            said = words.stems(phrase)
        everyone = subjects or ([addressed] if addressed else list(self._around.agents))
        verb, *rest = words.meaningful(said) or [""]
        if verb in words.STOPPING and set(rest) <= words.PRONOUNS | words.GOING:
            names = {person.name for person in everyone}
            for waiting in [each for each in self._open if each.queued and names & {*each.agents}]:
                self.cancel(waiting.number)
            for person in everyone:
                self._routes.abandon(person)
                person.stop()
                self._around.world.abort(person)
            self._note(order, everyone, "stop")
        elif verb in words.RESUMING and not rest:
            if not (people := [person for person in everyone if self._routes.own(person)]):
                raise Unclear("no-route", "There is no route to go back to. Draw one.")
            for person in people:
                self._routes.start(person)
            self._note(order, people, "go back to the route")
        elif verb in words.FOLLOWING:
            routes = self._around.setup.scene.routes
            if not (named := [r for r in routes if set(rest) <= {*words.stems(r.name), "rout"}]):
                raise Unclear("no-match", "The scene has no route of that name.")
            for person in subjects or [usual]:
                self._routes.start(person, named[0])
            self._note(order, subjects or [usual], f"follow {named[0].name}")
        else:
            return jobs_for(self._around, replace(clause, said=said), subjects, usual)
        return []

    def _see_through(self, order: Order, jobs: Sequence[Job]) -> _Work:
        for what in dict.fromkeys(job.what for job in jobs):
            self._note(order, [job.person for job in jobs if job.what == what], what)
        outings = []
        for job in jobs:
            self._routes.interrupt(job.person)
            outings.append(job.person.send(job.errand()))
        self._latest = jobs[0].person if jobs else self._latest
        while not all(outing.finished for outing in outings):
            yield
        return next(_reasons(jobs, [outing.failure for outing in outings]), None)

    def _note(self, order: Order, people: Sequence[Person], what: str) -> None:
        names = [person.name for person in people]
        who = " and ".join(names) if len(names) < 4 else f"{len(names)} agents"
        order.sentence = f"{order.sentence} {who}: {what}.".strip()
        order.agents = list(dict.fromkeys([*order.agents, *names]))


def _reasons(jobs: Sequence[Job], failures: Sequence[Failure | None]) -> Iterator[Failure]:
    """A crew's first cause comes before the others' complaint that one of them left."""
    failed = [(job, failure) for job, failure in zip(jobs, failures, strict=True) if failure]
    for job, failure in sorted(failed, key=lambda each: each[1].code == "no-crew"):
        yield replace(
            failure, sentence=f"{job.person.name} could not {job.what}. {failure.sentence}"
        )
