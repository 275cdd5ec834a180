"""Saving a running scene, and resuming it."""

from pathlib import Path

from editor.scene.runner import Runner
from editor.scene.workspace import read_cast
from synoptic.progress import Progress
from synoptic.scenes.cast import Cast
from synoptic.scenes.life import clock_text
from synoptic.scenes.saved_runs import Resumed, resume_run, save_run, scene_of_run
from synoptic.scenes.simulation import Simulation


def save(runner: Runner, path: Path) -> None:
    def write(simulation: Simulation) -> str:
        save_run(simulation, path)
        return f"Saved {path.name} at {clock_text(simulation.scene.start_hour, simulation.time_s)}"

    runner.ask(write, runner.workspace.informed.emit)


def resume(path: Path, progress: Progress) -> tuple[Resumed, Cast]:
    cast = read_cast(scene_of_run(path), None, progress)
    return resume_run(path, cast, lambda share, _: progress(share, "")), cast
