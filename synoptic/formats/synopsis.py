"""An object as plain JSON data, with meshes by key. The native file and the GLB both hold this."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from synoptic.errors import FileError
from synoptic.formats.json_text import one_line
from synoptic.geometry.mesh import Mesh
from synoptic.model import SynopticObject
from synoptic.model.integrity import first_fault

FORMAT_NAME = "synoptic"
FORMAT_VERSION = 1
_HEADER = ("$schema", "format", "version", "meshes")


def nested_objects(obj: SynopticObject) -> Iterator[SynopticObject]:
    """The object, and every object embedded in it at any depth."""
    yield obj
    for inner in (
        *(slot.content for slot in obj.slots if slot.content),
        *(prop.object for prop in obj.props),
        *(link.base for link in obj.templates),
    ):
        yield from nested_objects(inner)


def meshes_of(obj: SynopticObject) -> dict[str, Mesh]:
    """Every mesh that the synopsis names, by rising key."""
    parts = (part for each in nested_objects(obj) for part in each.parts)
    meshes = {shape.mesh.key: shape.mesh for part in parts for shape in part.shapes}
    return dict(sorted(meshes.items()))


def encode(obj: SynopticObject, folder: Path | None = None, **header: str) -> dict[str, Any]:
    """Equal objects give equal data. Source paths are made relative to the folder."""
    if folder:
        obj = _with_source_paths(obj, lambda path: _relative(path, folder))
    meshes = meshes_of(obj)
    try:
        # Reading it back turns 1 into 1.0, and stops a file being written that would not open.
        checked = msgspec.convert(_plain(obj), SynopticObject, dec_hook=lambda _, key: meshes[key])
        fields = _plain(checked)
        one_line(fields)
    except msgspec.ValidationError as error:
        fault: str | None = _explained(error)
    except ValueError:
        fault = "One of its values is not a number. Undo the change that brought it in."
    else:
        fault = first_fault(checked)
    if fault:
        raise FileError(f"'{obj.name}' cannot be written. {fault}")
    return {"format": FORMAT_NAME, "version": FORMAT_VERSION, **header, **fields}


def newer_version(data: Any) -> int | None:
    """The data's format version, if it is one that this program does not know yet."""
    is_ours = isinstance(data, dict) and data.get("format") == FORMAT_NAME
    version = data.get("version") if is_ours else None
    return version if isinstance(version, int) and version > FORMAT_VERSION else None


def check_header(data: Any, name: str) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT_NAME:
        raise FileError(
            f'\'{name}\' is JSON but not a Synoptic object: it lacks "format": "{FORMAT_NAME}". '
            "Choose a file that Synoptic saved."
        )
    if version := newer_version(data):
        raise FileError(
            f"'{name}' is in format version {version}, which is newer than version "
            f"{FORMAT_VERSION} that this Synoptic reads. Update Synoptic to open it."
        )
    if isinstance(data.get("version"), bool) or data.get("version") != FORMAT_VERSION:
        raise FileError(f"'{name}' has no valid format version. Set \"version\": {FORMAT_VERSION}.")


def decode(data: dict[str, Any], meshes: Mapping[str, Mesh], path: Path) -> SynopticObject:
    """The object in data that passed check_header and was read from the path."""

    def mesh_by_key(_type: type, key: Any) -> Mesh:
        if not isinstance(key, str) or key not in meshes:
            raise ValueError(f"A mesh was lost or its key mistyped: there is no {key!r}")
        return meshes[key]

    fields = {key: value for key, value in data.items() if key not in _HEADER}
    try:
        obj = msgspec.convert(fields, SynopticObject, dec_hook=mesh_by_key)
        fault = first_fault(obj)
    except msgspec.ValidationError as error:
        fault = _explained(error)
    except RecursionError:
        fault = "Its objects are nested too deeply. Restore it from a copy."
    if fault:
        raise FileError(f"'{path.name}' cannot be opened. {fault}")
    folder = path.resolve().parent
    return _with_source_paths(
        obj, lambda source: Path(os.path.normpath(folder / source)).as_posix()
    )


def _explained(error: msgspec.ValidationError) -> str:
    cause, _, place = str(error).replace("`", "'").partition(" - at ")
    cause = cause.replace("Object contains", "There is an").replace(
        "Object missing", "It lacks the"
    )
    cause = cause.replace("Invalid enum value", "There is no such choice as")
    if "matching regex" in cause:
        cause = "An id may have only a to z, digits and _, and no digit first. That is not so"
    where = f" at {place.replace('$.', '')}" if place else ""
    advice = "Correct its spelling or remove it" if "unknown field" in cause else "Correct that"
    return f"{cause}{where}. {advice}."


@cache
def _defaults(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {
        field.name: field.default_factory() if callable(field.default_factory) else field.default
        for field in msgspec.structs.fields(kind)
    }


def _plain(value: Any) -> Any:
    # msgspec alone omits a default only if it is the very same Python object.
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        fields: dict[Any, Any] = {config.tag_field: config.tag} if config.tag_field else {}
        for name, default in _defaults(type(value)).items():
            item = getattr(value, name)
            if type(item) is not type(default) or item != default:
                fields[name] = _plain(item)
        return fields
    if isinstance(value, Mesh):
        return value.key
    if isinstance(value, tuple | list) and value and isinstance(value[0], msgspec.Struct):
        return [_plain(item) for item in value]
    return msgspec.to_builtins(value, order="sorted", enc_hook=lambda number: number.tolist())


def _relative(path: str, folder: Path) -> str:
    if Path(path).is_absolute():
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, folder)
    return Path(path).as_posix()


def _with_source_paths(obj: SynopticObject, change: Callable[[str], str]) -> SynopticObject:
    source = obj.source
    return replace(
        obj,
        source=replace(source, path=change(source.path)) if source and source.path else source,
        slots=tuple(
            replace(slot, content=slot.content and _with_source_paths(slot.content, change))
            for slot in obj.slots
        ),
        props=tuple(replace(p, object=_with_source_paths(p.object, change)) for p in obj.props),
        templates=tuple(
            replace(
                link,
                base=_with_source_paths(link.base, change),
                # A built-in template's name has no extension.
                source=change(link.source) if Path(link.source).suffix else link.source,
            )
            for link in obj.templates
        ),
    )
