"""The language of guards and values: its parser, and its two spellings.

A document spells variables, states and roles by id, so that renaming breaks nothing. A designer
reads and types names, in `backticks` when they are not one plain word.
"""

import difflib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from synoptic.errors import ExpressionError
from synoptic.model.machines import Resource, Role, State, Value, Variable
from synoptic.model.objects import TABLES, Prop, SynopticObject
from synoptic.model.record import Entity

KEYWORDS = frozenset({"and", "or", "not", "true", "false"})
_MAX_TOKENS = 200  # keeps the parser's and the evaluator's recursion shallow


@dataclass(frozen=True)
class Function:
    arguments: tuple[type[Entity] | None, ...]  # the kind that each one names; None: any value
    help: str


FUNCTIONS: Mapping[str, Function] = {
    "active": Function((State,), "Whether a state is active"),
    "travel": Function((Role,), "How far a part's joint has moved: 0 at rest, 1 fully open"),
    "count": Function((Role,), "How many things are in a role's slots"),
    "vacant": Function((Role,), "How many of a role's slots are empty"),
    "space": Function((), "The object's capacity, less the sizes of what it contains"),
    "holding": Function((None,), "Whether the agent holds a thing with this tag; '' for any"),
    "carried": Function((), "Whether the agent holds this object"),
    "has": Function((Prop,), "Whether the agent holds what fills a prop"),
    "within": Function((Prop,), "Whether this object is in a slot of what could fill a prop"),
    "inside": Function((Role,), "How many agents stand in a role's surfaces"),
    "distance": Function((Role,), "Metres from the agent to a role; with no agent, the nearest"),
    "nearer": Function((Role, Role), "Whether the agent is nearer to the first role"),
    "users": Function((Resource,), "How many have a resource"),
    "waiting": Function((Resource,), "How many wait for a resource"),
    "time": Function((), "Seconds since the world began"),
    "hour": Function((), "The time of day, from 0 to 24"),
    "seated": Function((), "Whether the agent sits on this object"),
    "putting": Function((), "Whether the reach that this action wraps puts something in"),
    "motive": Function((None,), "The agent's level of a motive, from -100 to 100"),
    "skill": Function((None,), "The agent's level of a skill, from 0 to 100"),
    "relation": Function(
        (None, None), "A quality of how it stands toward 'person', 'object', 'type' or an affinity"
    ),
    "resident": Function((), "Whether the agent lives here"),
    "related": Function((), "Whether the agent is of one family with the other person"),
    "abs": Function((None,), "A number without its sign"),
    "min": Function((None, None), "The smaller of two numbers"),
    "max": Function((None, None), "The larger of two numbers"),
}


@dataclass(frozen=True)
class Constant:
    value: Value


@dataclass(frozen=True)
class Name:
    text: str
    kind: type[Entity]
    span: tuple[int, int]


@dataclass(frozen=True)
class Call:
    """A function or an operator."""

    name: str
    arguments: tuple["Node", ...]


Node: TypeAlias = Constant | Name | Call

_TOKEN = re.compile(
    r"""(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+) | (?P<word>[^\W\d]\w*) | (?P<quoted>`[^`]+`)
    | (?P<text>'[^']*'|"[^"]*") | (?P<symbol>[<>=!]=|[-+*/<>(),]) | (?P<stray>\S)""",
    re.VERBOSE,
)
_TYPOGRAPHY = {"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "×": "*", **dict.fromkeys("“”‘’", '"')}
_COMPARISONS = dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 4)
_BINDING = {"or": 1, "and": 2, **_COMPARISONS, "+": 5, "-": 5, "*": 6, "/": 6}
_PREFIX_BINDING = {"not": 3, "-": 7}


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = list(_TOKEN.finditer(source))[::-1]
        if len(self._tokens) > _MAX_TOKENS:
            raise ExpressionError("This expression is too long. Keep parts of it in variables.")

    def whole(self) -> Node:
        node = self._expression(0)
        if self._tokens:
            raise self._expected("'==' to compare" if self._next == "=" else "an operator")
        return node

    @property
    def _next(self) -> str:
        return self._tokens[-1].group() if self._tokens else ""

    def _expected(self, what: str) -> ExpressionError:
        where = "at the end"
        if self._tokens:
            where = f"at column {self._tokens[-1].start() + 1}, not {self._next!r},"
        meant = _TYPOGRAPHY.get(self._next) or self._next.casefold()
        slip = meant != self._next and (self._next in _TYPOGRAPHY or meant in KEYWORDS)
        advice = f" Write {meant} there." if slip else ""
        return ExpressionError(f'Expected {what} {where} in "{self._source}".{advice}')

    def _skip(self, symbol: str) -> None:
        if self._next != symbol:
            raise self._expected(f"'{symbol}'")
        self._tokens.pop()

    def _expression(self, tighter_than: int) -> Node:
        left = self._operand()
        while (binding := _BINDING.get(self._next, 0)) > tighter_than:
            operator = self._tokens.pop().group()
            left = Call(operator, (left, self._expression(binding)))
            if operator in _COMPARISONS and self._next in _COMPARISONS:
                raise self._expected("'and' between two comparisons")
        return left

    def _operand(self) -> Node:
        text, kind = self._next, self._tokens[-1].lastgroup if self._tokens else None
        if text in _PREFIX_BINDING:
            self._tokens.pop()
            return Call(text, (self._expression(_PREFIX_BINDING[text]),))
        if text == "(":
            self._tokens.pop()
            inner = self._expression(0)
            self._skip(")")
            return inner
        if kind in ("number", "text") or text in ("true", "false"):
            self._tokens.pop()
            if kind == "number" and math.isinf(float(text)):
                raise ExpressionError("It has a number that is too large to hold.")
            if kind == "number":
                return Constant(float(text))
            return Constant(text[1:-1] if kind == "text" else text == "true")
        name = self._name(Variable, "a value")
        return self._call(name.text) if self._next == "(" else name

    def _name(self, kind: type[Entity], wanted: str) -> Name:
        is_name = self._tokens and self._tokens[-1].lastgroup in ("word", "quoted")
        if not is_name or self._next in KEYWORDS:
            raise self._expected(wanted)
        token = self._tokens.pop()
        return Name(token.group().strip("`"), kind, token.span())

    def _call(self, name: str) -> Call:
        if name not in FUNCTIONS:
            raise ExpressionError(f"There is no function '{name}'.{_suggest(name, [*FUNCTIONS])}")
        self._skip("(")
        arguments: list[Node] = []
        for kind in FUNCTIONS[name].arguments:
            if arguments:
                self._skip(",")
            wanted = f"the name of a {kind.__name__.lower()}" if kind else ""
            arguments.append(self._name(kind, wanted) if kind else self._expression(0))
        self._skip(")")
        return Call(name, tuple(arguments))


@lru_cache(maxsize=2048)
def parse(source: str) -> Node:
    return _Parser(source).whole()


def names(node: Node) -> Iterator[Name]:
    if isinstance(node, Name):
        yield node
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from names(argument)


def words_given(source: str, function: str) -> list[str]:
    """The texts that an expression passes to a function, as far as it parses."""
    try:
        nodes = [parse(source)]
    except ExpressionError:
        return []
    for node in nodes:
        nodes += node.arguments if isinstance(node, Call) else ()
    calls = (node for node in nodes if isinstance(node, Call) and node.name == function)
    return [str(a.value) for call in calls for a in call.arguments if isinstance(a, Constant)]


def _suggest(text: str, choices: list[str]) -> str:
    if close := difflib.get_close_matches(text, choices, n=1):
        return f" Did you mean '{close[0]}'?"
    return f" Choose from: {', '.join(choices)}." if choices else " Add one first."


def _respell(source: str, spell: Callable[[Name], str]) -> str:
    for name in reversed(list(names(parse(source)))):
        source = source[: name.span[0]] + spell(name) + source[name.span[1] :]
    return source


def _respell_if_parsable(source: str, spell: Callable[[Name], str]) -> str:
    try:
        return _respell(source, spell)
    except ExpressionError:  # validation reports it; until it is mended it stays as written
        return source


def rename_ids(source: str, new_id: Callable[[str], str]) -> str:
    return _respell_if_parsable(source, lambda name: _quoted(new_id(name.text)))


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"[^\W\d]\w*", text) and text not in KEYWORDS else f"`{text}`"


def spellings(obj: SynopticObject, kind: type[Entity]) -> dict[str, str]:
    """By id, how a designer types each entity of a kind: its name or, if unclear, its id."""
    table: tuple[Entity, ...] = getattr(obj, TABLES[kind])
    uses = Counter(text for entity in table for text in {entity.id, entity.name})

    def is_clear(entity: Entity) -> bool:
        return bool(entity.name) and "`" not in entity.name and uses[entity.name] == 1

    return {entity.id: _quoted(entity.name if is_clear(entity) else entity.id) for entity in table}


def to_display(source: str, obj: SynopticObject) -> str:
    return _respell_if_parsable(
        source, lambda name: spellings(obj, name.kind).get(name.text, _quoted(name.text))
    )


def from_display(typed: str, obj: SynopticObject) -> str:
    """The stored form of what a designer typed. Raises ExpressionError for any mistake."""

    def to_id(name: Name) -> str:
        ids = {text.strip("`"): key for key, text in spellings(obj, name.kind).items()}
        alike = [key for text, key in ids.items() if text.casefold() == name.text.casefold()]
        if name.text in ids or len(alike) == 1:
            return ids.get(name.text) or alike[0]
        if obj.find(name.kind, name.text):
            return name.text
        raise _unknown(name, list(ids))

    return _respell(typed.strip(), to_id) if typed.strip() else ""


def check(source: str, obj: SynopticObject) -> None:
    """Raises ExpressionError unless the stored expression parses and all that it names exists."""
    for name in names(parse(source)):
        if obj.find(name.kind, name.text) is None:
            raise _unknown(name, [text.strip("`") for text in spellings(obj, name.kind).values()])


def _unknown(name: Name, choices: list[str]) -> ExpressionError:
    kind = name.kind.__name__.lower()
    return ExpressionError(f"There is no {kind} '{name.text}'.{_suggest(name.text, choices)}")
