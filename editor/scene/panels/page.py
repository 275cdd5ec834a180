"""What the pages of a scene's entities have in common."""

from collections.abc import Hashable

from editor.panels.properties.page import E, EntityPage
from editor.scene.workspace import SceneWorkspace

SIZES_M = (0.001, 1000.0)


class ScenePage(EntityPage[E, SceneWorkspace]):
    """Its rows are made again when `_shape` changes, as when a route gains a stop."""

    def __init__(self, workspace: SceneWorkspace, entity: E, heading: str = "") -> None:
        super().__init__(workspace, entity, heading)
        self.end_with(self._fill, self._shape)

    def _shape(self) -> Hashable:
        return None

    def _fill(self) -> None:
        raise NotImplementedError
