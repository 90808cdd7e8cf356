"""Find the names whose values must outlast their cell, by reading a notebook's code.

Such a name is read by another cell, or by a function that a slider or another cell calls
later. If two cells assign it, its value depends on which of them ran last.
"""

import ast
from collections import defaultdict

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def uses(node, local=frozenset(), later=False):
    """Yield (node, name, how) for each use of a global name, in the order of execution.

    `how` is "set", "read", or "later" for a read in the body of a function.
    """

    def of(parts, local=local, later=later):
        for part in filter(None, parts):
            yield from uses(part, local, later)

    def assign(name):
        return [] if name in local else [(node, name, "set")]

    if isinstance(node, ast.Name):
        if not isinstance(node.ctx, ast.Load):
            yield from assign(node.id)
        elif node.id not in local:
            yield node, node.id, "later" if later else "read"
    elif isinstance(node, ast.alias):
        yield from assign(node.asname or node.name.partition(".")[0])
    elif isinstance(node, ast.MatchAs | ast.ExceptHandler) and node.name:
        yield from [*assign(node.name), *of(ast.iter_child_nodes(node))]
    elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        body = node.body if isinstance(node.body, list) else [node.body]
        own = assigned(body)
        if isinstance(node, ast.ClassDef):
            yield from of(node.bases)
        else:
            own |= {a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}
            yield from of([*node.args.defaults, *node.args.kw_defaults])
        yield from of(body, local | own, later or isinstance(node, FUNCTIONS))
        if not isinstance(node, ast.Lambda):
            yield from [*of(node.decorator_list), *assign(node.name)]
    elif isinstance(node, COMPREHENSIONS):
        first = node.generators[0]
        own = assigned(loop.target for loop in node.generators)
        yield from of([first.iter])
        rest = [part for part in ast.iter_child_nodes(node) if part is not first]
        yield from of([*first.ifs, *rest], local | own)
    elif isinstance(node, ast.Assign):
        yield from of([node.value, *node.targets])
    elif isinstance(node, ast.For):
        yield from of([node.iter, node.target, *node.body, *node.orelse])
    else:
        changed = node.target if isinstance(node, ast.AugAssign) else None
        if isinstance(changed, ast.Name) and changed.id not in local:
            yield changed, changed.id, "read"
        yield from of(ast.iter_child_nodes(node))


def assigned(nodes):
    return {name for node in nodes for _, name, how in uses(node) if how == "set"}


def shared_names(cells):
    """Return the ids of the cells that assign each name which must outlast its cell."""
    setters, needs, shared = defaultdict(list), defaultdict(set), set()
    for cell in cells:
        tree, known = ast.parse(cell.source), set()
        own = assigned(tree.body)
        for name in own:
            setters[name].append(cell.id)
        for statement in tree.body:
            found = [(name, how) for _, name, how in uses(statement)]
            for name, how in found:
                if how == "set":
                    known.add(name)
                    needs[cell.id, name] |= {n for n, how in found if how == "later"}
                elif name not in (own if how == "later" else known):
                    shared.add(name)
            if ("explore", "read") in found:  # Its first argument runs at each move.
                for name, how in found:
                    shared |= {name} if how == "later" else needs[cell.id, name]

    waiting = list(shared)
    while waiting:
        name = waiting.pop()
        more = {n for cell in setters[name] for n in needs[cell, name]} - shared
        shared |= more
        waiting += more
    return {name: setters[name] for name in sorted(shared) if setters[name]}
