"""Move figures out of a page into files, so that its text does not wait for them.

A notebook's output holds each image as a data address. An explorer is a
`<div class="riskmin-explorer">` with its sliders, a still image, and all its frames as a
JSON list in a `<script>`. Stored copies of the course bring their own `riskmin`, which
writes that shape, so it must go on being read.
"""

import base64
import hashlib
import json
import re
import shutil
from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

FOLDER = "_figures"
DATA = re.compile(r"data:image/(webp|png);base64,(.*)")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def save(app: Sphinx, page: str, name: str, address: str) -> str:
    """Write the image of a data address, and return the file's address from the page."""
    kind, content = DATA.findall(address)[0]
    file = f"{FOLDER}/{digest(page)}/{name}.{kind}"
    path = Path(app.outdir, file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(base64.b64decode(content))
    return relative_uri(app.builder.get_target_uri(page), file)


def move_frames(app: Sphinx, page: str, body: BeautifulSoup) -> None:
    """Number an explorer's frames from 0, and name the first one in `data-frames`."""
    # A figure that has left the page, such as a solution's, must leave the site too.
    shutil.rmtree(Path(app.outdir, FOLDER, digest(page)), ignore_errors=True)
    for explorer in body.select(".riskmin-explorer:has(> script)"):
        listed = explorer.select(":scope > script")[0].extract().get_text()
        folder = digest(listed)
        files = [
            save(app, page, f"{folder}/{number}", frame)
            for number, frame in enumerate(json.loads(listed))
        ]
        explorer["data-frames"] = files[0]


def move_stills(app: Sphinx, page: str, body: BeautifulSoup) -> None:
    for image in body.select("img.riskmin-figure"):
        if DATA.match(address := str(image["src"])):
            image["src"] = save(app, page, digest(address), address)
            image["loading"] = "lazy"


def remove_those_of_lost_pages(app: Sphinx, _error: Exception | None) -> None:
    kept = {digest(page) for page in app.env.found_docs}
    for folder in Path(app.outdir, FOLDER).glob("*/"):
        if folder.name not in kept:
            shutil.rmtree(folder)
