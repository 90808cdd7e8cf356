"""Fill the notebook cache in parallel, before Sphinx reads the pages one by one."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import metadata, util
from pathlib import Path

import nbformat
import zmq
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import execute
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging
from traitlets import default
from traitlets.config import Config as JupyterConfig

logger = logging.getLogger(__name__)

LIBRARIES = ["numpy", "scipy", "matplotlib", "pandas", "scikit-learn", "statsmodels"]


class ThisPython(AsyncKernelManager):
    """Ignore the installed kernels, so that "python3" is the Python that runs this."""

    @default("kernel_spec_manager")
    def _without_installed_kernels(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])


def run(notebook: NotebookNode, folder: Path, timeout: int = 300) -> NotebookNode:
    """Execute a notebook in place, in a fresh kernel, whichever kernel it names."""
    # Without encryption, every kernel prints a warning as it starts.
    encryption = "auto" if zmq.has("curve") else "disabled"
    config = JupyterConfig({"KernelManager": {"transport_encryption": encryption}})
    return execute(
        notebook,
        cwd=str(folder),
        timeout=timeout,
        config=config,
        kernel_name="python3",
        kernel_manager_class=ThisPython,
        coalesce_streams=True,
        record_timing=False,  # Timings in the cells would change the cache's key.
    )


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
    # Kernels inherit these: frames instead of widgets, and one core each.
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
                failures.append(f"{path.name} failed:\n{error}")
                continue
            bundle = CacheBundleIn(job.result(), str(path))
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
            logger.info("executed %s", path.name)
    if failures:
        raise ExtensionError("\n".join(failures))
