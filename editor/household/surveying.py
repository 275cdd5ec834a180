"""Which scores are on the floor, and the card in the viewport that says so."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from editor.command import Command
from editor.household.scores import RAMP, marked
from editor.scene.runner import Runner
from editor.tools.overlay import faded
from editor.viewport.look import qcolor
from editor.widgets.buttons import icon_button
from editor.widgets.text import plain_label
from synoptic.errors import SynopticError
from synoptic.model import Placement

if TYPE_CHECKING:
    from synoptic.scenes.simulation import Simulation
    from synoptic.sim.routing.destinations import Survey

_MARGIN_PX, _SWATCH_PX = 8, 12


class Surveying(QFrame):
    """Those of an action that was asked about, kept up with edits; or the chosen agent's latest."""

    changed = Signal()

    def __init__(self, runner: Runner, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._runner, self._workspace, self._viewport = runner, runner.workspace, viewport
        self.following = False
        self._asked: tuple[str, str] | None = None  # the ids of a placement and of its action
        self._answered_for: tuple[object, ...] = ()  # the scene, the cast and the agent
        self.setProperty("look", "card")
        self.title = plain_label(wrap=True)
        self._key = QLabel()
        self._key.setPixmap(_ramp())
        self._key.setToolTip("From the lowest score to the highest. × is blocked.")
        close = icon_button("Hide the scores", "mdi6.close")
        close.clicked.connect(lambda: self.follow(False))
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 3, 3)
        row.addWidget(self.title, 1)
        row.addWidget(self._key)
        row.addWidget(close)
        self.hide()
        viewport.installEventFilter(self)
        self._workspace.survey_requested.connect(self._ask_about)
        self._workspace.changed.connect(self._keep_up)
        self._workspace.view_changed.connect(self._keep_up)
        runner.lived.connect(self._keep_up)

    def follow(self, wanted: bool) -> None:
        self.following, self._asked = wanted, None
        self._keep_up()
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _ask_about(self, placement_id: str, action_id: str) -> None:
        self.following, self._asked, self._answered_for = False, (placement_id, action_id), ()
        self._keep_up()
        self.changed.emit()

    def _keep_up(self) -> None:
        workspace = self._workspace
        scene, agent = workspace.document.committed, workspace.agent
        if self._asked and not scene.find(Placement, self._asked[0]):
            self._asked = None
        if self._asked:
            wanted = (scene, workspace.cast, agent)
            if list(map(id, wanted)) != list(map(id, self._answered_for)):
                self._answered_for = wanted
                question = partial(_survey, *self._asked, agent)
                self._runner.ask(question, partial(self._answered, self._asked, agent))
        elif not self.following:
            self._show(None, "")
        elif survey := self._runner.latest_survey(agent):
            self._show(survey, f"Where {agent} last went to use {survey.subject}.")
        else:
            self._show(None, f"Scores will show when {agent or 'someone'} next makes a go-to.")

    def _answered(self, asked: tuple[str, str], agent: str | None, found: "Survey | str") -> None:
        if asked != self._asked:
            return
        if isinstance(found, str):
            self._show(None, found)
        elif marked(found):
            self._show(found, f"Where {agent} would go to use {found.subject}.")
        else:
            self._show(found, f"{agent} would find no place from which to use {found.subject}.")

    def _show(self, survey: "Survey | None", text: str) -> None:
        text += " Point at a score for its reasons." * bool(survey and survey.destinations)
        if text != self.title.text():
            self.title.setText(text)
            self._key.setVisible(survey is not None)
            self.setVisible(bool(text))
            self._place()
        if survey is not self._workspace.survey:
            self._workspace.look(survey=survey)

    def _place(self) -> None:
        wanted_px = self.fontMetrics().horizontalAdvance(self.title.text()) + 130
        width_px = min(wanted_px, self._viewport.width() - 2 * _MARGIN_PX)
        self.resize(width_px, self.heightForWidth(width_px))
        self.move(_MARGIN_PX, self._viewport.height() - self.height() - _MARGIN_PX)


def _survey(placement: str, action: str, agent: str | None, run: "Simulation") -> "Survey | str":
    """Or why there is none, which belongs on the card rather than in a toast after each edit."""
    try:
        return run.destinations(placement, action, agent if agent in run.names else None)
    except SynopticError as error:
        return str(error)


def _ramp() -> QPixmap:
    picture = QPixmap(_SWATCH_PX * len(RAMP), _SWATCH_PX)
    with QPainter(picture) as painter:
        for index, color in enumerate(RAMP):
            painter.fillRect(index * _SWATCH_PX, 0, _SWATCH_PX, _SWATCH_PX, qcolor(faded(color, 1)))
    return picture


FOLLOW: Command[Surveying] = Command(
    "scores",
    "Scores on the Floor",
    "Scene",
    lambda surveying: surveying.follow(not surveying.following),
    icon="mdi6.view-grid-outline",
    tip="How the chosen agent scored the floor and the chairs for its latest go-to",
    checked=lambda surveying: surveying.following,
    section="scores",
    only="scene",
)
