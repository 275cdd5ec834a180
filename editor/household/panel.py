"""The Household panel: what the people of a running scene feel, choose and use."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor import theme
from editor.household.motives_page import MotivesPage
from editor.household.pages import ChoicesPage, QueuePage, TiesPage, UsagePage
from editor.household.surveying import FOLLOW, Surveying
from editor.scene.runner import Runner
from editor.shell.keys import command_tooltip
from editor.widgets.fields import ChoiceBox
from editor.widgets.text import ElidedLabel, plain_label
from synoptic.scenes.life import clock_text

_NOT_RUNNING = "Press Play, or fast-forward, to see what people want and which objects they use."
_NO_MINDS = "Nobody here has a mind. Select an agent, and press Give a Mind in Properties."
_TABS = {
    "Motives": "How the person feels, now and over time",
    "Queue": "What the person is doing, and will do next",
    "Why?": "Why did the person choose this?",
    "Ties": "Skills and relationships",
    "Objects": "How often each was used, or failed",
}


class HouseholdPanel(QWidget):
    wants_attention = Signal()  # once, when people first come to life

    def __init__(self, runner: Runner, surveying: Surveying) -> None:
        super().__init__()
        self._runner, self._workspace = runner, runner.workspace
        self._name = self._agent = self._workspace.agent  # one who is away cannot be the agent
        self._introduced = False
        self.who = ChoiceBox()
        self.who.setAccessibleName("Person")
        self.who.setPlaceholderText("Nobody")
        self.who.setFixedWidth(112)
        self.who.committed.connect(self._pick)
        self.tabs = QTabBar(expanding=False)
        for title, tip in _TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip)
        self.tabs.currentChanged.connect(self._refresh)
        self.doing = ElidedLabel(look="muted")
        self.doing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.doing.setContentsMargins(16, 0, 8, 0)
        self.clock = plain_label(look="heading")
        scores = QToolButton()
        scores.setCheckable(True)
        scores.setIcon(theme.icon(FOLLOW.icon))
        scores.setAccessibleName(FOLLOW.title)
        scores.setToolTip(command_tooltip(FOLLOW))
        scores.clicked.connect(lambda: FOLLOW.run(surveying))
        surveying.changed.connect(lambda: scores.setChecked(surveying.following))
        self.motives, self.queue = MotivesPage(), QueuePage(runner)
        self.choices, self.ties = ChoicesPage(), TiesPage()
        self.usage = UsagePage(self._workspace)
        self.note = plain_label(look="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._personal = self.motives, self.queue, self.choices, self.ties
        self._pages = QStackedWidget()
        for page in (self.note, *self._personal, self.usage):
            self._pages.addWidget(page)
        top = QHBoxLayout()
        top.setContentsMargins(8, 2, 6, 0)
        for widget in (self.who, self.tabs, self.doing, self.clock, scores):
            top.addWidget(widget, int(widget is self.doing))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(self._pages, 1)
        runner.lived.connect(self._lived)
        self._workspace.view_changed.connect(self._follow_agent)
        self._workspace.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lived(self) -> None:
        if (life := self._runner.life) and life.people and not self._introduced:
            self._introduced = True
            self.wants_attention.emit()
        self._refresh()

    def _pick(self, name: str) -> None:
        self._name, frame = name, self._workspace.frame
        if frame and any(person.name == name for person in frame.agents):
            self._workspace.look(agent=name)
        self._refresh()

    def _follow_agent(self) -> None:
        if self._workspace.agent != self._agent:
            self._name = self._agent = self._workspace.agent
            self._refresh()

    def _follow_selection(self) -> None:
        life, last = self._runner.life, self._workspace.selection[-1:]
        names = [each.name for each in life.people if each.agent in last] if life else []
        if names and self._name not in names:
            self._pick(names[0])

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        life = self._runner.life
        people = {each.name: each for each in life.people} if life else {}
        person = people.get(self._name or "") or next(iter(people.values()), None)
        captions = {name: name + " (away)" * (not each.present) for name, each in people.items()}
        self.who.set_choices(captions, person and person.name)
        self.who.setEnabled(bool(people))
        self.doing.setText(f"{person.name} is {person.doing}" if person and person.doing else "")
        self.clock.setText(clock_text(life.start_hour, life.time_s) if life else "")
        page = (*self._personal, self.usage)[self.tabs.currentIndex()]
        self._pages.setCurrentWidget(page if life and (person or page is self.usage) else self.note)
        self.note.setText(_NO_MINDS if life else _NOT_RUNNING)
        if life and isinstance(page, UsagePage):
            page.show_life(life)
        elif life and person and not isinstance(page, UsagePage):
            page.show_person(life, person)
