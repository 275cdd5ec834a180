"""Getting an object out of any file that holds one, asking how large a bare mesh is."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtWidgets import QWidget

from editor.shell import dialogs
from editor.shell.import_dialog import ImportDialog
from synoptic.formats import scene_file
from synoptic.formats.importing import (
    MESH_SUFFIXES,
    ImportOptions,
    SourceScene,
    build_object,
    read_mesh,
)
from synoptic.formats.native import SUFFIX
from synoptic.formats.opening import is_object_file, open_object
from synoptic.formats.proposing import propose
from synoptic.model import SynopticObject
from synoptic.progress import Progress

MESHES = dialogs.file_filter("Meshes", MESH_SUFFIXES)
OBJECTS = dialogs.file_filter("Synoptic objects", [SUFFIX])
SCENES = dialogs.file_filter("Synoptic scenes", [scene_file.SUFFIX])
RUNS = dialogs.file_filter("Saved runs", [scene_file.RUN_SUFFIX])
EVERYTHING = dialogs.file_filter(
    "Objects, scenes, runs and meshes",
    [SUFFIX, scene_file.SUFFIX, scene_file.RUN_SUFFIX, *MESH_SUFFIXES],
)
OBJECTS_AND_MESHES = dialogs.file_filter("Objects and meshes", [SUFFIX, *MESH_SUFFIXES])


def read_to_ask(path: Path, progress: Progress) -> SourceScene:
    """Also measures what proposals need, which the scene keeps, so the dialog opens at once."""
    scene = read_mesh(path, progress)
    progress(0.95, "Looking for its front")
    with ThreadPoolExecutor(1) as hashing:  # the keys that the object will need, on another core
        keys = hashing.submit(lambda: [mesh.key for node in scene.nodes for mesh in node.meshes])
        _ = scene.bounds, scene.surface_points, keys.result()
    return scene


def ask_import_options(parent: QWidget, scene: SourceScene) -> ImportOptions | None:
    dialog = ImportDialog(scene, parent)
    return dialog.options() if dialogs.accepted(dialog) else None


def read_object(
    parent: QWidget,
    start_job: Callable[..., None],
    path: Path,
    done: Callable[[SynopticObject, bool], object],
    *,
    ask: bool = True,
) -> None:
    """`start_job` is that of some Jobs. `done` gets the object, and whether it was a bare mesh."""

    def read(progress: Progress) -> SynopticObject | SourceScene:
        return open_object(path, progress) if is_object_file(path) else read_to_ask(path, progress)

    def build(found: SynopticObject | SourceScene) -> None:
        if isinstance(found, SynopticObject):
            done(found, False)
        elif options := ask_import_options(parent, found) if ask else propose(found).options:
            start_job(
                f"Importing {path.name}",
                lambda _: build_object(found, options),
                lambda obj: done(obj, True),
            )

    start_job(f"Reading {path.name}", read, build)
