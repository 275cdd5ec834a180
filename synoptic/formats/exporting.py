"""Writing an object for use elsewhere, in the format that the file's extension names."""

from collections.abc import Callable, Mapping
from pathlib import Path

from synoptic.errors import FileError
from synoptic.formats.files import PathLike, require_writable
from synoptic.formats.gltf.whole_object import has_synopsis, write_glb
from synoptic.model import SynopticObject

EXPORTERS: Mapping[str, Callable[[SynopticObject, Path], None]] = {".glb": write_glb}


def export(obj: SynopticObject, path: PathLike) -> None:
    path = Path(path)
    if (exporter := EXPORTERS.get(path.suffix.lower())) is None:
        raise FileError(
            f"Cannot export to '{path.name}': the name must end in {' or '.join(EXPORTERS)}."
        )
    require_writable(path)
    is_source = obj.source and path.exists() and Path(obj.source.path) == path.resolve()
    if is_source and not has_synopsis(path):
        raise FileError(
            f"'{path.name}' is the mesh that '{obj.name}' was made from, and exporting would "
            "replace it. Choose another name."
        )
    exporter(obj, path)
