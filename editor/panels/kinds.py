"""How the panels name and picture the kinds of thing that a role can stand for."""

from dataclasses import dataclass

from PySide6.QtGui import QIcon

from editor import theme


@dataclass(frozen=True)
class Kind:
    word: str
    title: str
    icon_name: str
    color: str

    @property
    def icon(self) -> QIcon:
        return theme.icon(self.icon_name, self.color)


KINDS: dict[str, Kind] = {
    "part": Kind("part", "Part", "mdi6.cube-outline", "muted"),
    "interaction": Kind("touch", "Touch (interaction)", "mdi6.square-rounded", "interaction"),
    "positive": Kind("stand", "Stand (positive)", "mdi6.dots-grid", "positive"),
    "negative": Kind("keep out", "Keep out (negative)", "mdi6.texture-box", "negative"),
    "slot": Kind("slot", "Slot", "mdi6.circle-double", "good"),
}
