"""How much faster than real time one agent opens a door: planning, posing and recording."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from scripts.benchmarks.row import Row
from synoptic.formats.native import load
from synoptic.rehearsal.rehearsal import Plan, rehearse

_DOOR = Path(__file__).resolve().parents[2] / "samples" / "door.synoptic"
_TARGET = 20.0


def _in_a_new_process(seed: int) -> float:
    """This includes building the door's distance fields, which later runs find ready."""
    program = "from synoptic.cli import main; main()"
    command = [sys.executable, "-c", program, "run", str(_DOOR), "open", f"--seed={seed}", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(result["sim_seconds"] / result["wall_seconds"])


def rows() -> list[Row]:
    door = load(_DOOR)
    recordings = [rehearse(door, Plan(("open",), seed)) for seed in range(11)][1:]
    opened = all(recording.failure is None for recording in recordings)
    again = sum(r.frames[-1].time_s for r in recordings) / sum(r.wall_s for r in recordings)
    first = median(map(_in_a_new_process, range(5)))
    return [
        Row(name, speed, None, "× real time", f"≥ {_TARGET:g}", opened and speed >= _TARGET)
        for name, speed in (("open a door", again), ("open a door, first run of a process", first))
    ]
