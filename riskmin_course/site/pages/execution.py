"""Fill the notebook cache in parallel, before Sphinx reads the pages one by one."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import metadata, util
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging

from ...editions.running import failure, run
from .. import internals
from ..reading import stop

logger = logging.getLogger(__name__)

LIBRARIES = ["numpy", "scipy", "matplotlib", "pandas", "scikit-learn", "statsmodels"]


def fingerprint() -> str:
    """Hash what a notebook's results depend on besides its own code."""
    spec = util.find_spec("riskmin")
    if spec is None or spec.origin is None:
        raise ExtensionError("riskmin is not installed: see the README's set-up step")
    digest = hashlib.sha256(" ".join(map(metadata.version, LIBRARIES)).encode())
    for path in sorted(Path(spec.origin).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def configure_cache(app: Sphinx, config: Config) -> None:
    """Give each state of riskmin its own cache. A new path also rereads every page."""
    current = Path(app.outdir).parent / ".jupyter_cache" / fingerprint()
    for other in current.parent.glob("?" * len(current.name)):
        if other != current and other.is_dir():
            shutil.rmtree(other)
    config.nb_execution_cache_path = str(current)
    # Kernels inherit these: frames instead of widgets, and one core each. Stored copies
    # with their own `_ext/` set RISKMIN_STATIC too, so its name must stay.
    os.environ["RISKMIN_STATIC"] = "1"
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def execute_in_parallel(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the changed notebooks. A failing cell stops the build, with or without -W."""
    if app.config.nb_execution_mode != "cache":
        return
    cache = get_cache(app.config.nb_execution_cache_path)
    waiting = {}
    for path in (Path(env.doc2path(name)) for name in docnames):
        if path.suffix == ".ipynb":
            notebook = nbformat.read(path, as_version=4)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[path] = notebook

    failures = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        timeout = app.config.nb_execution_timeout
        jobs = {
            pool.submit(run, notebook, path.parent, timeout): path
            for path, notebook in waiting.items()
        }
        for job in as_completed(jobs):
            path = jobs[job]
            if error := job.exception():
                name = path.relative_to(app.srcdir).as_posix()
                failures.append(failure(name, waiting[path], error))
                continue
            bundle = CacheBundleIn(job.result(), str(path))
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
            logger.info("executed %s", path.name)
    if failures:
        internals.forget_pages(app)
        raise stop("\n\n".join(["A notebook's code failed.", *sorted(failures)]))
