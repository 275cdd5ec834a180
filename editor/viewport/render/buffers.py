"""Triangles and render targets on the graphics card."""

import ctypes
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from OpenGL import GL

# PyOpenGL's own wrapper looks the context up, and fails when it expects EGL and Qt used GLX.
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer

from editor.viewport.render.device import Device
from editor.viewport.render.program import TEXTURE_UNITS

_LOCATIONS = {"position": 0, "normal": 1, "uv": 2, "tint": 3, "bones": 4, "weights": 5, "other": 6}


class Geometry:
    def __init__(
        self,
        device: Device,
        attributes: Mapping[str, NDArray[Any] | None],
        faces: NDArray[Any] | None = None,
    ) -> None:
        self._array = device.new("VertexArrays")
        self._indexed = faces is not None
        self._count = 0
        GL.glBindVertexArray(self._array)
        for name, values in attributes.items():
            if values is not None:
                self._count, width = values.shape
                _upload(device, GL.GL_ARRAY_BUFFER, values, np.float32)
                GL.glEnableVertexAttribArray(_LOCATIONS[name])
                glVertexAttribPointer(_LOCATIONS[name], width, GL.GL_FLOAT, 0, 0, ctypes.c_void_p())
        if faces is not None:
            self._count = faces.size
            _upload(device, GL.GL_ELEMENT_ARRAY_BUFFER, faces, np.int32)

    def draw(self) -> None:
        GL.glBindVertexArray(self._array)
        if self._indexed:
            GL.glDrawElements(GL.GL_TRIANGLES, self._count, GL.GL_UNSIGNED_INT, None)
        else:
            GL.glDrawArrays(GL.GL_TRIANGLES, 0, self._count)


def _upload(device: Device, target: int, values: ArrayLike, dtype: type) -> None:
    data: NDArray[Any] = np.ascontiguousarray(values, dtype)
    GL.glBindBuffer(target, device.new("Buffers"))
    GL.glBufferData(target, data.nbytes, ctypes.c_void_p(data.ctypes.data), GL.GL_STATIC_DRAW)


def draw_square(device: Device) -> None:
    """From -1 to 1 in X and Y."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    device.keep("fixed", "square", lambda: Geometry(device, {"position": corners})).draw()


def bind_texture(sampler: str, texture: int) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + TEXTURE_UNITS[sampler])
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)


class Target:
    """A framebuffer."""

    def __init__(self, device: Device, size_px: tuple[int, int]) -> None:
        self.size_px = size_px
        self.name = device.new("Framebuffers")
        self.bind()

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.name)
        GL.glViewport(0, 0, *self.size_px)

    def copy_to(self, name: int, size_px: tuple[int, int], *, depth: bool = False) -> None:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.name)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, name)
        what = GL.GL_COLOR_BUFFER_BIT | (GL.GL_DEPTH_BUFFER_BIT if depth else 0)
        smooth = GL.GL_NEAREST if size_px == self.size_px else GL.GL_LINEAR
        GL.glBlitFramebuffer(0, 0, *self.size_px, 0, 0, *size_px, what, smooth)

    def _require_complete(self) -> None:
        status = GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER)
        if status != GL.GL_FRAMEBUFFER_COMPLETE:
            raise RuntimeError(f"The driver refused a {self.size_px} framebuffer: {status!r}")


class SceneTarget(Target):
    """Colour and depth, anti-aliased unless `samples` is zero."""

    def __init__(self, device: Device, size_px: tuple[int, int], samples: int) -> None:
        super().__init__(device, size_px)
        for attachment, layout in (
            (GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8),
            (GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT24),
        ):
            buffer = device.new("Renderbuffers")
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, layout, *size_px)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        self._require_complete()


class TextureTarget(Target):
    """Colour alone or depth alone, for a later pass to read."""

    def __init__(self, device: Device, size_px: tuple[int, int], *, depth: bool = False) -> None:
        super().__init__(device, size_px)
        self.texture = device.new("Textures")
        bind_texture("image", self.texture)
        layout, channels, attachment = GL.GL_RGBA8, GL.GL_RGBA, GL.GL_COLOR_ATTACHMENT0
        if depth:
            layout, channels = GL.GL_DEPTH_COMPONENT32F, GL.GL_DEPTH_COMPONENT
            attachment = GL.GL_DEPTH_ATTACHMENT
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, layout, *size_px, 0, channels, GL.GL_FLOAT, None)
        for parameter, value in (
            (GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR),
            (GL.GL_TEXTURE_MAG_FILTER, GL.GL_LINEAR),
            (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE),
            (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE),
        ):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, parameter, value)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, GL.GL_TEXTURE_2D, self.texture, 0)
        self._require_complete()
