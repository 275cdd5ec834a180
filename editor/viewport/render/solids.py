"""Meshes and skins: lit, or as bare shapes for shadows and outlines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from OpenGL import GL

from editor.tools.overlay import Color
from editor.viewport.contents import Contents, Figure, corners_of
from editor.viewport.render.buffers import Geometry, bind_texture
from editor.viewport.render.calls import direct
from editor.viewport.render.device import Device
from editor.viewport.render.program import Uniforms, use
from editor.viewport.render.stand_in import encloses_space, stand_in
from editor.viewport.render.textures import Texture, Textures
from synoptic.agent.skin import SkinnedMesh
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.view import View

HEAVY_TRIANGLES = 75_000
_ROUGH_TRIANGLES = 18_000  # in all the stand-ins of a heavy scene
_SLICE_TRIANGLES = 25_000
_OPAQUE = 0.98
_UNLIT = (0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class _Uploaded:
    geometry: Geometry
    variant: tuple[str, ...]
    has_holes: bool
    mesh: Mesh  # the stand-in, if it is one
    error: float  # how far a stand-in may lie from its mesh

    @cached_property
    def closed(self) -> bool:
        return encloses_space(self.mesh)


@dataclass(frozen=True, eq=False)
class Solid:
    mesh: Mesh
    uploaded: _Uploaded
    texture: Texture | None
    place: dict[str, Any]  # uniforms
    source: Placed | Figure

    @property
    def skinning(self) -> tuple[str, ...]:
        return ("SKINNED",) if isinstance(self.source, Figure) else ()

    @property
    def glass(self) -> bool:
        return self.mesh.material.color[3] < _OPAQUE

    @property
    def has_holes(self) -> bool:
        return self.uploaded.has_holes or bool(self.texture and self.texture.has_holes)

    @property
    def error_m(self) -> float:
        error = self.uploaded.error
        return error and error * float(np.linalg.norm(self.place["to_world"][:3, :3], 2))

    @cached_property
    def centre(self) -> Array:
        source = self.source
        return (source.corners if isinstance(source, Figure) else corners_of(source)).mean(axis=0)


class Solids:
    def __init__(self, device: Device, textures: Textures) -> None:
        self._device = device
        self._textures = textures

    def of_contents(self, contents: Contents, rough: bool) -> list[Solid]:
        solids = [self.of_mesh(placed, contents, rough) for placed in contents.meshes]
        return solids + [solid for agent in contents.agents for solid in self.of_figure(agent)]

    def of_mesh(self, placed: Placed, contents: Contents, rough: bool) -> Solid:
        mesh, device = placed.mesh, self._device
        device.touch("mesh", mesh.key)
        device.touch("stand-in", mesh.key)
        if rough and contents.triangles > HEAVY_TRIANGLES and len(mesh.faces) > 500:
            budget = max(len(mesh.faces) * _ROUGH_TRIANGLES // contents.triangles, 200)
            uploaded = device.keep(
                "stand-in", mesh.key, lambda: self._upload(*stand_in(mesh, budget))
            )
        else:
            uploaded = device.keep("mesh", mesh.key, lambda: self._upload(mesh))
        place = {"to_world": placed.to_world, "glow": contents.glowing.get(placed, _UNLIT)}
        return Solid(mesh, uploaded, self._texture(mesh), place, placed)

    def of_figure(self, figure: Figure) -> list[Solid]:
        if figure.skin is None:
            return []
        place = {"deformations": figure.deformations, "glow": _UNLIT}
        return [
            Solid(piece.mesh, self._skinned(piece), self._texture(piece.mesh), place, figure)
            for piece in figure.skin.meshes
        ]

    def _skinned(self, piece: SkinnedMesh) -> _Uploaded:
        return self._device.keep(
            "mesh",
            piece,
            lambda: self._upload(piece.mesh, bones=piece.bones, weights=piece.weights),
        )

    def _texture(self, mesh: Mesh) -> Texture | None:
        file = mesh.material.texture
        return self._textures.get(file) if file and mesh.uv is not None else None

    def _upload(self, mesh: Mesh, error: float = 0.0, **skinning: Any) -> _Uploaded:
        attributes = {"position": mesh.vertices, "normal": mesh.normals, "uv": mesh.uv}
        geometry = Geometry(
            self._device, {**attributes, "tint": mesh.colors, **skinning}, mesh.faces
        )
        flags = {"SMOOTH": mesh.normals is not None, "TINTED": mesh.colors is not None}
        has_holes = mesh.colors is not None and bool((mesh.colors[:, 3] < _OPAQUE).any())
        return _Uploaded(
            geometry, tuple(flag for flag, on in flags.items() if on), has_holes, mesh, error
        )

    def draw_shapes(self, solids: Iterable[Solid], shared: Uniforms, color: Color) -> None:
        for solid in solids:
            use(self._device, "shape", shared, *solid.skinning, color=color, **solid.place)
            solid.uploaded.geometry.draw()

    def draw_opaque(
        self, solids: Iterable[Solid], shared: Uniforms, *lighting: str
    ) -> Iterator[None]:
        """Pauses after each slice of triangles."""
        drawn = 0
        for solid in (solid for solid in solids if not solid.glass):
            # Skipping the backs of a closed shape halves its cost. Only in a rough picture, as
            # one shell of it may yet be inside out.
            two_sided = solid.has_holes or "ROUGH" not in lighting
            one_sided = not two_sided and (solid.skinning or solid.uploaded.closed)
            geometry, cut_out = solid.uploaded.geometry, ("CUT_OUT",) * solid.has_holes
            for first in range(0, geometry.triangles, _SLICE_TRIANGLES):
                if drawn >= _SLICE_TRIANGLES:
                    drawn = 0
                    yield
                count = min(_SLICE_TRIANGLES, geometry.triangles - first)
                self._use_lit(solid, shared, *lighting, *cut_out)
                if one_sided:
                    direct("glEnable")(GL.GL_CULL_FACE)
                geometry.draw(first, count)
                direct("glDisable")(GL.GL_CULL_FACE)
                drawn += count

    def draw_clear(
        self, solids: Sequence[Solid], shared: Uniforms, view: View, *lighting: str
    ) -> None:
        """Far to near, and of each its back before its front."""
        clear = [solid for solid in solids if solid.glass or solid.has_holes]
        GL.glEnable(GL.GL_CULL_FACE)
        for solid in sorted(clear, key=lambda solid: -float(np.dot(solid.centre, view.forward))):
            self._use_lit(solid, shared, *lighting, "CLEAR")
            for culled in (GL.GL_FRONT, GL.GL_BACK):
                GL.glCullFace(culled)
                solid.uploaded.geometry.draw()
        GL.glDisable(GL.GL_CULL_FACE)

    def draw_ghost(
        self, solids: Sequence[Solid], shared: Uniforms, color: Color, nearest_only: bool
    ) -> None:
        """To show only its nearest layer it is drawn twice, the first time for depth alone."""
        GL.glEnable(GL.GL_CULL_FACE)
        for depth_only in (True, False) if nearest_only else (False,):
            GL.glDepthMask(depth_only)
            GL.glColorMask(*[not depth_only] * 4)
            for solid in solids:
                smooth = [flag for flag in solid.uploaded.variant if flag == "SMOOTH"]
                variant = "SKINNED", "GHOST", *smooth
                use(self._device, "solid", shared, *variant, color=color, **solid.place)
                solid.uploaded.geometry.draw()
        GL.glDisable(GL.GL_CULL_FACE)

    def _use_lit(self, solid: Solid, shared: Uniforms, *variant: str) -> None:
        material = solid.mesh.material
        if solid.texture:
            bind_texture("image", solid.texture.name)
            variant += ("TEXTURED",)
        use(
            self._device,
            "solid",
            shared,
            *solid.skinning,
            *solid.uploaded.variant,
            *variant,
            color=material.color,
            roughness=material.roughness,
            metallic=material.metallic,
            **solid.place,
        )
