"""Checking each object of a scene where it stands. A failure is replayed in its place."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from editor.checking.marks import MARKED_TICKS, mark_cause
from editor.checking.panel import CheckPanel, Results
from editor.preview.playback import Playback
from editor.scene.sight import meshes_of
from editor.scene.workspace import SceneWorkspace
from editor.viewport.contents import Contents, Figure, drawable
from editor.viewport.widget import Viewport
from editor.widgets.cards import Card
from synoptic.agent.mannequin import mannequin
from synoptic.agent.skin import Skin
from synoptic.checking.options import CheckOptions
from synoptic.checking.problems import Problem
from synoptic.geometry.frames import transform_points, translation
from synoptic.geometry.mesh import Placed
from synoptic.model import Edit
from synoptic.progress import Progress
from synoptic.rehearsal.frame import Frame
from synoptic.rehearsal.rehearsal import rehearse

if TYPE_CHECKING:
    from synoptic.checking.batch import Entry
    from synoptic.checking.placements import Sited
    from synoptic.checking.trial import Trial


class SceneCheck(CheckPanel[SceneWorkspace]):
    def __init__(self, workspace: SceneWorkspace, viewport: Viewport, player: Playback) -> None:
        self._player = player
        self._cast = self._coming_cast = workspace.cast  # of the results, and of a check under way
        self._replaying: tuple[Sited, Trial, list[Frame], Skin] | None = None
        self._problem: tuple[Sited, Problem] | None = None
        super().__init__(workspace, viewport)
        self.moment = QSlider(Qt.Orientation.Horizontal)
        self.moment.setAccessibleName("Moment")
        self.moment.setToolTip("Drag to go through the trial")
        self.moment.setFixedWidth(160)
        self.moment.valueChanged.connect(lambda _: viewport.refresh())
        self.moment.hide()
        self._settings.addWidget(self.moment)
        self.rows.chosen.connect(self._end_replay)
        for signal in (workspace.changed, workspace.cast_changed):
            signal.connect(self._scene_changed)

    def _checker(self, options: CheckOptions) -> Callable[[Progress], Sequence["Entry"]]:
        workspace = self._workspace
        scene, cast = workspace.document.committed, workspace.cast
        file = workspace.path.name if workspace.path else scene.name

        def work(progress: Progress) -> list["Entry"]:
            from synoptic.checking.batch import check_scene
            from synoptic.checking.workers import Workers

            with Workers(options.jobs) as workers:
                return list(check_scene(scene, cast, options, progress, workers, file))

        self._coming_cast = cast
        return work

    def _checked(self, results: Results) -> None:
        self._cast = self._coming_cast
        super()._checked(results)

    def _describes_the_document(self, results: Results) -> bool:
        workspace = self._workspace
        reloaded = any(
            workspace.cast.objects.get(f) is not o for f, o in self._cast.objects.items()
        )
        return not (reloaded or Edit.between(results.document, workspace.document.committed, ""))

    def _add_fixes(self, entry: "Entry") -> Iterator[Card]:
        """They would change the object wherever it is used, so they are left to its own tab."""
        for remedy in entry.remedies:
            text = f"Tried: {remedy.describe()}. Make this change in the object, or move it."
            card = Card("mdi6.wrench", "good", title=remedy.label, text=text)
            card.add_button("Open", partial(self._workspace.opening_requested.emit, entry.file))
            yield card

    def _replay(self, entry: "Entry", trial: "Trial") -> None:
        if not (entry.report and entry.site and trial.cause and trial.cause.point):
            return
        obj, site, cause = entry.report.obj, entry.site, trial.cause

        def work(progress: Progress) -> tuple[list[Frame], Skin]:
            from synoptic.checking.placements import without_neighbours

            frames = rehearse(obj, trial.plan, progress).frames
            return [without_neighbours(f, site.surroundings) for f in frames], mannequin(trial.body)

        def show(made: tuple[list[Frame], Skin]) -> None:
            if self.shown is trial:
                self._end_replay()
                self._player.reset()
                self._replaying = site, trial, *made
                self.moment.setRange(0, len(made[0]) - 1)
                self.moment.setValue(cause.tick)
                self.moment.show()
                self._look_at(site)

        self._workspace.jobs.start("Replaying", work, show)

    def _show_problem(self, entry: "Entry", problem: Problem) -> None:
        self._end_replay()
        self._workspace.select(entry.site.placement.id if entry.site else problem.subject)
        if entry.site:
            self._problem = entry.site, problem
            self._look_at(entry.site)

    def _look_at(self, site: "Sited") -> None:
        low, high = site.obj.bounds
        box = np.array(
            [
                (x, y, z)
                for x in (low[0] - 1, high[0] + 1)
                for y in (low[1] - 1.2, high[1])
                for z in (0, 2)
            ]
        )
        self._workspace.look(level_m=float(site.to_scene[2, 3]))
        self._viewport.frame_points(transform_points(site.to_scene, box))

    def _end_replay(self) -> None:
        self._replaying = self._problem = None
        self.moment.hide()
        self._viewport.refresh()

    def _scene_changed(self) -> None:
        if self.results:
            self._end_replay()
            self._refresh()

    def _annotate(self, contents: Contents) -> None:
        if self._workspace.frame or not self._in_front or not (row := self.rows.row):
            return
        if (site := row.entry.site) is None:
            return
        lifted = site.to_scene @ translation((0, 0, site.surroundings.lift_m))
        to_world, joints = lifted, dict(self._problem[1].pose if self._problem else ())
        if self._replaying:
            _, trial, frames, skin = self._replaying
            frame, cause = frames[self.moment.value()], trial.cause
            meshes = (placed for pose in frame.objects for placed in pose.placed())
            self._stand_in(
                contents, site, [Placed(p.mesh, site.to_scene @ p.to_world) for p in meshes]
            )
            contents.agents = [Figure(skin, site.to_scene @ agent.bones) for agent in frame.agents]
            contents.captions = []
            to_world, joints = (
                site.to_scene @ frame.objects[0].to_world,
                dict(frame.objects[0].joints),
            )
            if cause and cause.point and abs(frame.tick - cause.tick) <= MARKED_TICKS:
                mark_cause(
                    contents,
                    transform_points(site.to_scene, cause.point),
                    cause.reason,
                    self._viewport,
                )
        elif self._problem and (problem := self._problem[1]).point:
            self._stand_in(contents, site, site.obj.placed(joints, lifted))
            mark_cause(
                contents, transform_points(lifted, problem.point), problem.message, self._viewport
            )
        if self.heat and self.heat_showing and self.up_to_date:
            contents.marks += self.heat.marks(
                site.to_scene, lambda part: to_world @ site.obj.motion(part, joints)
            )

    def _stand_in(self, contents: Contents, site: "Sited", meshes: list[Placed]) -> None:
        """These take the place of the object as it is laid out."""
        poses = (p for p in self._workspace.layout.objects if p.entity == site.placement.id)
        gone = {(placed.mesh, placed.to_world.tobytes()) for p in poses for placed in meshes_of(p)}
        kept = [p for p in contents.meshes if (p.mesh, p.to_world.tobytes()) not in gone]
        contents.meshes, contents.outlined = [*kept, *drawable(meshes)], []
