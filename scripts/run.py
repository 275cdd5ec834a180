"""Set up whatever is missing, then open the editor: python scripts/run.py [FILE]"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.environment import ROOT, ensure_environment
from scripts.qt_libraries import ensure_qt_libraries


def main(arguments: list[str]) -> int:
    python = ensure_environment()
    ensure_qt_libraries()
    after = zip(arguments, ["", *arguments], strict=False)
    if not any(not word.startswith("-") and last != "--screenshot" for word, last in after):
        arguments = [str(ROOT / "samples" / "fridge.synoptic"), *arguments]
    try:
        return subprocess.run([python, "-m", "editor", *arguments]).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
