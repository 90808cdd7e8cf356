"""The public promise: names, signatures and what imports what."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import riskmin
from riskmin import notebook, tables

from .catalog import ALL as FIRST_EDITION
from .catalog import DEVIANCES

ALL = [*FIRST_EDITION, *DEVIANCES, riskmin.Expectile(0.9)]
ROOT = Path(riskmin.__file__).parent

# Readers keep notebooks that call these. Changing a line breaks their copies.
SIGNATURES = """
Bernoulli()
BiasVariance(predictions, noise, squared_bias, variance)
Brier()
Cauchy(c)
EpsilonInsensitive(epsilon)
Expectile(alpha)
Exponential()
Gamma()
GeneralLoss()
GeneralLoss.formula(self, y, f)
Hinge()
Huber(delta)
L1()
L2()
LinearFit(coef, intercept, risk, converged)
LinearFit.predict(self, X)
LogBarrier(a)
LogCosh()
LogLoss()
Loss()
Loss.__call__(self, y, f)
Loss.pseudo_residual(self, y, f)
MarginLoss()
MarginLoss.formula(self, margin)
Poisson()
ProbabilityLoss()
ProbabilityLoss.formula(self, y, pi)
Process(feature, conditional)
Process.bayes_risk(self, loss)
Process.risk(self, loss, predict)
Process.sample(self, n, *, rng=None)
Quantile(alpha)
ResidualLoss()
ResidualLoss.formula(self, r)
SquaredHinge()
Tweedie(power)
ZeroOne()
bias_variance(learner, process, X_test, *, n, repeats, rng=None)
empirical_risk(loss, y, f, *, sample_weight=None)
error_distribution(loss, *, rate=1.0)
expected_loss(loss, distribution, f)
fit_linear(loss, X, y, *, sample_weight=None)
optimal_constant(loss, y, *, sample_weight=None)
optimal_interval(loss, y, *, sample_weight=None)
risk_minimizer(loss, distribution)
"""
DISTRIBUTION = """
cdf(r)
pdf(r)
ppf(q)
rvs(size=None, *, rng=None)
"""
NOTEBOOK = """
Case(arguments, expected, hint='')
CaseRecipe(*, examples, random, count=16, mistakes=<factory>)
CaseRecipe.sealed(self, solution, seed=0)
Formula(expression)
Formula.__call__(self, r)
Slider(label, values, start=None)
check_close(claim, got, expected, *, decimals=None, rtol=1e-07, atol=0.0)
check_exercise(function, cases, *, strict=False)
check_identity(claim, left, right)
check_simulation(claim, draws, expected, *, within=4.0)
check_true(claim, condition)
color(subject)
explore(draw, *, alt, **sliders)
quietly()
show(figure, *, alt)
show_table(rows, headers, *, decimals=3)
style(subject, **overrides)
use_book_style()
"""
# Only the documented part: these classes have further methods for each other's use.
TABLES = """
Estimate(mean, margin)
Features(split)
Features.encode(self, rows)
Split.divide(self, rows, repeat=0)
Split.estimate(self, values, rows)
Split.share(self, hits, rows)
Study(source, target, *, positive=None, weight=None, exposure=None, categories=(), \
forecasts=(), leave_out=(), keep=(), date_order=None, read_options=None)
Study.forecasts(self, width)
booster(loss, data)
familiar_measures(study, f, rows)
find_errors(split, medians)
find_splits(study, *, time=None, group=None)
learn(model, X, y, data, weights=None)
prediction_table(split, f, threshold=None)
read_table(path, *, sep=None, decimal=None, encoding=None, header_line=None, \
last_line=None, sheet=None)
"""

# A module imports only from its own part and from those before it.
ORDER = """
_validation _numerics losses risk linear likelihood process __init__ tables notebook
"""
ONLY_IN = {
    "pandas": {"tables"},
    "sklearn": {"tables"},
    "matplotlib": {"notebook"},
    "IPython": {"notebook"},
    "sympy": {"notebook"},
}


def signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    return f"{name}{inspect.Signature([p.replace(annotation=p.empty) for p in parameters])}"


def snapshot(owner, names):
    for name in names:
        item = getattr(owner, name)
        yield signature(name, item)
        if inspect.isclass(item) and type(item) is type and item not in map(type, ALL):
            for key, member in vars(item).items():
                if inspect.isfunction(member) and (key == "__call__" or key[0] != "_"):
                    yield signature(f"{name}.{key}", member)


def public(item):
    return {name for name in dir(item) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("module", "expected"),
    [(riskmin, SIGNATURES), (notebook, NOTEBOOK)],
    ids=["riskmin", "notebook"],
)
def test_signatures(module, expected):
    assert sorted(snapshot(module, module.__all__)) == expected.strip().splitlines()


def test_signatures_of_tables():
    assert set(TABLES.strip().splitlines()) <= set(snapshot(tables, tables.__all__))


def test_results_and_losses_offer_nothing_more():
    law = riskmin.error_distribution(riskmin.L2())
    assert sorted(snapshot(law, public(law))) == DISTRIBUTION.strip().splitlines()
    for loss in ALL:
        parameters = {field.name for field in dataclasses.fields(loss)}
        assert public(loss) - parameters - {"formula", "power"} == {
            "convex",
            "pseudo_residual",
        }
    for item in (*ALL, law, riskmin.LinearFit, riskmin.BiasVariance, riskmin.Process):
        assert item.__dataclass_params__.frozen


def imports(path):
    package = ".".join(path.parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)


def test_import_order():
    order = ORDER.split()
    for path in ROOT.rglob("*.py"):
        part = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for top, *rest in imports(path):
            assert part in ONLY_IN.get(top, order), f"{path.name} imports {top}"
            if top == "riskmin":
                source = rest[0] if rest and rest[0] in order else "__init__"
                is_earlier = order.index(source) <= order.index(part)
                is_arithmetic = rest[:2] == ["_numerics", "floats"]
                assert is_earlier or is_arithmetic, f"{part} imports {source}"


def test_the_solvers_know_no_loss():
    losses = {name for name in riskmin.__all__ if inspect.isclass(getattr(riskmin, name))}
    for path in (ROOT / "_numerics").glob("*.py"):
        assert not any("losses" in name for name in imports(path)), path.name
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        assert not names & {"loss", *losses}, path.name


def test_only_the_losses_use_their_private_parts():
    hooks = {name for loss in ALL for name in dir(loss) if re.match("_[a-z]", name)}
    assert {"_slope", "_facts", "_value"} <= hooks
    for path in set(ROOT.rglob("*.py")) - set((ROOT / "losses").glob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                assert node.attr not in hooks, f"{path.name} uses {node.attr}"


def test_the_core_needs_only_numpy_and_scipy():
    script = """
import sys

class OnlyNumPyAndSciPy:
    def find_spec(self, name, path=None, target=None):
        allowed = {"numpy", "scipy", "riskmin", *sys.stdlib_module_names}
        if name.split(".")[0] not in allowed and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumPyAndSciPy())
import riskmin
assert riskmin.fit_linear(riskmin.L1(), [0, 1, 2], [1, 2, 4]).converged
"""
    subprocess.run(
        [sys.executable, "-W", "error", "-c", script], cwd=ROOT.parent, check=True
    )
