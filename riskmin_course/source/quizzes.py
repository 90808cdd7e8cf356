"""Quiz questions: what is asked, what is a hint, and which option is right."""

import hashlib
import re
from dataclasses import dataclass, field

from .cells import Cell
from .faults import MarkupError
from .nodes import Directive, Node, directives, walk
from .solutions import is_solution
from .spans import REFERENCES, spans

_RIGHT = r"correct|right|yes|that(?: is|'s) (?:right|correct)"
_WRONG = r"no|wrong|incorrect|not (?:quite|right|correct)"
# In bold or italics, or else followed by a punctuation mark.
_VERDICT = re.compile(
    rf"(?i)\s*[✓✔✅✗✘❌]?\s*(?P<mark>\*{{1,3}}|_{{1,3}})?(?:(?P<right>{_RIGHT})|{_WRONG})"
    r"(?(mark)[.!:,]*(?P=mark)[.!:,]*|(?:[.!:,]+|\s*$))\s*"
)
_STRAY_KEY = re.compile(
    r"(?im)<details|(?:\*\*|__)correct[.!](?:\*\*|__)"
    r"|^\W*(?:correct |right )?(?:answer|solution)[*_]*:"
)
_LETTER = re.compile(r"\(?([A-Za-z])[.)]\s+")
NAMES_OTHER_OPTIONS = re.compile(
    r"(?i:\b(?:the above|above\W*$|of (?:them|these|those)|the (?:others|previous|former)"
    r"|the latter|(?:other|previous|first|second|third|last) (?:two |three )?"
    r"(?:options?|answers?))\b|^\W*(?:both|neither|none|either|all(?: \w+)?)\W*$)"
    r"|\b[A-F](?:,| and| or| nor) [A-F]\b"
)
_NAMES_A_LETTER = re.compile(r"\b(?:[Oo]ption|[Aa]nswer|[Cc]hoice) \(?[A-F]\b")


@dataclass
class QuizOption:
    letter: str  # As written, or else by its place.
    text: str  # Markdown, without the letter.
    correct: bool
    feedback: list[Node]  # Without the verdict that opens it.
    box: Directive


@dataclass
class Question:
    """In a copy without solutions it has no options, since they stand in its statement."""

    id: str  # Its cell's id where there is one. Saved progress refers to it.
    title: str
    statement: list[Node]
    hints: list[Directive]
    options: list[QuizOption]
    box: Directive
    cell: Cell
    solutions: list[Directive] = field(default_factory=list)

    @property
    def keeps_order(self) -> bool:
        """Whether shuffling would change the meaning, as of "None of the above"."""
        return any(
            NAMES_OTHER_OPTIONS.search(option.text) for option in self.options
        ) or any(_NAMES_A_LETTER.search(text) for text in self._texts())

    @property
    def needs_its_page(self) -> bool:
        """Whether it refers by number to an equation or a result."""
        found = (span for text in self._texts() for span in spans(text))
        return any(span.kind in REFERENCES and not span.words for span in found)

    def _texts(self) -> list[str]:
        nodes = list(walk(self.box.body))
        titles = [node.title for node in nodes if isinstance(node, Directive)]
        return titles + [node for node in nodes if isinstance(node, str)]


def _verdict(fold: Directive) -> re.Match[str] | None:
    first = fold.body[0] if fold.body else None
    return _VERDICT.match(first) if isinstance(first, str) else None


def _folds(box: Directive) -> list[Directive]:
    folds = (node for node in box.body if isinstance(node, Directive) and node.is_fold)
    return [fold for fold in folds if not fold.is_hint and not is_solution(fold)]


def is_quiz(box: Directive) -> bool:
    verdicts = [verdict for fold in _folds(box) if (verdict := _verdict(fold))]
    return "quiz" in box.classes or len(verdicts) > 1


def read_questions(cell: Cell) -> list[Question]:
    loose = Directive("", body=cell.nodes)
    if sum(bool(_verdict(fold)) for fold in _folds(loose)) > 1:
        raise MarkupError(
            "these folds open like a quiz's options, but stand in no question. Put them "
            "into an {admonition} with ':class: quiz', which needs more colons than they."
        )
    questions = []
    for count, box in enumerate(filter(is_quiz, directives(cell.nodes)), start=1):
        folds = _folds(box)
        options = [_option(fold, place) for place, fold in enumerate(folds)]
        right = [option.letter for option in options if option.correct]
        if options and len(right) != 1:
            raise MarkupError(
                f"the question {box.title!r} has {len(right)} right options. Open the "
                "feedback of exactly one with **Correct.**, and the others' with **No.**"
            )
        boxes = [node for node in box.body if isinstance(node, Directive)]
        hints = [hint for hint in boxes if hint.is_hint]
        solutions = list(filter(is_solution, boxes))
        statement = [n for n in box.body if n not in (*folds, *hints, *solutions)]
        if any(isinstance(n, str) and _STRAY_KEY.search(n) for n in walk(statement)):
            raise MarkupError(
                f"the question {box.title!r} gives its answer outside its options. Make "
                "each option a {dropdown} straight inside it, with the feedback in that."
            )
        if cell.id:
            name = cell.id if count == 1 else f"{cell.id}-{count}"
        else:
            words = "".join(node for node in walk(statement) if isinstance(node, str))
            name = box.label or hashlib.sha256(words.encode()).hexdigest()[:8]
        questions.append(
            Question(name, box.title, statement, hints, options, box, cell, solutions)
        )
    return questions


def _option(fold: Directive, place: int) -> QuizOption:
    verdict = _verdict(fold)
    if verdict is None:
        raise MarkupError(
            f"the option {fold.title!r} does not say whether it is right. Open its "
            "feedback with **Correct.** or **No.** If it is no option, title it Hint."
        )
    rest = verdict.string[verdict.end() :]
    feedback = [rest, *fold.body[1:]] if rest else fold.body[1:]
    lettered = _LETTER.match(fold.title)
    letter = lettered[1] if lettered else chr(ord("A") + place)
    text = fold.title[lettered.end() :] if lettered else fold.title
    return QuizOption(letter, text, bool(verdict["right"]), feedback, fold)
