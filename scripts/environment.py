"""Makes .venv from the locked versions. Needs nothing but the standard library."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
LOCK = ROOT / "requirements.lock"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
_OLDEST_PYTHON = (3, 11)


def ensure_environment(extra: str = "") -> Path:
    """The Python of a .venv that has the project and the given extra of pyproject.toml."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("Synoptic needs Python 3.11 or newer. Install one, and run this again with it.")
    # The folder counts too: a .venv that was copied with its checkout still points to the old one.
    recipe = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = hashlib.sha256(recipe).hexdigest()
    stamp = VENV / f"installed-{extra or 'editor'}.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return PYTHON

    print("Setting up .venv. The first time, this takes a minute or two.", file=sys.stderr)
    if not (PYTHON.exists() and _succeeds(PYTHON, "-m", "pip", "--version", quietly=True)):
        _create()
    project = f".[{extra}]" if extra else "."
    install = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not _succeeds(PYTHON, *install, "--constraint", LOCK.name, "--editable", project):
        sys.exit("The packages could not be installed: see pip's message above, then try again.")
    stamp.write_text(wanted)
    return PYTHON


def _create() -> None:
    if _succeeds(sys.executable, "-m", "venv", "--clear", VENV, quietly=True):
        return
    # Debian and Ubuntu ship Python's venv module as a package of its own.
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    install_system_packages({"apt-get": [package]})
    if not _succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(f"{VENV} could not be made: see the message above, then try again.")


def install_system_packages(by_manager: Mapping[str, list[str]]) -> None:
    """Install if that needs no password. Otherwise print the one command to run, and exit."""
    manager = next((name for name in by_manager if shutil.which(name)), None)
    if manager is None:
        names = ", ".join(next(iter(by_manager.values())))
        sys.exit(f"Install your system's packages for these, then run this again: {names}")
    verb = ["-S", "--needed", "--noconfirm"] if manager == "pacman" else ["install", "-y"]
    command = [manager, *verb, *by_manager[manager]]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    prefix = [] if is_root else ["sudo", "-n"]
    if is_root or (shutil.which("sudo") and _succeeds(*prefix, "true", quietly=True)):
        print(f"Installing {' '.join(by_manager[manager])}", file=sys.stderr)
        if manager == "apt-get":
            _succeeds(*prefix, manager, "update", quietly=True)
        if _succeeds(*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command, quietly=True):
            return
    sys.exit(
        f"Some system packages are missing. Run this, then try again:\n\n  sudo {' '.join(command)}"
    )


def _succeeds(*command: str | Path, quietly: bool = False) -> bool:
    # Standard output belongs to the caller, which may be printing JSON.
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return subprocess.run(command, cwd=ROOT, stdout=output, stderr=output).returncode == 0
    except OSError:
        return False
