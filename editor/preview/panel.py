"""The preview's dock: how it went, the log, live values and the agent's settings."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtWidgets import QFrame, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from editor.preview import commands
from editor.preview.agent_drag import AgentDrag
from editor.preview.log import Log
from editor.preview.player import Player
from editor.preview.transport import ActionTransport
from editor.preview.watch import Watch
from editor.viewport.contents import box_corners
from editor.viewport.widget import Viewport
from editor.widgets.form import Form
from editor.widgets.text import plain_label
from editor.workspace import Workspace
from synoptic.agent.body import MAX_HEIGHT_M, MIN_HEIGHT_M
from synoptic.agent.mannequin import mannequin
from synoptic.agent.skin import Skin
from synoptic.geometry.mesh import bounds
from synoptic.model import Action
from synoptic.rehearsal.rehearsal import Recording

if TYPE_CHECKING:
    from synoptic.agent.character import Character


class PreviewPanel(QWidget):
    def __init__(self, workspace: Workspace, viewport: Viewport) -> None:
        super().__init__()
        self._workspace, self._viewport = workspace, viewport
        self._character: Character | None = None
        self.player = Player(workspace, self)
        self.transport = ActionTransport(self.player)
        self.log = Log(self.player)
        self.watch = Watch(workspace)
        self.settings = self._agent_form()
        self.verdict = plain_label(look="error", wrap=True)
        self.verdict.setContentsMargins(8, 4, 8, 4)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.log, "Log")
        self.tabs.addTab(self.watch, "Variables")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(self.settings)
        self.tabs.addTab(scroll, "Agent")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.verdict)

        AgentDrag(self.player, viewport)
        self.transport.take_space_from(viewport, self.transport.timeline)
        self.player.changed.connect(self._refresh)
        self.player.began.connect(self._bring_agent_into_view)
        workspace.selection_changed.connect(self._choose_selected_action)
        self._refresh()

    def recording(self) -> Recording | None:
        take = self.player.take
        return take.recording if take and take.recording.finished else None

    def skin(self) -> Skin | None:
        """None for the mannequin."""
        return self._character.skin(self.player.plan.body) if self._character else None

    def _agent_form(self) -> Form:
        player, form = self.player, Form()

        def set_body(**fields: Any) -> None:
            player.adjust(body=replace(player.plan.body, **fields))

        form.quantity(
            "Height",
            "length",
            lambda: player.plan.body.height_m,
            lambda height_m: set_body(height_m=height_m),
            limits=(MIN_HEIGHT_M, MAX_HEIGHT_M),
        )
        form.slider(
            "Build",
            lambda: player.plan.body.build,
            lambda build: set_body(build=build),
            tip="From slim to broad",
        )
        form.choice(
            "Hand",
            {"right": "Right-handed", "left": "Left-handed"},
            lambda: player.plan.body.hand,
            lambda hand: set_body(hand=hand),
        )
        form.quantity(
            "Seed",
            "plain",
            lambda: player.plan.seed,
            lambda seed: player.adjust(seed=seed),
            limits=(0, 1e6),
            whole=True,
            tip="The same seed gives the same start, standing place and grip",
        )
        place = commands.PLACE_AGENT
        form.button(place.title, lambda: place.run(player), icon=place.icon, tip=place.tip)
        form.button(
            "Let the Seed Choose the Start",
            lambda: player.adjust(start=None),
            visible=lambda: player.plan.start,
        )
        form.button(
            "Load a Character…",
            self._choose_character,
            icon="mdi6.account-outline",
            tip="Preview with your own rigged GLB character",
        )
        form.button("Use the Mannequin", lambda: self._use(None), visible=lambda: self._character)
        return form

    def _choose_character(self) -> None:
        from editor.shell.character_dialog import choose_character

        choose_character(self, self._workspace, self._use)

    def _use(self, character: "Character | None") -> None:
        self._character = character
        self._viewport.set_skin_source(character.skin if character else mannequin)
        self.settings.refresh()

    def _choose_selected_action(self) -> None:
        under_way = self.player.active and not self.player.ended
        if (selected := self._workspace.selected(Action)) and not under_way:
            self.player.choose(selected[-1].id)

    def _refresh(self) -> None:
        take = self.player.take
        failures = [event for event in take.events if event.kind == "action-failed"] if take else []
        reached = [event.text for event in failures if event.tick <= self.player.tick]
        self.verdict.setText("".join(reached[:1]))
        self.verdict.setVisible(bool(reached))
        self.settings.refresh()

    def _bring_agent_into_view(self) -> None:
        if (frame := self._workspace.frame) is None:
            return
        agent = frame.agents[0]
        joints = agent.bones[:, :3, 3]
        body = np.vstack([joints, joints + np.array([0, 0, 0.1 * agent.body.height_m])])
        if not self._viewport.shows(body):
            box = box_corners(bounds(placed for pose in frame.objects for placed in pose.placed()))
            self._viewport.frame_points(np.vstack([body, box]))
