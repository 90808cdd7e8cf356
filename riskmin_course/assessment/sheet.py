"""Write a tutorial sheet or a timed exam in several variants, each with its key."""

import html
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from .. import book
from ..errors import Refusal
from ..files import refuse_existing, write_new
from ..printing import paper
from ..printing.browser import HOW_TO_GET, find_chromium
from ..problems import Choice, Family, Number, Problem
from ..problems.draw import Draw
from ..problems.text import rounded, tex
from ..site.practice import blocks, inline
from . import exam
from .bank import families_of, given_or_drawn, private_variants

Variant = Sequence[tuple[Family, Problem]]


def sheet(
    directory: Path,
    *,
    sections: list[str] | None = None,
    seed: int | None = None,
    variants: int,
    minutes: int | None = None,
) -> None:
    keys = list(book.sections(sections))
    if not sections:  # The further topics come only on request, or in a copy of their own.
        keys = [key for key in keys if key.startswith("11.")] or keys
    suffix = "pdf" if find_chromium() else "html"
    paths = [
        directory / f"{kind}-{number}.{suffix}"
        for number in range(1, variants + 1)
        for kind in ("sheet", "key")
    ]
    refuse_existing(paths)

    seed = given_or_drawn(seed)
    drawn = draw_variants(keys, variants, seed, minutes, named=bool(sections))
    pages = [
        page
        for number, variant in enumerate(drawn, 1)
        for page in sheet_and_key(variant, number, minutes)
    ]
    contents = paper.as_pdfs(pages) if suffix == "pdf" else map(paper.as_html, pages)
    write_new(dict(zip(paths, contents, strict=True)))

    families = [family for family, _ in drawn[0]]
    print(
        f"Wrote {_count(variants, 'sheet')} and {_count(variants, 'key')} to {directory}. "
        "A sheet has "
        f"{_count(len(families), 'problem')} on {_sections(drawn[0])}, for "
        f"{sum(f.points for f in families)} points and an estimated "
        f"{sum(f.minutes for f in families)} minutes."
    )
    if len(set(families)) < len(families):
        print("To fill the time, some kinds of problem stand twice, with other numbers.")
    print(f"Seed: {seed}. Keep it private: with --seed {seed}, anyone can print the keys.")
    if suffix == "html":
        print(f"These are HTML files: open them in a browser to print. {HOW_TO_GET}")


def draw_variants(
    keys: list[str], count: int, seed: int, minutes: int | None, *, named: bool
) -> list[Variant]:
    """Return `count` variants that have the same families and share no problem."""
    purpose = "exam" if minutes else "tutorial"
    bank = private_variants(families_of(keys, graded=bool(minutes)), count, seed, purpose)
    families = list(bank)
    lacking = [key for key in keys if all(f.section != key for f in families)]
    if lacking and (named or not families):
        cure = " Choose fewer --variants." if count > 1 else ""
        raise Refusal(f"There are no problems to set for {', '.join(lacking)}.{cure}")
    if minutes is not None:
        families = exam.choose(families, minutes, seed, cover=named)
    elif not named:
        one_each = {f.section: f for f in Draw(purpose, seed).shuffled(families)}
        families = [family for family in families if family in one_each.values()]

    twice = [family for family in bank if families.count(family) == 2]
    more = private_variants(twice, 2 * count, seed, purpose)
    if len(more) < len(twice):
        raise Refusal("Choose fewer --variants or --minutes, or more --sections.")
    unused = {family: iter(problems) for family, problems in (bank | more).items()}
    return [[(family, next(unused[family])) for family in families] for _ in range(count)]


def sheet_and_key(
    variant: Variant, number: int, minutes: int | None
) -> tuple[paper.Page, paper.Page]:
    """Neither shows the seed, since a key is often handed out afterward."""
    title = f"{'Exam' if minutes else 'Tutorial sheet'}, variant {number}"
    points = sum(problem.points for _, problem in variant)
    time = minutes or f"about {sum(family.minutes for family, _ in variant)}"
    facts = f"{_count(len(variant), 'problem')} · {points} points · {time} minutes"
    course = '<p class="course">Advanced Risk Minimization</p>'
    questions = (
        f"{course}<h1>{title}</h1><p>{facts}</p>"
        '<p class="name">Name <span></span> Student number <span></span></p>'
        "<p>Write each answer on its line, and show your working on separate paper.</p>"
    )
    answers = f"{course}<h1>Key: {title}</h1><p>{facts} · {_sections(variant)}</p>"
    for at, (family, problem) in enumerate(variant, 1):
        heading = f"Problem {at}. {family.title}"
        # A title names the method, which in an exam is for the student to find.
        questions += _problem(f"Problem {at}" if minutes else heading, problem, key=False)
        answers += (
            f"{_problem(heading, problem, key=True)}"
            f'<div class="solution"><h3>Solution (section {family.section})</h3>'
            f"{blocks(problem.solution)}</div>"
        )
    return paper.Page(title, questions), paper.Page(f"Key: {title}", answers)


def _problem(heading: str, problem: Problem, *, key: bool) -> str:
    rows = []
    for letter, part in zip("abcdefghijklmnopqrstuvwxyz", problem.parts, strict=False):
        beside, below = _answer(part, problem.decimals) if key else _blank(part)
        rows.append(
            f'<div class="part"><span>({letter})</span><div>{inline(part.prompt)}</div>'
            f'{beside}<span class="points">{part.points} pt</span>{below}</div>'
        )
    return (
        f"<section><h2>{html.escape(heading)}"
        f"<span>{_count(problem.points, 'point')}</span></h2>"
        f"{blocks(problem.statement)}{''.join(rows)}</section>"
    )


def _blank(part: Number | Choice) -> tuple[str, str]:
    if isinstance(part, Number):
        return '<span class="blank"></span>', ""
    options = "".join(f"<li>{html.escape(option.text)}</li>" for option in part.options)
    return "<span></span>", f'<ul class="options">{options}</ul>'


def _answer(part: Number | Choice, decimals: int) -> tuple[str, str]:
    if isinstance(part, Choice):
        right = next(option for option in part.options if option.correct)
        return f"<strong>{html.escape(right.text)}</strong>", ""
    slips = "".join(
        f"<li>Not {_value(value, decimals)}: {html.escape(feedback)}</li>"
        for value, feedback in part.slips
    )
    return (
        f"<strong>{_value(part.key, decimals)}</strong>",
        f'<ul class="slips">{slips}</ul>',
    )


def _value(value: Fraction | float, decimals: int) -> str:
    """Print a number exactly if it is rational, and rounded as the statement asks."""
    near = rounded(Fraction(str(value)), decimals)
    if isinstance(value, float):
        return inline(rf"$\approx {near}$")
    exact = tex(value)
    return inline(f"${exact}$" if Fraction(near) == value else rf"${exact} \approx {near}$")


def _sections(variant: Variant) -> str:
    return ", ".join(dict.fromkeys(family.section for family, _ in variant))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
