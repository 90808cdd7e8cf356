"""Open the notebooks in JupyterLab: python start.py

The first run installs what they need into .venv, a folder beside this file. Arguments are
passed on to JupyterLab.
"""

import os
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            f"The notebooks need Python 3.11 or later. This is {sys.version.split()[0]}."
        )
    if not (HERE / "pyproject.toml").exists():
        sys.exit("Unzip the whole folder first, then run start.py in it.")
    ready = ENVIRONMENT / ".installed"
    if not ready.exists():
        print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        if subprocess.call([PYTHON, "-m", "pip", "install", ".[plain]"], cwd=HERE):
            sys.exit(
                "The installation failed; pip says why above. Run this again to retry."
            )
        ready.touch()
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    lab = subprocess.Popen([PYTHON, "-m", "jupyterlab", *sys.argv[1:]], cwd=HERE)
    while lab.poll() is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do.
            lab.wait()
    return lab.returncode


if __name__ == "__main__":
    sys.exit(main())
