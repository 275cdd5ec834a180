"""The API that docs/api.md promises, as the lines of public_api.txt.

After an addition: python -m tests.api_listing. It refuses to record a break.
"""

import inspect
import re
from pathlib import Path

import synoptic
from synoptic.agent.character import Character
from synoptic.autorig.guess import Guess
from synoptic.behavior.templates.library import Template
from synoptic.behavior.templates.updating import FileUpdate
from synoptic.checking.problems.problem import Fix, Problem
from synoptic.checking.results import ActionResult, FailureGroup, Report
from synoptic.checking.trial import Cause, Trial
from synoptic.rehearsal.frame import AgentPose, Frame, ObjectPose
from synoptic.rehearsal.rehearsal import Recording
from synoptic.scenes.commands.director import Order
from synoptic.scenes.life import Life, ObjectLife, PersonLife
from synoptic.scenes.running import SceneRun
from synoptic.scenes.saved_runs import Resumed
from synoptic.sim.trace import Event

PINNED = Path(__file__).with_name("public_api.txt")
REFERENCE = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
RESULTS = {
    "Problem": Problem,
    "Fix": Fix,
    "Guess": Guess,
    "Recording": Recording,
    "Frame": Frame,
    "Object pose": ObjectPose,
    "Agent pose": AgentPose,
    "Event": Event,
    "Report": Report,
    "Action result": ActionResult,
    "Failure group": FailureGroup,
    "Trial": Trial,
    "Cause": Cause,
    "Order": Order,
    "Scene run": SceneRun,
    "Resumed": Resumed,
    "Life": Life,
    "Person life": PersonLife,
    "Object life": ObjectLife,
    "Template": Template,
    "File update": FileUpdate,
    "Character": Character,
}
_NOT_CONSTRUCTED = {"Edit", "runtime.Thing", "runtime.Walk", "runtime.Reach", "runtime.Stroke"}


def public_names():
    found = {}
    for name in synoptic.__all__:
        if inspect.ismodule(value := getattr(synoptic, name)):
            found |= {f"{name}.{inner}": getattr(value, inner) for inner in value.__all__}
        else:
            found[name] = value
    return found


def _table(first_heading):
    """The first two cells of each row of a table in the reference."""
    table = REFERENCE.split(f"\n| {first_heading} | ")[1].split("\n\n")[0]
    return [row.strip("| ").split(" | ")[:2] for row in table.splitlines()[2:]]


def _quoted(cell):
    return re.findall("`(.*?)`", cell)


_INTERNAL = {
    (owner, name)
    for names, owners in _table("Internal parameter")
    for owner in _quoted(owners)
    for name in _quoted(names)
}


def members():
    """Each as (its dotted name, its class, its own name)."""
    classes = {name.split(".")[-1]: value for name, value in public_names().items()} | RESULTS
    for owner, names in _table("Class") + _table("Result"):
        owner = owner.strip("`")
        for name in _quoted(names):
            yield f"{owner.replace(' ', '_')}.{name}", classes[owner], name


def callables():
    found = {
        name: value
        for name, value in public_names().items()
        if callable(value) and name not in _NOT_CONSTRUCTED
        if not (inspect.isclass(value) and issubclass(value, Exception))
    }
    methods = {dotted: getattr(kind, name, None) for dotted, kind, name in members()}
    return found | {name: method for name, method in methods.items() if callable(method)}


def parameters(name, function):
    """The promised ones, each with its position, or None if it has to go by keyword."""
    position = 0
    for each in inspect.signature(function).parameters.values():
        internal = (name, each.name) in _INTERNAL
        if internal or each.kind is each.KEYWORD_ONLY:
            position = None
        if each.name != "self" and not internal:
            yield each, position
            position = None if position is None else position + 1


def _has(kind, name):
    assigned = re.search(rf"self\.{name}\b[^=\n(]*= ", inspect.getsource(kind))
    return hasattr(kind, name) or name in kind.__annotations__ or bool(assigned)


def _default(value):
    if inspect.isfunction(value) or isinstance(value, synoptic.Material):
        return "..."
    return "..." if repr(value) == "<factory>" else repr(value)


def _describe(parameter, position):
    stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind)
    if stars:
        return stars + parameter.name
    default = "" if parameter.default is parameter.empty else f"={_default(parameter.default)}"
    return f"{'*' if position is None else position}:{parameter.name}{default}"


def listing():
    """By dotted name: its parameters, each as position:name=default, or else what it is."""
    lines = {}
    for name, value in public_names().items():
        lines[name] = ["class"] if inspect.isclass(value) else []
    lines["runtime.TICK_S"] = [repr(synoptic.runtime.TICK_S)]
    lines["templates.BUILT_IN"] = list(synoptic.templates.BUILT_IN)
    lines |= {dotted: ["attribute"] for dotted, kind, name in members() if _has(kind, name)}
    for name, function in callables().items():
        lines[name] = ["call", *(_describe(*each) for each in parameters(name, function))]
    return lines


def pinned():
    rows = (line.split(" | ") for line in PINNED.read_text("utf-8").splitlines())
    return {name: words for name, *words in rows}


def breaks(old, new):
    """A name may gain optional parameters, and nothing else about it may change."""
    for name, words in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        yield from (f"{name} has lost {word}" for word in words if word not in new[name])
        added = (word for word in new[name] if word not in words)
        yield from (f"{name} now needs {word}" for word in added if ":" in word and "=" not in word)


if __name__ == "__main__":
    if broken := list(breaks(pinned(), listing())):
        raise SystemExit("\n".join(broken))
    rows = (" | ".join([name, *words]) for name, words in sorted(listing().items()))
    PINNED.write_text("\n".join(rows) + "\n", "utf-8", newline="\n")
