"""Open the notebooks in JupyterLab: python start.py

The first run installs what they need into .venv, a folder beside this file. Arguments are
passed on to JupyterLab. The notebooks use the package in riskmin/ as it stands there, so
an edit of it counts at once.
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
# With these settings, a notebook that is already running notices an edit in riskmin/.
SETTINGS = """\
c.InteractiveShellApp.extensions = ["autoreload"]
c.InteractiveShellApp.exec_lines = ["%autoreload 2"]
"""


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            f"The notebooks need Python 3.11 or later. This is {sys.version.split()[0]}."
        )
    if not (HERE / "pyproject.toml").exists():
        sys.exit("Unzip the whole folder first, then run start.py in it.")
    # The installation points to this folder, so a moved or copied folder needs a new one.
    ready, place = ENVIRONMENT / ".installed", os.fsencode(HERE)
    if not ready.exists() or ready.read_bytes() != place:
        print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        if subprocess.call([PYTHON, "-m", "pip", "install", "-e", ".[plain]"], cwd=HERE):
            sys.exit(
                "The installation failed; pip says why above. Run this again to retry."
            )
        settings = ENVIRONMENT / "etc" / "ipython" / "ipython_config.py"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(SETTINGS, encoding="utf-8")
        ready.write_bytes(place)
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    lab = subprocess.Popen([PYTHON, "-m", "jupyterlab", *sys.argv[1:]], cwd=HERE)
    while lab.poll() is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks what to do.
            lab.wait()
    return lab.returncode


if __name__ == "__main__":
    sys.exit(main())
