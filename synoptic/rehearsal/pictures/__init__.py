"""Pictures of objects and rehearsals, made by casting rays, so that no display is needed."""

from synoptic.rehearsal.pictures.camera import framing
from synoptic.rehearsal.pictures.render import render
from synoptic.rehearsal.pictures.shots import picture_of_frame, picture_of_object, strip

__all__ = ["framing", "picture_of_frame", "picture_of_object", "render", "strip"]
