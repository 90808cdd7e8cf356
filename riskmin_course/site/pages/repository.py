"""Find the book's public repository, for the buttons and the install step."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util import logging

from .. import internals

logger = logging.getLogger(__name__)

# The hosts for which the theme can write a Binder link. Credentials are not kept.
ADDRESS = re.compile(
    r"(?:(?:git\+)?(?:https?|ssh|git)://)?(?:[^/]+@)?(?:www\.|ssh\.|altssh\.)?"
    r"(github\.com|gitlab\.com)(?::\d+(?=/.+/.))?[:/]((?:[\w.-]+/)+[\w.-]+?)(?:\.git)?/?",
    re.IGNORECASE,
)
EXPECTED = "a repository on github.com or gitlab.com, as in https://github.com/OWNER/NAME"
# Colab opens only what stands in a repository on GitHub, and it cannot show MyST. So the
# Pages workflow pushes the site's plain notebooks, which install riskmin, to this branch.
COLAB_BRANCH = "generated-notebooks"
COLAB = "https://colab.research.google.com"


def public_url(address: str) -> str | None:
    """Return the web address of a GitHub or GitLab repository, else None."""
    match = ADDRESS.fullmatch(address.strip())
    if match is None:
        return None
    host, path = match[1].lower(), match[2]
    # Only GitLab has subgroups. The other longer paths are pages inside a repository.
    if "/-/" in path or (host == "github.com" and path.count("/") > 1):
        return None
    return f"https://{host}/{path}"


def git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, text=True
        )
    except FileNotFoundError:
        return ""
    return done.stdout.strip() if done.returncode == 0 else ""


def find_repository(folder: Path) -> str | None:
    """Ask RISKMIN_REPOSITORY, then GitHub Actions, then the git remote."""
    if setting := os.environ.get("RISKMIN_REPOSITORY"):
        if url := public_url(setting):
            return url
        # The value may hold a token, and a build's log is often public.
        raise ConfigError(f"RISKMIN_REPOSITORY must be the address of {EXPECTED}")
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return public_url(f"{os.environ.get('GITHUB_SERVER_URL', 'github.com')}/{name}")
    # A copy of the book inside some other checkout is not that repository.
    if (folder / ".git").exists():
        return public_url(git(folder, "remote", "get-url", "origin"))
    return None


def pushes_to_colab(folder: Path) -> bool:
    """Without such a workflow, as in a copy made earlier, the button would lead nowhere."""
    workflows = folder.glob(".github/workflows/*.y*ml")
    return any(f":refs/heads/{COLAB_BRANCH}".encode() in w.read_bytes() for w in workflows)


def configure(app: Sphinx, config: Config) -> None:
    url = find_repository(Path(app.srcdir))
    if url is None:
        logger.info(
            "No Binder button: neither RISKMIN_REPOSITORY nor origin is %s", EXPECTED
        )
    launchers = {
        "binderhub_url": "https://mybinder.org",
        "notebook_interface": "jupyterlab",
    }
    if url and url.startswith("https://github.com/") and pushes_to_colab(Path(app.srcdir)):
        launchers["colab_url"] = COLAB
    config.html_theme_options.update(
        # Jupyter Book's default is the address of its own repository.
        repository_url=url or "",
        # Binder and both hosts read HEAD as the default branch.
        repository_branch="HEAD",
        use_repository_button=bool(url),
        launch_buttons=launchers if url else {},
    )


def mend_launch_links(
    app: Sphinx, page: str, _template: str, context: dict, *_: Any
) -> None:
    """Send Colab to the plain notebook, and Binder to a project in a GitLab subgroup.

    The theme takes such a subgroup for another host, and writes a dead link.
    """
    url = app.config.html_theme_options["repository_url"]
    project = quote(url.removeprefix("https://gitlab.com/"), safe="")
    for group in internals.header_buttons(context):
        for button in list(group.get("buttons", [])):
            address = button.get("url", "")
            if not address.startswith(COLAB):
                if f"/git/{quote(url)}/" in address:
                    button["url"] = address.replace(
                        f"/git/{quote(url)}/", f"/gl/{project}/"
                    )
            elif context["page_source_suffix"] == ".ipynb":
                repository = url.removeprefix("https://github.com/")
                file = f"{COLAB_BRANCH}/{quote(page)}.ipynb"
                button["url"] = f"{COLAB}/github/{repository}/blob/{file}"
            else:  # A notebook that is written as a Markdown file is not on that branch.
                group["buttons"].remove(button)
