"""A lasso on a dense mesh, beside VTK's pick of the visible cells in the box round it."""

import importlib
import time
from collections.abc import Callable

import numpy as np

from scripts.benchmarks.row import Row
from scripts.benchmarks.subject import (
    EYE,
    SIZE_PX,
    TARGET,
    VIEW,
    loop_round_the_ring,
    medians_ms,
    pot,
)
from synoptic.geometry.frames import UP, Array
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.selection import Piece, Screen, lasso, prepare, select
from synoptic.model import Draft, Part, Shape, SynopticObject
from synoptic.model.edits.surfaces import add_surface, paint

_SIZES = {"20k": 20_000, "200k": 200_000, "1M": 1_000_000}


def rows() -> list[Row]:
    prepare([pot(1000)])  # loads the libraries, which is no part of any figure
    return [row for label, triangles in _SIZES.items() for row in _rows_at(label, triangles)]


def _rows_at(label: str, triangles: int) -> list[Row]:
    mesh, pixels = pot(triangles), loop_round_the_ring()
    obj = SynopticObject("Pot", parts=(Part("pot", "Pot", shapes=(Shape(mesh),)),))
    began_s = time.perf_counter()
    prepare([mesh])
    prepare_ms = 1000 * (time.perf_counter() - began_s)

    def selected() -> list[Piece]:
        return select(Screen(VIEW, obj.placed()), lasso(pixels))

    def painted() -> None:
        draft = Draft(obj)
        paint(draft, add_surface(draft, "Touch", "interaction", part="pot").id, selected())

    ours, whole, peer = medians_ms(selected, painted, _vtk_pick(mesh, pixels))
    finished = Row(f"lasso to patches, {label}", whole, peer, "ms", "none", True)
    if label == "1M":
        finished = Row(finished.name, whole, peer, "ms", "half of VTK's pick", whole <= peer / 2)
    return [
        Row(f"selection, {label}", ours, peer, "ms", "no slower than VTK's pick", ours <= peer),
        finished,
        Row(f"preparing the mesh once, {label}", prepare_ms, None, "ms", "none", True),
    ]


def _vtk_pick(mesh: Mesh, pixels: Array) -> Callable[[], object]:
    """Whole cells only, in a rectangle, which is quicker than VTK's pick in a polygon."""
    from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
    from vtkmodules.vtkCommonCore import vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataObject, vtkPolyData
    from vtkmodules.vtkRenderingCore import (
        vtkActor,
        vtkHardwareSelector,
        vtkPolyDataMapper,
        vtkRenderer,
        vtkRenderWindow,
    )

    importlib.import_module("vtkmodules.vtkRenderingOpenGL2")
    points, cells, data = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(numpy_to_vtk(mesh.vertices.copy(), deep=True))
    cells.SetData(3, numpy_to_vtkIdTypeArray(mesh.faces.astype(np.int64).ravel(), deep=True))
    data.SetPoints(points)
    data.SetPolys(cells)
    mapper, actor, renderer = vtkPolyDataMapper(), vtkActor(), vtkRenderer()
    mapper.SetInputData(data)
    actor.SetMapper(mapper)
    renderer.AddActor(actor)
    camera = renderer.GetActiveCamera()
    camera.SetPosition(*EYE)
    camera.SetFocalPoint(*TARGET)
    camera.SetViewUp(*UP)
    camera.SetViewAngle(40)
    renderer.ResetCameraClippingRange()
    window = vtkRenderWindow()
    window.SetSize(*SIZE_PX)
    window.SetMultiSamples(0)
    window.AddRenderer(renderer)
    window.Render()
    polygon = (pixels * (1, -1) + (0, SIZE_PX[1])).astype(int)

    def pick() -> object:
        selector = vtkHardwareSelector()
        selector.SetRenderer(renderer)
        selector.SetFieldAssociation(vtkDataObject.FIELD_ASSOCIATION_CELLS)
        selector.SetArea(*polygon.min(axis=0).tolist(), *polygon.max(axis=0).tolist())
        picked = selector.Select()
        if not picked.GetNumberOfNodes():
            raise RuntimeError(f"VTK picked nothing in its {window.GetClassName()}.")
        return picked

    return pick
