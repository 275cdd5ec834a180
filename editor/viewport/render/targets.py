"""Framebuffers to draw into."""

from OpenGL import GL

from editor.viewport.render.buffers import bind_texture
from editor.viewport.render.device import Device
from editor.viewport.render.picture import Picture

Size = tuple[int, int]
Area = tuple[int, int, int, int]


class Target:
    def __init__(self, device: Device, size_px: Size) -> None:
        self.size_px = size_px
        self.name = device.new("Framebuffers")
        self.bind()

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.name)
        GL.glViewport(0, 0, *self.size_px)

    def copy_to(self, other: "Target", bits: int, area: Area | None = None) -> None:
        corners = area or (0, 0, *self.size_px)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.name)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, other.name)
        GL.glBlitFramebuffer(*corners, *corners, bits, GL.GL_NEAREST)

    def present(self, screen: int, size_px: Size) -> None:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.name)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, screen)
        smooth = GL.GL_NEAREST if size_px == self.size_px else GL.GL_LINEAR
        GL.glBlitFramebuffer(0, 0, *self.size_px, 0, 0, *size_px, GL.GL_COLOR_BUFFER_BIT, smooth)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, screen)

    def _require_complete(self) -> None:
        status = GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER)
        if status != GL.GL_FRAMEBUFFER_COMPLETE:
            raise RuntimeError(f"The driver refused a {self.size_px} framebuffer: {status!r}")


class SceneTarget(Target):
    """Colour and depth, anti-aliased unless `samples` is zero."""

    def __init__(self, device: Device, size_px: Size, samples: int) -> None:
        super().__init__(device, size_px)
        for attachment, layout in (
            (GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8),
            (GL.GL_DEPTH_STENCIL_ATTACHMENT, GL.GL_DEPTH24_STENCIL8),
        ):
            buffer = device.new("Renderbuffers")
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, layout, *size_px)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        self._require_complete()


class TextureTarget(Target):
    """Colour alone or depth alone, for a later pass to read."""

    def __init__(self, device: Device, size_px: Size, *, depth: bool = False) -> None:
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


class Targets:
    """Those that are as large as the picture, by what they are used for."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._samples = min(4, int(GL.glGetIntegerv(GL.GL_MAX_SAMPLES)))
        self._keys: set[tuple[Size, str, int]] = set()

    def scene(self, use: str, picture: Picture, rough: bool) -> SceneTarget:
        return self._scene(use, picture.size_px(rough), 0 if rough else self._samples)

    def plain(self, use: str, size_px: Size) -> SceneTarget:
        return self._scene(use, size_px, 0)

    def mask(self, size_px: Size) -> TextureTarget:
        self._keys.add(key := (size_px, "mask", 0))
        return self._device.keep("target", key, lambda: TextureTarget(self._device, size_px))

    def _scene(self, use: str, size_px: Size, samples: int) -> SceneTarget:
        self._keys.add(key := (size_px, use, samples))
        return self._device.keep("target", key, lambda: SceneTarget(self._device, size_px, samples))

    def free_other_sizes(self, picture: Picture) -> None:
        self._free_but(picture.size_px(rough=True), picture.size_px(rough=False))

    def free_all(self) -> None:
        self._free_but()

    def _free_but(self, *sizes_px: Size) -> None:
        for key in [key for key in self._keys if key[0] not in sizes_px]:
            self._keys.remove(key)
            self._device.free("target", key)
