"""Finding, loading and saving templates."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from synoptic.errors import FileError
from synoptic.formats import native
from synoptic.model import SynopticObject

BUILT_IN = ("door", "fridge", "drawer", "pick-up", "food", "cup", "bottle", "seat")
BUILT_IN_FOLDER = Path(__file__).parent / "built_in"


@dataclass(frozen=True)
class Template:
    obj: SynopticObject  # with no geometry, and every role unbound
    source: str  # a built-in name or a path


def behavior_of(obj: SynopticObject) -> SynopticObject:
    return SynopticObject(
        obj.name,
        purpose=obj.purpose,
        tags=obj.tags,
        portable=obj.portable,
        roles=tuple(replace(role, targets=()) for role in obj.roles),
        variables=obj.variables,
        resources=obj.resources,
        machines=obj.machines,
        states=obj.states,
        transitions=obj.transitions,
        actions=obj.actions,
        props=obj.props,
    )


def load_template(name_or_path: str | Path) -> Template:
    """A built-in template, or the behavior of any .synoptic file."""
    name = str(name_or_path).casefold()
    if name in BUILT_IN:
        return Template(native.load(BUILT_IN_FOLDER / f"{name}.synoptic"), name)
    path = Path(name_or_path)
    if not path.suffix and not path.exists():
        raise FileError(
            f"There is no template '{name_or_path}'. "
            f"Choose from {', '.join(BUILT_IN)}, or give the path of a .synoptic file."
        )
    return Template(behavior_of(native.load(path)), path.resolve().as_posix())


def save_template(obj: SynopticObject, path: str | Path) -> None:
    """The template takes its name from the file."""
    if not obj.machines:
        raise FileError(f"{obj.name} has no behavior to save yet. Wire an action first.")
    native.save(replace(behavior_of(obj), name=Path(path).stem), path)
