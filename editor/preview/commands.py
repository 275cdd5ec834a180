"""The preview's commands. The transport's buttons are made from these too."""

import secrets

from editor.command import Command
from editor.preview.player import Player


def _play_or_pause(player: Player) -> None:
    if player.playing:
        player.pause()
    else:
        player.play()


def _nudge(player: Player, ticks: int) -> None:
    player.pause()
    player.seek(player.tick + ticks)


def _new_seed(player: Player) -> None:
    player.adjust(seed=(player.plan.seed + 1 + secrets.randbelow(9998)) % 10_000)
    player.play()


def _place_agent(player: Player) -> None:
    if player.cue():
        player.pause()
        player.seek(0)
        player.workspace.tool_requested.emit("select")
        player.workspace.informed.emit("Drag the agent to where it should start.")


def _is_showing(player: Player) -> bool:
    return player.active


PLAY = Command(
    "play",
    "Play or Pause",
    "Preview",
    _play_or_pause,
    ("F5",),
    "mdi6.play",
    "Watch an agent do the chosen action. Space does the same in the viewport.",
)
STEP = Command[Player](
    "step",
    "Step",
    "Preview",
    lambda player: player.play(one_step=True),
    ("F10",),
    "mdi6.step-forward",
    "Play one basic action, then pause",
)
ABORT = Command(
    "abort",
    "Abort",
    "Preview",
    Player.abort,
    ("F8",),
    "mdi6.hand-back-left",
    "Have the agent give up here, and see what state that leaves",
    enabled=lambda player: player.can_abort,
)
RESET = Command(
    "reset-preview",
    "Reset",
    "Preview",
    Player.reset,
    ("Shift+F5",),
    "mdi6.restore",
    "End the preview and put everything back",
    enabled=_is_showing,
)
NEW_SEED = Command(
    "new-seed",
    "New Seed",
    "Preview",
    _new_seed,
    ("Ctrl+F5",),
    "mdi6.dice-5-outline",
    "Play with another start, standing place and grip",
    section="agent",
)
PLACE_AGENT = Command(
    "place-agent",
    "Place the Agent",
    "Preview",
    _place_agent,
    icon="mdi6.walk",
    tip="Show the agent at its start, to drag it somewhere else",
    section="agent",
)
COMMANDS: tuple[Command[Player], ...] = (
    PLAY,
    STEP,
    ABORT,
    RESET,
    Command(
        "previous-frame",
        "Previous Frame",
        "Preview",
        lambda player: _nudge(player, -1),
        ("Alt+Left",),
        enabled=_is_showing,
        section="frames",
    ),
    Command(
        "next-frame",
        "Next Frame",
        "Preview",
        lambda player: _nudge(player, 1),
        ("Alt+Right",),
        enabled=_is_showing,
        section="frames",
    ),
    NEW_SEED,
    PLACE_AGENT,
)
