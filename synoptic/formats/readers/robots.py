"""Robot descriptions: URDF and MJCF."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from synoptic.errors import FileError
from synoptic.formats.files import wrong_type
from synoptic.formats.readers import mjcf, urdf, xml_text
from synoptic.formats.readers.assembly import Assembly
from synoptic.formats.readers.scene import SourceScene
from synoptic.progress import Progress


def read(data: bytes, path: Path, progress: Progress) -> SourceScene:
    """The top element says which of the two it is, since both go by .xml."""
    text = xml_text.plain_text(data)
    root = xml_text.parse(text, path.name) if text.lstrip().startswith("<") else Element("")
    assembly = Assembly(path, progress)
    if root.tag == "robot":
        if re.search(r"<xacro:|\$\{", text):
            raise FileError(
                f"'{path.name}' has xacro macros. Run xacro on it, and import the URDF it writes."
            )
        urdf.assemble(root, assembly)
    elif root.tag == "mujoco":
        mjcf.assemble(root, assembly)
    elif root.tag == "mujocoinclude":
        raise FileError(
            f"'{path.name}' is only a piece of a model. Open the file that includes it."
        )
    else:
        raise wrong_type(path.name, "a URDF or MJCF")
    return assembly.scene()
