"""Make small wrong edits to a solution, as a slip of the pen or of the mind would."""

import ast
import copy

OPERATORS = [
    [ast.Add, ast.Sub],
    [ast.Mult, ast.Div, ast.Add],
    [ast.Div, ast.FloorDiv],
    [ast.Pow, ast.Mult],
]
COMPARISONS = [[ast.Lt, ast.LtE, ast.Gt, ast.GtE], [ast.Eq, ast.NotEq, ast.GtE]]
ALIKE = [
    ["mean", "sum", "max"],
    ["min", "max", "mean"],
    ["minimum", "maximum"],
    ["argmin", "argmax"],
    ["ceil", "floor", "round"],
    ["log", "log2", "log1p"],
    ["exp", "expm1"],
    ["var", "std"],
]
SUMMARIES = {"mean", "sum", "min", "max", "ceil", "floor", "round"}


def mutants(solution, fixed):
    """Return the code of each mutant, under a description of its edit.

    `fixed` maps each argument to values, as code, at which a mutant may hold it.
    """
    tree = ast.parse(solution)
    found = {}
    for index, node in enumerate(ast.walk(tree)):
        for new in edits(node, fixed):
            twin = copy.deepcopy(tree)
            replace(twin, list(ast.walk(twin))[index], ast.parse(new, mode="eval").body)
            lines = ast.unparse(twin).splitlines()
            changed = set(lines) - set(ast.unparse(tree).splitlines())
            found |= {line.strip(): "\n".join(lines) for line in changed}
    for name, values in fixed.items():
        for value in values:
            twin = copy.deepcopy(tree)
            twin.body[-1].body.insert(0, ast.parse(f"{name} = {value}").body[0])
            found[f"{name} = {value}"] = ast.unparse(twin)
    return found


def replace(tree, old, new):
    class Replacer(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    Replacer().visit(tree)


def others(item, groups):
    return [other for group in groups if item in group for other in group if other != item]


def edits(node, arguments):
    """Yield the code of each expression that may take the place of this one."""
    code = ast.unparse
    match node:
        case ast.BinOp(left, op, right):
            yield from (code(left), code(right))
            if not isinstance(op, ast.Add | ast.Mult):
                yield code(ast.BinOp(right, op, left))
            for other in others(type(op), OPERATORS):
                yield code(ast.BinOp(left, other(), right))
        case ast.UnaryOp(_, operand):
            yield code(operand)
        case ast.Compare(left, [op], right):
            for other in others(type(op), COMPARISONS):
                yield code(ast.Compare(left, [other()], right))
        case ast.Constant(number) if type(number) in (int, float):
            yield from (repr(number + 1), repr(number - 1))
        case ast.Name(name, ast.Load()) if name in arguments:
            yield from (other for other in arguments if other != name)
        case ast.Tuple([ast.Name() as first, second], ast.Load()):
            yield code(ast.Tuple([second, first], ast.Load()))
        case ast.Call(function, given, keywords):
            if len(given) == 1:
                yield code(given[0])
            for dropped in keywords:
                kept = [keyword for keyword in keywords if keyword is not dropped]
                yield code(ast.Call(function, given, kept))
            if isinstance(function, ast.Attribute):
                for other in others(function.attr, ALIKE):
                    renamed = ast.Attribute(function.value, other, ast.Load())
                    yield code(ast.Call(renamed, given, keywords))
                yield from moved_inward(function, given, keywords)


def moved_inward(function, given, keywords):
    """Turn the mean of a function into the function of a mean. Move a rounding too."""
    if function.attr not in SUMMARIES or keywords:
        return
    inner = given[0] if given else function.value

    def outer(node):
        return ast.parse(f"np.{function.attr}({ast.unparse(node)})", mode="eval").body

    match inner:
        case ast.BinOp(left, op, right):
            yield ast.unparse(ast.BinOp(outer(left), op, right))
            yield ast.unparse(ast.BinOp(outer(left), op, outer(right)))
        case ast.Call(called, [first, *rest], more):
            yield ast.unparse(ast.Call(called, [outer(first), *rest], more))
