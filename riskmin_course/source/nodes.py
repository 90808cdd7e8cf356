"""The parts that give a page its structure. All else is a `str` of Markdown, as written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

RESULTS = {f"prf:{kind}" for kind in ("theorem", "proposition", "lemma", "corollary")}
# The directives that the site numbers. Each kind counts from 1 on each page.
NUMBERED = {
    *RESULTS,
    *("exercise", "prf:definition", "prf:example", "prf:remark", "prf:algorithm"),
    *("prf:assumption", "prf:axiom", "prf:conjecture", "prf:criterion"),
    *("prf:observation", "prf:property"),
}


@dataclass(kw_only=True)
class Block:
    """Whole lines of a cell. In a list or a quotation, `margin` precedes the first."""

    lines: range = field(default=range(0), compare=False)
    margin: str = ""


@dataclass
class Code(Block):
    """A fenced block of code."""

    language: str
    text: str


@dataclass
class Equation(Block):
    """A displayed equation. A notebook counts all, and shows a labeled one's number."""

    tex: str
    label: str = ""
    number: int | None = None

    @property
    def caption(self) -> str:
        return f"({self.number})"


@dataclass
class Mark(Block):
    """An HTML comment on lines of its own. `<!-- slide: Words -->` has a name and text."""

    name: str
    text: str = ""


@dataclass
class Directive(Block):
    """`:::{name} title`, its options, and its body. Most directives are shown as boxes."""

    name: str
    title: str = ""
    options: dict[str, str] = field(default_factory=dict)
    body: list["Node"] = field(default_factory=list)
    number: int | None = None

    @property
    def label(self) -> str:
        return self.options.get("label", self.options.get("name", ""))

    @property
    def classes(self) -> list[str]:
        return self.options.get("class", self.options.get("class-container", "")).split()

    @property
    def kind(self) -> str:
        """The name, with `exercise-start` counted as an exercise."""
        return self.name.removesuffix("-start")

    @property
    def caption(self) -> str:
        """The kind and the number, as in "Theorem 2" or "Proof"."""
        kind = self.kind.removeprefix("prf:").capitalize()
        return f"{kind} {self.number}" if self.number else kind

    @property
    def is_fold(self) -> bool:
        folds = {"dropdown", "toggle"}
        return self.name in folds or bool(folds & set(self.classes))

    @property
    def is_hint(self) -> bool:
        return self.name == "hint" or self.title.lower().strip("*_").startswith("hint")


Node = str | Code | Equation | Mark | Directive


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield every node in reading order, a directive before its body."""
    for node in nodes:
        yield node
        if isinstance(node, Directive):
            yield from walk(node.body)


def directives(nodes: Iterable[Node]) -> list[Directive]:
    """Return the directives at any depth, in reading order."""
    return [node for node in walk(nodes) if isinstance(node, Directive)]


def continued(margin: str) -> str:
    """Return the margin of a block's later lines: `> - ` becomes `>   `."""
    return "".join(mark if mark in ">\t" else " " for mark in margin)
