"""Finding the files that a mesh file names."""

import re
import unicodedata
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

_USUAL_FOLDERS = (".", "textures", "../textures", "../materials/textures", "images", "maps", "..")
_REMOTE = re.compile(r"//|/\?\?/|[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def file_name(reference: str) -> str:
    return PureWindowsPath(unquote(reference)).name


def find_file(owner: Path, reference: str) -> Path | None:
    """Forgives another system's slashes, the wrong case, and a path on the author's machine.

    A URL or a network share is never opened: only its last name is looked for, near the owner.
    """
    written = reference.strip().replace("\\", "/")
    names = dict.fromkeys([PureWindowsPath(written).name, file_name(written)])
    folders = (*_USUAL_FOLDERS, f"{owner.stem}.fbm")
    candidates = [written, *(f"{folder}/{name}" for folder in folders for name in names)]
    return next(filter(None, (find_exactly(owner.parent, each) for each in candidates)), None)


def find_exactly(folder: Path, reference: str) -> Path | None:
    """Where the reference says, in any letter case, unless that is on a network."""
    for spelling in dict.fromkeys([reference, unquote(reference)]):
        local = re.sub(r"^file:(///(?=\w:)|//)", "", spelling.strip().replace("\\", "/"))
        if not _REMOTE.match(local) and (path := _in_any_case(folder, local)):
            return path
    return None


def _in_any_case(folder: Path, relative: str) -> Path | None:
    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    try:
        path = folder
        for step in Path(relative).parts:
            if (path / step).exists():
                path /= step
            else:
                path = min(each for each in path.iterdir() if folded(each.name) == folded(step))
        return path if path.is_file() else None
    except (OSError, ValueError):  # no such name, or one that this system cannot even spell
        return None
