"""Bringing a template's later changes into the objects that use it. Local changes win."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from synoptic.behavior.templates.applying import allot_ids, localised
from synoptic.behavior.templates.library import Template
from synoptic.errors import EditError, SynopticError
from synoptic.formats import native
from synoptic.model import Document, Draft, Entity, SynopticObject, TemplateLink
from synoptic.model.record import Record
from synoptic.progress import Progress, silent

_NOT_OVERRIDES = ("position", "targets")  # tidying a graph or binding a role changes no behavior


def update_from_template(draft: Draft, template: Template) -> None:
    links = _links_to(draft.obj, template)
    if not links:
        raise EditError(
            f"{draft.obj.name} was not made from '{template.obj.name}'. Apply it instead."
        )
    for link in links:
        _update(draft, link, template)


def _links_to(obj: SynopticObject, template: Template) -> list[TemplateLink]:
    # By name too, since a template's path differs from one computer to the next.
    return [t for t in obj.templates if template.source == t.source or template.obj.name == t.name]


def _update(draft: Draft, link: TemplateLink, template: Template) -> None:
    added = [entity for entity in template.obj.entities() if entity.id not in link.base.by_id]
    local_ids = link.local_ids | allot_ids(draft, added)
    base = {entity.id: entity for entity in localised(link.base, link.local_ids, link.local_events)}
    latest = {entity.id: entity for entity in localised(template.obj, local_ids, link.local_events)}
    ours = draft.obj.by_id
    deleted_here = [key for key in base if key not in ours]
    dropped = [
        key for key in base.keys() - latest.keys() if _is_unchanged(ours.get(key), base[key])
    ]
    for key, theirs in latest.items():
        if key not in base:
            draft.put(theirs)
        elif type(ours.get(key)) is type(theirs):
            draft.put(_merged(base[key], ours[key], theirs))
    draft.remove(*deleted_here, *dropped)
    kept_ids = {key: value for key, value in local_ids.items() if key in template.obj.by_id}
    draft.update(link, base=template.obj, local_ids=kept_ids)


def _is_unchanged(ours: Entity | None, base: Entity) -> bool:
    fields = (field for field in base.__struct_fields__ if field not in _NOT_OVERRIDES)
    return type(ours) is type(base) and all(getattr(ours, f) == getattr(base, f) for f in fields)


def _merged(base: Any, ours: Any, theirs: Any) -> Any:
    if ours == base:
        return theirs
    if isinstance(ours, Record) and type(base) is type(ours) is type(theirs):
        fields = {
            field: _merged(getattr(base, field), getattr(ours, field), getattr(theirs, field))
            for field in ours.__struct_fields__
        }
        return replace(ours, **fields)
    return ours


@dataclass(frozen=True)
class FileUpdate:
    path: Path
    changed: bool
    error: str | None = None


def update_folder(
    folder: str | Path, template: Template, progress: Progress = silent
) -> list[FileUpdate]:
    """Update and save the objects under the folder that use it. A bad file stops no other."""
    results = []
    paths = sorted(Path(folder).rglob("*.synoptic"))
    for index, path in enumerate(paths):
        progress(index / len(paths), path.name)
        try:
            document = Document(native.load(path))
            if not _links_to(document.obj, template):
                continue
            with document.edit("Update from Template") as draft:
                update_from_template(draft, template)
            if changed := document.undo_label is not None:
                native.save(document.obj, path)
            results.append(FileUpdate(path, changed))
        except SynopticError as error:
            results.append(FileUpdate(path, False, str(error)))
    return results
