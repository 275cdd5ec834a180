"""Telling at once of a joint that Check would object to, rather than minutes of work later."""

from editor.tools.parts.study import is_light
from editor.workspace import Workspace
from synoptic.checking.problems import Problem
from synoptic.model import Part
from synoptic.progress import Progress


def warn_of_clash(workspace: Workspace, part_id: str) -> None:
    """A dense mesh is left to Check, since its sweep would slow the next gestures."""
    obj = workspace.document.committed
    joint = obj.get(Part, part_id).joint

    def sweep(progress: Progress) -> list[Problem]:
        from synoptic.checking.collisions import find_collisions

        return [each for each in find_collisions(obj, None, progress) if each.subject == part_id]

    def tell(problems: list[Problem]) -> None:
        part = workspace.document.committed.find(Part, part_id)
        if problems and part and part.joint == joint:
            workspace.informed.emit(f"{problems[0].message} Or move the joint to another edge.")

    if is_light(obj):
        workspace.jobs.start("", sweep, tell)
