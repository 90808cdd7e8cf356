"""Write a course's quizzes and problem families as a question bank for Moodle."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..errors import Refusal
from ..files import refuse_existing, write_new
from ..problems import Family, Problem
from ..source import Course, Page, Question
from .moodle_xml import Questions, markable
from .pools import Pool, fresh_variants, given_or_drawn
from .published import is_published
from .wording import counted

VARIANTS = 20  # Of each family, unless so many do not fit.
UPLOAD_LIMIT = 2_000_000  # Bytes. PHP's stock limit is 2 MiB.
SELF_CHECKS, OWN_QUIZ = "Self-checks (the answers are public)", "Your own quiz questions"


@dataclass
class Stock:
    """What Moodle gets of a family."""

    family: Family
    problems: list[Problem]
    is_public: bool  # Whether these are the site's variants, for lack of any others.


def moodle(
    course: Course,
    *,
    file: Path,
    sections: list[str] | None = None,
    seed: int | None = None,
    variants: int | None = None,
) -> None:
    pages = course.select(sections)
    refuse_existing([file])
    seed = given_or_drawn(seed)
    families = _gradable([f for f in course.families.values() if f.section in pages])
    asked = [(page, q) for page in pages.values() for q in page.questions if q.options]
    if not families and not asked:
        raise Refusal(
            "There is no quiz with a key, and no family to grade, in these sections. "
            "For a copy without solutions, name the full course with --book DIR."
        )

    count = variants or _estimate(course, pages, families)
    stocks = [_stock(family, count, seed) for family in families]
    content = _bank(course, pages, stocks, count, seed)
    while variants is None and len(content) > UPLOAD_LIMIT and count > 1:
        count -= 1
        content = _bank(course, pages, stocks, count, seed)
    write_new({file: content})

    own = sum(not is_published(*found) for found in asked)
    print(
        f"Wrote {file} ({len(content) // 1000:,} kB). Quiz questions: {len(asked)}, "
        f"of which {own} are your own. Problem families: {len(stocks)}. "
        f"Variants of each: {count}."
    )
    for remark in _remarks(stocks, count, variants, len(content), own):
        print(remark)
    print(
        f"Seed: {seed}. Keep it private: with --seed {seed}, anyone can write the keys.\n"
        'Import the file as Moodle XML with "Get category from file", then add to your '
        "quiz one random question from each family's category. Give no marks for the "
        f'questions under "{SELF_CHECKS}".'
    )


def _gradable(families: list[Family]) -> list[Family]:
    proofs = [family for family in families if not markable(family.problem(0))]
    guessable = [f for f in families if not f.graded and f not in proofs]
    for reason, left_out in (
        ("Moodle cannot mark a proof", proofs),
        ("too many variants share a key", guessable),
    ):
        if left_out:
            print(f"Left out, since {reason}: {', '.join(f.name for f in left_out)}.")
    return [family for family in families if family not in (*proofs, *guessable)]


def _estimate(course: Course, pages: dict[str, Page], families: list[Family]) -> int:
    """Return about how many variants fit, from banks with none and with one."""
    samples = [Stock(family, [family.problem(0)], is_public=False) for family in families]
    none, one = (len(_bank(course, pages, samples, count, 0)) for count in (0, 1))
    return max(1, min(VARIANTS, (UPLOAD_LIMIT - none) // max(1, one - none)))


def _stock(family: Family, count: int, seed: int) -> Stock:
    fresh = fresh_variants(family, Pool.MOODLE, count, seed)
    problems = filter(markable, fresh or family.public_variants())
    return Stock(family, list(problems), is_public=not fresh)


def _bank(
    course: Course, pages: dict[str, Page], stocks: list[Stock], count: int, seed: int
) -> bytes:
    xml = Questions(course.title, seed)
    namesakes = Counter(page.title for page in pages.values())
    for key, page in pages.items():
        section = page.title if page.title and namesakes[page.title] == 1 else page.stem
        quizzes: dict[str, list[Question]] = {}
        for question in (question for question in page.questions if question.options):
            category = SELF_CHECKS if is_published(page, question) else OWN_QUIZ
            quizzes.setdefault(category, []).append(question)
        for category, questions in quizzes.items():
            xml.add_category(section, category)
            for question in questions:
                xml.add_quiz_question(f"{key} {question.title}", question, page)

        own = [stock for stock in stocks if stock.family.section == key]
        for stock in own:
            title = stock.family.title
            if sum(other.family.title == title for other in own) > 1:
                title += f" ({stock.family.name})"
            xml.add_category(section, *[SELF_CHECKS] * stock.is_public, title)
            for number, problem in enumerate(stock.problems[:count], 1):
                xml.add_problem(f"{key} {title}, variant {number:03}", problem)
    return xml.as_bytes()


def _remarks(
    stocks: list[Stock], count: int, asked_for: int | None, size: int, own: int
) -> list[str]:
    remarks = []
    if asked_for is None and count < VARIANTS:
        remarks.append(
            f"With {VARIANTS} variants, the file would pass the 2 MB that many Moodle "
            "sites allow for an upload. For more variants, choose fewer --sections."
        )
    if size > UPLOAD_LIMIT:
        remarks.append(
            "Many Moodle sites allow only 2 MB for an upload. If yours refuses this file, "
            "choose fewer --sections or --variants, or make the images smaller."
        )
    for stock in stocks:
        if stock.is_public:
            remarks.append(
                f"{stock.family.name} has no variant for Moodle that the site does not "
                "show, so it stands among the self-checks."
            )
        elif len(stock.problems) < count:
            number = counted(len(stock.problems), "variant")
            remarks.append(f"{stock.family.name} has only {number} for Moodle.")
    if own:
        remarks.append(
            "If you grade your own quiz questions, publish only a copy without solutions."
        )
    return remarks
