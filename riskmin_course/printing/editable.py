"""Turn a paper into a Word or LaTeX file with real equations, through pandoc."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from bs4 import BeautifulSoup
from pylatexenc.latexencode import UnicodeToLatexEncoder

from ..errors import Refusal
from .paper import Paper
from .word import finished

HERE = Path(__file__).parent


def find_pandoc() -> str:
    if path := shutil.which("pandoc"):
        return path
    raise Refusal(
        "Word and LaTeX files are written by pandoc, which is not on the PATH. Install it "
        "(on Debian: apt-get install pandoc), or leave out --format to get PDFs."
    )


def as_docx(paper: Paper) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return finished(_pandoc(paper, folder, "--to=docx"), paper.title)


def as_tex(paper: Paper) -> tuple[bytes, dict[str, bytes]]:
    """Return the source, and the images that it includes by their path from its folder."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--to=latex", f"--template={HERE / 'paper.tex'}", "--extract-media=images"]
        source = _pandoc(paper, folder, *flags).decode()
        images = {f"images/{f.name}": f.read_bytes() for f in Path(folder).glob("images/*")}
    for name in images:
        if (kind := Path(name).suffix) not in (".png", ".jpg", ".jpeg", ".pdf"):
            raise Refusal(f"LaTeX cannot include a {kind} image. Save it as PNG or JPEG.")
    # pdfLaTeX reads accented Latin letters, but stops at η or ≤ in the text.
    encoder = UnicodeToLatexEncoder(non_ascii_only=True, unknown_char_warning=False)
    source = re.sub("[^\0-\u017f]", lambda sign: encoder.unicode_to_latex(sign[0]), source)
    return source.encode(), images


def _pandoc(paper: Paper, folder: str, *flags: str) -> bytes:
    common = ["--from=html", "--output=-", "--no-highlight", "--wrap=none"]
    done = subprocess.run(
        [find_pandoc(), *common, f"--lua-filter={HERE / 'editable.lua'}", *flags],
        input=_with_marked_formulas(paper.body).encode(),
        cwd=folder,
        capture_output=True,
    )
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    # Pandoc only warns of a formula that it cannot read, and leaves it as raw TeX.
    if done.returncode or "Could not" in complaint:
        raise Refusal(f"pandoc says: {complaint[:400]}\nNothing was written.")
    return done.stdout


def _with_marked_formulas(body: str) -> str:
    """Write formulas as the scripts that pandoc's reader of HTML takes for TeX."""
    soup = BeautifulSoup(body, "html.parser")
    for formula in soup.select(".math"):
        text = formula.get_text().strip()
        mode = "; mode=display" if text.startswith(r"\[") else ""
        script = soup.new_tag("script", type=f"math/tex{mode}")
        script.string = text[2:-2].strip().replace("</", "< /")
        formula.replace_with(script)
        if formula.name == "div":
            script.wrap(soup.new_tag("p"))
    return str(soup)
