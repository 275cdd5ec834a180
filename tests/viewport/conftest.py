import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QColor, QPalette

from editor.viewport import preferences
from editor.viewport.setup import prepare_opengl
from editor.viewport.widget import Viewport
from editor.workspace import Workspace

prepare_opengl()


@pytest.fixture(autouse=True)
def settings(qapp, tmp_path, monkeypatch):
    """A bare scene, and none of the developer's own preferences."""
    path = str(tmp_path / "settings.ini")
    monkeypatch.setattr(preferences, "QSettings", lambda: QSettings(path, QSettings.IniFormat))
    preferences.store("figure", False)
    preferences.store("grid", False)


@pytest.fixture
def show(qtbot):
    def shown(obj, eye=None, target=(0, 0, 0.5)):
        viewport = Viewport(Workspace(obj))
        qtbot.addWidget(viewport)
        viewport.setPalette(QPalette(QColor("#303030")))
        viewport.resize(480, 360)
        with qtbot.waitExposed(viewport):
            viewport.show()
        if eye is not None:
            viewport.look_from(eye, target)
        return viewport

    return shown
