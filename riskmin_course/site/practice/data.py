"""Problems, quiz questions and listed answers as data for the scripts."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ...problems import Choice, Formula, Number, Part, Problem, formula
from ...source import (
    Answer,
    Node,
    Page,
    Question,
    flat_markdown,
    html_blocks,
    html_inline,
)

Data = dict[str, Any]


def problem_data(problem: Problem) -> Data:
    return {
        "statement": html_blocks(problem.statement),
        "parts": [part_data(part, problem.decimals) for part in problem.parts],
        "solution": html_blocks(problem.solution),
    }


def part_data(part: Part, decimals: int) -> Data:
    data: Data = {
        "prompt": html_inline(part.prompt),
        "points": part.points,
        "hint": html_blocks(part.hint),
        "solution": html_blocks(part.solution),
    }
    if isinstance(part, Formula):
        return data | _formula(part)
    if isinstance(part, Number):
        return data | {
            "kind": "number",
            "key": float(part.key),
            "irrational": not isinstance(part.key, Fraction),
            "decimals": decimals,
            "statesDecimals": True,
            "slips": [
                {"value": float(slip.value), "why": html_inline(slip.feedback)}
                for slip in part.slips
            ],
        }
    if isinstance(part, Choice):
        options = [
            {"text": html_inline(text), "correct": correct, "why": html_inline(why)}
            for text, correct, why in part.options
        ]
        return data | {"kind": "choice", "options": options, "lines": part.lines}
    steps: list[Data] = [
        *({"text": html_inline(s.text), "needs": s.needs} for s in part.steps),
        *(
            {"text": html_inline(s.text), "why": html_inline(s.why)}
            for s in part.false_steps
        ),
    ]
    return data | {"kind": "proof", "steps": steps}


def _formula(part: Formula) -> Data:
    return {
        "kind": "formula",
        "left": part.left,
        "tex": part.latex,
        "symbols": [{"name": symbol.name, "tex": symbol.latex} for symbol in part.symbols],
        "samples": part.samples,
        "values": _short(part.values),
        "upToConstant": bool(part.up_to_constant),
        "slips": [
            {"values": _short(slip.values), "why": html_inline(slip.feedback)}
            for slip in part.slips
        ],
    }


def _short(values: Iterable[float | None]) -> list[float | None]:
    """The last digits depend on the machine, and the page compares only seven."""
    return [None if value is None else float(f"{value:.13g}") for value in values]


def question_data(question: Question, page: Page) -> Data:
    def blocks(nodes: Iterable[Node]) -> str:
        return html_blocks(flat_markdown(nodes, page))

    options = [
        {
            "letter": option.letter,
            "text": inline(option.text, page),
            "correct": option.correct,
            "why": blocks(option.feedback),
        }
        for option in question.options
    ]
    part = {
        "kind": "choice",
        "prompt": "",
        "points": 1,
        "hint": "".join(blocks(hint.body) for hint in question.hints),
        "solution": "",
        "options": options,
        "shuffle": not question.keeps_order,
    }
    solution = "".join(blocks(box.body) for box in question.solutions)
    return {"statement": blocks(question.statement), "parts": [part], "solution": solution}


def inline(markdown: str, page: Page) -> str:
    return html_inline(flat_markdown([markdown], page))


def answer_data(answer: Answer) -> Data:
    if answer.formula:
        return _formula(formula("", answer.formula, symbols=answer.symbols))
    return {"kind": "number", "key": float(Fraction(answer.tex)), **precision(answer.tex)}


def precision(printed: str) -> Data:
    """Say how many decimals a listed answer needs, and whether it may be rounded itself.

    >>> precision("14/3"), precision("0.04")
    ({'decimals': 2}, {'decimals': 2})
    >>> precision("0.1875")
    {'decimals': 3, 'rounded': 4}
    >>> precision("4.7")
    {'decimals': 2, 'perhapsRounded': 1}
    """
    places = len(printed.partition(".")[2])
    digits = len(printed.replace(".", "").lstrip("-0"))
    if places >= 3 or (places == 2 and digits >= 3):
        return {"decimals": min(places, 3), "rounded": places}
    if places and digits >= 2:
        return {"decimals": 2, "perhapsRounded": places}
    return {"decimals": 2}
