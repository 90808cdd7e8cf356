"""Finish pandoc's Word file: its page, its styles, and equations that LibreOffice reads."""

import io

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

BORDERS = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:color="888888"/>'
    for side in ("top", "left", "bottom", "right", "insideH", "insideV")
)
AS_TEXT = f"<m:rPr {nsdecls('m')}><m:nor/></m:rPr>"
NOTHING = f"<m:r {nsdecls('m')}>{AS_TEXT}<m:t>\u200b</m:t></m:r>"


def finished(content: bytes, title: str) -> bytes:
    document = docx.Document(io.BytesIO(content))
    document.core_properties.title = title[:255]  # The format's limit.
    _set_page(document, title)
    _set_styles(document)
    _mend_equations(document)
    result = io.BytesIO()
    document.save(result)
    return result.getvalue()


def _set_page(document: Document, title: str) -> None:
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


def _set_styles(document: Document) -> None:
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


def _mend_equations(document: Document) -> None:
    """LibreOffice parses an equation anew, and shows "¿" or drops what does not parse."""
    body = document.element.body
    # Out of the schema's order, every closing bracket is read as a parenthesis.
    for separator in body.xpath(".//m:dPr/m:sepChr"):
        if (end := separator.getparent().find(qn("m:endChr"))) is not None:
            end.addprevious(separator)
    for bar in body.xpath(".//m:accPr/m:chr[@m:val='‾']"):  # It would be an acute accent.
        bar.set(qn("m:val"), "\u0305")
    for empty in body.xpath(".//m:mr/m:e[not(*)]"):
        empty.append(parse_xml(NOTHING))
    # An operator that lacks an operand, as in f^* or n_+, and a lone bracket must be text.
    for run in body.xpath(".//m:r[not(m:rPr/m:nor)]"):
        text = run.findtext(qn("m:t")) or ""
        is_outermost = run.getprevious() is None or run.getnext() is None
        if not any(map(str.isalnum, text)) and (is_outermost or text in "|*∗()[]"):
            for style in run.findall(qn("m:rPr")):
                run.remove(style)
            run.insert(0, parse_xml(AS_TEXT))
