#!/usr/bin/env python3
"""Sets inkref up in .venv beside this file, the first time, and runs it.

python run.py COMMAND ...    any inkref command
python run.py test ...       the tests, with any pytest options
python run.py test --quick   only those that take no time
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Installs again only when the dependencies have changed or the folder has moved."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting inkref up in .venv. This takes a minute or two, once.", file=sys.stderr)
    try:
        if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
            venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make {VENV}: {error}\nOn Debian or Ubuntu, install the python3-venv package first.")
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    if subprocess.run(install, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The install failed, for the reason above. Check the network connection and run this again.")
    stamp.write_text(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is the first thing that an older Python runs
        sys.exit("inkref needs Python 3.11 or later.")
    testing = words[:1] == ["test"]
    set_up("[test]" if testing else "")
    if testing:  # the tests already use every core
        os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    # -P keeps a folder of the user's called `cards` or `engine` from being taken for inkref's.
    command = [PYTHON, "-m", "pytest", "-n", "auto", *words[1:]] if testing else [PYTHON, "-P", "-m", "inkref", *words]
    if os.name != "nt":
        os.chdir(ROOT if testing else Path.cwd())
        os.execv(PYTHON, command)  # so that signals reach the program itself
    with subprocess.Popen(command, cwd=ROOT if testing else None) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # the program got the same signal, and needs a moment to close its game


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
