"""Say where a site's pages get Python, and put a copy of it into the site on request."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import Refusal
from ...files import Files
from ...source import PACKAGE, Course

# docs/code.md says how to move to a new version.
VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FOLDER = f"_static/pyodide/{VERSION}/"
CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
LOCK = "pyodide-lock.json"
ARCHIVE = f"pyodide-{VERSION}.tgz"
NUMPY, PYTHON, PLATFORM = "2.6.0", "314", "pyemscripten_2026_0_wasm32"
WHEEL = f"numpy-{NUMPY}-cp{PYTHON}-cp{PYTHON}-{PLATFORM}.whl"
SHA256 = {
    ARCHIVE: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}


def write_script(site: Path) -> None:
    """Write what a page loads on Run: our Python files, and where Pyodide is."""
    checker = PACKAGE.parent / "riskmin/notebook/exercises.py"
    settings = {
        "cdn": CDN,
        "own": FOLDER if (site / FOLDER).is_dir() else None,
        "files": {
            "riskmin/__init__.py": "",
            "riskmin/notebook/__init__.py": (
                "from .exercises import Case, Formula, check_exercise"
            ),
            "riskmin/notebook/exercises.py": checker.read_text(encoding="utf-8"),
            "runner.py": Path(__file__).with_name("runner.py").read_text(encoding="utf-8"),
        },
    }
    script = f"globalThis.riskminPythonSettings = {json.dumps(settings)};\n"
    (site / "_static/code-settings.js").write_text(script, encoding="utf-8")


def runtime(course: Course) -> None:
    site = course.root / "_build/html"
    install(site)
    print(
        f"Pyodide {VERSION} with NumPy {NUMPY} is in {site / FOLDER}. It stays when you "
        "build again. Pages use it when the site comes from a web server."
    )


def install(site: Path) -> None:
    """Put in all of the runtime's files or none, in place of any that are there."""
    target = site / FOLDER
    site.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=site.parent) as temporary:
        ready = Path(temporary, "ready")
        ready.mkdir()
        for name, content in _download(Path(temporary)).items():
            (ready / name).write_bytes(content)
        shutil.rmtree(target.parent, ignore_errors=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        ready.rename(target)
    write_script(site)


def _download(folder: Path) -> Files:
    npm = shutil.which("npm")
    if npm is None:
        raise Refusal(
            "Pyodide comes from npm, and the program npm was not found. Install Node.js, "
            "which includes it."
        )
    _fetch(folder / ARCHIVE, "npm", [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts"])
    pip = [sys.executable, "-m", "pip", "download", f"numpy=={NUMPY}", "--no-deps"]
    pip += ["--only-binary=:all:", "--platform", PLATFORM, "--python-version", PYTHON]
    _fetch(folder / WHEEL, "pip", [*pip, "--implementation", "cp", "--dest", "."])

    files = {WHEEL: (folder / WHEEL).read_bytes()}
    with tarfile.open(folder / ARCHIVE) as archive:
        for name in (*CORE, LOCK):
            file = archive.extractfile(f"package/{name}")
            assert file, "The archive's checksum is pinned."
            files[name] = file.read()
    # The lock file names the CDN's own NumPy, which no registry has.
    lock = json.loads(files[LOCK])
    ours = {"file_name": WHEEL, "version": NUMPY, "sha256": SHA256[WHEEL]}
    lock["packages"] = {"numpy": lock["packages"]["numpy"] | ours}
    return files | {LOCK: json.dumps(lock).encode()}


def _fetch(file: Path, client: str, command: list[str]) -> None:
    print(f"Getting {file.name} with {client}", flush=True)
    done = subprocess.run(
        command, cwd=file.parent, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode or not file.exists():
        raise Refusal(
            f"{client} could not get {file.name}, so the site is unchanged. It said:\n"
            f"{done.stderr.strip()}"
        )
    if hashlib.sha256(file.read_bytes()).hexdigest() != SHA256[file.name]:
        raise Refusal(
            f"{file.name} does not have the checksum of the published file, so the site is "
            f"unchanged. Check which registry {client} is set to use."
        )
