"""A notice above the viewport that stays until it is answered or dismissed."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel

from editor import theme
from editor.widgets.buttons import icon_button

Link = tuple[str, Callable[[], object]]


class Banner(QFrame):
    """The links of a `warning` are choices. Those of any other notice are a list."""

    def __init__(self, warning: bool = False) -> None:
        super().__init__()
        self._warning = warning
        self.message = ""
        self.links: Sequence[Link] = ()
        self.label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.label.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.label.linkActivated.connect(self._follow)
        dismiss = icon_button("Dismiss", "mdi6.close")
        dismiss.clicked.connect(self.hide)
        self.setProperty("look", "banner")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 4, 4)
        self._sign = QLabel()
        layout.addWidget(self._sign)
        self._sign.setVisible(warning)
        layout.addWidget(self.label, 1)
        layout.addWidget(dismiss)
        self.hide()

    def tell(self, message: str, links: Sequence[Link]) -> None:
        self.message, self.links = message, links
        self._write()
        self.show()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.message:
            self._write()
        super().changeEvent(event)

    def _write(self) -> None:
        color = theme.colors().accent_text
        space, between = ("&nbsp;", " &nbsp; ") if self._warning else (" ", ", ")
        captions = (html.escape(caption).replace(" ", space) for caption, _ in self.links)
        anchors = (
            f"<a href='{number}' style='color:{color}'>{caption}</a>"
            for number, caption in enumerate(captions)
        )
        self.label.setText(f"{html.escape(self.message)} {between.join(anchors)}")
        self._sign.setPixmap(theme.icon("mdi6.alert-outline", "warning").pixmap(20))

    def _follow(self, number: str) -> None:
        self.links[int(number)][1]()
