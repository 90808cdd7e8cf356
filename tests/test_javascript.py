"""Run the tests of the scripts' logic, in the Node.js that comes with Playwright."""

import shutil
import subprocess
from importlib import resources
from pathlib import Path

import pytest

NODE = shutil.which("node", path=str(resources.files("playwright") / "driver"))
FILES = sorted(Path(__file__).with_name("js").glob("*.test.js"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_script(file):
    done = subprocess.run([NODE, "--test", file], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
