"""Working the preview with real events."""

from tests.editor.driving import accept, wait_until


def import_mesh(designer, path, height):
    def give_height(designer, dialog):
        designer.type_in("Real height", height)
        if dialog.isVisible():
            accept(designer, dialog)

    designer.open(path, give_height)


def play_to_the_end(designer):
    """One gesture: Play. The wait is then cut short by scrubbing, which a designer need not do."""
    designer.press("Play")
    gestures, player = designer.gestures, designer.tab.preview.player
    wait_until(lambda: player.take is not None and player.take.complete)
    scrub_to(designer, player.take.last_tick + 10)
    designer.gestures = gestures
    return designer.tab.preview.recording()


def scrub_to(designer, tick):
    timeline = designer.tab.preview.transport.timeline
    spot = timeline.rect().center()
    spot.setX(min(round(timeline.x_at(tick)), timeline.width() - 1))
    designer.click(timeline, spot)
