"""A family's formula, written as plain text: its value, its tidy text and its LaTeX.

Python's parser reads the text, and nothing in it is run. Drawn numbers leave debris such
as ``1*x + -3``, which is cleared away, and the numbers in a product are joined in front.
Nothing else is rearranged.

>>> tree = read("1*eta/(2/4*eta + -3*y^1)")
>>> print(plain(tree), latex(tree, {"eta": "h", "y": "y"}))
eta/(0.5*eta - 3*y) \\frac{h}{0.5 h - 3 y}
"""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from .text import tex

LONGEST = 500  # Characters in a formula.
CONSTANTS = {"e": math.e, "pi": math.pi}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "max": max,
    "min": min,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
}
_ARITHMETIC: dict[str, Callable] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_OPERATIONS: dict[str, Callable[..., float]] = {
    **FUNCTIONS,
    **_ARITHMETIC,
    "^": math.pow,
    "neg": operator.neg,
}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


class Node(NamedTuple):
    """An operator or a function, with what it applies to."""

    head: str
    args: tuple["Tree", ...]


Tree = Node | Fraction | str  # A string is a name.


@functools.lru_cache(maxsize=4096)
def read(text: str) -> Tree:
    """Return the formula's tree, or raise a ValueError that says what is wrong."""
    if len(text) > LONGEST:
        raise ValueError(f"A formula may have {LONGEST} characters, not {len(text)}.")
    # The underscore makes `lambda` a name like any other.
    source = re.sub(r"\b[^\W\d]\w*", r"\g<0>_", " ".join(text.split()))
    try:
        return _tree(
            ast.parse(source.replace("^", "**").replace("−", "-"), mode="eval").body
        )
    except SyntaxError:
        raise ValueError(
            f"Cannot read the formula {text!r}. Write it as plain text with each * and "
            f"bracket, such as 2*a*log(1 + x^2). Functions: {' '.join(FUNCTIONS)}."
        ) from None
    except ZeroDivisionError:
        raise ValueError(f"The formula {text!r} divides by 0.") from None


def _tree(node: ast.expr) -> Tree:
    match node:
        case ast.Constant(int(value) | float(value)):
            return Fraction(str(value))
        case ast.Name(name):
            return name[:-1]
        case ast.UnaryOp(ast.UAdd(), operand):
            return _tree(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return _negative(_tree(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _combine(_SIGNS[type(sign)], _tree(left), _tree(right))
        case ast.Call(ast.Name(name), args, []):
            head = "log" if name == "ln_" else name[:-1]
            if head in FUNCTIONS and (
                len(args) > 1 if head in ("max", "min") else len(args) == 1
            ):
                return Node(head, tuple(map(_tree, args)))
    raise SyntaxError


def _is_negative(tree: Tree) -> bool:
    """Whether it is printed with a minus sign that applies to all of it."""
    if isinstance(tree, Node):
        return tree.head == "neg" or (
            tree.head in ("*", "/") and _is_negative(tree.args[0])
        )
    return isinstance(tree, Fraction) and tree < 0


def _negative(tree: Tree) -> Tree:
    match tree:
        case Fraction():
            return -tree
        case Node("neg", (inner,)):
            return inner
        case Node("*" | "/" as head, (left, right)) if _is_negative(left):
            return _combine(head, _negative(left), right)
    return Node("neg", (tree,))


def _combine(sign: str, left: Tree, right: Tree) -> Tree:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        if sign != "^":
            return _ARITHMETIC[sign](left, right)
        if right.denominator == 1 and abs(right) <= 9 and len(str(left)) < 12:
            return left ** int(right)
    match sign, left, right:
        case ("+" | "-", _, 0) | ("*" | "/" | "^", _, 1):
            return left
        case ("+", 0, _) | ("*", 1, _):
            return right
        case ("-", 0, _) | ("*", -1, _):
            return _negative(right)
        case ("*", 0, _) | ("*", _, 0) | ("/", 0, _):
            return Fraction(0)
        case ("^", _, 0):
            return Fraction(1)
        case ("+" | "-", _, _) if _is_negative(right):
            return Node("-" if sign == "+" else "+", (left, _negative(right)))
        case ("*" | "/", _, _):
            return _product(sign, left, right)
    return Node(sign, (left, right))


def _product(sign: str, left: Tree, right: Tree) -> Tree:
    """Multiply or divide, with the numerical factors joined in front."""
    (a, top), (b, bottom) = _factor(left), _factor(right)
    if sign == "*":
        return _scaled(a * b, _times(top, bottom))
    ratio = a / b
    top, bottom = _scaled(ratio.numerator, top), _scaled(ratio.denominator, bottom)
    return top if bottom == 1 else Node("/", (top, bottom))


def _factor(tree: Tree) -> tuple[Fraction, Tree]:
    """Split a product into its leading number and the rest."""
    match tree:
        case Fraction():
            return tree, Fraction(1)
        case Node("neg", (inner,)):
            number, rest = _factor(inner)
            return -number, rest
        case Node("*", (left, right)):
            number, rest = _factor(left)
            return number, _times(rest, right)
        case Node("/", _) if _is_negative(tree):
            return Fraction(-1), _negative(tree)
    return Fraction(1), tree


def _scaled(number: Fraction | int, tree: Tree) -> Tree:
    return _negative(tree) if number == -1 else _times(Fraction(number), tree)


def _times(left: Tree, right: Tree) -> Tree:
    if left == 1 or right == 1:
        return right if left == 1 else left
    if isinstance(right, Node) and right.head == "*":
        return Node("*", (_times(left, right.args[0]), right.args[1]))
    return Node("*", (left, right))


def walk(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, Node):
        for arg in tree.args:
            yield from walk(arg)


def value(tree: Tree, point: Mapping[str, float]) -> float | None:
    """Return the value at a point, or None where the formula is undefined."""
    try:
        found = _value(tree, point)
    except (ArithmeticError, ValueError):
        return None
    return found if math.isfinite(found) else None


def _value(tree: Tree, point: Mapping[str, float]) -> float:
    if isinstance(tree, Node):
        return _OPERATIONS[tree.head](*[_value(arg, point) for arg in tree.args])
    if isinstance(tree, str):
        return point[tree] if tree in point else CONSTANTS[tree]
    return tree.numerator / tree.denominator


def branch(kink: Node, point: Mapping[str, float]) -> int:
    """Say which case of an abs, sign, max or min holds at a point."""
    args = [value(arg, point) or 0.0 for arg in kink.args]
    return args[0] > 0 if len(args) == 1 else args.index(FUNCTIONS[kink.head](args))


# How tightly a formula holds together. A looser one needs brackets inside a tighter one.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def _tightness(tree: Tree) -> int:
    if _is_negative(tree):
        return _SUM
    if isinstance(tree, Node):
        levels = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
        return levels.get(tree.head, _ATOM)
    return _PRODUCT if "frac" in tex(tree) else _ATOM


def plain(tree: Tree) -> str:
    """Print a formula as one would type it, with every multiplication sign."""

    def inside(part: Tree, level: int) -> str:
        return plain(part) if _tightness(part) >= level else f"({plain(part)})"

    match tree:
        case Node("+" | "-" as sign, (left, right)):
            return f"{plain(left)} {sign} {inside(right, _PRODUCT)}"
        case Node("*" | "/" as sign, (left, right)):
            first = plain(left) if _is_negative(left) else inside(left, _PRODUCT)
            return f"{first}{sign}{inside(right, _POWER)}"
        case Node("^", (base, power)):
            return f"{inside(base, _ATOM)}^{inside(power, _ATOM)}"
        case Node("neg", (inner,)):
            return f"-{inside(inner, _PRODUCT)}"
        case Node(name, args):
            return f"{name}({', '.join(map(plain, args))})"
    return str(tree) if "frac" in tex(tree) else tex(tree)


def latex(tree: Tree, names: Mapping[str, str] | None = None) -> str:
    """Print a formula as LaTeX. `names` holds the symbols that have LaTeX of their own."""

    def whole(part: Tree) -> str:
        return latex(part, names)

    def bracketed(text: str) -> str:
        return rf"\left({text}\right)" if r"\frac" in text else f"({text})"

    def inside(part: Tree, level: int) -> str:
        return whole(part) if _tightness(part) >= level else bracketed(whole(part))

    match tree:
        case Node("+" | "-" as sign, (left, right)):
            return f"{whole(left)} {sign} {inside(right, _PRODUCT)}"
        case Node("*", (left, right)):
            first = whole(left) if _is_negative(left) else inside(left, _PRODUCT)
            second = inside(right, _PRODUCT)
            # Without a dot, 2·3 would read as 23, and (log x)·y as log(xy).
            unclear = re.match(r"\d|\\frac\{\d", second) or re.search(
                r"\\log [^ (]+$", first
            )
            return first + (r" \cdot " if unclear else " ") + second
        case Node("/", (top, _)) if _is_negative(top):
            return f"-{whole(_negative(tree))}"
        case Node("/", (top, bottom)):
            return rf"\frac{{{whole(top)}}}{{{whole(bottom)}}}"
        case Node("^", (base, power)):
            text = whole(base)
            bare = _tightness(base) == _ATOM and not re.search(r"\^|\\log", text)
            return f"{text if bare else bracketed(text)}^{{{_exponent(power, names)}}}"
        case Node("neg", (inner,)):
            return f"-{inside(inner, _PRODUCT)}"
        case Node("exp", (power,)):
            return f"e^{{{_exponent(power, names)}}}"
        case Node("sqrt", (inner,)):
            return rf"\sqrt{{{whole(inner)}}}"
        case Node("abs", (inner,)):
            return rf"\lvert {whole(inner)} \rvert"
        case Node("log", (inner,)) if (
            not isinstance(inner, Node) and _tightness(inner) == _ATOM
        ):
            return rf"\log {whole(inner)}"
        case Node(name, args):
            command = r"\operatorname{sign}" if name == "sign" else f"\\{name}"
            return command + bracketed(", ".join(map(whole, args)))
        case str():
            return (names or {}).get(tree) or symbol_latex(tree)
    return tex(tree)


def _exponent(tree: Tree, names: Mapping[str, str] | None) -> str:
    """Print a quotient with a slash, since a fraction in an exponent is too small."""
    if isinstance(tree, Fraction):
        return str(tree)
    if isinstance(tree, Node) and tree.head == "/":
        top, bottom = (latex(arg, names) for arg in tree.args)
        if isinstance(tree.args[0], Node) and tree.args[0].head in ("+", "-"):
            top = f"({top})"
        return f"{top}/{bottom if _tightness(tree.args[1]) >= _POWER else f'({bottom})'}"
    return latex(tree, names)


_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau"
    "|phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)


def symbol_latex(name: str) -> str:
    r"""Guess how a symbol is printed.

    >>> print(*map(symbol_latex, ["eta", "m2", "ybar", "thetahat", "cost"]))
    \eta m_{2} \bar{y} \hat{\theta} \mathrm{cost}
    """
    if indexed := re.fullmatch(r"(\D+?)_?(\d+)", name):
        return f"{symbol_latex(indexed[1])}_{{{indexed[2]}}}"
    if accented := re.fullmatch(r"(.+)(bar|hat)", name):
        return rf"\{accented[2]}{{{symbol_latex(accented[1])}}}"
    if _GREEK.fullmatch(name):
        return f"\\{name}"
    return name if len(name) == 1 else rf"\mathrm{{{name}}}"


# What Python makes of \alpha, \bar, \frac, \rho, \theta, \var or \nabla in a plain string.
_ESCAPE = re.compile("(?:[\a\b\f\r\v]|(?<![\n\t])\t)[a-z]+|\nabla")


def printed(text: str) -> str:
    r"""Turn what stands in backticks, inside the dollars of a text, into LaTeX.

    Equals signs may join several formulas.

    >>> print(printed("So $L = `1*(y - c)^2/2 = 2*log(eta)`$, says `code`."))
    So $L = \frac{(y - c)^{2}}{2} = 2 \log \eta$, says `code`.
    """

    if lost := _ESCAPE.search(text):
        command = lost[0].encode("unicode_escape").decode()
        for code, letter in (("x07", "a"), ("x08", "b"), ("x0b", "v"), ("x0c", "f")):
            command = command.replace(code, letter)
        raise ValueError(
            f"Python has swallowed the backslash of {command}. "
            'Put an r before the text, as in r"..." or rf"...".'
        )

    def inside(math: re.Match[str]) -> str:
        return re.sub(r"`([^`]+)`", lambda typed: chain(typed[1]), math[0])

    return re.sub(r"(?<!\\)(\$\$?)[^$]+\1", inside, text) if "`" in text else text


def chain(text: str) -> str:
    return " = ".join(dict.fromkeys(latex(read(piece)) for piece in text.split("=")))


@functools.lru_cache(maxsize=4096)
def one_line(text: str) -> str:
    return " ".join(printed(text).split())
