"""Putting a new mesh under an object, and keeping all that was built on the old one."""

from synoptic.rigging.reimport.replacing import replace_mesh, source_changed

__all__ = ["replace_mesh", "source_changed"]
