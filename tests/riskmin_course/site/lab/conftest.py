import json
import re
import subprocess

import pytest

from tests.test_javascript import NODE

from ....conftest import ROOT

# Answer each line, a function and its arguments, with a line. JSON has no infinity.
SERVER = """
require("./tests/js/lab.js");
const marked = (_, v) => (typeof v === "number" && !Number.isFinite(v) ? `<${v}>` : v);
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [source, args] = JSON.parse(line);
  console.log(JSON.stringify(eval(source)(...args) ?? null, marked));
});
"""


@pytest.fixture(scope="package")
def lab():
    """Call a JavaScript function, given as text, with the lab's logic loaded."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([NODE, "-e", SERVER], cwd=ROOT, **pipes) as node:

        def call(function, *arguments):
            line = json.dumps([function, arguments], default=lambda array: array.tolist())
            print(line, file=node.stdin, flush=True)
            return json.loads(
                re.sub(r'"<(-?Infinity|NaN)>"', r"\1", node.stdout.readline())
            )

        yield call
