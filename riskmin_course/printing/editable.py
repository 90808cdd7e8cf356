"""Turn a paper into a Word or LaTeX file with real equations, through pandoc."""

import io
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import docx
from bs4 import BeautifulSoup
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from pylatexenc.latexencode import UnicodeToLatexEncoder

from ..errors import Refusal
from .paper import Paper

HERE = Path(__file__).parent
BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:color="888888"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)


def find_pandoc() -> str:
    if path := shutil.which("pandoc"):
        return path
    raise Refusal(
        "Word and LaTeX files are written by pandoc, which is not on the PATH. Install it "
        "(on Debian: apt-get install pandoc), or leave out --format to get PDFs."
    )


def as_docx(paper: Paper) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        document = docx.Document(io.BytesIO(_pandoc(paper, folder, "--to=docx")))
    document.core_properties.title = paper.title[:255]  # The format's limit.
    _set_page(document, paper.title)
    _set_styles(document)
    result = io.BytesIO()
    document.save(result)
    return result.getvalue()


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


def _set_page(document: docx.document.Document, title: str) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.top_margin = Mm(20)
    section.bottom_margin, section.footer_distance = Mm(25), Mm(12)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer.add_run(f"{title} · page ")
    number = (
        f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    )
    footer._p.append(parse_xml(number))


def _set_styles(document: docx.document.Document) -> None:
    """Make pandoc's styles fit for a photocopier, and add those that the filter names."""
    styles = {style.style_id: style for style in document.styles}
    styles["Normal"].font.size = Pt(11)
    for name, size in (("Heading1", 17), ("Heading2", 12), ("Heading3", 10)):
        styles[name].font.size, styles[name].font.color.rgb = Pt(size), RGBColor(0, 0, 0)
    styles["Heading1"].paragraph_format.space_before = Pt(0)
    for name in ("Together", "Room", "Gap"):
        if name not in styles:
            styles[name] = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        layout = styles[name].paragraph_format
        layout.keep_with_next = name != "Gap"
        layout.space_before = layout.space_after = Pt(4 if name == "Together" else 0)
    styles["Room"].paragraph_format.line_spacing = Mm(8)
    styles["Gap"].paragraph_format.line_spacing = Pt(1)
    for table in document.tables:
        # The schema wants the borders ahead of the table's layout and look.
        table._tbl.tblPr.insert_element_before(
            parse_xml(f"<w:tblBorders {nsdecls('w')}>{BORDERS}</w:tblBorders>"),
            *("w:tblLayout", "w:tblCellMar", "w:tblLook", "w:tblCaption"),
        )
