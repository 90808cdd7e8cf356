"""Write a tutorial sheet or a timed exam in several variants, each with its key."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..errors import Refusal
from ..files import refuse_existing, write_new
from ..printing.paper import Paper
from ..problems.draw import Draw
from ..source import Course
from . import exam
from .items import Fixed, Item, drawn, drawn_anyhow, picked
from .layout import Heading, paper_and_key
from .pools import Pool, given_or_drawn
from .wording import counted

TUTORIAL = 90  # Minutes. A longer sheet on the whole course has one problem a section.
LONGEST = {"title": 200, "date": 200, "note": 2000}  # Characters.


def sheet(
    course: Course,
    *,
    directory: Path,
    sections: list[str] | None = None,
    seed: int | None = None,
    variants: int = 1,
    minutes: int | None = None,
    problems: Sequence[str] = (),
    title: str = "",
    date: str = "",
    note: str = "",
    format: str = "pdf",
) -> None:
    for flag, text in {"title": title, "date": date, "note": note}.items():
        if len(text) > LONGEST[flag]:
            raise Refusal(f"--{flag} may have at most {LONGEST[flag]} characters.")
    suffix = _suffix(format)
    paths = [
        directory / f"{kind}-{number}.{suffix}"
        for number in range(1, variants + 1)
        for kind in ("sheet", "key")
    ]
    refuse_existing(paths)

    seed = given_or_drawn(seed)
    items = plan(course, sections, problems, minutes, variants, seed)
    points = sum(item.points for item in items)
    is_picked = bool(problems) and not sections
    # If she has picked every problem, the time is hers to judge.
    is_short = minutes and points < exam.FULL * minutes and not is_picked
    time = points if is_short else minutes
    title = title.strip() or ("Exam" if minutes else "Tutorial sheet")
    origin = f"Made by riskmin {version('riskmin')} with the seed {seed}."
    papers: list[Paper] = []
    for variant in range(variants):
        full_title = f"{title}, variant {variant + 1}" if variants > 1 else title
        heading = Heading(course.title, full_title, date, note, time, origin)
        papers += paper_and_key(heading, items, variant)
    write_new(_printed(dict(zip(paths, papers, strict=True)), suffix))

    print(
        f"Wrote {counted(variants, 'sheet')} and {counted(variants, 'key')} "
        f"to {directory}. A sheet has {counted(points, 'point')}, "
        "at about a minute each:"
    )
    for place, item in enumerate(items, 1):
        print(f"  {place:2}. {item.section:7}{item.name}, {counted(item.points, 'point')}")
    for remark in _remarks(items, minutes, is_picked=is_picked):
        print(remark)
    print(
        f"Seed: {seed}. The keys show it, and with --seed {seed} anyone can print all the "
        "keys. So use it for no other paper."
    )


def plan(
    course: Course,
    sections: list[str] | None,
    problems: Sequence[str],
    minutes: int | None,
    variants: int,
    seed: int,
) -> list[Item]:
    """Return the problems that were picked by name, and then those of the sections."""
    pool = Pool.EXAM if minutes else Pool.TUTORIAL
    picks = picked(course, problems, pool, variants, seed)
    if minutes and (needed := sum(item.points for item in picks)) > minutes:
        raise Refusal(
            f"These problems take {needed} minutes, at a point a minute. Allow more "
            "--minutes, or give a problem fewer points, as in NAME:6."
        )
    if picks and not sections:
        return picks

    if not course.families and not picks:
        raise Refusal(
            "This course has no problem families. --problems LABEL sets any exercise. For "
            "a copy without solutions, name the full course with --book DIR."
        )

    keys = list(course.select(sections)) if sections else _main_sections(course)
    taken = [item.name for item in picks]
    families = [
        f for f in course.families.values() if f.section in keys and f.name not in taken
    ]
    offered: list[Item]
    if minutes:
        found = {f.name: drawn(f, pool, variants, seed) for f in families if f.graded}
        offered = [item for item in found.values() if item]
        if spent := [name for name, item in found.items() if item is None]:
            print(
                f"Left out, for too few variants that only exams get: {', '.join(spent)}."
            )
    else:
        if not sections and sum(family.minutes for family in families) > TUTORIAL:
            one_each = {f.section: f for f in Draw("tutorial", seed).shuffled(families)}
            families = [family for family in families if family in one_each.values()]
        offered = [drawn_anyhow(family, pool, variants, seed) for family in families]

    present = {item.section for item in (*picks, *offered)}
    if lacking := [key for key in keys if key not in present]:
        advice = "--problems LABEL sets any exercise, and problems/ holds the families."
        if sections or not offered:
            fewer = " Or choose fewer --variants." if minutes and variants > 1 else ""
            raise Refusal(
                f"There are no problems to draw for {', '.join(lacking)}. {advice}{fewer}"
            )
        print(f"There are no problems to draw for {', '.join(lacking)}. {advice}")
    if minutes:
        offered = exam.choose(offered, picks, minutes, seed, cover=bool(sections))
        asked = {item.section for item in (*picks, *offered)}
        if unasked := [key for key in keys if key in present - asked]:
            print(
                f"The exam has no room for a problem on {', '.join(unasked)}. To cover "
                "every section, allow more --minutes or choose fewer --sections."
            )
    return [*picks, *offered]


def _main_sections(course: Course) -> list[str]:
    """Further topics come only on request, or in a course that has nothing else."""
    main = [
        k for k, page in course.sections.items() if not page.stem.startswith("further-")
    ]
    return main or list(course.sections)


def _remarks(items: Sequence[Item], minutes: int | None, *, is_picked: bool) -> list[str]:
    """Tell the lecturer in what the paper falls short."""
    remarks = []
    whole = exam.bundle(items)
    if minutes:
        percent = int(100 * whole.derived / whole.points)
        remarks.append(f'{percent}% of the points are for "derive" and "show that".')
        if whole.derived < exam.DERIVED * whole.points:
            remarks[-1] += f" These problems cannot make that {exam.DERIVED:.0%}."
        if whole.excess and not is_picked:
            remarks.append("These problems cannot give the sections even shares.")
        if whole.points < exam.FULL * minutes:
            remarks.append(
                f"These problems fill only about {whole.points} of the {minutes} minutes. "
                "Name more --problems, or add --sections to draw the rest from."
                if is_picked
                else f"The {minutes} minutes cannot be filled, so this is a shorter exam, "
                f"of {whole.points} minutes. More would repeat a kind of problem, make the "
                "sections' shares uneven or leave too few derivations. Choose more "
                "--sections, or add --problems."
            )
    if public := [item.name for item in items if item.is_public]:
        remarks.append(
            f"A site with solutions shows these problems too: {', '.join(public)}."
        )
    remarks += [
        f"{item.name} has no solution, so the key has none for it."
        for item in items
        if isinstance(item, Fixed) and not item.exercise.solution
    ]
    return remarks


def _suffix(format: str) -> str:
    """Find the program that writes the format, before any long work."""
    if format != "pdf":
        from ..printing.editable import find_pandoc

        find_pandoc()
        return format
    from ..printing.browser import HOW_TO_GET, find_chromium

    if find_chromium():
        return "pdf"
    print(f"{HOW_TO_GET} These are HTML files: open them in a browser to print.")
    return "html"


def _printed(papers: dict[Path, Paper], suffix: str) -> dict[Path, bytes]:
    for paper in papers.values():
        if remote := re.search(r'<img src="(?!data:)([^"]*)', paper.body):
            raise Refusal(
                f"The image {remote[1]} cannot be printed. Save it in the course's folder, "
                "and show it in an exercise."
            )
    # Each format loads its own libraries.
    if suffix in ("pdf", "html"):
        from ..printing.typeset import as_html, as_pdfs

        if suffix == "html":
            return {path: as_html(paper) for path, paper in papers.items()}
        return dict(zip(papers, as_pdfs(list(papers.values())), strict=True))
    from ..printing.editable import as_docx, as_tex

    if any("data:image/svg" in paper.body for paper in papers.values()):
        from ..printing.typeset import without_svg

        papers = dict(zip(papers, without_svg(list(papers.values())), strict=True))
    if suffix == "docx":
        return {path: as_docx(paper) for path, paper in papers.items()}
    files = {}
    for path, paper in papers.items():
        files[path], images = as_tex(paper)
        files |= {path.parent / name: content for name, content in images.items()}
    return files
