"""Checking files, folders and scenes. One that cannot be read does not stop the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from synoptic.checking.options import CheckOptions
from synoptic.checking.placements import Sited, sited
from synoptic.checking.problems import Problem
from synoptic.checking.problems.scenes import scene_problems
from synoptic.checking.remedies import Remedy, find_remedies
from synoptic.checking.results import Report
from synoptic.checking.running import check
from synoptic.checking.workers import Workers
from synoptic.errors import FileError, SynopticError
from synoptic.formats import native, scene_file
from synoptic.formats.files import read_bytes
from synoptic.formats.importing import MESH_SUFFIXES
from synoptic.formats.opening import is_object_file, open_object
from synoptic.model import Scene
from synoptic.progress import Progress, silent
from synoptic.scenes.cast import Cast, load_cast
from synoptic.words import folded


@dataclass(frozen=True, eq=False)
class Entry:
    """One object, one placed object, a scene's own problems, or a file that could not be read."""

    file: str
    name: str
    report: Report | None = None
    remedies: tuple[Remedy, ...] = ()
    error: str = ""
    scene: str = ""  # the file of the scene that it is in
    site: Sited | None = None
    scene_problems: tuple[Problem, ...] = ()
    scene_notes: tuple[str, ...] = ()

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.report.problems if self.report else self.scene_problems

    @property
    def notes(self) -> tuple[str, ...]:
        return self.report.notes if self.report else self.scene_notes

    @property
    def ok(self) -> bool:
        return self.report.ok if self.report else not (self.error or self.problems)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the objects and scenes in it and under it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        inside = (
            f for f in sorted(path.rglob("*")) if not f.name.startswith(".") and not f.is_dir()
        )
        if not (found := list(filter(_can_be_checked, inside))):
            raise FileError(f"'{path}' has no object or scene in it. Choose another folder.")
        files += found
    return list(dict.fromkeys(files))


def check_files(
    files: Iterable[Path], options: CheckOptions, progress: Progress = silent, fixes: bool = False
) -> Iterator[Entry]:
    with Workers(options.jobs) as workers:
        for file in files:
            try:
                for entry in _check_file(file, options, progress, workers):
                    yield with_remedies(entry, progress, workers) if fixes else entry
            except SynopticError as error:
                yield Entry(str(file), file.name, error=str(error))


def with_remedies(entry: Entry, progress: Progress, workers: Workers) -> Entry:
    remedies = find_remedies(entry.report, progress, workers) if entry.report else ()
    return replace(entry, remedies=tuple(remedies))


def check_scene(
    scene: Scene,
    cast: Cast,
    options: CheckOptions,
    progress: Progress,
    workers: Workers,
    file: str = "",
) -> Iterator[Entry]:
    """First the scene itself, then each object in its place."""
    progress(0.0, f"Laying out {scene.name}")
    sites = list(sited(scene, cast))
    notes = [
        f"{s.obj.name} is tried only through {s.shut_in}, which it is in."
        for s in sites
        if s.shut_in
    ]
    sites = [site for site in sites if not site.shut_in]
    chosen = [(site, _options_for(site, options)) for site in sites]
    chosen = [(site, own) for site, own in chosen if own.actions or not options.actions]
    if options.actions and not chosen:
        raise SynopticError(f"Nothing in {scene.name} has an action '{options.actions[0]}'.")
    problems = tuple(scene_problems(scene, cast))
    yield Entry(file, scene.name, scene_problems=problems, scene_notes=tuple(notes))
    for number, (site, own) in enumerate(chosen):

        def tell(share: float, doing: str, number: int = number, site: Sited = site) -> None:
            progress((number + share) / len(chosen), f"{site.obj.name}: {doing}")

        report = check(site.obj, own, tell, site.surroundings, workers)
        yield Entry(site.placement.file, site.obj.name, report, scene=file, site=site)


def _options_for(site: Sited, options: CheckOptions) -> CheckOptions:
    names = {folded(name) for action in site.obj.actions for name in (action.id, action.name)}
    return replace(options, actions=tuple(a for a in options.actions if folded(a) in names))


def _check_file(
    file: Path, options: CheckOptions, progress: Progress, workers: Workers
) -> Iterator[Entry]:
    if scene_file.is_scene_file(file):
        scene = scene_file.open_scene(file)
        cast = load_cast(scene, None, progress)
        yield from check_scene(scene, cast, options, progress, workers, str(file))
        return
    if file.suffix.lower() in MESH_SUFFIXES and read_bytes(file) and not is_object_file(file):
        raise FileError(
            f"'{file.name}' is only a mesh, with nothing to check. Make an object of it first, "
            "with 'synoptic new'."
        )
    obj = open_object(file)

    def tell(share: float, doing: str) -> None:
        progress(share, f"{obj.name}: {doing}")

    yield Entry(str(file), obj.name, check(obj, options, tell, None, workers))


def _can_be_checked(file: Path) -> bool:
    suffix = file.suffix.lower()
    return suffix in (native.SUFFIX, scene_file.SUFFIX) or (
        suffix == ".glb" and is_object_file(file)
    )
