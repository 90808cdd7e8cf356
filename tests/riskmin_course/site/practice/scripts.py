"""Run the Practice page's logic under Node.js, on data that Python supplies."""

import json
import subprocess
from pathlib import Path

import riskmin_course
from tests.test_javascript import NODE

STATIC = Path(riskmin_course.__file__).parent / "site" / "practice" / "static"


def call(function, data, *scripts):
    """Load these scripts, and return what a JavaScript function makes of the data."""
    program = "".join(f"require({json.dumps(str(STATIC / name))});" for name in scripts)
    program += f"console.log(JSON.stringify(({function})("
    program += 'JSON.parse(require("node:fs").readFileSync(0, "utf8")))));'
    done = subprocess.run(
        [NODE, "-e", program],
        input=json.dumps(data),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
