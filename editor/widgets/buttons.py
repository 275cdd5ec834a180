"""Small buttons."""

from PySide6.QtWidgets import QToolButton

from editor import theme


def icon_button(name: str, icon: str) -> QToolButton:
    """It has no caption, so its name is its tooltip and what a screen reader says."""
    button = QToolButton()
    button.setIcon(theme.icon(icon))
    button.setAccessibleName(name)
    button.setToolTip(name)
    return button
